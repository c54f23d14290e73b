import { useMutation } from "@tanstack/react-query";
import { type ReactNode, useState } from "react";
import type { Saved } from "../bindings";
import { Button } from "./Button";
import { Dialog } from "./Dialog";
import { OpenExport } from "./OpenExport";
import { ErrorNotice, Notice, Spinner } from "./States";
import { fileName } from "../lib/format";

export const FILE_EXISTS = "There is already a file of that name.";

export function useSaving(save: (to: string, replace: boolean) => Promise<Saved>) {
  const { data, error, isPending, mutate, reset } = useMutation({
    mutationFn: ({ to, replace }: { to: string; replace: boolean }) => save(to, replace),
  });
  return {
    saved: data,
    error,
    isPending,
    reset,
    write: (to: string, replace: boolean) => mutate({ to, replace }),
  };
}

interface ExportFormProps {
  title: string;
  description: string;
  /** Said when something would be replaced. */
  inTheWay?: string;
  job: ReturnType<typeof useSaving>;
  path: string;
  onClose: () => void;
  children: ReactNode;
}

/** A dialog that asks before it replaces anything, and then leads to what it saved. */
export function ExportForm({
  job,
  path,
  inTheWay = FILE_EXISTS,
  children,
  ...dialog
}: ExportFormProps) {
  const [openError, setOpenError] = useState<unknown>();
  const exists = job.saved?.written === false;
  const file = job.saved?.written ? job.saved.path : undefined;
  return (
    <Dialog
      {...dialog}
      // An export cannot be stopped, and nothing else would tell of its end.
      onClose={() => job.isPending || dialog.onClose()}
      closeLabel={file ? "Done" : "Cancel"}
      onSubmit={() => job.write(path, exists)}
      actions={
        <Button type="submit" variant="primary" disabled={job.isPending || !path}>
          {job.isPending && <Spinner />}
          {exists ? "Replace" : "Export"}
        </Button>
      }
    >
      {children}
      {exists && <Notice tone="warning">{inTheWay}</Notice>}
      {file && (
        <Notice action={<OpenExport file={file} onError={setOpenError} />}>
          Saved {fileName(path)}
        </Notice>
      )}
      <ErrorNotice error={job.error ?? (file && openError)} />
    </Dialog>
  );
}
