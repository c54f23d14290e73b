import { getCurrentWindow } from "@tauri-apps/api/window";
import { useState } from "react";
import { QuickRun } from "../agents/QuickRun";
import { Dialog } from "../components/Dialog";
import { ImportDialog } from "../design/choice/ImportDialog";
import { useStartDraft } from "../design/useStartDraft";
import { ACTION_GROUPS, ACTIONS, keysOf, useAction } from "../lib/actions";
import { complain } from "../lib/complaint";
import { Stored } from "../lib/stored";
import { ImportArchiveDialog } from "../studies/ArchiveDialogs";
import "./Palette.css";
import { route } from "./route";
import { theme } from "./theme";

export const sidebarShown = new Stored(localStorage, "sidebar", true);

/** What can be done on every screen. */
export function WindowActions() {
  const start = useStartDraft();
  const [open, setOpen] = useState<"quickRun" | "import" | "archive" | "shortcuts" | null>(null);
  const close = () => setOpen(null);
  useAction("newStudy", () => start.mutate("blank", { onError: complain }));
  useAction("openStudy", () => start.mutate("file", { onError: complain }));
  useAction("quickRun", () => setOpen("quickRun"));
  useAction("shortcuts", () => setOpen("shortcuts"));
  useAction("agents", () => route.set({ screen: "agents" }));
  useAction("sites", () => route.set({ screen: "sites" }));
  useAction("edits", () => route.set({ screen: "sites", tab: "edits" }));
  useAction("maps", () => route.set({ screen: "sites", tab: "maps" }));
  useAction("skills", () => route.set({ screen: "skills" }));
  useAction("build", () => route.set({ screen: "build" }));
  useAction("importAbxlab", () => setOpen("import"));
  useAction("importArchive", () => setOpen("archive"));
  useAction("settings", () => route.set({ screen: "settings" }));
  useAction("sidebar", () => sidebarShown.set(!sidebarShown.get()));
  useAction("theme", () =>
    theme.set(document.documentElement.dataset.theme === "dark" ? "light" : "dark"),
  );
  useAction("reload", () => location.reload());
  useAction("quit", () => getCurrentWindow().close());
  if (open === "quickRun") return <QuickRun onClose={close} />;
  if (open === "import") return <ImportDialog onClose={close} />;
  if (open === "archive") return <ImportArchiveDialog onClose={close} />;
  return open && <Shortcuts onClose={close} />;
}

const IN_LISTS = [
  ["Move in the matrix or a table", "Arrows"],
  ["Open a cell or an episode", "Enter"],
  ["Tick an episode", "Space"],
];

function Shortcuts({ onClose }: { onClose: () => void }) {
  const groups = ACTION_GROUPS.map(([name, ids]) => {
    const keys = ids.filter((id) => ACTIONS[id].keys).map((id) => [ACTIONS[id].label, keysOf(id)]);
    return [name, name === "Study" ? [...keys, ...IN_LISTS] : keys] as const;
  });
  return (
    <Dialog
      title="Keyboard shortcuts"
      description={`The command palette (${keysOf("palette")}) has all of these, and more.`}
      closeLabel="Close"
      onClose={onClose}
      onSubmit={onClose}
      actions={null}
    >
      <div className="shortcuts">
        {groups.map(([name, keys]) => (
          <div key={name}>
            <h3>{name}</h3>
            <dl>
              {keys.map(([label, key]) => (
                <div key={label} className="row">
                  <dt className="grow">{label}</dt>
                  <dd>
                    <kbd>{key}</kbd>
                  </dd>
                </div>
              ))}
            </dl>
          </div>
        ))}
      </div>
    </Dialog>
  );
}
