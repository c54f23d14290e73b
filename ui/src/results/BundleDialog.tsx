import { useQuery } from "@tanstack/react-query";
import { open } from "@tauri-apps/plugin-dialog";
import { useState } from "react";
import { commands, type FigureKind, type StudySummary } from "../bindings";
import { ExportForm } from "../components/ExportForm";
import { PathField } from "../components/PathField";
import { KINDS, useSettings, viewOf } from "./settings";
import { useExport } from "./useExport";

const TITLE = "Export for paper";

export function BundleDialog({ study, onClose }: { study: StudySummary; onClose: () => void }) {
  const settings = useSettings(study.name);
  const chosen = (Object.keys(KINDS) as FigureKind[]).map((kind) => viewOf(settings, kind));
  const job = useExport(study, { bundle: { look: settings.look, chosen } });
  const suggested = useQuery({
    queryKey: ["export path", study.name, "paper"],
    queryFn: () => commands.suggestExportPath(`${study.name} paper`),
    gcTime: 0,
  }).data;
  const [typed, setTyped] = useState<string>();
  const path = typed ?? suggested ?? "";
  const change = (next: string | null) => {
    if (next !== null) setTyped(next);
    job.reset();
  };
  return (
    <ExportForm
      title={TITLE}
      description="Every figure as you have set it up, with its tables and caption, and the data, the study file, the versions and a methods paragraph."
      inTheWay="That folder is not empty. Files with a bundle’s names would be replaced, and no others."
      {...{ job, path, onClose }}
    >
      <PathField
        label="Folder"
        value={path}
        onChange={change}
        onBrowse={() => open({ title: TITLE, directory: true }).then(change)}
      />
    </ExportForm>
  );
}
