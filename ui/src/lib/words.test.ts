import { expect, test } from "vitest";
import { joinWords, splitWords } from "./words";

test("quotes hold a word together, and backslashes stay", () => {
  const line = String.raw` python  "C:\My agents\run.py" --note='a b' `;
  expect(splitWords(line)).toEqual(["python", String.raw`C:\My agents\run.py`, "--note=a b"]);
});

test("any words are read back as they were", () => {
  const parts = ["", "a", " ", '"', "'", "\\"];
  const words = parts.flatMap((a) => parts.flatMap((b) => parts.map((c) => a + b + c)));
  expect(splitWords(joinWords(words))).toEqual(words);
});
