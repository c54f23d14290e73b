import { useMutation } from "@tanstack/react-query";
import { open } from "@tauri-apps/plugin-dialog";
import { useState } from "react";
import { commands, type Imported } from "../bindings";
import { Button } from "../components/Button";
import { Dialog } from "../components/Dialog";
import { PathField } from "../components/PathField";
import { ErrorNotice } from "../components/States";
import { LoginName } from "./SignInDialog";
import { refreshLogins } from "./useLogins";

export function ImportDialog({ onClose }: { onClose: (imported?: Imported) => void }) {
  const [name, setName] = useState("");
  const [file, setFile] = useState("");
  const save = useMutation({
    mutationFn: () => commands.importLogin(name.trim(), file.trim()),
    onSuccess: async (imported) => {
      await refreshLogins();
      onClose(imported);
    },
  });
  const browse = async () => {
    const filters = [{ name: "JSON", extensions: ["json"] }];
    setFile((await open({ title: "Choose a storage state", filters })) ?? file);
  };
  return (
    <Dialog
      title="Import a login"
      description="From the file that Playwright's storageState() writes."
      onClose={() => onClose()}
      onSubmit={() => save.mutate()}
      actions={
        <Button
          type="submit"
          variant="primary"
          disabled={!name.trim() || !file.trim() || save.isPending}
        >
          Import
        </Button>
      }
    >
      <LoginName value={name} onChange={setName} />
      <PathField
        label="File"
        placeholder="state.json"
        value={file}
        onChange={setFile}
        onBrowse={browse}
      />
      <ErrorNotice error={save.error} />
    </Dialog>
  );
}
