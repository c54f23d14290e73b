import { useMutation } from "@tanstack/react-query";
import { open } from "@tauri-apps/plugin-dialog";
import { useState } from "react";
import { refreshRuns } from "../app/queries";
import { showStudy } from "../app/route";
import { commands } from "../bindings";
import { Button } from "../components/Button";
import { Dialog } from "../components/Dialog";
import { PathField } from "../components/PathField";
import { ErrorNotice, Notice, Spinner } from "../components/States";
import { useSavePath } from "../components/useSavePath";
import { count } from "../lib/format";

export function ExportArchiveDialog({ study, onClose }: { study: string; onClose: () => void }) {
  const save = useMutation({
    mutationFn: ([to, replace]: [string, boolean]) => commands.exportStudy(study, to, replace),
  });
  const { path, pathField } = useSavePath({
    subject: study,
    title: "Export as an archive",
    formats: { lurelab: "" },
    first: "lurelab",
    onEdit: save.reset,
    onPick: (to, replace) => save.mutate([to, replace]),
  });
  const isInTheWay = save.data?.written === false;
  return (
    <Dialog
      title="Export as an archive"
      description="One file with the design, every episode and its replay, for another workspace to import. It has all that the agents saw, and none of your keys or logins."
      closeLabel={save.data?.written ? "Close" : "Cancel"}
      onClose={onClose}
      onSubmit={() => save.mutate([path, isInTheWay])}
      actions={
        <Button
          type="submit"
          variant="primary"
          disabled={!path || save.isPending || save.data?.written}
        >
          {save.isPending && <Spinner />}
          {isInTheWay ? "Replace" : "Export"}
        </Button>
      }
    >
      {pathField}
      <ErrorNotice error={save.error} />
      {save.data && (
        <Notice tone={isInTheWay ? "warning" : "success"}>
          {isInTheWay ? `${save.data.path} exists already` : `Saved as ${save.data.path}`}
        </Notice>
      )}
    </Dialog>
  );
}

export function ImportArchiveDialog({ onClose }: { onClose: () => void }) {
  const [path, setPath] = useState("");
  const merge = useMutation({
    mutationFn: () => commands.mergeFrom(path),
    onSuccess: async ([first]) => {
      await refreshRuns();
      if (first) showStudy(first.study, "results");
    },
  });
  const browse = async () => {
    const filters = [{ name: "Lurelab archives", extensions: ["lurelab"] }];
    setPath((await open({ title: "Import studies", filters })) ?? path);
  };
  return (
    <Dialog
      title="Import studies"
      description="Their episodes join this workspace, with their replays. Those that it has already are left as they are."
      closeLabel={merge.data ? "Close" : "Cancel"}
      onClose={onClose}
      onSubmit={() => merge.mutate()}
      actions={
        <Button type="submit" variant="primary" disabled={!path.trim() || merge.isPending}>
          {merge.isPending && <Spinner />}
          Import
        </Button>
      }
    >
      <PathField
        label="An archive, or another workspace’s folder"
        autoFocus
        value={path}
        onChange={setPath}
        onBrowse={browse}
      />
      <ErrorNotice error={merge.error} />
      {merge.data?.map(({ study, added, known, off_plan }) => (
        <Notice key={study} tone={off_plan > 0 ? "warning" : "success"}>
          {study}: {count(added, "new episode")}, {known} known already
          {off_plan > 0 && `. ${off_plan} ran under another design, and are in no result`}
        </Notice>
      ))}
    </Dialog>
  );
}
