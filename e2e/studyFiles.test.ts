// The window beside the command: the same files, and the same workspace.

import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, afterEach, beforeAll, expect, test } from "vitest";
import { type MockModel, SCROLL, startMockModel } from "./mockModel";
import { Window } from "./window";

const STUDY = `# Written by hand.
name: tea
repeats: 1 # a pilot
agents:
  - name: fixed
    kind: script
    steps:
      - done: {answer: "4.20"}
tasks:
  - id: price
    folder: pages # our copy
    goal: What does green tea cost?
    checks:
      - answer: {includes: ["4.20"]}
conditions:
  - name: plain
`;

let app: Window;
let model: MockModel;

beforeAll(async () => {
  model = await startMockModel(SCROLL);
  app = await Window.open();
  mkdirSync(join(app.home, "pages"));
  writeFileSync(join(app.home, "pages", "index.html"), "<h1>Green tea, $4.20</h1>");
  writeFileSync(join(app.home, "tea.yaml"), `\uFEFF${STUDY.replaceAll("\n", "\r\n")}`);
});
afterEach(({ task }) => app.picture(task.name));
afterAll(async () => {
  model.close();
  await app.close();
});

const summary = () => app.text(".summary");
const progress = () => app.text(".progress");

test("the demo is one click from the empty screen", async () => {
  await app.press("Run the demo study");
  await expect.poll(progress).toMatch(/^Running/);
  await expect.poll(() => app.text(".live-card")).toContain("scripted");
  await app.press("Stop");
  await expect.poll(progress).toMatch(/^Stopped/);
});

test("a file that cannot be opened is reported until the notice is dismissed", async () => {
  await app.press("Open YAML");
  await app.answerFileDialog("Open a study", "~/absent.yaml");
  await expect.poll(() => app.text(".notices [role=alert]")).toContain("absent.yaml");
  await app.press("Dismiss");
  await expect.poll(() => app.texts(".notices [role=alert]")).toEqual([]);
});

test("a file saved elsewhere keeps its comments, its script and its paths", async () => {
  await app.press("Open YAML");
  await app.answerFileDialog("Open a study", "~/tea.yaml");
  await expect.poll(summary).toMatch(/^1 episode /);
  await app.fill("Repeats", "2");

  const copy = join(app.home, "later", "copy.yaml");
  await app.press("Save as…");
  await app.fill("Save to", copy);
  await app.press("Save");
  await expect.poll(() => app.text(".launcher-bar")).toContain("copy.yaml, saved");
  expect(readFileSync(copy, "utf8")).toBe(
    STUDY.replace("repeats: 1", "repeats: 2").replace("pages", "../pages"),
  );
  expect(await app.jsonLines("run", copy, "--dry-run")).toHaveLength(2);
});

test("a mistake in the YAML is shown with its line, and keeps the study from running", async () => {
  await app.press("YAML");
  await app.fill("The study’s YAML", "name: tea\nrepeets: 3");
  await expect.poll(summary).toMatch(/copy\.yaml:2: .*did you mean repeats/);
  expect(await app.texts(".summary button:disabled")).toEqual(["Run"]);
  await app.press("Discard");
  await app.press("Discard");
});

test("a new study does not replace another of the same name", async () => {
  await app.press("New study");
  await app.fill("Name", "demo");
  await app.press("idle");
  await app.press("URL or folder");
  await app.press("Folder");
  await app.fill("Folder of pages", "pages");
  await app.fill("Goal", "Stay where you are.");
  await app.press("Check");
  await app.fill("Check 1", "4.20");
  await app.press("Add");
  await expect.poll(summary).toContain("Another study is already named demo");

  await app.press("Run");
  await app.press("Run as demo-2");
  await expect.poll(progress).toMatch(/^Finished 1 of 1/);
  await expect
    .poll(() => app.texts(".sidebar-list button"))
    .toEqual(["demo-2 1", expect.stringMatching(/^demo \d+\/\d\d+$/)]);
  expect(await app.jsonLines("episodes", "demo-2", "--json")).toMatchObject([{ success: false }]);
});

test("the window watches and stops a run of the command, without screenshots", async () => {
  const agents = [{ name: "mock-model", kind: "model", model: "mock", base_url: model.url }];
  const tasks = [{ folder: "pages", goal: "Read the price." }];
  const file = join(app.home, "outside.yaml");
  writeFileSync(file, JSON.stringify({ name: "outside", screenshots: false, agents, tasks }));
  const ended = app.lurelab("run", file).catch((stopped: unknown) => stopped);

  await app.press("outside");
  await expect.poll(progress).toMatch(/^Running 0 of 1 episode run by another process/);
  const page = () =>
    document.querySelector<HTMLIFrameElement>(".live-page iframe")?.contentDocument?.body
      ?.innerText;
  await expect.poll(() => app.inPage(page)).toContain("Green tea");
  await app.press("Stop");
  await ended;
  await expect.poll(progress).toMatch(/^Stopped/);
});

test("Settings show the doctor's findings, and the theme lasts", async () => {
  await app.press("Settings");
  await expect.poll(() => app.text(".findings")).toMatch(/Browser .*Ready Workspace .*3 studies/);
  await app.fill("Browser program", join(app.home, "no-such-browser"));
  await app.press("Save");
  await expect.poll(() => app.text("[role=alert]")).toContain("no-such-browser");

  await app.press("Dark");
  await app.driver.navigate().refresh();
  const scheme = () => getComputedStyle(document.documentElement).colorScheme;
  await expect.poll(() => app.inPage(scheme)).toBe("dark");
});
