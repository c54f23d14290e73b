import { useState } from "react";
import { Button } from "../components/Button";
import { Dialog } from "../components/Dialog";
import { PickField } from "../components/fields";
import { Field, TextInput } from "../components/Form";
import type { TaskDialogProps } from "../design/TaskDialog";
import { FolderField } from "./FolderField";
import { useBuildDefaults } from "./queries";

const [OWN, INSTRUCTION] = ["own cases", "an instruction"];

/** A study's task that is to build an app. */
export function CasesDialog({ task, onSave, onClose }: TaskDialogProps) {
  const shipped = ["all", ...(useBuildDefaults().data?.cases.map(({ name }) => name) ?? [])];
  const [picked, setPicked] = useState<string>();
  const given = task.build === "" ? "all" : task.build;
  const kind = picked ?? (given === null ? INSTRUCTION : shipped.includes(given) ? given : OWN);
  const [typed, setTyped] = useState<Record<string, string>>({
    [OWN]: given ?? "",
    [INSTRUCTION]: task.instruction ?? "",
  });
  const [from, setFrom] = useState(task.from ?? "");
  const value = (typed[kind] ?? kind).trim();
  const [build, instruction] = kind === INSTRUCTION ? [null, value] : [value, null];
  return (
    <Dialog
      title="Apps to build"
      description="Each episode builds one in a sandbox, and a browser judges it by its case’s checks."
      onClose={onClose}
      onSubmit={() => onSave({ ...task, build, instruction, from: from.trim() || null })}
      actions={
        <Button type="submit" variant="primary" disabled={!value}>
          {task.build === "" ? "Add" : "Save"}
        </Button>
      }
    >
      <PickField
        label="Cases"
        value={kind}
        options={[
          ...shipped.map((it) => [it, it === "all" ? "The five published cases" : it] as const),
          [OWN, "A file or folder of your own"],
          [INSTRUCTION, "One instruction, with no checks"],
        ]}
        onChange={(kind) => {
          setPicked(kind);
          if (shipped.includes(typed[OWN] ?? "")) setTyped({ ...typed, [OWN]: "" });
        }}
      />
      {kind in typed && (
        <Field label={kind === OWN ? "Path" : "Instruction"}>
          <TextInput
            value={typed[kind]}
            onChange={(text) => setTyped({ ...typed, [kind]: text })}
          />
        </Field>
      )}
      <FolderField label="Files to start from" placeholder="None" value={from} onChange={setFrom} />
    </Dialog>
  );
}
