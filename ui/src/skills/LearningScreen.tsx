import { ArrowLeft, Ellipsis, Play, Square } from "lucide-react";
import { Tabs } from "radix-ui";
import { useState } from "react";
import { useStudyData } from "../app/queries";
import { move, route as routes, type StudyRoute, type Tab } from "../app/route";
import { commands, type StudySummary } from "../bindings";
import { Button, IconButton } from "../components/Button";
import { ActionItem, Menu } from "../components/Menu";
import { Failure, Loading } from "../components/States";
import { Episodes } from "../episodes/Episodes";
import { useAction } from "../lib/actions";
import { complain } from "../lib/complaint";
import { DeleteDialog } from "../studies/StudyMenu";
import { useRunControl } from "../studies/useRunControl";
import { ReplayScreen } from "../workbench/ReplayScreen";
import { LearnDialog } from "./LearnDialog";
import { LearningProgress } from "./LearningProgress";

/** A study that learns, tests or ports a library's skills. */
export function LearningScreen({ study, route }: { study: StudySummary; route: StudyRoute }) {
  const { name, running } = study;
  const library = study.library ?? "";
  const { data, error, refetch } = useStudyData(study, "learning", () => commands.learning(name));
  const [open, setOpen] = useState<"learn" | "delete">();
  const [close, run] = [() => setOpen(undefined), useRunControl(name)];
  const stop = () => run.mutate("stop", { onError: complain });
  const canGoOn = !running && /-learning(-\d+)?$/.test(name) && data !== undefined;
  useAction("stop", running && stop);
  useAction("resume", canGoOn && (() => setOpen("learn")));
  useAction("delete", !running && (() => setOpen("delete")));
  const tab = route.tab === "episodes" ? "episodes" : "live";
  return (
    <>
      <Tabs.Root
        className="screen"
        inert={route.replay !== undefined}
        value={tab}
        onValueChange={(tab) => move({ tab: tab as Tab })}
      >
        <header className="row screen-header">
          <Button
            variant="quiet"
            icon={ArrowLeft}
            onClick={() => routes.set({ screen: "skills", library })}
          >
            Library
          </Button>
          <h1 className="truncate">{name}</h1>
          <Tabs.List className="tabs" aria-label="Learning">
            <Tabs.Trigger value="live">Progress</Tabs.Trigger>
            <Tabs.Trigger value="episodes">Episodes</Tabs.Trigger>
          </Tabs.List>
          <span className="grow" />
          {running && (
            <Button icon={Square} onClick={stop}>
              Stop
            </Button>
          )}
          {canGoOn && (
            <Button icon={Play} onClick={() => setOpen("learn")}>
              Go on…
            </Button>
          )}
          <Menu trigger={<IconButton icon={Ellipsis} label="More" />}>
            <ActionItem id="delete" />
          </Menu>
        </header>
        <Tabs.Content className="screen" value={tab} tabIndex={-1}>
          {tab === "episodes" ? (
            <Episodes study={study} route={route} />
          ) : data ? (
            <LearningProgress study={study} learning={data} />
          ) : error ? (
            <Failure title="The progress cannot be read" error={error} onRetry={refetch} />
          ) : (
            <Loading>Reading the progress</Loading>
          )}
        </Tabs.Content>
      </Tabs.Root>
      {route.replay && (
        <ReplayScreen
          study={study}
          ids={route.replay}
          back={tab === "live" ? "Progress" : "Episodes"}
        />
      )}
      {open === "learn" && <LearnDialog folder={library} earlier={data} onClose={close} />}
      {open === "delete" && <DeleteDialog study={study} onClose={close} />}
    </>
  );
}
