import { useState } from "react";
import { PickField } from "../components/fields";
import { useAgents } from "./queries";

/** A field for choosing one of the saved or preset models, and the one that is chosen. */
export function useModelPicker() {
  const models =
    useAgents().data?.agents.flatMap(({ agent }) => (agent.kind === "model" ? agent : [])) ?? [];
  const [name, setName] = useState<string>();
  const agent = models.find((it) => it.name === name) ?? models[0];
  const field = (
    <PickField
      label="Model"
      value={agent?.name ?? ""}
      options={models.map((it) => [it.name, `${it.name} (${it.model})`])}
      onChange={setName}
    />
  );
  return { agent, field };
}
