import { ExternalLink, FolderOpen } from "lucide-react";
import { commands } from "../bindings";
import { Button } from "./Button";

/** Buttons that show an exported file, or its folder. */
export function OpenExport({ file, onError }: { file: string; onError: (error: unknown) => void }) {
  const open = (folder: boolean) => void commands.openExport(file, folder).catch(onError);
  return (
    <>
      <Button variant="quiet" icon={ExternalLink} onClick={() => open(false)}>
        Open
      </Button>
      <Button variant="quiet" icon={FolderOpen} onClick={() => open(true)}>
        Show folder
      </Button>
    </>
  );
}
