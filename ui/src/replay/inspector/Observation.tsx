import { memo } from "react";
import { count } from "../../lib/format";
import { diffLines, fold, type Line } from "./lineDiff";

/** In lines. */
const BLOCK = 16;

interface ObservationProps {
  text: string;
  /** What to mark the differences from. */
  other: string | undefined;
  otherName: string;
  folded: boolean;
  /** Whether its own lines come before the other's, which have a pane of their own. */
  ownFirst: boolean;
}

export const Observation = memo(function Observation(props: ObservationProps) {
  const { text, other, otherName, folded } = props;
  if (!text) return <p className="muted inspector-none">The agent was shown no text.</p>;
  if (other === undefined)
    return (
      <pre className="replay-observation">
        <Blocks text={text} />
      </pre>
    );
  const lines = diffLines(text, other);
  if (folded && lines.every(({ kind }) => kind === "same")) {
    return <p className="muted inspector-none">The same as in {otherName}.</p>;
  }
  const runs = runsOf(folded ? fold(lines) : lines);
  for (const [at, run] of props.ownFirst ? runs.entries() : []) {
    const before = runs[at - 1];
    if (run.kind === "own" && before?.kind === "other") runs.splice(at - 1, 2, run, before);
  }
  return (
    <pre className="replay-observation">
      {runs.map((run, key) =>
        run.kind === "folded" ? (
          <span key={key} className="observation-fold">
            {count(run.count, "line")} alike
          </span>
        ) : run.kind === "own" ? (
          <ins key={key} title={`Not in ${otherName}`}>
            {run.text}
          </ins>
        ) : run.kind === "other" ? (
          <del key={key} title={`Only in ${otherName}`}>
            {run.text}
          </del>
        ) : (
          <Blocks key={key} text={run.text} />
        ),
      )}
    </pre>
  );
});

/** Only the blocks that are in view are laid out, which would else take a third of each seek. */
function Blocks({ text }: { text: string }) {
  const lines = text.split("\n");
  return Array.from({ length: Math.ceil(lines.length / BLOCK) }, (_, at) => {
    const own = lines.slice(at * BLOCK, (at + 1) * BLOCK);
    return (
      <span
        key={at}
        className="observation-block"
        style={{ containIntrinsicHeight: `${own.length}lh` }}
      >
        {own.join("\n") + "\n"}
      </span>
    );
  });
}

/** Joins neighbours of one kind, since a page can have thousands of lines. */
function runsOf(lines: Line[]): Line[] {
  const runs: Line[] = [];
  for (const line of lines) {
    const last = runs.at(-1);
    if (last?.kind === line.kind && "text" in last && "text" in line) last.text += `\n${line.text}`;
    else runs.push({ ...line });
  }
  return runs;
}
