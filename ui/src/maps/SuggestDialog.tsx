import { useMutation } from "@tanstack/react-query";
import { useModelPicker } from "../agents/useModelPicker";
import { type AgentSpec, commands } from "../bindings";
import { Button } from "../components/Button";
import { Dialog } from "../components/Dialog";
import { ErrorNotice, Notice, Spinner } from "../components/States";
import { count } from "../lib/format";

export function SuggestDialog({ map, onClose }: { map: string; onClose: () => void }) {
  const { agent, field } = useModelPicker();
  const job = useMutation({
    mutationFn: (agent: AgentSpec) => commands.suggestTests(map, agent),
    onSuccess: (dropped) => dropped === 0 && onClose(),
  });
  return (
    <Dialog
      title="Have a model suggest test cases"
      description="It reads the map once. Its cases are listed beside the map, and go into the Playwright tests."
      closeLabel="Close"
      onClose={onClose}
      onSubmit={() => agent && job.mutate(agent)}
      actions={
        <Button type="submit" variant="primary" disabled={!agent || job.isPending}>
          {job.isPending && <Spinner />}
          Suggest
        </Button>
      }
    >
      {field}
      {job.data !== undefined && (
        <Notice tone="warning">{`Dropped ${count(job.data, "suggestion")} with no path of its own.`}</Notice>
      )}
      <ErrorNotice error={job.error} />
    </Dialog>
  );
}
