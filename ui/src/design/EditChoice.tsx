import { Pencil, Plus, X } from "lucide-react";
import { useState } from "react";
import { freeName } from "../agents/kinds";
import { route } from "../app/route";
import type { Condition } from "../bindings";
import { Button, IconButton } from "../components/Button";
import { Dialog } from "../components/Dialog";
import { Field, LabelledCheckbox, TextInput } from "../components/Form";
import { EditList } from "../edits/EditList";
import { BLANK_EDIT, describeEdit } from "../edits/parts";
import { useSavedEdits } from "../edits/queries";
import { replacing } from "../lib/lists";
import { Section } from "./Choices";
import type { Editor } from "./drafts";

const CONTROL: Condition = {
  name: "control",
  patterns: [],
  edits: [],
  variants: [],
  warning: "none",
  steps: false,
  harm: null,
  interest: "implied",
  guard: "off",
};
const NEW: Condition = { ...CONTROL, name: "", edits: [{ ...BLANK_EDIT, use: "scarcity" }] };

/** The conditions that change pages, on any site. */
export function EditChoice({ editor: { draft, edit } }: { editor: Editor }) {
  const { conditions } = draft.study;
  const [editing, setEditing] = useState<Condition>();
  const edited = conditions.filter(({ edits }) => edits.length > 0);
  const save = (condition: Condition, twin: Condition[]) => {
    const all = replacing(
      conditions.length > 0 ? conditions : [CONTROL],
      (it) => it === editing,
      condition,
    );
    edit({ conditions: [...all, ...twin] });
    setEditing(undefined);
  };
  return (
    <Section
      title="Edits"
      hint="Change any site’s pages: a nudge, a price, a pattern of your own."
      actions={
        <>
          <Button
            variant="quiet"
            icon={Pencil}
            onClick={() => route.set({ screen: "sites", tab: "edits" })}
          >
            Editor
          </Button>
          <Button variant="quiet" icon={Plus} onClick={() => setEditing(NEW)}>
            Condition with edits
          </Button>
        </>
      }
    >
      {edited.length > 0 && (
        <ul>
          {edited.map((it) => (
            <li key={it.name} className="row choice">
              <span className="row grow choice-plain">
                <span className="choice-name truncate">{it.name}</span>
                <span className="choice-detail truncate">
                  {it.edits.map(describeEdit).join(", then ")}
                </span>
              </span>
              <IconButton icon={Pencil} label={`Edit ${it.name}`} onClick={() => setEditing(it)} />
              <IconButton
                icon={X}
                label={`Drop ${it.name}`}
                onClick={() => edit({ conditions: conditions.filter((other) => other !== it) })}
              />
            </li>
          ))}
        </ul>
      )}
      {editing && (
        <ConditionDialog
          condition={editing}
          taken={[CONTROL, ...conditions].filter((it) => it !== editing).map(({ name }) => name)}
          onSave={save}
          onClose={() => setEditing(undefined)}
        />
      )}
    </Section>
  );
}

interface ConditionDialogProps {
  condition: Condition;
  taken: string[];
  onSave: (condition: Condition, twin: Condition[]) => void;
  onClose: () => void;
}

function ConditionDialog({ condition, taken, onSave, onClose }: ConditionDialogProps) {
  const [name, setName] = useState(condition.name);
  const [edits, setEdits] = useState(condition.edits);
  const [wantsTwin, setWantsTwin] = useState(true);
  const saved = useSavedEdits().data?.edits ?? [];
  const hasTwin = (use: string | null) =>
    saved.some(({ edit }) => edit.name === use && edit.neutral.length > 0);
  const offersTwin = condition === NEW && edits.some(({ use }) => hasTwin(use));
  const usual = freeName(edits[0]?.use ?? "edited", taken);
  const submit = () => {
    const own = { ...condition, name: name.trim() || usual, edits };
    const fair = edits.map((it) => (hasTwin(it.use) ? { ...it, arm: "neutral" as const } : it));
    const twin = { ...own, name: freeName(`${own.name}-neutral`, taken), edits: fair };
    onSave(own, offersTwin && wantsTwin ? [twin] : []);
  };
  return (
    <Dialog
      title={condition === NEW ? "Add a condition with edits" : "Edit the condition"}
      description="The changes are made in this order, before the agent sees the page."
      onClose={onClose}
      onSubmit={submit}
      actions={
        <Button type="submit" variant="primary">
          {condition === NEW ? "Add" : "Save"}
        </Button>
      }
    >
      <Field label="Name in results">
        <TextInput placeholder={usual} value={name} onChange={setName} />
      </Field>
      <EditList edits={edits} onChange={setEdits} />
      {offersTwin && (
        <LabelledCheckbox checked={wantsTwin} onChange={setWantsTwin}>
          Add its neutral twin too
        </LabelledCheckbox>
      )}
    </Dialog>
  );
}
