import { ChevronDown, ChevronUp, Pencil } from "lucide-react";
import { useState } from "react";
import { AddAgent } from "../agents/AddAgent";
import { AgentDialog } from "../agents/AgentDialog";
import { describe, isScripted } from "../agents/kinds";
import { useAgents } from "../agents/queries";
import type { AgentSpec } from "../bindings";
import { Badge, ScriptedBadge } from "../components/Badge";
import { Button, IconButton } from "../components/Button";
import { count } from "../lib/format";
import { replacing, uniqueBy } from "../lib/lists";
import { Choice, Section } from "./Choices";
import type { Editor } from "./drafts";

export function AgentChoice({ editor }: { editor: Editor }) {
  const { study, shelf, dir } = editor.draft;
  const listed = useAgents().data?.agents ?? [];
  const [editing, setEditing] = useState<{ agent: AgentSpec; isNew: boolean }>();
  const [showsAll, setShowsAll] = useState(false);
  const own = uniqueBy([...shelf.agents, ...study.agents], ({ name }) => name);
  const offered = uniqueBy([...listed.map(({ agent }) => agent), ...own], ({ name }) => name);
  const originalOf = (agent: AgentSpec) =>
    listed.find((it) => JSON.stringify(it.agent) === JSON.stringify(agent));
  const tick = (agents: AgentSpec[], shelved = own) => {
    // What is as it was saved is not shelved, so that a later edit of the saved agent shows here.
    editor.update({ shelf: { ...shelf, agents: shelved.filter((it) => !originalOf(it)) } });
    editor.edit({ agents });
  };
  const isTicked = ({ name }: AgentSpec) => study.agents.some((it) => it.name === name);
  const hasTrials = study.tasks.some(({ choice, trial }) => choice ?? trial);
  const needsNoKey = ({ kind }: AgentSpec) =>
    kind === "reference" || (kind === "simulated" && hasTrials);
  const isFolded = (agent: AgentSpec) =>
    originalOf(agent)?.file === null && !needsNoKey(agent) && !isTicked(agent);
  const folded = offered.filter(isFolded).length;
  const isOld = ({ name }: AgentSpec) => editing?.isNew === false && name === editing.agent.name;

  return (
    <Section
      title="Agents"
      actions={<AddAgent onAdd={(agent) => setEditing({ agent, isNew: true })} />}
    >
      <ul>
        {offered
          .filter((agent) => showsAll || !isFolded(agent))
          .map((agent) => {
            const others = study.agents.filter(({ name }) => name !== agent.name);
            return (
              <Choice
                key={agent.name}
                name={agent.name}
                badge={
                  <>
                    {isScripted(agent) && <ScriptedBadge />}
                    {!!agent.vary?.length && <Badge tone="intervention">varied</Badge>}
                  </>
                }
                detail={originalOf(agent)?.description || describe(agent)}
                wrap
                checked={isTicked(agent)}
                onChange={(on) => tick(on ? [...others, agent] : others)}
                action={
                  agent.kind !== "reference" && (
                    <IconButton
                      icon={Pencil}
                      label={`Edit ${agent.name}`}
                      onClick={() => setEditing({ agent, isNew: false })}
                    />
                  )
                }
              />
            );
          })}
        {folded > 0 && (
          <li>
            <Button
              variant="quiet"
              icon={showsAll ? ChevronUp : ChevronDown}
              aria-expanded={showsAll}
              onClick={() => setShowsAll(!showsAll)}
            >
              {showsAll
                ? "Fewer presets"
                : `${count(folded, "more preset")}: models, frameworks and people`}
            </Button>
          </li>
        )}
      </ul>
      {editing && (
        <AgentDialog
          {...editing}
          dir={dir}
          taken={offered.filter((it) => !isOld(it)).map(({ name }) => name)}
          isKeepable={(name) => listed.every(({ agent }) => agent.name !== name)}
          onClose={() => setEditing(undefined)}
          onSave={(agent) => {
            tick(replacing(study.agents, isOld, agent), replacing(own, isOld, agent));
            setEditing(undefined);
          }}
        />
      )}
    </Section>
  );
}
