import { useMutation } from "@tanstack/react-query";
import { useState } from "react";
import { useModelPicker } from "../../agents/useModelPicker";
import { type AgentSpec, type ChoiceDesign, commands, type Study } from "../../bindings";
import { Button } from "../../components/Button";
import { LabelledCheckbox } from "../../components/Form";
import { ErrorNotice, Spinner } from "../../components/States";
import { count } from "../../lib/format";

interface ModelHelpProps {
  /** With the design as its one task. */
  study: Study;
  dir: string;
  onDone: (design: ChoiceDesign) => void;
}

/** Has a model word the nudges' variables and vet the titles, once, into the design. */
export function ModelHelp({ study, dir, onDone }: ModelHelpProps) {
  const { agent, field } = useModelPicker();
  const [vets, setVets] = useState(false);
  const ask = useMutation({
    mutationFn: (agent: AgentSpec) => commands.prepareChoices(study, dir, agent, vets),
    onSuccess: ({ tasks }) => tasks[0]?.choice && onDone(tasks[0].choice),
  });
  const design = study.tasks[0]?.choice;
  const values = Object.values(design?.variables ?? {}).flatMap((it) => Object.keys(it));
  return (
    <details>
      <summary>Have a model word the nudges for each category</summary>
      <div className="stack">
        {field}
        <LabelledCheckbox checked={vets} onChange={setVets}>
          Leave out titles that persuade or state a quantity
        </LabelledCheckbox>
        <div className="row">
          <Button disabled={!agent || ask.isPending} onClick={() => agent && ask.mutate(agent)}>
            Ask the model
          </Button>
          {ask.isPending && <Spinner />}
          <span className="muted" role="status">
            {count(values.length, "value")}, {count(design?.exclude.length ?? 0, "product")} left
            out
          </span>
        </div>
        <ErrorNotice error={ask.error} />
      </div>
    </details>
  );
}
