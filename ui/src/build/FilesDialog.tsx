import { useMutation } from "@tanstack/react-query";
import { useState } from "react";
import { commands } from "../bindings";
import { Button } from "../components/Button";
import { Dialog } from "../components/Dialog";
import { ErrorNotice, Notice } from "../components/States";
import { FolderField } from "./FolderField";
import { Workbench } from "./Workbench";

/** The app that one episode of a study built. */
export function FilesDialog({ episode, onClose }: { episode: string; onClose: () => void }) {
  const [folder, setFolder] = useState("");
  const save = useMutation({ mutationFn: () => commands.saveApp(episode, folder) });
  const [saved, missing = []] = save.data ?? [];
  return (
    <Dialog
      large
      title="The app, step by step"
      description="Saved in a folder, it is a site for studies and maps, and a build can continue in it."
      closeLabel="Close"
      onClose={onClose}
      onSubmit={() => save.mutate()}
      actions={
        <Button type="submit" variant="primary" disabled={!folder.trim() || save.isPending}>
          Save the app
        </Button>
      }
    >
      <div className="screen build-framed">
        <Workbench episodes={[episode]} />
      </div>
      <FolderField label="A new folder for it" value={folder} onChange={setFolder} />
      <ErrorNotice error={save.error} />
      {saved && (
        <Notice tone={missing.length > 0 ? "warning" : "success"}>
          Saved in {saved}
          {missing.length > 0 && `, without ${missing.join(", ")}: too large for the record`}
        </Notice>
      )}
    </Dialog>
  );
}
