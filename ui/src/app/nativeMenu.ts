// The menu bar, made from the table of actions.

import { Menu, MenuItem, type PredefinedMenuItemOptions, Submenu } from "@tauri-apps/api/menu";
import {
  type ActionId,
  ACTIONS,
  hasOverlay,
  IS_MAC,
  isOffered,
  onOffersChange,
  perform,
} from "../lib/actions";

type Entry = ActionId | PredefinedMenuItemOptions;

const LINE: Entry = { item: "Separator" };
const EDITING: Entry[] = [
  { item: "Cut" },
  { item: "Copy" },
  { item: "Paste" },
  { item: "SelectAll" },
];

const MENUS: Record<string, Entry[]> = {
  // macOS gives its first menu the app's name, and takes editing keys only from menus.
  ...(IS_MAC && { Lurelab: ["settings", LINE, { item: "Hide" }, LINE, "quit"] }),
  File: [
    "newStudy",
    "openStudy",
    "importArchive",
    "importAbxlab",
    "quickRun",
    LINE,
    "export",
    "bundle",
    "archive",
    ...(IS_MAC ? [] : ([LINE, "settings", "quit"] as const)),
  ],
  Edit: [
    ...(IS_MAC ? ([{ item: "Undo" }, { item: "Redo" }, LINE] as const) : []),
    ...EDITING,
    LINE,
    "search",
  ],
  View: [
    "palette",
    LINE,
    "design",
    "live",
    "results",
    "episodes",
    LINE,
    "agents",
    "sites",
    "edits",
    "maps",
    "skills",
    "build",
    LINE,
    "sidebar",
    "theme",
    "reload",
  ],
  Study: ["pause", "resume", "stop", LINE, "rescore", "duplicate", "rename", "delete"],
  Replay: [
    "divergence",
    "nextDifference",
    "control",
    LINE,
    "play",
    "align",
    "screenshot",
    "zoom",
    "patterns",
    "details",
    LINE,
    "again",
  ],
  Help: ["shortcuts"],
};

export async function installMenu(): Promise<void> {
  const items: { id: ActionId; item: MenuItem; enabled: boolean }[] = [];
  const build = async (entry: Entry) => {
    if (typeof entry !== "string") return { ...entry };
    const { label, keys } = ACTIONS[entry];
    const item = await MenuItem.new({
      text: label,
      enabled: false,
      // A key without a modifier would be taken from text fields.
      accelerator: keys?.startsWith("Mod+") ? keys.replace("Mod", "CmdOrCtrl") : undefined,
      action: () => (entry === "quit" || !hasOverlay()) && perform(entry),
    });
    items.push({ id: entry, item, enabled: false });
    return item;
  };
  const menus = Object.entries(MENUS).map(async ([text, entries]) =>
    Submenu.new({ text, items: await Promise.all(entries.map(build)) }),
  );
  await (await Menu.new({ items: await Promise.all(menus) })).setAsAppMenu();

  let timer: number | undefined;
  const follow = () => {
    for (const it of items.filter(({ id, enabled }) => isOffered(id) !== enabled)) {
      it.enabled = !it.enabled;
      void it.item.setEnabled(it.enabled);
    }
  };
  follow();
  onOffersChange(() => {
    clearTimeout(timer);
    // After the screen that brought the change has been drawn.
    timer = window.setTimeout(follow, 250);
  });
}
