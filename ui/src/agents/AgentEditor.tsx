import { useMutation } from "@tanstack/react-query";
import { type ReactNode, useState } from "react";
import { type AgentReview, type AgentSpec, commands } from "../bindings";
import { Segmented } from "../components/Form";
import { Notice } from "../components/States";
import { YamlSheet } from "../components/YamlSheet";
import { messageOf } from "../lib/errors";
import { Access } from "./Access";
import { ModelFields } from "./ModelFields";
import {
  ExternalFields,
  HumanFields,
  McpFields,
  ReferenceFields,
  SimulatedFields,
} from "./OtherFields";
import { BuilderPart } from "../build/BuilderFields";
import { PromptPreview } from "./PromptPreview";
import { SkillFields } from "./SkillFields";
import { VARIABLES } from "./variable";
import { VaryFields } from "./VaryFields";
import "./AgentEditor.css";

/** An agent being edited. */
export interface AgentDraft {
  agent: AgentSpec;
  /** YAML with a mistake, which stands in for `agent` until it is mended. */
  unreadable?: { text: string; mistake: string };
}

interface EditorProps {
  draft: AgentDraft;
  review: AgentReview | undefined;
  /** The folder of the agent's study, or null for an agent that stands alone. */
  dir: string | null;
  /** A preset is only shown. Its key can still be entered and tested. */
  fixed?: boolean;
  /** The fields that head the form. */
  naming: ReactNode;
  actions?: ReactNode;
  onChange: (draft: AgentDraft) => void;
}

type View = "form" | "vary" | "yaml" | "prompt";

/** The one editor of agents, on the Agents screen and in the launcher. */
export function AgentEditor(props: EditorProps) {
  const { agent, unreadable } = props.draft;
  const [chosen, setChosen] = useState<View>(unreadable ? "yaml" : "form");
  const canVary = VARIABLES.some(({ kinds }) => kinds.includes(agent.kind));
  const offered: [View, string, boolean][] = [
    ["form", "Form", agent.kind !== "script"],
    ["vary", agent.vary?.length ? `Vary (${agent.vary.length})` : "Vary", canVary && !props.fixed],
    ["prompt", "Prompt", agent.kind === "model"],
    ["yaml", "YAML", true],
  ];
  const views = offered.flatMap(([view, label, fits]) => (fits ? [[view, label] as const] : []));
  const view = views.some(([it]) => it === chosen) ? chosen : "yaml";
  return (
    <div className="agent-editor">
      <div className="row agent-bar">
        <Segmented label="View of the agent" value={view} options={views} onChange={setChosen} />
        <span className="grow" />
        {props.actions}
      </div>
      {view === "form" && <Form {...props} />}
      {view === "vary" && (
        <VaryFields
          agent={agent}
          onChange={(vary) => props.onChange({ agent: { ...agent, vary } })}
        />
      )}
      {view === "yaml" && <Yaml {...props} onEdit={() => setChosen("yaml")} />}
      {view === "prompt" && <PromptPreview agent={agent} dir={props.dir} />}
    </div>
  );
}

function Form({ draft, review, dir, fixed, naming, onChange }: EditorProps) {
  const { agent, unreadable } = draft;
  const set = (change: Partial<AgentSpec>) =>
    onChange({ agent: { ...agent, ...change } as AgentSpec });
  const locked = fixed === true || unreadable !== undefined;
  const access = <Access agent={agent} review={review} dir={dir} />;
  return (
    // A preset's fields are all locked, so the keyboard scrolls the form itself.
    <div className="agent-form" tabIndex={locked ? 0 : undefined}>
      {naming}
      {agent.kind === "model" && (
        <ModelFields agent={agent} set={set} review={review} locked={locked} access={access} />
      )}
      {agent.kind === "external" && access}
      <fieldset disabled={locked}>
        {agent.kind === "external" && <ExternalFields agent={agent} set={set} />}
        {agent.kind === "human" && <HumanFields agent={agent} set={set} />}
        {agent.kind === "mcp" && <McpFields agent={agent} set={set} />}
        {agent.kind === "reference" && <ReferenceFields agent={agent} set={set} />}
        {agent.kind === "simulated" && <SimulatedFields agent={agent} set={set} />}
        {agent.kind !== "human" && agent.kind !== "simulated" && (
          <SkillFields agent={agent} set={set} />
        )}
        {agent.kind === "model" && <BuilderPart agent={agent} set={set} />}
      </fieldset>
    </div>
  );
}

function Yaml({ draft, review, fixed, onChange, onEdit }: EditorProps & { onEdit: () => void }) {
  const [typed, setTyped] = useState<string>();
  const read = useMutation({
    scope: { id: "agent yaml" },
    mutationFn: (text: string) => commands.readAgent(text),
    onSuccess: (agent) => onChange({ agent }),
    onError: (error, text) =>
      onChange({ agent: draft.agent, unreadable: { text, mistake: messageOf(error) } }),
  });
  return (
    <div className="yaml">
      {draft.agent.kind === "script" && !fixed && (
        <Notice>
          Each step is an action, such as click, type, select, check, goto or done. It names its
          element by role and name, as the accessibility tree shows them.
        </Notice>
      )}
      <YamlSheet
        label="The agent’s YAML"
        text={typed ?? draft.unreadable?.text ?? review?.yaml ?? ""}
        readOnly={fixed}
        onChange={(text) => {
          setTyped(text);
          onEdit();
          read.mutate(text);
        }}
      />
    </div>
  );
}
