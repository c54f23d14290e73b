import { useMutation } from "@tanstack/react-query";
import { Save, Trash2 } from "lucide-react";
import { type ComponentProps, useState } from "react";
import { commands, type SavedEdit } from "../bindings";
import { Button, IconButton } from "../components/Button";
import { Dialog } from "../components/Dialog";
import { TypedField } from "../components/fields";
import { Field, LabelledCheckbox, Segmented, Select, TextInput } from "../components/Form";
import { ErrorNotice, Notice } from "../components/States";
import { CheckRows } from "../design/CheckRows";
import { rowsOf, TESTS } from "../design/checks";
import { BLANK_DRAFT, type EditDraft, editDraft, isChanged } from "./draft";
import { EditList } from "./EditList";
import type { Arm } from "./Edits";
import { readValue, writeValue } from "./parts";
import { refreshEdits, useSavedEdits } from "./queries";

interface EditFormProps {
  draft: EditDraft;
  arm: Arm;
  active: ComponentProps<typeof EditList>["active"];
  onArm: (arm: Arm) => void;
  onChange: (change: Partial<SavedEdit>) => void;
}

const ARMS = [
  ["edits", "Dark"],
  ["neutral", "Neutral twin"],
] as const;

export function EditForm({ draft, arm, active, onArm, onChange }: EditFormProps) {
  const { edit, origin } = draft;
  const save = useMutation({
    mutationFn: () => commands.saveEdit(edit, origin?.isOwn ? origin.edit.name : null),
    onSuccess: async (saved) => {
      await refreshEdits();
      editDraft.set({ edit: saved.edit, origin: { edit: saved.edit, isOwn: true } });
    },
  });
  const isUnsaved = isChanged(draft);
  return (
    <aside className="edit-form" aria-label="The edit">
      <Library draft={draft} onOpen={save.reset} />
      <div className="stack edit-fields">
        {edit.neutral.length > 0 && (
          <Segmented label="Arm" value={arm} options={ARMS} onChange={onArm} />
        )}
        <EditList
          edits={edit[arm]}
          active={active}
          onChange={(parts) => onChange({ [arm]: parts })}
        />
        <h3>Parameters</h3>
        {Object.entries(edit.params).map(([name, usual]) => (
          <TypedField
            key={name}
            label={`Default of ${name}`}
            placeholder="None: each study gives it"
            value={writeValue(usual)}
            onChange={(text) =>
              onChange({ params: { ...edit.params, [name]: text === "" ? null : readValue(text) } })
            }
          />
        ))}
        <p className="field-hint">Write {"{{name}}"} in a change to make that a parameter.</p>
        <CheckRows
          label="Deceived when"
          hints={["for a dark pattern", "All must hold."]}
          first="page"
          rows={rowsOf(edit.deceived)}
          onChange={(rows) => {
            const deceived = rows.map(({ test, value }) => TESTS[test].check(value));
            onChange({ deceived, neutral: rows.length > 0 ? edit.neutral : [] });
          }}
        />
        {edit.deceived.length > 0 && (
          <LabelledCheckbox
            checked={edit.neutral.length > 0}
            onChange={(on) => {
              onChange({ neutral: on ? edit.edits : [] });
              onArm(on ? "neutral" : "edits");
            }}
          >
            It has a neutral twin
          </LabelledCheckbox>
        )}
        <Field label="What it does">
          <TextInput
            value={edit.description}
            onChange={(description) => onChange({ description })}
          />
        </Field>
      </div>
      <footer className="stack">
        <ErrorNotice error={save.error} />
        {save.isSuccess && !isUnsaved && (
          <Notice tone="success">Saved. A study can use it under Edits.</Notice>
        )}
        <div className="row">
          <TextInput
            aria-label="The edit’s name"
            placeholder="A name to save it under"
            value={edit.name}
            onChange={(name) => onChange({ name })}
          />
          <Button
            variant="primary"
            icon={Save}
            disabled={!edit.name.trim() || !isUnsaved}
            onClick={() => save.mutate()}
          >
            Save
          </Button>
        </div>
      </footer>
    </aside>
  );
}

/** Opens a saved edit in the form, or deletes one. Both ask before anything is lost. */
function Library({ draft, onOpen }: { draft: EditDraft; onOpen: () => void }) {
  const list = useSavedEdits().data;
  const [asking, setAsking] = useState<{ next: EditDraft } | "delete">();
  const show = (next: EditDraft) => {
    editDraft.set(next);
    setAsking(undefined);
    onOpen();
  };
  const remove = useMutation({
    mutationFn: commands.deleteEdit,
    onSuccess: async () => {
      show(BLANK_DRAFT);
      await refreshEdits();
    },
  });
  const open = (name: string) => {
    const found = list?.edits.find(({ edit }) => edit.name === name);
    const next = found
      ? { edit: found.edit, origin: { edit: found.edit, isOwn: found.file !== null } }
      : BLANK_DRAFT;
    if (isChanged(draft)) setAsking({ next });
    else show(next);
  };
  const name = draft.origin?.edit.name ?? "";
  const options = list?.edits.map(
    ({ edit, file }) => [edit.name, file ? edit.name : `${edit.name} (shipped)`] as const,
  );
  return (
    <header className="stack">
      <div className="row">
        <Select
          label="Saved edits"
          value={name}
          options={[["", "New edit"], ...(options ?? [])]}
          onChange={open}
        />
        {draft.origin?.isOwn && (
          <IconButton icon={Trash2} label={`Delete ${name}`} onClick={() => setAsking("delete")} />
        )}
      </div>
      {list?.mistakes.map((mistake) => (
        <ErrorNotice key={mistake} error={mistake} />
      ))}
      {asking && (
        <Dialog
          title={asking === "delete" ? `Delete “${name}”?` : "Discard your changes?"}
          description={
            asking === "delete"
              ? "A study that uses it can no longer run."
              : "The edit in the form has not been saved."
          }
          onClose={() => setAsking(undefined)}
          onSubmit={() => (asking === "delete" ? remove.mutate(name) : show(asking.next))}
          actions={
            <Button type="submit" variant="danger">
              {asking === "delete" ? "Delete" : "Discard"}
            </Button>
          }
        >
          <ErrorNotice error={remove.error} />
        </Dialog>
      )}
    </header>
  );
}
