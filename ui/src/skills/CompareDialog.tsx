import { useMutation } from "@tanstack/react-query";
import { useState } from "react";
import { AgentPicker } from "../agents/AgentPicker";
import { isExperiment, useStudies } from "../app/queries";
import { type AgentSpec, commands } from "../bindings";
import { Button } from "../components/Button";
import { Dialog } from "../components/Dialog";
import { PickField } from "../components/fields";
import { ErrorNotice } from "../components/States";
import { showAsDraft } from "../design/useStartDraft";

export function CompareDialog({ folder, onClose }: { folder: string; onClose: () => void }) {
  const [agent, setAgent] = useState<AgentSpec | null>(null);
  const [base, setBase] = useState("");
  const studies = (useStudies().data ?? []).filter(isExperiment);
  const setUp = useMutation({
    mutationFn: async (agent: AgentSpec) =>
      showAsDraft(await commands.comparisonStudy(folder, agent, base || null)),
  });
  return (
    <Dialog
      title="Compare with and without"
      description="This sets up a paired study of one agent with these skills and without them, on seeds that they were not learned on. You can change it before it runs."
      onClose={onClose}
      onSubmit={() => agent && setUp.mutate(agent)}
      actions={
        <Button type="submit" variant="primary" disabled={!agent || setUp.isPending}>
          Set up the study
        </Button>
      }
    >
      <AgentPicker
        label="Agent"
        kinds={["model", "reference", "external", "mcp"]}
        none="Choose one"
        value={agent}
        onChange={setAgent}
      />
      <PickField
        label="Tasks and conditions"
        value={base}
        options={[
          ["", "The arena’s tasks that the skills are for, with their patterns"],
          ...studies.map(({ name }) => [name, `Those of ${name}`] as const),
        ]}
        onChange={setBase}
      />
      <ErrorNotice error={setUp.error} />
    </Dialog>
  );
}
