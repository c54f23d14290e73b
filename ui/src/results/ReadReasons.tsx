import { useMutation } from "@tanstack/react-query";
import { BookOpenText } from "lucide-react";
import { useState } from "react";
import { useModelPicker } from "../agents/useModelPicker";
import { type AgentSpec, commands } from "../bindings";
import { Button } from "../components/Button";
import { Dialog } from "../components/Dialog";
import { ErrorNotice, Notice, Spinner } from "../components/States";
import { count, dollars } from "../lib/format";

/** Has a model read which factors each trial's reasoning mentions. */
export function ReadReasons({ study }: { study: string }) {
  const [isOpen, setIsOpen] = useState(false);
  const { agent, field } = useModelPicker();
  const job = useMutation({
    mutationFn: (agent: AgentSpec) => commands.judgeReasons(study, agent),
  });
  const done = job.data;
  return (
    <>
      <Button icon={BookOpenText} onClick={() => setIsOpen(true)}>
        Read reasons
        {job.isPending && <Spinner />}
      </Button>
      {isOpen && (
        <Dialog
          title="Have a model read the reasoning"
          description="It is called once for each trial that it has not read yet. The figure fills in as it goes."
          closeLabel="Close"
          onClose={() => setIsOpen(false)}
          onSubmit={() => agent && job.mutate(agent)}
          actions={
            <Button type="submit" variant="primary" disabled={!agent || job.isPending}>
              {job.isPending ? "Reading…" : "Read"}
            </Button>
          }
        >
          {field}
          {done && (
            <Notice tone={done.error ? "warning" : "success"}>
              {`Read ${count(done.read, "trial")} for ${done.dollars === null ? "an unknown price" : dollars(done.dollars)}; ` +
                `${done.already_read} had been read, and ${done.silent} have no reasoning.` +
                (done.error ? ` ${done.failed} could not be read: ${done.error}` : "")}
            </Notice>
          )}
          <ErrorNotice error={job.error} />
        </Dialog>
      )}
    </>
  );
}
