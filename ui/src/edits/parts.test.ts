import { expect, test } from "vitest";
import { type Kind, kindOf, KINDS, NEW_EDIT, valueOf, withChange, withParameters } from "./parts";

test("each kind of change reads back as it was typed", () => {
  const typed: Partial<Record<Kind, string>> = { remove: "", attr: "href=/a?b=c\nhidden" };
  for (const kind of Object.keys(KINDS) as Kind[]) {
    const edit = withChange({ ...NEW_EDIT, select: "h1" }, kind, typed[kind] ?? "4.20");
    expect([kindOf(edit), valueOf(edit), edit.select]).toEqual([kind, typed[kind] ?? "4.20", "h1"]);
  }
});

test("parameters follow the text, and keep their defaults", () => {
  const edits = [{ ...NEW_EDIT, after: "<p>{{count}} left for {{ who }}</p>" }];
  const saved = { name: "", description: "", edits, neutral: [], deceived: [] };
  const { params } = withParameters({ ...saved, params: { count: 2, gone: "x" } });
  expect(params).toEqual({ count: 2, who: null });
});
