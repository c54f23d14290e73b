import { Download, FileText } from "lucide-react";
import { useState } from "react";
import type { StudySummary } from "../bindings";
import { Button } from "../components/Button";
import { StudyDesign } from "../design/StudyDesign";
import { useAction } from "../lib/actions";
import { Live } from "../live/Live";
import { Divergences } from "../rerun/Divergences";
import { RerunButton } from "../rerun/RerunButton";
import { BundleDialog } from "../results/BundleDialog";
import { ExportDialog } from "../results/ExportDialog";
import { Results } from "../results/Results";
import { StudyFrame } from "../studies/StudyFrame";
import { StudyMenu } from "../studies/StudyMenu";
import { move, type StudyRoute, type Tab } from "./route";

const TABS: [Tab, string][] = [
  ["design", "Design"],
  ["live", "Live"],
  ["results", "Results"],
  ["episodes", "Episodes"],
  ["divergence", "Divergence"],
];

export function StudyScreen({ study, route }: { study: StudySummary; route: StudyRoute }) {
  const [exporting, setExporting] = useState<"figure" | "bundle">();
  const isRerun = study.replies_from !== null;
  const tabs = TABS.filter(([tab]) => isRerun || tab !== "divergence");
  const show = (tab: Tab) => () => move({ tab, replay: undefined });
  useAction("design", show("design"));
  useAction("live", show("live"));
  useAction("results", show("results"));
  const showEpisodes = (focused: string) => () => {
    show("episodes")();
    setTimeout(() => document.querySelector<HTMLElement>(focused)?.focus());
  };
  useAction("episodes", showEpisodes(".episodes"));
  useAction("search", showEpisodes("input[type=search]"));
  // A replay has an export of its own.
  useAction("export", !route.replay && study.progress.done > 0 && (() => setExporting("figure")));
  useAction("bundle", study.progress.done > 0 && (() => setExporting("bundle")));
  return (
    <>
      <StudyFrame
        study={study}
        route={route}
        label="Study"
        tabs={tabs}
        actions={
          <>
            {!isRerun && route.tab !== "design" && <RerunButton study={study} />}
            {route.tab === "results" && (
              <>
                <Button
                  icon={Download}
                  disabled={study.progress.done === 0}
                  onClick={() => setExporting("figure")}
                >
                  Export
                </Button>
                <Button
                  icon={FileText}
                  disabled={study.progress.done === 0}
                  onClick={() => setExporting("bundle")}
                >
                  Export for paper
                </Button>
              </>
            )}
            <StudyMenu study={study} />
          </>
        }
      >
        {route.tab === "design" && <StudyDesign study={study} />}
        {route.tab === "live" && <Live study={study} />}
        {route.tab === "results" && <Results study={study} route={route} />}
        {route.tab === "divergence" && <Divergences study={study} />}
      </StudyFrame>
      {exporting === "figure" && (
        <ExportDialog study={study} onClose={() => setExporting(undefined)} />
      )}
      {exporting === "bundle" && (
        <BundleDialog study={study} onClose={() => setExporting(undefined)} />
      )}
    </>
  );
}
