import { commands, type MapExport } from "../bindings";
import { ExportForm, useSaving } from "../components/ExportForm";
import { useSavePath } from "../components/useSavePath";

interface Kind {
  title: string;
  description: string;
  formats: Record<string, string>;
}

const KINDS: Record<MapExport["kind"], Kind> = {
  map: {
    title: "Export the map",
    description: "As a picture with its thumbnails, or in AI Web Explorer’s formats.",
    formats: {
      pdf: "For a paper",
      svg: "To edit",
      png: "For slides",
      dot: "For Graphviz",
      json: "Can be restored",
    },
  },
  tests: {
    title: "Export Playwright tests",
    description:
      "Run them with npx playwright test. A login is read from LOGIN_USER and LOGIN_PASSWORD.",
    formats: { "spec.ts": "" },
  },
  titles: {
    title: "Export titles for fine-tuning",
    description:
      "Every title that you have confirmed in this workspace, as chat lines. A quarter go into a .test.jsonl beside the file.",
    formats: { jsonl: "" },
  },
};

export function MapExportDialog({
  map,
  what,
  onClose,
}: {
  map: string;
  what: MapExport;
  onClose: () => void;
}) {
  const { title, description, formats } = KINDS[what.kind];
  const job = useSaving((to, replace) => commands.exportMap(map, what, to, replace));
  const { path, formatField, pathField } = useSavePath({
    subject: what.kind === "titles" ? "titles" : map,
    title,
    formats,
    first: "pdf",
    onEdit: job.reset,
    onPick: job.write,
  });
  return (
    <ExportForm title={title} description={description} job={job} path={path} onClose={onClose}>
      {what.kind === "map" && formatField}
      {pathField}
    </ExportForm>
  );
}
