// All that can be done by name. Keys, the command palette and the native menu all read this table.

import { useEffect, useEffectEvent, useSyncExternalStore } from "react";

interface ActionInfo {
  label: string;
  /** `Mod` is Command on macOS and Control elsewhere. */
  keys?: string;
}

const GROUPS = {
  Replay: {
    divergence: { label: "Go to the first divergence", keys: "D" },
    nextDifference: { label: "Go to the next difference", keys: "N" },
    control: { label: "Compare with control", keys: "C" },
    play: { label: "Play or pause", keys: "Space" },
    previousStep: { label: "Previous step", keys: "ArrowLeft" },
    nextStep: { label: "Next step", keys: "ArrowRight" },
    firstStep: { label: "Go to the start", keys: "Home" },
    lastStep: { label: "Go to the end", keys: "End" },
    align: { label: "Align by step or by time", keys: "A" },
    screenshot: { label: "Show the screenshot or the page", keys: "S" },
    zoom: { label: "Show pages at actual size, or whole", keys: "Z" },
    patterns: { label: "Highlight patterns", keys: "P" },
    details: { label: "Show or hide the details", keys: "I" },
    previousTab: { label: "Previous detail tab", keys: "[" },
    nextTab: { label: "Next detail tab", keys: "]" },
    again: { label: "Run this episode again…" },
    closeReplay: { label: "Close the replay", keys: "Escape" },
  },
  Study: {
    design: { label: "Design", keys: "Mod+1" },
    live: { label: "Live", keys: "Mod+2" },
    results: { label: "Results", keys: "Mod+3" },
    episodes: { label: "Episodes", keys: "Mod+4" },
    search: { label: "Search episodes", keys: "Mod+F" },
    sideBySide: { label: "Replay the ticked episodes", keys: "Mod+Enter" },
    export: { label: "Export…", keys: "Mod+E" },
    bundle: { label: "Export for paper…", keys: "Mod+Shift+E" },
    pause: { label: "Pause" },
    resume: { label: "Resume" },
    stop: { label: "Stop" },
    rescore: { label: "Rescore…" },
    duplicate: { label: "Duplicate" },
    archive: { label: "Export as an archive…" },
    rename: { label: "Rename…", keys: "F2" },
    delete: { label: "Delete…" },
  },
  Lurelab: {
    palette: { label: "Command palette", keys: "Mod+K" },
    newStudy: { label: "New study", keys: "Mod+N" },
    openStudy: { label: "Open YAML…", keys: "Mod+O" },
    importArchive: { label: "Import studies…" },
    importAbxlab: { label: "Import from ABxLab…" },
    quickRun: { label: "Quick run…", keys: "Mod+Shift+N" },
    agents: { label: "Agents" },
    sites: { label: "Sites" },
    edits: { label: "Edits" },
    maps: { label: "Maps of sites" },
    skills: { label: "Skills" },
    build: { label: "Build an app" },
    settings: { label: "Settings", keys: "Mod+," },
    sidebar: { label: "Show or hide the sidebar", keys: "Mod+B" },
    theme: { label: "Switch between light and dark" },
    shortcuts: { label: "Keyboard shortcuts", keys: "?" },
    reload: { label: "Reload the window", keys: "Mod+R" },
    quit: { label: "Quit", keys: "Mod+Q" },
  },
} satisfies Record<string, Record<string, ActionInfo>>;

export type ActionId = {
  [G in keyof typeof GROUPS]: keyof (typeof GROUPS)[G];
}[keyof typeof GROUPS];

export const ACTION_GROUPS = Object.entries(GROUPS).map(
  ([name, actions]) => [name, Object.keys(actions) as ActionId[]] as const,
);
export const ACTIONS: Record<ActionId, ActionInfo> = {
  ...GROUPS.Replay,
  ...GROUPS.Study,
  ...GROUPS.Lurelab,
};

export const IS_MAC = navigator.userAgent.includes("Mac OS");
/** Where keys without a modifier already mean something. */
const OWNS_KEYS = "input:not([type=range]), select, textarea";
const OWNS_SPACE = "button:not(.replay-step-button), a";
const OVERLAYS = "[role=dialog], [role=menu]";

let handlers: ReadonlyMap<ActionId, () => void> = new Map();
const listeners = new Set<() => void>();

function offer(id: ActionId, handler: (() => void) | null) {
  const others = [...handlers].filter(([other]) => other !== id);
  handlers = new Map(handler ? [...others, [id, handler]] : others);
  for (const listener of listeners) listener();
}

/** Offers an action for as long as the component is there and `handler` is one. */
export function useAction(id: ActionId, handler: (() => unknown) | null | false): void {
  const run = useEffectEvent(() => handler && void handler());
  const isOffered = Boolean(handler);
  useEffect(() => {
    if (!isOffered) return;
    offer(id, () => run());
    return () => offer(id, null);
  }, [id, isOffered]);
}

export const isOffered = (id: ActionId) => handlers.has(id);
export const perform = (id: ActionId) => handlers.get(id)?.();
export const hasOverlay = () => document.querySelector(OVERLAYS) !== null;

export function onOffersChange(listener: () => void): () => void {
  listeners.add(listener);
  return () => listeners.delete(listener);
}

export const useOffers = () => useSyncExternalStore(onOffersChange, () => handlers);

const KEY_NAMES: Record<string, string> = {
  Mod: IS_MAC ? "⌘" : "Ctrl",
  ArrowLeft: "←",
  ArrowRight: "→",
  Escape: "Esc",
};

/** Such as `Ctrl K`, or nothing. */
export const keysOf = (id: ActionId) =>
  (ACTIONS[id].keys?.split("+") ?? []).map((key) => KEY_NAMES[key] ?? key).join(" ");

/** A tooltip that teaches the key. */
export const hintOf = (id: ActionId) => `${ACTIONS[id].label} (${keysOf(id)})`;

function chordOf(event: KeyboardEvent): string {
  const hasMod = IS_MAC ? event.metaKey : event.ctrlKey && !event.altKey;
  const key = event.key === " " ? "Space" : event.key.replace(/^.$/, (it) => it.toUpperCase());
  if (hasMod) return `Mod+${event.shiftKey && /^[A-Z]$/.test(key) ? "Shift+" : ""}${key}`;
  // On many keyboards a bracket takes Alt.
  return (event.altKey || event.ctrlKey || event.metaKey) && !/^[[\]]$/.test(key) ? "" : key;
}

export function listenForKeys(): void {
  window.addEventListener("keydown", (event) => {
    const chord = chordOf(event);
    const id = [...handlers.keys()].find((id) => ACTIONS[id].keys === chord);
    if (!id || event.defaultPrevented || hasOverlay()) return;
    const owners = chord === "Space" ? `${OWNS_KEYS}, ${OWNS_SPACE}` : OWNS_KEYS;
    const owner = event.target instanceof HTMLElement && event.target.closest<HTMLElement>(owners);
    if (owner && !chord.startsWith("Mod+")) {
      if (chord === "Escape") owner.blur();
      return;
    }
    event.preventDefault();
    perform(id);
  });
}
