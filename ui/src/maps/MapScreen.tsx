import { useMutation } from "@tanstack/react-query";
import { Download, Ellipsis, GitCompare, Play } from "lucide-react";
import { useState } from "react";
import { useStudyData } from "../app/queries";
import type { StudyRoute } from "../app/route";
import { commands, type ListedMap, type StudySummary } from "../bindings";
import { Button, IconButton } from "../components/Button";
import { ActionItem, Menu, MenuItem } from "../components/Menu";
import { Failure, Loading } from "../components/States";
import { useAction } from "../lib/actions";
import { complain } from "../lib/complaint";
import { StopButton } from "../studies/StopButton";
import { StudyFrame } from "../studies/StudyFrame";
import { DeleteDialog, RenameDialog } from "../studies/StudyMenu";
import { CompareDialog } from "./CompareDialog";
import { ExploreDialog } from "./ExploreDialog";
import { MapExportDialog } from "./MapExportDialog";
import { MapPane } from "./MapPane";
import { useMaps } from "./queries";
import { SuggestDialog } from "./SuggestDialog";
import { TitleQuestion } from "./TitleQuestion";
import "./Maps.css";

type Open = "map" | "tests" | "titles" | "suggest" | "compare" | "rename" | "delete";

export function MapScreen({ study, route }: { study: StudySummary; route: StudyRoute }) {
  const { data, error, refetch } = useMaps();
  const map = data?.find(({ name }) => name === study.name);
  if (error) return <Failure title="The map cannot be read" error={error} onRetry={refetch} />;
  return map ? (
    <Screen map={map} study={study} route={route} />
  ) : (
    <Loading>Opening the map</Loading>
  );
}

function Screen({ map, study, route }: { map: ListedMap; study: StudySummary; route: StudyRoute }) {
  const { name, running } = map;
  // A map also changes between the ends of its episodes.
  const watched = { ...study, revision: map.revision };
  const { data: view, error, refetch } = useStudyData(watched, "map", () => commands.showMap(name));
  const [open, setOpen] = useState<Open>();
  const close = () => setOpen(undefined);
  const resume = useMutation({ mutationFn: () => commands.mapBrief(name), onError: complain });
  useAction("resume", !running && (() => resume.mutate()));
  useAction("export", !route.replay && (() => setOpen("map")));
  useAction("rename", !running && (() => setOpen("rename")));
  useAction("delete", !running && (() => setOpen("delete")));
  return (
    <>
      <StudyFrame
        study={study}
        route={route}
        label="Map"
        tabs={[
          ["results", "Map"],
          ["episodes", "Episodes"],
        ]}
        banner={running && <TitleQuestion map={name} />}
        actions={
          <>
            {running ? (
              <StopButton study={name} />
            ) : (
              <Button icon={Play} onClick={() => resume.mutate()}>
                Go on
              </Button>
            )}
            <Button icon={GitCompare} onClick={() => setOpen("compare")}>
              Compare
            </Button>
            <Button icon={Download} onClick={() => setOpen("map")}>
              Export
            </Button>
            <Menu trigger={<IconButton icon={Ellipsis} label="More" />}>
              <MenuItem onSelect={() => setOpen("tests")}>
                Playwright tests of the whole map…
              </MenuItem>
              <MenuItem disabled={running} onSelect={() => setOpen("suggest")}>
                Suggest test cases…
              </MenuItem>
              <MenuItem onSelect={() => setOpen("titles")}>Export titles for fine-tuning…</MenuItem>
              <ActionItem id="rename" />
              <ActionItem id="delete" />
            </Menu>
          </>
        }
      >
        {view ? (
          <MapPane map={map} view={view} />
        ) : error ? (
          <Failure title="The map cannot be read" error={error} onRetry={refetch} />
        ) : (
          <Loading>Laying out the map</Loading>
        )}
      </StudyFrame>
      {resume.data && (
        <ExploreDialog resumed={{ name, brief: resume.data }} onClose={resume.reset} />
      )}
      {(open === "map" || open === "titles") && (
        <MapExportDialog map={name} what={{ kind: open }} onClose={close} />
      )}
      {open === "tests" && (
        <MapExportDialog map={name} what={{ kind: open, goals: [] }} onClose={close} />
      )}
      {open === "suggest" && <SuggestDialog map={name} onClose={close} />}
      {open === "compare" && <CompareDialog map={map} onClose={close} />}
      {open === "rename" && <RenameDialog study={study} onClose={close} />}
      {open === "delete" && <DeleteDialog study={study} onClose={close} />}
    </>
  );
}
