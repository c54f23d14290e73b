import { Fragment } from "react";
import { route } from "../app/route";
import type { AgentSpec } from "../bindings";
import { Failure, Loading, Warnings } from "../components/States";
import { useStored } from "../lib/stored";
import { AddAgent } from "./AddAgent";
import { AgentPane } from "./AgentPane";
import { type Edit, edits, newId, putEdit } from "./edits";
import { describe, type Kind, KINDS, named } from "./kinds";
import { useAgents } from "./queries";
import "./Agents.css";

const PRESET_GROUPS: [string, Kind[]][] = [
  ["Model presets", ["model"]],
  ["Programs and people", ["external", "mcp", "human"]],
  ["Scripted", ["reference", "script", "simulated"]],
];

const show = (agent?: string) => route.set({ screen: "agents", agent });

function add(edit: Edit): void {
  const id = newId();
  putEdit(id, edit);
  show(id);
}

export function Agents({ chosen }: { chosen: string | undefined }) {
  const { data, error, refetch } = useAgents();
  const unsaved = new Map(Object.entries(useStored(edits)));
  if (!data) {
    if (!error) return <Loading>Reading your agents</Loading>;
    return <Failure title="The agents cannot be read" error={error} onRetry={refetch} />;
  }
  const listed = new Map(data.agents.map((it) => [it.agent.name, it]));
  const ids = [...new Set([...listed.keys(), ...unsaved.keys()])];
  const isPreset = (id: string) => listed.get(id)?.file === null;
  const own = ids.filter((id) => !isPreset(id));
  const firstModel = ids.find((id) => listed.get(id)?.agent.kind === "model");
  const id = ids.find((id) => id === chosen) ?? own[0] ?? firstModel ?? "";
  const editOf = (id: string) => unsaved.get(id) ?? listed.get(id);
  const rows = (ids: string[]) =>
    ids.map((it) => {
      const agent = editOf(it)?.agent;
      const state = { current: it === id, unsaved: unsaved.has(it) };
      return agent && <Row key={it} agent={agent} {...state} onClick={() => show(it)} />;
    });
  const edit = editOf(id);
  return (
    <div className="agents">
      <div className="agent-list">
        <header className="row screen-header">
          <h1 className="grow">Agents</h1>
          <AddAgent onAdd={(agent) => add({ agent, description: "" })} />
        </header>
        <nav aria-label="Agents">
          <h2>Yours</h2>
          {rows(own)}
          {own.length === 0 && <p>Add one, or duplicate a preset.</p>}
          <Warnings of={data.mistakes} />
          {PRESET_GROUPS.map(([title, kinds]) => (
            <Fragment key={title}>
              <h2>{title}</h2>
              {rows(
                ids.filter(
                  (id) => isPreset(id) && kinds.some((kind) => kind === listed.get(id)?.agent.kind),
                ),
              )}
            </Fragment>
          ))}
        </nav>
      </div>
      {edit && (
        <AgentPane
          key={id}
          id={id}
          edit={edit}
          saved={listed.get(id)}
          changed={unsaved.has(id)}
          taken={ids.flatMap((id) => editOf(id)?.agent.name ?? [])}
          onAdd={add}
          onShow={show}
        />
      )}
    </div>
  );
}

interface RowProps {
  agent: AgentSpec;
  current: boolean;
  unsaved: boolean;
  onClick: () => void;
}

function Row({ agent, current, unsaved, onClick }: RowProps) {
  const { icon: Icon } = KINDS[agent.kind];
  return (
    <button
      className="row sidebar-item"
      aria-current={current}
      title={describe(agent)}
      onClick={onClick}
    >
      <Icon aria-hidden />
      <span className="grow truncate">{named(agent).name || "Unnamed"}</span>
      {unsaved && <small>unsaved</small>}
    </button>
  );
}
