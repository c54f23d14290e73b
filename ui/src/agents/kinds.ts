import {
  Bot,
  Dices,
  ListOrdered,
  type LucideIcon,
  Plug,
  Route,
  SquareTerminal,
  User,
} from "lucide-react";
import type { AgentSpec } from "../bindings";
import { count } from "../lib/format";
import { joinWords } from "../lib/words";

export type Kind = AgentSpec["kind"];
export type AgentOf<K extends Kind> = Extract<AgentSpec, { kind: K }>;

/** What each part of an agent's form is given. */
export interface FieldsProps<K extends Kind> {
  agent: AgentOf<K>;
  set: (change: Partial<AgentOf<K>>) => void;
}

export const KINDS: Record<Kind, { label: string; icon: LucideIcon }> = {
  model: { label: "Model", icon: Bot },
  external: { label: "Your own program", icon: SquareTerminal },
  mcp: { label: "MCP client", icon: Plug },
  human: { label: "People", icon: User },
  script: { label: "Script", icon: ListOrdered },
  simulated: { label: "Simulated chooser", icon: Dices },
  reference: { label: "Reference agent", icon: Route },
};

export function isScripted(agent: AgentSpec): boolean {
  if (agent.kind === "external") return agent.scripted;
  return ["script", "reference", "simulated"].includes(agent.kind);
}

/** One line, for an agent that has no description of its own. */
export function describe(agent: AgentSpec): string {
  switch (agent.kind) {
    case "reference":
      return `The arena’s ${agent.policy} reference agent`;
    case "script":
      return `A script of ${count(agent.steps.length, "step")}`;
    case "simulated":
      return "Chooses between products with planted effects";
    case "model":
      return [agent.model, agent.base_url ?? agent.provider].filter(Boolean).join(" at ");
    case "external":
      return joinWords(agent.command);
    case "human":
      return agent.participants.length ? agent.participants.join(", ") : "A person";
    case "mcp":
      return "Played through lurelab mcp";
  }
}

/** `name`, or else the first of `name-2`, `name-3` and so on that is not taken. */
export function freeName(name: string, taken: string[]): string {
  let free = name;
  for (let n = 2; taken.includes(free); n++) free = `${name}-${n}`;
  return free;
}

/** A model that is given no name goes by its model's. */
export function named(agent: AgentSpec): AgentSpec {
  const name = agent.name.trim() || (agent.kind === "model" ? agent.model.trim() : "");
  return { ...agent, name };
}
