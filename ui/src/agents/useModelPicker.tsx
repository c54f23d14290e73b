import { useState } from "react";
import { Field, Select } from "../components/Form";
import { useAgents } from "./queries";

/** A field for choosing one of the saved or preset models, and the one that is chosen. */
export function useModelPicker() {
  const models =
    useAgents().data?.agents.flatMap(({ agent }) => (agent.kind === "model" ? agent : [])) ?? [];
  const [name, setName] = useState<string>();
  const agent = models.find((it) => it.name === name) ?? models[0];
  const field = (
    <Field label="Model">
      <Select
        label="Model"
        value={agent?.name ?? ""}
        options={models.map((it) => [it.name, `${it.name} (${it.model})`])}
        onChange={setName}
      />
    </Field>
  );
  return { agent, field };
}
