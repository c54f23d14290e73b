// What the driver gives the edits' world, and what it gets back.

export type Markup = "after" | "before" | "append" | "prepend" | "replace";

export type Change =
  | { kind: Markup | "text"; value: string }
  | { kind: "attr"; value: Record<string, string | null> }
  | { kind: "remove" | "function" };

export type EditFunction = (
  element: Element,
  args: unknown,
  random: () => number,
  finders: object,
) => unknown;

export interface Edit {
  /** Its place among the session's edits, those of JSON included. */
  index: number;
  label: string;
  /** A regular expression. */
  url: string;
  select: string;
  limit: number | null;
  change: Change;
  args: unknown;
}

export interface Config {
  edits: Edit[];
  seed: number;
  /** What addresses begin with on a site that is served for this episode alone. */
  root: string | null;
  /** The control that chooses a page's product. Empty to go by its words; null to watch nothing. */
  choose: string | null;
}

export type Report =
  | { reached: number }
  | { applied: { index: number; count: number } }
  | { failed: { index: number; error: string } }
  | { pressed: { url: string; own: boolean } };

/** One change, as it stands in the page now. */
export interface Sight {
  index: number;
  drawn: boolean;
  inView: boolean;
  /** Its longest run of text. */
  text: string;
}
