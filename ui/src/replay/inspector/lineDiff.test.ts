import { expect, test } from "vitest";
import { diffLines, fold, type Line } from "./lineDiff";

const textOf = (lines: Line[], kinds: string[]) =>
  lines.flatMap((line) => ("text" in line && kinds.includes(line.kind) ? line.text : []));

test("refs, ports and tokens are no difference", () => {
  const page = (n: number) =>
    `URL: http://127.0.0.1:400${n}/${String(n).repeat(32)}/\n- button "Pay" [ref=e${n}]`;
  expect(diffLines(page(1), page(2)).map(({ kind }) => kind)).toEqual(["same", "same"]);
});

test("both texts can be read back from any diff", () => {
  let seed = 1;
  const below = (most: number) => (seed = (seed * 48271) % 2147483647) % most;
  const text = () => Array.from({ length: 1 + below(12) }, () => "abcd"[below(4)]);
  for (let round = 0; round < 300; round++) {
    const [own, other] = [text(), text()];
    const lines = diffLines(own.join("\n"), other.join("\n"));
    expect(textOf(lines, ["same", "own"])).toEqual(own);
    expect(textOf(lines, ["same", "other"])).toEqual(other);
  }
});

test("folding keeps two lines around a difference and counts the rest", () => {
  const lines = fold(diffLines([..."abcdXefghi"].join("\n"), [..."abcdefghi"].join("\n")));
  expect(lines.map((line) => ("text" in line ? line.text : line.count)).join("")).toBe("2cdXef3");
});
