import { PickField } from "../components/fields";
import { useAgents } from "./queries";
import type { AgentSpec } from "../bindings";

interface AgentPickerProps {
  label: string;
  kinds: AgentSpec["kind"][];
  value: AgentSpec | null | undefined;
  /** What choosing none means. */
  none: string;
  onChange: (agent: AgentSpec | null) => void;
}

const describe = (agent: AgentSpec) =>
  agent.kind === "model"
    ? `${agent.name} (${agent.model})`
    : `${agent.name}${["reference", "script"].includes(agent.kind) ? " (scripted)" : ""}`;

export function AgentPicker({ label, kinds, value, none, onChange }: AgentPickerProps) {
  const saved = useAgents().data?.agents.map(({ agent }) => agent) ?? [];
  // The one that is chosen may have come from a file.
  const byName = new Map([...saved, ...(value ? [value] : [])].map((it) => [it.name, it]));
  const agents = [...byName.values()].filter(({ kind }) => kinds.includes(kind));
  return (
    <PickField
      label={label}
      value={value?.name ?? ""}
      options={[["", none], ...agents.map((it) => [it.name, describe(it)] as const)]}
      onChange={(name) => onChange(byName.get(name) ?? null)}
    />
  );
}
