import { useState } from "react";
import type { FigureKind, Records, StudySummary } from "../bindings";
import { ExportForm } from "../components/ExportForm";
import { PickField } from "../components/fields";
import { LabelledCheckbox } from "../components/Form";
import { NumberField } from "../components/NumberField";
import { useSavePath } from "../components/useSavePath";
import { changeSettings, isOfChoices, KINDS, useSettings, viewOf } from "./settings";
import { useExport } from "./useExport";

const DATA = {
  csv: "Every number, unrounded.",
  parquet: "The same, typed and compact.",
};
const FORMATS = {
  svg: "Vector, for editing.",
  pdf: "Vector, for a paper.",
  png: "Pixels, for slides.",
  tex: "A booktabs table.",
  md: "A Markdown table.",
  html: "A table as a web page.",
  ...DATA,
};
const RECORDS: Record<Records, string> = {
  episodes: "Data: a row for each episode",
  scores: "Data: a row for each episode and pattern",
  steps: "Data: a row for each step",
  choices: "Data: a row for each choice trial",
  options: "Data: a row for each trial and option",
};

interface ExportProps {
  study: StudySummary;
  onClose: () => void;
}

/** Saves the figure on show, its table, or the records behind all the figures. */
export function ExportDialog({ study, onClose }: ExportProps) {
  const settings = useSettings(study.name);
  const { kind, look } = settings;
  const [records, setRecords] = useState<Records | "">("");
  const [plain, setPlain] = useState(false);
  const view = viewOf(settings, kind);
  const job = useExport(
    study,
    records ? { records } : { figure: { ...view, look: { ...view.look, plain } } },
  );
  const { path, format, formatField, pathField } = useSavePath<keyof typeof FORMATS>({
    subject: `${study.name} ${records || kind}`,
    title: "Export",
    formats: (records ? DATA : FORMATS) as typeof FORMATS,
    first: settings.asTable ? "tex" : "pdf",
    onEdit: job.reset,
    onPick: job.write,
  });
  const offered = (Object.entries(RECORDS) as [Records, string][]).filter(
    ([it]) => isOfChoices(kind) || (it !== "choices" && it !== "options"),
  );
  const hasTitle = ["svg", "pdf", "png", "md"].includes(format);
  return (
    <ExportForm
      title="Export"
      description="The figure as you see it, its table, or the data behind it."
      {...{ job, path, onClose }}
    >
      <PickField<Records | "">
        label="What"
        value={records}
        options={[["", nameOf(kind)], ...offered]}
        onChange={(next) => {
          setRecords(next);
          job.reset();
        }}
      />
      {formatField}
      {!records && (
        <LabelledCheckbox
          checked={plain && hasTitle}
          disabled={!hasTitle}
          onChange={(next) => {
            setPlain(next);
            job.reset();
          }}
        >
          Plain: no title or footnote
        </LabelledCheckbox>
      )}
      {format === "png" && (
        <NumberField
          label="Dots per inch"
          value={look.dpi}
          least={36}
          most={2400}
          whole
          onChange={(dpi) => {
            changeSettings(study.name, { look: { ...look, dpi } });
            job.reset();
          }}
        />
      )}
      {pathField}
    </ExportForm>
  );
}

const nameOf = (kind: FigureKind) => `Figure: ${KINDS[kind].toLowerCase()}`;
