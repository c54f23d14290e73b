import { useMutation } from "@tanstack/react-query";
import { useState } from "react";
import { type AgentSpec, commands } from "../bindings";
import { Button } from "../components/Button";
import { Dialog } from "../components/Dialog";
import { TypedField } from "../components/fields";
import { LabelledCheckbox } from "../components/Form";
import { ErrorNotice } from "../components/States";
import { readAgain } from "../lib/queries";
import { type AgentDraft, AgentEditor } from "./AgentEditor";
import { Part } from "./fields";
import { KINDS, named } from "./kinds";
import { useReview } from "./queries";

interface AgentDialogProps {
  agent: AgentSpec;
  isNew: boolean;
  dir: string;
  /** The names of the other agents on offer. */
  taken: string[];
  /** Whether it may be kept among the user's own agents too. */
  isKeepable: (name: string) => boolean;
  onSave: (agent: AgentSpec) => void;
  onClose: () => void;
}

/** Edits a study's own copy of an agent. */
export function AgentDialog(props: AgentDialogProps) {
  const { isNew, dir, taken, isKeepable, onSave, onClose } = props;
  const [draft, setDraft] = useState<AgentDraft>({ agent: props.agent });
  const [keep, setKeep] = useState(false);
  const { agent, unreadable } = draft;
  const review = useReview(agent, dir).data;
  const { name } = named(agent);
  const save = useMutation({
    mutationFn: async () => {
      if (taken.includes(name)) throw new Error(`Another agent is already named ${name}.`);
      // Checked before it is passed on, so that a pasted key never reaches a draft or a file.
      const mistake =
        unreadable?.mistake ?? (await commands.reviewAgent(named(agent), dir)).mistake;
      if (mistake) throw new Error(mistake);
      if (keep && isKeepable(name)) {
        await commands.saveAgent(named(agent), "", null, dir);
        await readAgain("agents");
      }
      onSave(named(agent));
    },
  });
  const change = (next: AgentDraft) => {
    setDraft(next);
    save.reset();
  };
  return (
    <Dialog
      large
      title={isNew ? `Add an agent: ${KINDS[agent.kind].label}` : `Edit ${props.agent.name}`}
      description="The study keeps its own copy, so nothing here changes another study."
      onClose={onClose}
      onSubmit={() => save.mutate()}
      actions={
        <Button type="submit" variant="primary" disabled={save.isPending}>
          {isNew ? "Add" : "Save"}
        </Button>
      }
    >
      <AgentEditor
        draft={draft}
        review={review}
        dir={dir}
        onChange={change}
        actions={
          isKeepable(name) && (
            <LabelledCheckbox checked={keep} onChange={setKeep}>
              Also keep it among my agents
            </LabelledCheckbox>
          )
        }
        naming={
          <Part title="Name">
            <TypedField
              label="Name in results"
              placeholder={name}
              value={agent.name}
              onChange={(name) => change({ ...draft, agent: { ...agent, name } })}
            />
          </Part>
        }
      />
      <ErrorNotice error={unreadable?.mistake ?? save.error} />
    </Dialog>
  );
}
