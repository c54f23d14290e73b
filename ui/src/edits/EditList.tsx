import { Plus, X } from "lucide-react";
import type { ReactNode } from "react";
import type { EditEntry, SavedEdit } from "../bindings";
import { Button, IconButton } from "../components/Button";
import { PickField, TextField, TypedField } from "../components/fields";
import { Select } from "../components/Form";
import "./EditList.css";
import {
  type Kind,
  kindOf,
  KINDS,
  NEW_EDIT,
  readValue,
  valueOf,
  withChange,
  writeValue,
} from "./parts";
import { useSavedEdits } from "./queries";

interface EditListProps {
  edits: EditEntry[];
  onChange: (edits: EditEntry[]) => void;
  /** The one that a click in the page is for, with what to show under its selector. */
  active?: { index: number; hint: ReactNode; onChange: (index: number) => void };
}

/** Edits, in the order in which they are applied. */
export function EditList({ edits, onChange, active }: EditListProps) {
  const saved = useSavedEdits().data?.edits.map(({ edit }) => edit) ?? [];
  const add = () => {
    onChange([...edits, NEW_EDIT]);
    active?.onChange(edits.length);
  };
  return (
    <div className="stack">
      {edits.map((edit, index) => (
        <div
          key={index}
          role="group"
          aria-label={`Change ${index + 1}`}
          className="stack edit-part"
          data-active={edits.length > 1 && active?.index === index}
          onFocus={() => active?.onChange(index)}
        >
          <Part
            edit={edit}
            saved={saved}
            hint={active?.index === index && active.hint}
            onChange={(changed) => onChange(edits.with(index, changed))}
            onRemove={edits.length > 1 ? () => onChange(edits.toSpliced(index, 1)) : undefined}
          />
        </div>
      ))}
      <div>
        <Button variant="quiet" icon={Plus} onClick={add}>
          Another change
        </Button>
      </div>
    </div>
  );
}

interface PartProps {
  edit: EditEntry;
  saved: SavedEdit[];
  hint: ReactNode;
  onChange: (edit: EditEntry) => void;
  onRemove?: () => void;
}

const KIND_OPTIONS = Object.entries(KINDS).map(
  ([kind, { label }]) => [kind as Kind, label] as const,
);
const HOLD_TEXT: Kind[] = ["after", "before", "append", "prepend", "replace", "text"];

function Part({ edit, saved, hint, onChange, onRemove }: PartProps) {
  const [kind, value] = [kindOf(edit), valueOf(edit)];
  const used = saved.find(({ name }) => name === edit.use);
  const changeKind = (next: Kind) => {
    const kept = HOLD_TEXT.includes(kind) && HOLD_TEXT.includes(next) ? value : "";
    onChange(withChange(edit, next, next === "use" ? (saved[0]?.name ?? "") : kept));
  };
  const setArgument = (name: string, text: string) => {
    const others = Object.entries(edit.args).filter(([other]) => other !== name);
    const args = Object.fromEntries(
      text === "" ? others : [...others, [name, readValue(text)] as const],
    );
    onChange({ ...edit, args });
  };
  const names = new Set([...saved.map(({ name }) => name), value]);
  return (
    <>
      <div className="row">
        <Select label="Kind of change" value={kind} options={KIND_OPTIONS} onChange={changeKind} />
        <span className="grow" />
        {onRemove && <IconButton icon={X} label="Remove the change" onClick={onRemove} />}
      </div>
      {kind === "use" && (
        <PickField
          label="Saved edit"
          hint={used?.description}
          value={value}
          options={[...names].map((name) => [name, name] as const)}
          onChange={(name) =>
            onChange(withChange({ ...edit, select: null, arm: null }, "use", name))
          }
        />
      )}
      {(kind !== "use" || (used && "select" in used.params)) && (
        <TextField
          label={kind === "set" ? "JSONPath" : "Selector"}
          placeholder={
            kind === "set" ? "$.items[*].price" : writeValue(used?.params.select) || "h1"
          }
          value={edit.select}
          onChange={(select) => onChange({ ...edit, select })}
        />
      )}
      {hint}
      {kind !== "use" && kind !== "remove" && (
        <TypedField
          key={kind}
          label={VALUE_LABELS[kind] ?? "HTML"}
          rows={kind === "function" ? 8 : kind === "text" || kind === "set" ? undefined : 3}
          placeholder={KINDS[kind].example}
          value={value}
          onChange={(text) => onChange(withChange(edit, kind, text))}
        />
      )}
      {Object.entries(used?.params ?? {}).map(
        ([name, usual]) =>
          name !== "select" && (
            <TypedField
              key={name}
              label={name}
              placeholder={usual === null ? "Needed" : writeValue(usual)}
              value={writeValue(edit.args[name])}
              onChange={(text) => setArgument(name, text)}
            />
          ),
      )}
      <TextField
        label="On addresses"
        placeholder="Every page, or such as */product/*"
        value={edit.url}
        onChange={(url) => onChange({ ...edit, url })}
      />
    </>
  );
}

const VALUE_LABELS: Partial<Record<Kind, string>> = {
  text: "Text",
  attr: "Attributes, one a line",
  function: "JavaScript",
  set: "Value",
};
