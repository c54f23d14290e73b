// The window among the desktop's own things: its menu, notifications, closing, and coming back.

import { type ChildProcess, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, mkdtempSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { By, Key } from "selenium-webdriver";
import { afterAll, afterEach, beforeAll, expect, test } from "vitest";
import type { Episode } from "../ui/src/bindings";
import { type Call, DONE, startChatServer } from "./mockModel";
import { nativeWindow, Window } from "./window";

const home = mkdtempSync(join(tmpdir(), "lurelab-window-"));
const bus = `unix:path=${join(home, "bus")}`;
const helpers: ChildProcess[] = [];
/** The model answers each request only when a test lets it. */
const waiting: ((call: Call) => void)[] = [];
let heard = "";
let app: Window;
let model: Awaited<ReturnType<typeof startChatServer>>;

const design = (answer: string, repeats: number) =>
  JSON.stringify({
    name: "tea",
    repeats,
    limits: { dollars: 5 },
    agents: [{ name: "mock", kind: "model", model: "mock", base_url: model.url }],
    tasks: [
      {
        id: "t",
        folder: join(home, "pages"),
        goal: "Look.",
        checks: [{ answer: { includes: [answer] } }],
      },
    ],
  });

beforeAll(async () => {
  mkdirSync(join(home, "pages"));
  writeFileSync(join(home, "pages", "index.html"), "<h1>Green tea</h1>");
  // A bus of the test's own, which starts no service.
  const config = `<busconfig><listen>${bus}</listen><policy context="default">
    <allow send_destination="*" eavesdrop="true"/><allow eavesdrop="true"/><allow own="*"/></policy></busconfig>`;
  writeFileSync(join(home, "bus.conf"), config);
  const daemon = spawn("dbus-daemon", ["--config-file", join(home, "bus.conf"), "--print-address"]);
  await once(daemon.stdout, "data");
  const monitor = spawn("dbus-monitor", [
    "--address",
    bus,
    "interface=org.freedesktop.Notifications",
  ]);
  monitor.stdout.on("data", (text: Buffer) => (heard += text.toString()));
  helpers.push(monitor, daemon);
  model = await startChatServer(() => new Promise((resolve) => waiting.push(resolve)));
  app = await Window.open(home);
});
afterEach(({ task }) => app.picture(task.name));
afterAll(async () => {
  model.close();
  await app.close();
  for (const helper of helpers) helper.kill();
});

const progress = () => app.text(".progress");
const isOpen = (title: string) => nativeWindow(title).then(Boolean, () => false);

async function answer(count: number) {
  await expect.poll(() => waiting.length).toBe(count);
  for (const resolve of waiting.splice(0)) resolve(DONE);
}

async function edit(text: string) {
  await app.press("YAML");
  await app.fill("The study’s YAML", text);
}

test("the native menu starts a study, whose episodes show as a grid", async () => {
  await expect.poll(() => app.text("main")).toContain("Run the demo study");
  // F10 opens the first menu, whose first item is New study.
  await expect
    .poll(async () => {
      await app.nativeKeys("^Lurelab$", "F10", "Down", "Return");
      return app.text(".sidebar-list");
    })
    .toContain("draft");
  await app.fill("Parallel jobs", "6");
  await edit(design("nothing sold", 7));
  await expect.poll(() => app.text(".summary header")).toMatch(/^7 episodes/);
  await app.press("Run");
  await expect
    .poll(() => app.texts(".live-card"))
    .toEqual(Array(6).fill(expect.stringContaining("Deciding")));
  expect(await progress()).toContain("$0.00 of $5.00 spent");
  expect(await app.accessibilityFaults()).toEqual([]);
});

test("a pause lets the running episodes end, and starts no other", async () => {
  await app.press("Pause");
  await expect.poll(progress).toMatch(/^Pausing after 6 episodes/);
  await answer(6);
  await expect.poll(progress).toMatch(/^Paused 6 of 7/);
  await app.driver.navigate().refresh();
  await expect.poll(progress).toMatch(/^Paused 6 of 7/);
  expect([waiting.length, heard.includes("Notify")]).toEqual([0, false]);
});

test("closing in the middle of a study asks first", async () => {
  await app.chord("q");
  await app.nativeKeys("A study is running", "Escape");
  await expect.poll(() => isOpen("A study is running")).toBe(false);
  await app.press("Resume");
  await answer(1);
  await expect.poll(progress).toMatch(/^Finished 7 of 7/);
});

test("the desktop is notified at the end", async () => {
  await expect
    .poll(() => heard)
    .toMatch(/member=Notify[^]*"tea has finished"\s+string "7 episodes done"/);
});

test("a mended check is applied from the record", async () => {
  await app.press("Design");
  await edit(design("nothing bought", 7));
  await app.press("Rescore");
  await expect.poll(() => app.text("[role=dialog]")).toContain("7 from failed to succeeded");
  await app.picture("rescore");
  await app.press("Rescore");
  const labels = () => [...document.querySelectorAll("g[data-cell]")].map((it) => it.ariaLabel);
  await expect.poll(() => app.inPage(labels)).toEqual([expect.stringMatching(/100%.*/)]);
  expect(waiting).toEqual([]);
});

test("the window comes back as it was left, its run stopped and whole", async () => {
  const openReplay = async () => {
    await app.press("Episodes");
    await app.click(".episode-rows .episode-row");
    await expect.poll(() => app.texts(".replay-steps")).toHaveLength(1);
  };
  const layout = () =>
    app.inPage(() => [innerWidth, document.querySelector(".replay-steps")?.clientWidth ?? 0]);
  await app.resize(1180, 700);
  await openReplay();
  const [, before = 0] = await layout();
  await app.driver.findElement(By.css(".split-line")).sendKeys(Key.ARROW_RIGHT);
  await expect.poll(async () => (await layout())[1]).toBeGreaterThan(before);
  const left = await layout();

  await app.chord("1");
  await edit(design("nothing bought", 8));
  await expect.poll(() => app.text(".summary")).toContain("1 to run");
  await app.press("Run");
  await expect.poll(() => waiting.length).toBe(1);
  await app.chord("q");
  await app.nativeKeys("A study is running", "Return");
  await expect.poll(() => isOpen("^Lurelab$")).toBe(false);
  const statuses = async () =>
    (await app.jsonLines<Episode>("episodes", "tea", "--json")).map(({ status }) => status);
  await expect.poll(statuses).toEqual([...Array<string>(7).fill("finished"), "interrupted"]);

  await app.quit();
  app = await Window.open(home);
  await app.press("tea");
  await openReplay();
  expect(await layout()).toEqual(left);
});
