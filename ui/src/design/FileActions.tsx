import { useMutation } from "@tanstack/react-query";
import { save as askWhereToSave } from "@tauri-apps/plugin-dialog";
import { Save, Trash2, Undo2 } from "lucide-react";
import { useState } from "react";
import { commands } from "../bindings";
import { Button } from "../components/Button";
import { Dialog } from "../components/Dialog";
import { FILE_EXISTS } from "../components/ExportForm";
import { PathField } from "../components/PathField";
import { ErrorNotice, Notice } from "../components/States";
import { complain } from "../lib/complaint";
import { fileName } from "../lib/format";
import { dropDraft, type Editor, hasDeparted } from "./drafts";
import { keepWriting } from "./keepWriting";
import { YAML_FILES } from "./useStartDraft";

export function FileActions({ id, editor }: { id: string; editor: Editor }) {
  const { changed, origin, unreadable } = editor.draft;
  const path = editor.draft.file?.path ?? null;
  const [typed, setTyped] = useState<string>();
  const [discarding, setDiscarding] = useState(false);

  const save = useMutation({
    mutationFn: async ({ to, replace }: { to: string; replace: boolean }) => {
      const { study, dir, written, shelf, file } = editor.latest();
      const moved = await commands.moveStudy(study, dir, to);
      const text = keepWriting(written, moved.plain);
      const known = file?.path === moved.path ? file.text : null;
      const saved = await commands.saveStudy(moved.study, text, moved.path, known, replace);
      if (saved.written) {
        editor.update({
          study: moved.study,
          dir: moved.dir,
          file: { path: saved.path, text },
          written: { text, plain: moved.plain },
          changed: false,
          // The paths of unticked tasks would be wrong from the new folder.
          shelf: moved.dir === dir ? shelf : { ...shelf, tasks: [] },
        });
      }
      setTyped(saved.written ? undefined : to);
      return saved;
    },
    // The dialog is where an error shows, and where another place can be chosen.
    onError: (_, { to }) => setTyped(to),
  });
  const type = (to: string) => {
    save.reset();
    setTyped(to);
  };
  const saveAs = async () => {
    const { dir, study } = editor.draft;
    type(path ?? (await commands.suggestStudyPath(dir, study.name)));
  };
  const browse = async () => {
    const to = await askWhereToSave({
      title: "Save the study",
      defaultPath: typed,
      filters: YAML_FILES,
    });
    if (to === null) return;
    setTyped(to);
    // The system's dialog has already asked about replacing this very name.
    save.mutate({ to, replace: /\.ya?ml$/i.test(to) });
  };

  const departed = hasDeparted(editor.draft);
  const exists = save.data?.written === false;
  return (
    <>
      <span className="grow muted truncate" title={path ?? undefined} role="status">
        {path === null ? departed && "Edited since it ran" : fileName(path)}
        {path !== null && (changed ? ", edited" : save.data?.written && ", saved")}
      </span>
      {(origin === null || departed) && (
        <Button
          variant="quiet"
          icon={origin === null ? Trash2 : Undo2}
          onClick={() => (changed ? setDiscarding(true) : dropDraft(id))}
        >
          {origin === null ? "Discard" : "Revert"}
        </Button>
      )}
      {path !== null && (
        <Button
          icon={Save}
          disabled={!changed || unreadable !== null}
          onClick={() => save.mutate({ to: path, replace: false })}
        >
          Save
        </Button>
      )}
      <Button disabled={unreadable !== null} onClick={() => void saveAs().catch(complain)}>
        Save as…
      </Button>
      {typed !== undefined && (
        <Dialog
          title="Save the study"
          description={
            <>
              The file runs as it is with <code>lurelab run</code>. Its paths are adjusted to the
              folder.
            </>
          }
          onClose={() => setTyped(undefined)}
          onSubmit={() => save.mutate({ to: typed.trim(), replace: exists })}
          actions={
            <Button type="submit" variant="primary" disabled={save.isPending || !typed.trim()}>
              {exists ? "Replace" : "Save"}
            </Button>
          }
        >
          <PathField label="Save to" value={typed} onChange={type} onBrowse={browse} />
          {exists && (
            <Notice tone="warning">
              {typed === path ? "The file has changed since it was opened here." : FILE_EXISTS}
            </Notice>
          )}
          <ErrorNotice error={save.error} />
        </Dialog>
      )}
      {discarding && (
        <Dialog
          title={origin === null ? "Discard this draft?" : "Go back to the design that ran?"}
          description="Edits that are not saved to a file will be lost."
          onClose={() => setDiscarding(false)}
          onSubmit={() => {
            setDiscarding(false);
            dropDraft(id);
          }}
          actions={
            <Button type="submit" variant="primary">
              {origin === null ? "Discard" : "Revert"}
            </Button>
          }
        />
      )}
    </>
  );
}
