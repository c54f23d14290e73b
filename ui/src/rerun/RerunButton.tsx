import { useMutation } from "@tanstack/react-query";
import { History } from "lucide-react";
import { useState } from "react";
import { refreshRuns } from "../app/queries";
import { showStudy } from "../app/route";
import { commands, type StudySummary } from "../bindings";
import { Button } from "../components/Button";
import { Dialog } from "../components/Dialog";
import { ErrorNotice } from "../components/States";

export function RerunButton({ study }: { study: StudySummary }) {
  const [asking, setAsking] = useState(false);
  return (
    <>
      <Button
        variant="quiet"
        icon={History}
        title="Run this study again from its stored replies"
        disabled={study.progress.done === 0}
        onClick={() => setAsking(true)}
      >
        Rerun
      </Button>
      {asking && <RerunDialog study={study.name} onClose={() => setAsking(false)} />}
    </>
  );
}

function RerunDialog({ study, onClose }: { study: string; onClose: () => void }) {
  const start = useMutation({
    mutationFn: () => commands.rerunStudy(study),
    onSuccess: async (name) => {
      await refreshRuns();
      onClose();
      showStudy(name, "divergence");
    },
  });
  return (
    <Dialog
      title="Rerun from stored replies"
      description="Each finished episode is played again in the browser with the answers that it got, to show where the pages have changed. No model is called. The rerun is a study of its own, so this one’s results and cost stay as they are."
      onClose={onClose}
      onSubmit={() => start.mutate()}
      actions={
        <Button type="submit" variant="primary" disabled={start.isPending}>
          Start the rerun
        </Button>
      }
    >
      <ErrorNotice error={start.error} />
    </Dialog>
  );
}
