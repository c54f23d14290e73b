import { readFileSync } from "node:fs";

import { Ajv } from "ajv";
import { expect, test } from "vitest";
import { parse } from "yaml";

import { readText, sourcePaths } from "../setup/project.js";
import { SCHEMA_FILE, studySchema } from "./schema.js";

const committed = JSON.parse(readFileSync(SCHEMA_FILE, "utf8"));
const validate = new Ajv({ allowUnionTypes: true, strictTypes: false }).compile(committed);
const SMALLEST = { name: "s", agents: ["careful"], tasks: [{ arena: "shop" }] };

/** @param {object} keys */
const isValid = (keys) => validate({ ...SMALLEST, ...keys });
/** @param {string} dir */
const yamlIn = (dir) => sourcePaths(dir).filter((path) => path.endsWith(".yaml"));

test("the committed schema is up to date; `npm run schema` writes it", () => {
  expect(committed).toEqual(studySchema());
});

test.each(yamlIn("data/studies"))("%s fits", (path) => {
  expect(validate(parse(readText(path))), JSON.stringify(validate.errors)).toBe(true);
});

test.each(yamlIn("data/agents"))("%s fits as an agent", (path) => {
  expect(isValid({ agents: parse(readText(path)) }), JSON.stringify(validate.errors)).toBe(true);
});

test("every study and part of one in the manual fits", () => {
  const pages = ["README.md", ...sourcePaths("docs").filter((path) => path.endsWith(".md"))];
  const blocks = pages.flatMap((page) => [...readText(page).matchAll(/```yaml\r?\n([^]*?)```/g)]);
  const studies = blocks
    .map(([, text]) => parse(text ?? ""))
    .filter((it) => ["agents", "tasks", "conditions", "pools"].some((key) => key in it));
  expect(studies.length).toBeGreaterThan(15);
  expect(studies.filter((study) => !isValid(study))).toEqual([]);
});

test.each([
  "repeat: 3",
  "repeats: many",
  "limits: {step: 3}",
  "agents: [{name: a, kind: model}]",
  "agents: [{name: a, kind: reference, policy: carefull}]",
  "agents: [{name: a, kind: model, model: m, api_key: secret}]",
  "agents: [{name: a, kind: script, steps: [{clik: {name: Buy}}]}]",
  "tasks: [{url: x, checks: [{answer: {include: tea}}]}]",
  "conditions: [{name: c, patterns: [{id: shop.club, arm: fair}]}]",
  "conditions: [{patterns: shop.club}]",
])("%s does not fit", (mistake) => {
  expect(isValid(parse(mistake))).toBe(false);
});
