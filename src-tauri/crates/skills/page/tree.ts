// The page as an accessibility tree, which is all that a skill can see of it.

import { ask, stack } from "./host";

export interface Node {
  role: string;
  name: string;
  value: string | null;
  states: string[];
  ref: string | null;
  parent: Node | null;
  children: Node[];
}

type Line = [number, string, string, string | null, string[], string | null];

interface Look {
  url: string;
  title: string;
  text: string;
  dialog: string | null;
  /** False in a postcondition that is asked before its skill has run. */
  patient: boolean;
  lines: Line[];
}

const LOOK_LIFE_MS = 250;
const POLL_MS = 150;

let latest: (Look & { root: Node; at: number }) | null = null;

export function look(): Look & { root: Node; at: number } {
  if (latest && Date.now() - latest.at < LOOK_LIFE_MS) return latest;
  const seen = ask<Look>("look");
  const root = newNode([0, "page", "", null, [], null], null);
  const open = [root];
  for (const line of seen.lines) {
    open.length = Math.min(open.length, line[0] + 1);
    const parent = open.at(-1) ?? root;
    const node = newNode(line, parent);
    parent.children.push(node);
    open.push(node);
  }
  return (latest = { ...seen, root, at: Date.now() });
}

function newNode([, role, name, value, states, ref]: Line, parent: Node | null): Node {
  return { role, name, value, states, ref, parent, children: [] };
}

export function act(action: object): void {
  latest = null;
  ask("act", { action, stack: stack() });
}

export function sleep(ms: number): void {
  latest = null;
  ask("sleep", { ms });
}

/** Looks again and again until `find` gives something, or the time is up. */
export function until<T>(timeout: number, find: () => T | undefined): T | undefined {
  const deadline = Date.now() + timeout;
  for (;;) {
    const found = find();
    if (found !== undefined || !look().patient || Date.now() >= deadline) return found;
    sleep(POLL_MS);
  }
}

export function descendants(node: Node, into: Node[] = []): Node[] {
  for (const child of node.children) {
    into.push(child);
    descendants(child, into);
  }
  return into;
}

/** A clickable element without a role has no name, and is known by its text. */
export const label = (node: Node): string =>
  node.name || (node.role === "generic" ? (node.value ?? "") : "");

const FIELDS = ["textbox", "searchbox", "combobox", "spinbutton", "slider"];

/** What a field holds is not the page's text: a search box would else match what was typed. */
export const ownTexts = (node: Node): string[] =>
  [node.name, FIELDS.includes(node.role) ? "" : (node.value ?? "")].filter(Boolean);

/** The name of an element that holds others only labels or repeats them. */
export function textOf(node: Node): string {
  const inner = [node.value ?? "", ...node.children.map(textOf)].filter(Boolean);
  return inner.length > 0 ? inner.join(" ") : node.name;
}

/** Itself, or the nearest element around it that can be acted on. */
export function refOf(node: Node | null): string | null {
  return node && (node.ref ?? refOf(node.parent));
}
