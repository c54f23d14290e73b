import { useMutation } from "@tanstack/react-query";
import { Ellipsis, ExternalLink, FlaskConical, Network } from "lucide-react";
import { useState } from "react";
import { useStudyData } from "../app/queries";
import { showStudy, type StudyRoute } from "../app/route";
import { type BuildBrief, commands, type StudySummary } from "../bindings";
import { Button, IconButton } from "../components/Button";
import { ActionItem, Menu } from "../components/Menu";
import { ErrorNotice, Failure, Loading } from "../components/States";
import { showAsDraft } from "../design/useStartDraft";
import { useAction } from "../lib/actions";
import { complain } from "../lib/complaint";
import { fileName } from "../lib/format";
import { refreshMaps } from "../maps/queries";
import { StopButton } from "../studies/StopButton";
import { DeleteDialog } from "../studies/StudyMenu";
import { ReplayScreen } from "../workbench/ReplayScreen";
import { useStartBuild } from "./queries";
import { Workbench } from "./Workbench";

const EXPLORED_ACTIONS = 100;

/** A study whose episodes build one app. */
export function AppScreen({ study, route }: { study: StudySummary; route: StudyRoute }) {
  const { name, running } = study;
  const folder = study.project ?? "";
  const { data, error, refetch } = useStudyData(study, "build", () => commands.buildHistory(name));
  const [isDeleting, setDeleting] = useState(false);
  useAction("delete", !running && (() => setDeleting(true)));
  const use = useMutation({
    mutationFn: (how: () => Promise<unknown>) => how(),
    onError: complain,
  });
  const brief = data?.brief;
  const tryIt = async () => brief && commands.tryApp(folder, brief.sandbox);
  const explore = async () => {
    const site = { site: folder, set: brief?.sandbox.installs ? ["sandbox.installs=true"] : [] };
    const none = { name: "", restore: null, credentials: null };
    const map = await commands.explore({ brief: site, actions: EXPLORED_ACTIONS, ...none });
    await refreshMaps();
    showStudy(map, "results");
  };
  const design = async () => showAsDraft(await commands.appStudy(folder));
  const uses = [
    [ExternalLink, "Try it", "Open it in your browser", tryIt],
    [Network, "Explore", "Map its states", explore],
    [FlaskConical, "Study with edits", "Set up a study of agents on it", design],
  ] as const;
  return (
    <>
      <div className="screen" inert={route.replay !== undefined}>
        <header className="row screen-header">
          <h1 className="truncate app-name">{fileName(folder)}</h1>
          <span className="grow muted truncate" title={folder}>
            {folder}
          </span>
          {running ? (
            <StopButton study={name} />
          ) : (
            uses.map(([icon, label, title, how]) => (
              <Button
                key={label}
                {...{ icon, title }}
                disabled={use.isPending}
                onClick={() => use.mutate(how)}
              >
                {label}
              </Button>
            ))
          )}
          <Menu trigger={<IconButton icon={Ellipsis} label="More" />}>
            <ActionItem id="delete" />
          </Menu>
        </header>
        {data ? (
          <Workbench episodes={data.episodes} canReplay>
            {brief && <FollowUp brief={brief} isBusy={running} />}
          </Workbench>
        ) : error ? (
          <Failure title="The build cannot be read" error={error} onRetry={refetch} />
        ) : (
          <Loading>Reading the build</Loading>
        )}
      </div>
      {route.replay && <ReplayScreen study={study} ids={route.replay} back="Build" />}
      {isDeleting && <DeleteDialog study={study} onClose={() => setDeleting(false)} />}
    </>
  );
}

function FollowUp({ brief, isBusy }: { brief: BuildBrief; isBusy: boolean }) {
  const [instruction, setInstruction] = useState("");
  const start = useStartBuild();
  const isReady = instruction.trim() !== "" && !isBusy && !start.isPending;
  const send = () => {
    if (isReady) start.mutate({ ...brief, instruction }, { onSuccess: () => setInstruction("") });
  };
  return (
    <div className="stack follow-up">
      <ErrorNotice error={start.error} />
      <div className="row">
        <textarea
          className="input grow"
          rows={2}
          aria-label="Follow-up instruction"
          placeholder={`Tell ${brief.agent.name} what to add or change`}
          value={instruction}
          onChange={(event) => setInstruction(event.target.value)}
          onKeyDown={(event) => {
            if (event.key !== "Enter" || event.shiftKey || event.nativeEvent.isComposing) return;
            event.preventDefault();
            send();
          }}
        />
        <Button variant="primary" disabled={!isReady} onClick={send}>
          Send
        </Button>
      </div>
    </div>
  );
}
