import { diffLines } from "diff";
import { useEffect, useMemo, useRef } from "react";
import "./Diff.css";

/** Past this, finding the shortest diff would hold up the window. */
const DIFFING_MS = 500;

export const linesChanged = (before: string, after: string) =>
  diffLines(before, after, { timeout: DIFFING_MS }) ?? [
    { value: before, removed: true, added: false },
    { value: after, removed: false, added: true },
  ];

/** All of a text, with the lines that were added and removed. It opens at the first of those. */
export function Diff({ before, after }: { before: string; after: string }) {
  const parts = useMemo(() => linesChanged(before, after), [before, after]);
  const sheet = useRef<HTMLPreElement>(null);
  useEffect(() => {
    const first = sheet.current?.querySelector<HTMLElement>("ins, del");
    sheet.current?.scrollTo(0, (first?.offsetTop ?? 0) - 80);
  }, [parts]);
  return (
    <pre ref={sheet} className="diff mono" tabIndex={0} role="group" aria-label="Changes">
      {parts.flatMap(({ added, removed, value }, at) => {
        const Line = added ? "ins" : removed ? "del" : "span";
        const lines = value.replace(/\n$/, "").split("\n");
        return lines.map((line, n) => <Line key={`${at} ${n}`}>{line || " "}</Line>);
      })}
    </pre>
  );
}
