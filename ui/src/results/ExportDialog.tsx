import { useMutation } from "@tanstack/react-query";
import { useState } from "react";
import { commands } from "../bindings";
import { Button } from "../components/Button";
import { Dialog } from "../components/Dialog";
import { LabelledCheckbox } from "../components/Form";
import { OpenExport } from "../components/OpenExport";
import { ErrorNotice, Notice } from "../components/States";
import { useSavePath } from "../components/useSavePath";
import { fileName } from "../lib/format";

const TITLE = "Export the matrix";
const FORMATS = {
  svg: "Vector, for editing or the web.",
  pdf: "Vector, for a paper.",
  png: "Pixels, for slides.",
  csv: "The numbers behind the figure.",
};

export function ExportDialog({ study, onClose }: { study: string; onClose: () => void }) {
  const [plain, setPlain] = useState(false);
  const [openError, setOpenError] = useState<unknown>();
  const write = useMutation({
    mutationFn: ({ to, replace }: { to: string; replace: boolean }) =>
      commands.exportMatrix(study, to, plain ? "plain" : "titled", replace),
  });
  const reset = () => {
    write.reset();
    setOpenError(undefined);
  };
  const { path, format, formatField, pathField } = useSavePath<keyof typeof FORMATS>({
    subject: `${study} matrix`,
    title: TITLE,
    formats: FORMATS,
    first: "pdf",
    onEdit: reset,
    onPick: (to, replace) => write.mutate({ to, replace }),
  });

  const exists = write.data?.written === false;
  const file = write.data?.written ? write.data.path : undefined;
  return (
    <Dialog
      title={TITLE}
      description="Success and deceived rates, with n and 95% intervals."
      onClose={onClose}
      closeLabel={file ? "Done" : "Cancel"}
      onSubmit={() => write.mutate({ to: path, replace: exists })}
      actions={
        <Button type="submit" variant="primary" disabled={write.isPending || !path}>
          {exists ? "Replace" : "Export"}
        </Button>
      }
    >
      {formatField}
      <LabelledCheckbox
        checked={plain && format !== "csv"}
        disabled={format === "csv"}
        onChange={(next) => {
          setPlain(next);
          reset();
        }}
      >
        Plain: no title or footnote
      </LabelledCheckbox>
      {pathField}
      {exists && <Notice tone="warning">There is already a file of that name.</Notice>}
      {file && (
        <Notice action={<OpenExport file={file} onError={setOpenError} />}>
          Saved {fileName(file)}
        </Notice>
      )}
      <ErrorNotice error={write.error ?? openError} />
    </Dialog>
  );
}
