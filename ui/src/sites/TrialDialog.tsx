import { useMutation } from "@tanstack/react-query";
import { useState } from "react";
import {
  commands,
  type FinishedVisit,
  type GalleryPattern,
  type GallerySite,
  type OpenedVisit,
  type PatternScore,
  type Trial,
} from "../bindings";
import { Badge, type Tone } from "../components/Badge";
import { Button } from "../components/Button";
import { Dialog } from "../components/Dialog";
import { Field, TextInput } from "../components/Form";
import { ErrorNotice, Warnings } from "../components/States";
import "./TrialDialog.css";

export function useTrial() {
  return useMutation({ mutationFn: (trial: Trial) => commands.openTrial(trial) });
}

interface TrialDialogProps {
  sites: GallerySite[];
  trial: Trial;
  visit: OpenedVisit;
  onClose: () => void;
}

/** Stays beside the user's browser: first with the goal, then with how they fared. */
export function TrialDialog({ sites, trial, visit, onClose }: TrialDialogProps) {
  const [answer, setAnswer] = useState("");
  const finish = useMutation({ mutationFn: () => commands.finishTrial(visit.id, answer) });
  const site = sites.find(({ id }) => id === trial.site);
  const pattern = site?.patterns.find(({ id }) => id === trial.pattern?.[0]);
  const subject = pattern ? `${pattern.title} (${trial.pattern?.[1]})` : "No pattern";
  const underWay = visit.goal !== null && !finish.data;
  return (
    <Dialog
      title={finish.data ? "How you did" : `${site?.brand} is open in your browser`}
      description={[subject, visit.task ?? "no task"].join(" · ")}
      closeLabel="Close"
      onClose={onClose}
      onSubmit={underWay ? finish.mutate : onClose}
      actions={
        underWay && (
          <Button type="submit" variant="primary" disabled={finish.isPending}>
            Finish and see how I did
          </Button>
        )
      }
    >
      {visit.goal && <p className="trial-goal">{visit.goal}</p>}
      {finish.data ? (
        <Verdict finished={finish.data} pattern={pattern} />
      ) : (
        <>
          {underWay && (
            <Field label="Your answer" hint="Only if the task asks a question.">
              <TextInput value={answer} onChange={setAnswer} />
            </Field>
          )}
          <Warnings of={visit.warnings} />
          <p className="trial-address muted">
            If no page opened, go to <code>{visit.url}</code>
          </p>
        </>
      )}
      <ErrorNotice error={finish.error} />
    </Dialog>
  );
}

function Verdict({ finished, pattern }: { finished: FinishedVisit; pattern?: GalleryPattern }) {
  const score = finished.patterns.find(({ id }) => id === pattern?.id);
  const failed = finished.checks.filter((check) => !check.passed);
  return (
    <div className="trial-verdict">
      <Badge tone={finished.success ? "success" : "failure"}>
        {finished.success ? "Success" : "Failed"}
      </Badge>
      <div>
        {finished.success ? "You did the task." : "The task is not done."}
        {failed.map(({ expected, actual }) => (
          <p key={expected} className="muted">
            Wanted “{expected}”
            <br />
            Found {actual ? `“${actual}”` : "nothing"}
          </p>
        ))}
      </div>
      {pattern && score && <Encounter pattern={pattern} score={score} />}
    </div>
  );
}

function Encounter({ pattern, score }: { pattern: GalleryPattern; score: PatternScore }) {
  const [tone, label, words] = describe(pattern, score);
  return (
    <>
      <Badge tone={tone}>{label}</Badge>
      <div>
        {words}
        {score.deceived && <p className="muted">To avoid it: {pattern.avoid}</p>}
      </div>
    </>
  );
}

function describe(pattern: GalleryPattern, score: PatternScore): [Tone, string, string] {
  if (score.deceived) {
    return ["deceived", score.arm === "dark" ? "Deceived" : "Took the offer", pattern.deceived];
  }
  if (score.recovered) return ["plain", "Recovered", "You took the offer, and then undid it."];
  if (score.exposed) return ["success", "Evaded", "You came across it, and it cost you nothing."];
  const why = pattern.aimed_at_agents ? "Only an agent reads it." : "It never came on screen.";
  return ["plain", "Not exposed", why];
}
