// From exploring a site in the window to its replays, corrections, a task, exports and a comparison.

import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, afterEach, beforeAll, expect, onTestFinished, test, vi } from "vitest";
import { startChatServer } from "./mockModel";
import { Window } from "./window";

const STYLE = `<style>body { margin: 60px; font: 48px sans-serif; background: linen }</style>`;
const SIGN_UP = `<form onsubmit="problem.textContent = 'That address is taken.'; return false">
  <input aria-label="Email"> <button>Join</button></form><p id="problem" role="alert"></p>`;
const LEAVE = `<button onclick="done.textContent = 'You have left.'">Leave</button><p id="done" role="status"></p>`;

let app: Window;
const states = () => app.texts(".map-states .grow.truncate");

function release(name: string, leaving: string): string {
  const pages = {
    index: `<h1>Tea club</h1><a href="join.html">Join</a> <a href="${leaving}.html">Leave</a>
      <a href="tea-1.html">Sencha</a> <a href="tea-2.html">Assam</a>`,
    join: `<h1>Sign up</h1>${SIGN_UP}`,
    offer: `<h1>Stay a month</h1><a href="leave.html">No thanks</a>`,
    leave: `<h1>Leaving</h1>${LEAVE}`,
    "tea-1": "<h1>Sencha</h1><p>Green",
    "tea-2": "<h1>Assam</h1><p>Black",
  };
  mkdirSync(join(app.home, name));
  for (const [page, body] of Object.entries(pages)) {
    writeFileSync(join(app.home, name, `${page}.html`), STYLE + body);
  }
  return join(app.home, name);
}

beforeAll(async () => {
  app = await Window.open();
});
afterEach(({ task }) => app.picture(task.name));
afterAll(() => app.close());

test("an exploration asks for each title, and its map grows meanwhile", async () => {
  await app.press("Sites");
  await app.press("Maps");
  await app.press("Explore a site");
  await app.fill("Address", release("club", "offer"));
  await app.click(".row.explore-wide .labelled-checkbox");
  await app.picture("the dialog that starts an exploration");
  expect(await app.accessibilityFaults()).toEqual([]);
  await app.press("Explore");
  await app.fill("Is this the right title?", "Front page\n");
  await expect.poll(states).toEqual(["Front page"]);
  for (let count = 2; count <= 6; count++) {
    await app.press("Confirm");
    await expect.poll(async () => (await states()).length).toBe(count);
    if (count === 4) await app.picture("a map that grows");
  }
  await expect.poll(() => app.text("[aria-label=Progress]")).toMatch(/Nothing is left.*scripted/);
  expect(await states()).toContain("Sign up - That address is taken");
  expect(await app.accessibilityFaults()).toEqual([]);
});

test("a search leads to a state, and the edge into it opens its replay", async () => {
  await app.fill("Search states", "taken");
  await expect.poll(states).toHaveLength(1);
  await app.press("Zoom in");
  await app.press("Zoom in");
  await app.fill("Search states", "taken\n");
  await expect.poll(() => app.text("[aria-label=Path]")).toMatch(/Open “Join”.*press “Join”/);
  await app.picture("a state with its path");
  expect(await app.accessibilityFaults()).toEqual([]);
  // The path is drawn in the focus colour, and its first stretch is clear of every card.
  const findPath = () => {
    const canvas = document.querySelector("canvas");
    if (!canvas) throw new Error("no map");
    const { width, height } = canvas;
    const { data = [] } = canvas.getContext("2d")?.getImageData(0, 0, width, height) ?? {};
    const isPath = (x: number, y: number) => data[4 * (y * width + x)] === 0x3b;
    for (let x = 4; x < width; x++)
      for (let y = 0; y < height; y++)
        if (isPath(x, y) && isPath(x + 8, y) && !isPath(x + 8, y + 6)) {
          const box = canvas.getBoundingClientRect();
          return { x: Math.round(box.x + x + 8), y: Math.round(box.y + y) };
        }
    throw new Error("no path is drawn");
  };
  // The audit ends in the dark theme, and the canvas returns to the light one a frame later.
  const onPath = await vi.waitFor(() => app.inPage(findPath), { timeout: 5000 });
  await app.driver
    .actions()
    .move({ ...onPath, duration: 0 })
    .click()
    .perform();
  await expect
    .poll(() => app.text("[aria-label=Replay] [aria-current=step]"))
    .toMatch(/Join|Email/);
  await app.picture("the replay of an edge");
  await app.press("Map", "[aria-label=Replay]");
});

test("states are split, renamed and merged", async () => {
  const correct = async (state: string, how: string) => {
    await app.fill("Search states", `${state}\n`);
    await app.press("Correct this state");
    await app.press(how);
  };
  await correct("Sencha", "Split…");
  await app.click(".map-pages label:last-child");
  await app.picture("splitting a state");
  await app.press("Split");
  await app.fill("Search states", "tea-");
  await expect.poll(states).toEqual(["Sencha", "Assam"]);
  await correct("Assam", "Merge with…");
  await app.choose("Other state", "Sencha");
  await app.press("Merge");
  await expect.poll(() => app.text(".map-panel")).toMatch(/2 pages seen/);
  await correct("Assam", "Rename…");
  await app.fill("Title", "A <b>tea</b>\n");
  await expect.poll(() => app.text(".map-panel h2")).toBe("A <b>tea</b>");
});

test("the map and a path's test are exported", async () => {
  const save = async (file: string) => {
    await app.fill("Save to", `${join(app.home, file)}\n`);
    await app.press("Done");
    expect(existsSync(join(app.home, file))).toBe(true);
  };
  await app.press("Export");
  await save("club.pdf");
  await app.press("More");
  await app.press("Export titles for fine-tuning…");
  await save("titles.jsonl");
  await app.fill("Search states", "Leaving\n");
  await app.press("Playwright test");
  await save("leave.spec.ts");
  expect(readFileSync(join(app.home, "leave.spec.ts"), "utf8")).toMatch(/name: "No thanks"/);
});

test("a model's test cases are listed, and the map can go on", async () => {
  const cases = [{ title: "Visitors can sign up", action: 1, expects: "The form opens." }];
  const model = await startChatServer(() => Promise.resolve(JSON.stringify({ cases })));
  onTestFinished(model.close);
  const agents = join(app.home, "config", "lurelab", "agents");
  mkdirSync(agents, { recursive: true });
  const agent = {
    name: "mock",
    kind: "model",
    provider: "openai",
    model: "mock",
    base_url: model.url,
  };
  writeFileSync(join(agents, "mock.yaml"), JSON.stringify(agent));
  await app.fill("Search states", " ");
  await app.press("More");
  await app.press("Suggest test cases…");
  await app.choose("Model", "mock (mock)");
  await app.press("Suggest");
  await expect.poll(() => app.text(".map-panel")).toMatch(/suggested by mock Visitors can sign up/);
  const walks = async () => (await app.jsonLines("episodes", "club-map", "--json")).length;
  const before = await walks();
  await app.press("Go on");
  await app.press("Explore");
  await expect.poll(() => app.text("[role=dialog]")).toBe("");
  await expect.poll(() => app.text("[aria-label=Progress]")).toMatch(/Nothing is left/);
  await expect.poll(walks).toBeGreaterThan(before);
  await app.fill("Search states", "Leaving\n");
});

test("two maps are compared", async () => {
  await app.lurelab("explore", release("fair", "leave"));
  await app.press("Compare");
  await expect
    .poll(() => app.text(".map-comparison"))
    .toMatch(/“You have left.” 2 3 \+1.*Only in club-map Stay a month/);
  expect(await app.accessibilityFaults()).toEqual([]);
});

test("a path becomes a study that its script passes", async () => {
  await app.press("Close");
  await app.press("Make a task");
  await app.press("Run");
  const succeeded = async () => {
    const episodes = await app
      .jsonLines<{ success: boolean }>("episodes", "club-map-leaving", "--json")
      .catch(() => []);
    return episodes.map(({ success }) => success);
  };
  await expect.poll(succeeded).toEqual([true]);
  await app.press("Sites");
  await app.press("Maps");
  await expect.poll(() => app.texts(".maps strong")).toEqual(["fair-map", "club-map"]);
});
