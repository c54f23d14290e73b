// A choice experiment from one screen: its design, its figures and a trial's replay.

import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, afterEach, beforeAll, expect, test } from "vitest";
import { Window } from "./window";

let app: Window;

beforeAll(async () => {
  app = await Window.open();
});
afterEach(({ task }) => app.picture(task.name));
afterAll(() => app.close());

test("the dialog shows the pairs and the trials that a design comes to", async () => {
  await app.press("New study", "main");
  await app.fill("Name", "pairs");
  await app.press("Choice experiment");
  await expect.poll(() => app.text(".choice-preview")).toContain("1,500");
  await app.picture("choice design");
  expect(await app.accessibilityFaults()).toEqual([]);

  const nudges = join(app.home, "nudges.csv");
  writeFileSync(nudges, "\uFEFFNudge;Text\r\nScarcity;Nearly gone\r\n");
  await app.click("[aria-label='Source of nudges'] button:last-child");
  await app.fill("Nudges file", nudges);
  await app.fill("How many", "4");
  await expect.poll(() => app.text(".choice-preview")).toMatch(/^12 trials/);
  await app.press("Add");
  await app.press("simulated");
  await expect.poll(() => app.text(".summary header")).toMatch(/^12 episodes/);
});

test("the results open on what moves choice, and lead to a trial", async () => {
  await app.press("Run");
  await expect
    .poll(() => app.text(".progress"), { timeout: 120_000 })
    .toMatch(/^Finished 12 of 12/);
  await app.press("Results");
  await expect.poll(() => app.texts(".figure text")).toContain("What moves choice");
  await app.picture("choice effects");
  expect(await app.accessibilityFaults()).toEqual([]);
  await app.choose("Figure", "How the trials ended");
  await app.clickShape("g[data-cell] .cell");
  await app.picture("choice decisions");
  await app.click(".episode-rows .episode-row");
  await app.press("Score");
  await expect.poll(() => app.text(".inspector")).toMatch(/chosen/i);
});

test("ABxLab's files become a draft, with what was left out named", async () => {
  const functions = [{ module: "mine", name: "sparkle", args: {} }];
  const config = {
    start_urls: ["${env.abxlab_url}"],
    intent: "Buy a papaya.",
    choices: [{ url: "*", functions }],
  };
  writeFileSync(join(app.home, "task.yaml"), JSON.stringify({ name: "papaya", config }));
  await app.press("Results");
  await app.press("Lurelab");
  await app.press("Import from ABxLab");
  await app.fill("File or folder", join(app.home, "task.yaml"));
  await app.fill("The shop’s address", "http://localhost:9/");
  await app.picture("import");
  await app.press("Import");
  await expect.poll(() => app.text("[role=dialog]")).toMatch(/Imported 1 task.*sparkle/);
});
