// Studies that come from elsewhere, and the workspace's upkeep.

import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, afterEach, beforeAll, expect, test } from "vitest";
import { Window } from "./window";

const study = (name: string, agent: object) =>
  JSON.stringify({
    name,
    agents: [agent],
    tasks: [{ folder: "pages", goal: "Look.", checks: [{ page: "true" }] }],
  });

let app: Window;
const at = (name: string) => join(app.home, name);

beforeAll(async () => {
  app = await Window.open();
  mkdirSync(at("pages"));
  writeFileSync(at("pages/index.html"), "<h1>Green tea</h1>");
  writeFileSync(at("tea.yaml"), study("tea", { name: "fixed", kind: "script", steps: ["done"] }));
  await app.lurelab("run", at("tea.yaml"), "--workspace", at("elsewhere"));
});
afterEach(({ task }) => app.picture(task.name));
afterAll(() => app.close());

async function importFrom(name: string) {
  await app.fromPalette("import studies");
  await app.fill("An archive, or another workspace’s folder", at(name));
  await app.press("Import", "[role=dialog]");
}

test("another workspace's study is imported, and exported as an archive", async () => {
  await importFrom("elsewhere");
  await expect.poll(() => app.text("[role=dialog]")).toContain("tea: 1 new episode");
  await app.picture("an import");
  expect(await app.accessibilityFaults()).toEqual([]);
  await app.press("Close", "[role=dialog]");

  await app.fromPalette("export as an archive");
  await app.fill("Save to", at("tea.lurelab"));
  await app.press("Export", "[role=dialog]");
  await expect.poll(() => app.text("[role=dialog]")).toContain("Saved as");
  await app.picture("an export");
  await app.press("Close", "[role=dialog]");
  await app.lurelab("import", "archive", at("tea.lurelab"), "--workspace", at("third"));
  expect(await app.jsonLines("episodes", "tea", "--json", "--workspace", at("third"))).toEqual(
    await app.jsonLines("episodes", "tea", "--json"),
  );
});

test("an archive that was cut short is refused", async () => {
  writeFileSync(at("cut.lurelab"), readFileSync(at("tea.lurelab")).subarray(0, 3000));
  await importFrom("cut.lurelab");
  await expect.poll(() => app.text("[role=dialog]")).toContain("nothing was imported");
  await app.picture("a refused archive");
  await app.press("Cancel", "[role=dialog]");
});

test("a study runs its program only once that is allowed", async () => {
  const agent = { name: "theirs", kind: "external", command: ["touch", "ran"] };
  writeFileSync(at("theirs.yaml"), study("theirs", agent));
  await app.fromPalette("open yaml");
  await app.answerFileDialog("Open a study", at("theirs.yaml"));
  await expect.poll(() => app.text(".summary")).toContain("1 episode");
  await app.press("Run");
  await expect.poll(() => app.text(".approval-command")).toContain("runs: touch ran");
  await app.picture("a study that asks first");
  await app.press("Refuse");
  await expect.poll(() => app.text("body")).toContain("you did not allow it");
  expect(existsSync(at("ran"))).toBe(false);
  await app.press("Run");
  await app.press("Run it");
  await expect.poll(() => existsSync(at("ran"))).toBe(true);
  await expect.poll(() => app.text(".progress")).not.toMatch(/^Running/);
});

test("the settings check the workspace, and free a deleted study's space", async () => {
  await app.lurelab("study", "delete", "tea", "--yes");
  await app.fromPalette("settings");
  await app.press("Free unused space");
  await expect.poll(() => app.text("main")).toMatch(/Freed .* in [1-9]\d* files?/);
  await app.press("Check every episode");
  await expect.poll(() => app.text("main")).toContain("The workspace is whole");
});
