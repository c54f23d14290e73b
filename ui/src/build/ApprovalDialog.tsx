import { useMutation, useQuery } from "@tanstack/react-query";
import { commands } from "../bindings";
import { Button } from "../components/Button";
import { Dialog } from "../components/Dialog";
import "./Build.css";

/** Asks before an app's command runs on a machine with no sandbox, whatever is on the screen. */
export function ApprovalDialog() {
  const { data: pending, refetch } = useQuery({
    queryKey: ["approval"],
    queryFn: commands.pendingApproval,
    refetchInterval: 1000,
  });
  const answer = useMutation({
    mutationFn: (allowed: boolean) => commands.answerApproval(pending?.id ?? 0, allowed),
    onSettled: () => refetch(),
  });
  if (!pending) return null;
  const { command, folder, reason } = pending.asked;
  return (
    <Dialog
      key={pending.id}
      title="Run this command?"
      description={`There is no sandbox (${reason}). An agent’s command would run with your rights, as would any of its files that it starts, in ${folder}.`}
      closeLabel="Refuse"
      onClose={() => answer.mutate(false)}
      // Enter, meant for whatever this came up over, must not approve.
      onSubmit={() => undefined}
      actions={
        <Button variant="primary" disabled={answer.isPending} onClick={() => answer.mutate(true)}>
          Run it
        </Button>
      }
    >
      <pre className="mono approval-command">{command}</pre>
    </Dialog>
  );
}
