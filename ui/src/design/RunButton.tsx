import { useMutation } from "@tanstack/react-query";
import { ListChecks, Play } from "lucide-react";
import { useState } from "react";
import { refreshRuns } from "../app/queries";
import { showStudy } from "../app/route";
import { commands, type Namesake, type PlanSummary } from "../bindings";
import { Button } from "../components/Button";
import { Dialog } from "../components/Dialog";
import { ErrorNotice, Spinner, Warnings } from "../components/States";
import { count } from "../lib/format";
import { RescoreDialog } from "../studies/RescoreDialog";
import { type Editor, settleDraft } from "./drafts";

interface RunButtonProps {
  id: string;
  editor: Editor;
  plan: PlanSummary | null;
  namesake: Namesake | null;
}

interface Start {
  name: string;
  replace: boolean;
  /** Whether to skip the check of the start pages. */
  anyway?: boolean;
}

export function RunButton({ id, editor, plan, namesake }: RunButtonProps) {
  const { study } = editor.draft;
  const isOwn = editor.draft.origin?.name === study.name;
  const [asking, setAsking] = useState(false);
  const [rescoring, setRescoring] = useState(false);
  const run = useMutation({
    mutationFn: async ({ name, replace, anyway }: Start) => {
      setAsking(false);
      const draft = editor.latest();
      const named = { ...draft.study, name };
      const findings = anyway ? [] : await commands.checkStudy(named, draft.dir);
      if (findings.length > 0) return findings;
      const started = await commands.runStudy(named, draft.dir, draft.jobs, replace);
      await refreshRuns();
      showStudy(started, "live");
      settleDraft(id, draft, named);
      return null;
    },
  });
  const canRescore = isOwn && namesake?.rescorable;
  const mustAsk = namesake !== null && !namesake.same && (!isOwn || namesake.dropped > 0);
  return (
    <footer className="stack">
      <ErrorNotice error={run.error} />
      {plan && namesake && <p className="muted">{standing(study.name, plan, namesake, isOwn)}</p>}
      {run.isPending && (
        <p className="row muted" role="status">
          <Spinner />
          Checking the start pages
        </p>
      )}
      {canRescore && (
        <Button variant="primary" icon={ListChecks} onClick={() => setRescoring(true)}>
          Rescore
        </Button>
      )}
      {rescoring && <RescoreDialog name={study.name} onClose={() => setRescoring(false)} />}
      <Button
        variant={canRescore ? "plain" : "primary"}
        icon={Play}
        disabled={!plan || run.isPending}
        onClick={() =>
          mustAsk ? setAsking(true) : run.mutate({ name: study.name, replace: isOwn })
        }
      >
        Run
      </Button>
      {run.data && (
        <Dialog
          title="Something is amiss on the start pages"
          description="They were opened with their edits. Nothing has been run or paid for yet."
          closeLabel="Go back"
          onClose={run.reset}
          onSubmit={() => run.mutate({ ...run.variables, anyway: true })}
          actions={<Button type="submit">Run anyway</Button>}
        >
          <Warnings of={run.data} />
        </Dialog>
      )}
      {asking && namesake && (
        <Dialog
          title={`The workspace has a different design named “${study.name}”`}
          description={consequence(namesake)}
          onClose={() => setAsking(false)}
          onSubmit={() => run.mutate({ name: namesake.free_name, replace: false })}
          actions={
            <>
              <Button onClick={() => run.mutate({ name: study.name, replace: true })}>
                Replace it
              </Button>
              <Button type="submit" variant="primary">
                Run as {namesake.free_name}
              </Button>
            </>
          }
        />
      )}
    </footer>
  );
}

function standing(name: string, plan: PlanSummary, namesake: Namesake, isOwn: boolean) {
  if (!isOwn && !namesake.same) return `Another study is already named ${name}.`;
  if (namesake.rescorable) return "Only checks have changed. Rescoring runs nothing again.";
  if (namesake.kept === plan.episodes) return "Every episode has already run.";
  return `${namesake.kept} already done, ${plan.episodes - namesake.kept} to run.`;
}

function consequence({ kept, dropped }: Namesake): string {
  if (dropped === 0) return `Replacing it keeps its ${count(kept, "finished episode")}.`;
  return (
    `Replacing it takes ${count(dropped, "finished episode")} out of its results and keeps ${kept}. ` +
    "They stay in the workspace, and count again under the design that they ran with."
  );
}
