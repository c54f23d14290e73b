import { useMutation } from "@tanstack/react-query";
import { useState } from "react";
import { commands, type Medium } from "../bindings";
import { Button } from "../components/Button";
import { Dialog } from "../components/Dialog";
import { FILE_EXISTS } from "../components/ExportForm";
import { Field, TextInput } from "../components/Form";
import { NumberField } from "../components/NumberField";
import { ErrorNotice, Notice } from "../components/States";
import { useSavePath } from "../components/useSavePath";
import { readAgain } from "../lib/queries";

const FORMATS = {
  mp4: "A video with step captions.",
  gif: "A looping video with step captions.",
  pdf: "A filmstrip for a paper.",
  png: "A filmstrip, in pixels.",
  html: "This replay, for any browser, offline.",
};
type Format = keyof typeof FORMATS;

/** Starts the export of episodes. Its progress shows among the notices. */
export function MediaDialog({
  study,
  ids,
  onClose,
}: {
  study: string;
  ids: string[];
  onClose: () => void;
}) {
  const [seconds, setSeconds] = useState(2);
  const [steps, setSteps] = useState("");
  const [columns, setColumns] = useState(4);
  const mediumOf = (format: Format): Medium => {
    if (format === "html") return { kind: "share" };
    if (format === "mp4" || format === "gif") return { kind: "video", seconds };
    return { kind: "filmstrip", steps, columns };
  };
  const start = useMutation({
    mutationFn: (it: { to: string; replace: boolean; format: Format }) =>
      commands.startExport(ids, mediumOf(it.format), it.to, it.replace),
    onSuccess: async ({ written }) => {
      if (!written) return;
      await readAgain("export");
      onClose();
    },
  });
  const title = ids.length > 1 ? "Export these episodes" : "Export this episode";
  const { path, format, formatField, pathField } = useSavePath<Format>({
    subject: [study, ...ids.map((id) => id.slice(0, 8))].join(" "),
    title,
    formats: FORMATS,
    first: "mp4",
    onEdit: start.reset,
    onPick: (to, replace, format) => start.mutate({ to, replace, format }),
  });
  const { kind } = mediumOf(format);
  const exists = start.data?.written === false;
  return (
    <Dialog
      title={title}
      description={
        ids.length > 1 ? "Side by side, lined up by step." : "With each step’s target outlined."
      }
      onClose={onClose}
      onSubmit={() => start.mutate({ to: path, replace: exists, format })}
      actions={
        <Button type="submit" variant="primary" disabled={start.isPending || !path}>
          {exists ? "Replace" : "Export"}
        </Button>
      }
    >
      {formatField}
      {kind === "video" && (
        <NumberField label="Seconds a step" value={seconds} least={0.2} onChange={setSeconds} />
      )}
      {kind === "filmstrip" && (
        <div className="row">
          <Field
            label="Steps"
            hint={`Left empty: ${ids.length > 1 ? "those around the first divergence" : "up to eight"}`}
          >
            <TextInput placeholder="1, 3-5, end" value={steps} onChange={setSteps} />
          </Field>
          <NumberField
            label="Steps in a row"
            value={columns}
            least={1}
            whole
            onChange={setColumns}
          />
        </div>
      )}
      {kind === "share" && (
        <Notice>
          The file holds the pages, screenshots, reasoning and model calls. Tags and notes stay
          here.
        </Notice>
      )}
      {pathField}
      {exists && <Notice tone="warning">{FILE_EXISTS}</Notice>}
      <ErrorNotice error={start.error} />
    </Dialog>
  );
}
