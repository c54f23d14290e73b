// One observation's lines, marked by how they compare with another's.

import { diffArrays } from "diff";

const CONTEXT = 2;
const PATIENCE_MS = 150;

export type Line =
  /** `own` is not in the other text, and `other` is only there. */
  { kind: "same" | "own" | "other"; text: string } | { kind: "folded"; count: number };

/** Leaves out what differs between any two episodes: a site's port and token, and ref numbers. */
const comparable = (line: string) =>
  line.replace(/(127\.0\.0\.1|localhost):\d+|[\da-f]{32,}|\[ref=e\d+\]/g, "$1");

export function diffLines(ownText: string, otherText: string): Line[] {
  const [own, other] = [ownText.split("\n"), otherText.split("\n")];
  const [ownKeys, otherKeys] = [own.map(comparable), other.map(comparable)];
  const changes = diffArrays(otherKeys, ownKeys, { timeout: PATIENCE_MS });
  if (!changes) {
    // Two huge pages with little in common: order is given up, and membership is enough.
    const known = new Set(otherKeys);
    return own.map((text, at) => ({ kind: known.has(ownKeys[at] ?? "") ? "same" : "own", text }));
  }
  return changes.flatMap(({ added, removed, count }) => {
    const theirs = added ? [] : other.splice(0, count);
    const kind = added ? "own" : removed ? "other" : "same";
    return (removed ? theirs : own.splice(0, count)).map((text): Line => ({ kind, text }));
  });
}

/** Keeps a little around each difference, and counts the rest. */
export function fold(lines: Line[]): Line[] {
  const folded: Line[] = [];
  for (const [at, line] of lines.entries()) {
    const near = lines.slice(Math.max(0, at - CONTEXT), at + CONTEXT + 1);
    const last = folded.at(-1);
    if (near.some(({ kind }) => kind !== "same")) folded.push(line);
    else if (last?.kind === "folded") last.count++;
    else folded.push({ kind: "folded", count: 1 });
  }
  return folded;
}
