import { useMutation, useQuery } from "@tanstack/react-query";
import { commands } from "../bindings";
import { Button } from "../components/Button";
import { Dialog } from "../components/Dialog";
import { complain } from "../lib/complaint";

/** Asks before a study runs a program, or an app's command runs with no sandbox, whatever is on the screen. */
export function ApprovalDialog() {
  const { data: pending, refetch } = useQuery({
    queryKey: ["approval"],
    queryFn: commands.pendingApproval,
    refetchInterval: 1000,
  });
  const answer = useMutation({
    mutationFn: (allowed: boolean) => commands.answerApproval(pending?.id ?? 0, allowed),
    onError: complain,
    onSettled: () => refetch(),
  });
  if (!pending) return null;
  const { asked } = pending;
  const [title, description, text] =
    asked.kind === "study"
      ? [
          `Let the study “${asked.name}” do this?`,
          `It acts with your rights, from ${asked.folder}. Allow it only if you trust its author.`,
          asked.deeds.join("\n\n"),
        ]
      : [
          "Run this command?",
          `There is no sandbox (${asked.reason}). An agent’s command would run with your rights, as would any of its files that it starts, in ${asked.folder}.`,
          asked.command,
        ];
  return (
    <Dialog
      key={pending.id}
      title={title}
      description={description}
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
      <pre className="mono approval-command">{text}</pre>
    </Dialog>
  );
}
