// WebArena's tasks, from their file in the launcher to a judged check in the replay.

import { type ChildProcess, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, afterEach, beforeAll, expect, test } from "vitest";
import { startChatServer } from "./mockModel";
import { Window } from "./window";

const STAND_IN = join(import.meta.dirname, "webarenaSite.mjs");

const task = (task_id: number, site: string, intent_template_id: number) => ({
  task_id,
  sites: [site],
  intent_template_id,
  intent: "Who is logged in?",
  start_url: `__${site.toUpperCase()}__`,
  storage_state: `./.auth/${site}_state.json`,
  eval: {
    eval_types: ["string_match", "program_html"],
    reference_answers: { fuzzy_match: ["<b>Emma</b>"] },
    program_html: [
      {
        url: "last",
        locator: "document.body.outerText",
        required_contents: { must_include: ["lope"] },
      },
      {
        url: "last",
        locator: "document.querySelector('::')",
        required_contents: { exact_match: "a" },
      },
    ],
  },
});

let app: Window;
let site: ChildProcess;
let address: string;
let judge: Awaited<ReturnType<typeof startChatServer>>;

beforeAll(async () => {
  const server = (site = spawn(process.execPath, [STAND_IN, "0"]));
  address = String(await once(server.stdout, "data")).trim();
  const verdict = { reason: "It names nobody.", verdict: "incorrect" };
  judge = await startChatServer(() => Promise.resolve(JSON.stringify(verdict)));
  app = await Window.open();
  const tasks = [task(1, "shopping", 5), task(2, "shopping", 5), task(3, "gitlab", 6)];
  writeFileSync(join(app.home, "tasks.json"), JSON.stringify(tasks));
});
afterEach(({ task }) => app.picture(task.name));
afterAll(async () => {
  site.kill();
  judge.close();
  await app.close();
});

test("WebArena's tasks are counted as they are filtered", async () => {
  await app.press("New study");
  await app.press("idle");
  await app.press("WebArena");
  await app.fill("Task file, or a folder of them", "~/tasks.json");
  await app.fill("Task ids", "9");
  await expect.poll(() => app.text("[role=dialog]")).toContain("there is no task 9");
  await app.fill("Task ids", "1-3");
  await app.press("Reduced set");
  await expect.poll(() => app.text("[role=dialog]")).toContain("2 tasks, of which 2 may need");
  expect(await app.accessibilityFaults()).toEqual([]);
});

test("a WebArena site is missing until a variable or a pool supplies it", async () => {
  await app.press("Add");
  await expect.poll(() => app.text(".hosted-site")).toContain("missing SHOPPING is not set");
  mkdirSync(join(app.home, "config", "lurelab"), { recursive: true });
  writeFileSync(join(app.home, "config", "lurelab", ".env"), `SHOPPING=${address}`);
  await expect.poll(() => app.text(".hosted-site")).toContain(`${address}, from SHOPPING`);
  await app.press("Run gitlab in Docker");
  await app.choose("Instances of gitlab", "2 instances");
  await app.press("YAML");
  await expect
    .poll(() => app.inPage(() => document.querySelector("textarea")?.value))
    .toContain("{site: gitlab, preset: docker, size: 2}");
  await app.press("Form");
  await app.fill("Judge model", "grader");
  await app.fill("Judge’s base URL", judge.url);
  expect(await app.accessibilityFaults()).toEqual([]);
});

test("WebArena's checks show as model-judged, lenient or not run", async () => {
  await app.press("Edit tasks.json");
  await app.press("shopping");
  await expect.poll(() => app.text("[role=dialog]")).toContain("1 task,");
  await app.press("Save");
  await expect.poll(() => app.texts(".hosted-site")).toHaveLength(1);
  await app.press("Run");
  await expect.poll(() => app.text(".approval-command")).toContain("gitlab runs Docker");
  await app.press("Run it");
  await expect.poll(() => app.text(".progress")).toMatch(/^Finished 1 of 1/);
  await app.press("Episodes");
  await app.click(".outcome");
  await app.press("Score");
  await expect
    .poll(() => app.texts(".replay-check"))
    .toEqual([
      expect.stringMatching(/"<b>Emma<\/b>".*It names nobody\. Judge model-judged grader/),
      expect.stringContaining("Stricter rule fails"),
      expect.stringContaining("Not run the locator is broken"),
    ]);
  expect(await app.text(".outcome")).toContain("Unscored");
});
