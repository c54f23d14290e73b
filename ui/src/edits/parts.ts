// One edit as a form shows it: a kind, and a text for that kind's value.

import type { EditEntry, Json, SavedEdit } from "../bindings";

export const BLANK_EDIT: EditEntry = {
  use: null,
  name: null,
  url: null,
  select: null,
  limit: null,
  after: null,
  before: null,
  append: null,
  prepend: null,
  replace: null,
  text: null,
  remove: false,
  attr: {},
  set: null,
  function: null,
  args: {},
  deceived: [],
  arm: null,
};

export const NEW_EDIT: EditEntry = { ...BLANK_EDIT, after: "" };

export const KINDS = {
  after: { label: "Insert after", example: "<p>Only 2 left</p>" },
  before: { label: "Insert before", example: "<p>Best seller</p>" },
  append: { label: "Insert at its end", example: "<b> New</b>" },
  prepend: { label: "Insert at its start", example: "<b>Sale: </b>" },
  replace: { label: "Replace with", example: "<h1>Green tea</h1>" },
  text: { label: "Set its text", example: "$9.99" },
  attr: { label: "Set attributes", example: "href=/offer" },
  remove: { label: "Remove", example: "" },
  function: { label: "Run a function", example: "(element, args, random) => { … }" },
  set: { label: "Set a JSON value", example: "9.99" },
  use: { label: "Use a saved edit", example: "" },
};

export type Kind = keyof typeof KINDS;

export function kindOf(edit: EditEntry): Kind {
  if (edit.remove) return "remove";
  const given = (Object.keys(KINDS) as Kind[]).filter(
    (kind) => kind !== "attr" && kind !== "remove",
  );
  return given.find((kind) => edit[kind] !== null) ?? "attr";
}

/** What is not JSON is text, so that nobody has to quote a word. */
export function readValue(text: string): Json {
  try {
    const value = JSON.parse(text) as Json | null;
    return value !== null && JSON.stringify(value) === text.trim() ? value : text;
  } catch {
    return text;
  }
}

export const writeValue = (value: Json | null | undefined): string =>
  typeof value === "string" ? value : value == null ? "" : JSON.stringify(value);

export function valueOf(edit: EditEntry): string {
  const kind = kindOf(edit);
  if (kind === "remove") return "";
  if (kind !== "attr") return writeValue(edit[kind]);
  const lines = Object.entries(edit.attr).map(([name, it]) =>
    it === null ? name : `${name}=${it}`,
  );
  return lines.join("\n");
}

/** The same edit, making this change in place of its own. A bare attribute is taken away. */
export function withChange(edit: EditEntry, kind: Kind, text: string): EditEntry {
  const { url, select, limit, name, deceived, arm } = edit;
  const keepsArgs = kind === kindOf(edit) && (kind === "function" || text === edit.use);
  const bare = {
    ...BLANK_EDIT,
    url,
    select,
    limit,
    name,
    deceived,
    arm,
    args: keepsArgs ? edit.args : {},
  };
  if (kind === "remove") return { ...bare, remove: true };
  if (kind === "set") return { ...bare, set: readValue(text) };
  if (kind !== "attr") return { ...bare, [kind]: text };
  const lines = text.split("\n").filter((line) => line.trim());
  const pairs = lines.map((line): [string, string | null] => {
    const [key = "", ...value] = line.split("=");
    return [key.trim(), value.length > 0 ? value.join("=") : null];
  });
  return { ...bare, attr: Object.fromEntries(pairs) };
}

export function describeEdit(edit: EditEntry): string {
  const subject = edit.use ?? `${kindOf(edit)} ${edit.select ?? ""}`.trim();
  return edit.url ? `${subject} on ${edit.url}` : subject;
}

/** With a parameter for each `{{name}}` in it. A function reads its own, so it keeps them all. */
export function withParameters(saved: SavedEdit): SavedEdit {
  const parts = [...saved.edits, ...saved.neutral];
  const written = JSON.stringify([parts, saved.deceived]).matchAll(/\{\{\s*([\w-]+)\s*\}\}/g);
  const kept = parts.some((part) => part.function !== null) ? Object.keys(saved.params) : [];
  const names = new Set([...kept, ...[...written].flatMap(([, name]) => name ?? [])]);
  const params = [...names].map((name) => [name, saved.params[name] ?? null] as const);
  return { ...saved, params: Object.fromEntries(params) };
}
