import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { commands } from "../bindings";
import { SandboxChoice } from "../build/SandboxChoice";
import { Segmented } from "../components/Form";
import { Failure, Loading } from "../components/States";
import { AgentChoice } from "./AgentChoice";
import { ConditionChoice } from "./ConditionChoice";
import { type Draft, type Editor, getDraft, putDraft } from "./drafts";
import { EditChoice } from "./EditChoice";
import { FileActions } from "./FileActions";
import { HostedSites } from "./HostedSites";
import { keepWriting } from "./keepWriting";
import { Basics, LimitFields } from "./Numbers";
import { RealSites } from "./RealSites";
import { Summary } from "./Summary";
import { TaskChoice } from "./TaskChoice";
import { YamlView } from "./YamlView";
import "./Launcher.css";

const VIEWS = [
  ["form", "Form"],
  ["yaml", "YAML"],
] as const;

export function Launcher({ id, draft }: { id: string; draft: Draft }) {
  const [view, setView] = useState<"form" | "yaml">(draft.unreadable ? "yaml" : "form");
  const catalogue = useQuery({
    queryKey: ["catalogue"],
    queryFn: commands.catalogue,
    staleTime: Infinity,
  });
  const { study, dir, written, file } = draft;
  const review = useQuery({
    queryKey: ["review", study, dir, written?.text, file?.path],
    queryFn: () => commands.reviewStudy(study, dir, written?.text ?? null, file?.path ?? null),
    placeholderData: keepPreviousData,
    gcTime: 0,
    // What is wrong may be a missing file or variable, which the user mends outside the window.
    refetchInterval: ({ state: { data } }) =>
      data?.mistake || data?.sites.some((site) => site.missing) ? 2000 : false,
  });

  const stored = getDraft(id);
  // Later than `draft` once an edit has been stored since this was drawn.
  const latest = () => (getDraft(id) === stored ? draft : (getDraft(id) ?? draft));
  const update = (change: Partial<Draft>) => putDraft(id, { ...latest(), ...change });
  const edit: Editor["edit"] = (change) =>
    update({ study: { ...latest().study, ...change }, changed: true });
  const editor = { draft, latest, update, edit };

  if (catalogue.error) return <Failure title="The launcher cannot start" error={catalogue.error} />;
  if (!catalogue.data) return <Loading>Opening the launcher</Loading>;
  const offer = catalogue.data;
  return (
    <div className="launcher">
      <div className="screen">
        <div className="row launcher-bar">
          <Segmented label="View" value={view} options={VIEWS} onChange={setView} />
          <FileActions id={id} editor={editor} />
        </div>
        {view === "yaml" ? (
          <YamlView
            editor={editor}
            text={
              draft.unreadable?.text ?? (review.data && keepWriting(written, review.data.plain))
            }
          />
        ) : (
          <div className="launcher-form">
            <fieldset disabled={draft.unreadable !== null}>
              <Basics editor={editor} />
              <AgentChoice editor={editor} />
              <TaskChoice editor={editor} catalogue={offer} />
              <HostedSites editor={editor} sites={review.data?.sites ?? []} />
              <SandboxChoice editor={editor} />
              <ConditionChoice
                editor={editor}
                patterns={offer.patterns}
                plan={review.data?.plan ?? null}
              />
              <EditChoice editor={editor} />
              <RealSites editor={editor} />
              <LimitFields editor={editor} defaultJobs={offer.jobs} />
            </fieldset>
          </div>
        )}
      </div>
      <Summary id={id} editor={editor} review={review.data} error={review.error} />
    </div>
  );
}
