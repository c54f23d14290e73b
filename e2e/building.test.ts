// From an instruction in the window to a follow-up, a map, and a study of builders. The model is a mock.

import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, afterEach, beforeAll, expect, test, vi } from "vitest";
import { type Call, startChatServer } from "./mockModel";
import { Window } from "./window";

const PATIENCE = { timeout: 90_000 };
const PAGE = `<!doctype html>
<style>body { font: 20px sans-serif; margin: 4em }</style>
<h1 id="title"></h1>
<a href="about.html">About</a>
<script>
  titel.textContent = "Hello, world";
</script>
`;
const [SEE, DONE]: Call[] = [
  ["see", {}],
  ["done", { answer: "It greets the world." }],
];

let app: Window;
let model: Awaited<ReturnType<typeof startChatServer>>;
/** The model keeps silent while this is empty. */
const calls: (Call | undefined)[] = [];
const folder = () => join(app.home, "greeter");
const actions = () => app.texts(".build-action");

async function openWindow() {
  app = await Window.open();
  const saved = join(app.home, "config", "lurelab", "agents");
  mkdirSync(saved, { recursive: true });
  const agent = { name: "mock", kind: "model", provider: "openai", model: "mock", vision: true };
  writeFileSync(join(saved, "mock.yaml"), JSON.stringify({ ...agent, base_url: model.url }));
  await app.press("Build");
  await app.choose("Agent", "mock (mock)");
  await app.fill("The app’s folder", folder());
}

beforeAll(async () => {
  model = await startChatServer(() => vi.waitUntil(() => calls.shift(), PATIENCE));
  await openWindow();
});
afterEach(({ task }) => app.picture(task.name));
afterAll(async () => {
  await app.close();
  model.close();
});

test("a build shows its steps live, and the page as the agent saw it", async () => {
  await app.press("hello-world");
  await app.picture("the form of a new build");
  expect(await app.accessibilityFaults()).toEqual([]);
  calls.push(["write", { path: "index.html", content: PAGE }]);
  calls.push(["run", { command: "echo '<h1>About</h1>' > about.html; ls" }], SEE);
  await app.press("Start building");
  await expect.poll(() => app.text(".build-sheet"), PATIENCE).toContain("titel is not defined");
  await expect.poll(() => app.texts(".build-sheet img")).toHaveLength(1);
  expect(await app.text(".build-sheet h3")).toContain("with this screenshot");
  expect(await app.text(".build-output")).toContain("about.html index.html");
  await app.picture("a build under way");
  expect(await app.accessibilityFaults()).toEqual([]);

  calls.push(["patch", { path: "index.html", old: "titel", new: "title" }], DONE, SEE, DONE);
  await expect.poll(() => app.text(".build-ending"), PATIENCE).toContain("Success");
  expect(await app.text(".build-steps")).toContain("Use see first");
  await app.picture("a build that has ended");
  await app.press("Checks");
  await expect.poll(() => app.text(".replay-score")).toContain("only reported");
});

test("each step has its files with a diff", async () => {
  await app.click(".build-steps li:nth-child(4) button");
  await expect.poll(() => app.text(".diff ins")).toBe('title.textContent = "Hello, world";');
  expect(await app.text(".diff del")).toContain("titel");
  expect(await app.texts(".build-files nav button")).toContain("index.html changed");
  expect(await app.accessibilityFaults()).toEqual([]);
});

test("a follow-up continues the project", async () => {
  calls.push(["patch", { path: "about.html", old: "About", new: "About us" }], SEE, DONE);
  await app.fill("Follow-up instruction", "Say who we are.");
  await app.press("Send");
  await expect
    .poll(() => app.texts(".build-ending .badge"), PATIENCE)
    .toEqual(["Success", "Unscored"]);
  expect((await actions()).slice(-3)).toEqual(["Patch about.html", "See /", "Done"]);
  expect(readFileSync(join(folder(), "about.html"), "utf8")).toContain("About us");
});

test("one click explores the app, and one sets up a study with edits", async () => {
  await app.press("Explore");
  await expect.poll(() => app.text("main"), PATIENCE).toContain("2 states");
  await app.click(".sidebar-item [title$='greeter']");
  await app.press("Study with edits");
  await expect.poll(() => app.text(".launcher")).toContain("Try this app");
  expect(await app.text(".launcher")).toContain("edited");
});

test("a study of builders opens beside the published rates, and keeps each app", async () => {
  await app.press("Build");
  await app.press("Compare agents on the cases");
  await app.press("mock");
  await app.press("Edit All five cases");
  await app.choose("Cases", "hello-world");
  await app.picture("the dialog that chooses cases");
  await app.press("Save");
  await app.fill("Repeats", "1");
  await app.picture("a study of builders in the launcher");
  calls.push(["write", { path: "index.html", content: "<h1>Hello world</h1>" }], SEE, DONE);
  await app.press("Run");
  await expect.poll(() => app.text(".progress h2"), PATIENCE).toBe("Finished");
  await app.press("See results");
  await expect.poll(() => app.text(".results-figure")).toContain("judged differently");
  await app.picture("the cases beside the published rates");

  const [episode] = await app.jsonLines<{ id: string }>("episodes", "cases", "--json");
  await app.chord("k");
  await app.keys(episode?.id.slice(0, 8) ?? "");
  await expect.poll(() => app.text(".palette")).toContain("Replay mock");
  await app.keys("\uE007");
  await expect.poll(() => app.text(".replay-steps")).toContain("Write index.html");
  await app.picture("the replay of a build");
  await app.press("More for this episode");
  await app.press("Show the app’s files…");
  await app.fill("A new folder for it", join(app.home, "saved"));
  await app.press("Save the app");
  await expect.poll(() => app.text(".dialog .notice")).toContain("Saved in");
  expect(readFileSync(join(app.home, "saved", "index.html"), "utf8")).toContain("Hello world");
});

test("with no sandbox a command waits for approval, and files are changed only when asked", async () => {
  await app.close();
  vi.stubEnv("LURELAB_SANDBOX", "off");
  await openWindow().finally(() => vi.unstubAllEnvs());
  mkdirSync(join(folder(), "mine"), { recursive: true });
  writeFileSync(join(folder(), "mine", "notes.txt"), "mine");
  await app.fill("The app’s folder", join(folder(), "mine"));
  await app.fill("Instruction", "Touch two files.");
  await expect.poll(() => app.text(".new-build")).toContain("This folder is not empty");
  expect(await app.texts(".new-build [type=submit]:disabled")).toHaveLength(1);
  await app.click(".new-build .notice .checkbox");
  await app.picture("a new build with no sandbox");
  calls.push(
    ["run", { command: "touch refused" }],
    ["run", { command: "touch allowed" }],
    SEE,
    DONE,
  );
  await app.press("Start building");
  await expect.poll(() => app.text(".approval-command"), PATIENCE).toBe("touch refused");
  await app.picture("a command that awaits approval");
  await app.press("Refuse");
  await expect.poll(() => app.text(".approval-command"), PATIENCE).toBe("touch allowed");
  await app.press("Run it");
  await expect.poll(() => app.text(".build-ending"), PATIENCE).toContain("Unscored");
  const made = ["refused", "allowed"].map((name) => existsSync(join(folder(), "mine", name)));
  expect(made).toEqual([false, true]);
});
