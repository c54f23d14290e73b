import { open } from "@tauri-apps/plugin-dialog";
import { useState } from "react";
import { commands } from "../bindings";
import { Button } from "../components/Button";
import { Dialog } from "../components/Dialog";
import { Field, TextInput } from "../components/Form";
import { PathField } from "../components/PathField";
import type { TaskDialogProps } from "./TaskDialog";

export function MiniwobDialog({ task, dir, onSave, onClose }: TaskDialogProps) {
  const [page, setPage] = useState(task.miniwob ?? "");
  const [folder, setFolder] = useState(task.folder ?? "");
  const browse = async () => {
    const chosen = await open({
      title: "Choose MiniWoB++'s folder",
      directory: true,
      defaultPath: dir,
    });
    if (chosen !== null) setFolder(await commands.studyPath(dir, chosen));
  };
  return (
    <Dialog
      title="MiniWoB++"
      description="The seed draws each problem, and the page's own reward scores it."
      onClose={onClose}
      onSubmit={() => onSave({ ...task, miniwob: page.trim(), folder: folder.trim() || null })}
      actions={
        <Button type="submit" variant="primary" disabled={!page.trim()}>
          {task.miniwob ? "Save" : "Add"}
        </Button>
      }
    >
      <Field label="Page">
        <TextInput autoFocus placeholder="click-button, or all" value={page} onChange={setPage} />
      </Field>
      <PathField
        label="Folder of the pages"
        placeholder="Those of the installed miniwob package"
        value={folder}
        onChange={setFolder}
        onBrowse={browse}
      />
    </Dialog>
  );
}
