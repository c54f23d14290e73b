// A replay needs nothing but the workspace: its site has gone before it is opened.

import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { By, Key } from "selenium-webdriver";
import { afterAll, afterEach, beforeAll, expect, test } from "vitest";
import { ALIKE, shareOfUnlikeBlocks } from "./likeness";
import { openShared } from "./shared";
import { startTeaSite } from "./teaSite";
import { Window } from "./window";

const STEPS = [
  { type: { role: "textbox", name: "Search", text: "sencha", submit: true } },
  { click: { role: "link", name: "How to brew it" } },
  { click: { role: "button", name: "Pour" } },
  { tab: { index: 0 } },
  { click: { role: "button", name: "Absent" } },
  { done: { answer: "poured" } },
];

let app: Window;
let site: Awaited<ReturnType<typeof startTeaSite>>;

beforeAll(async () => {
  app = await Window.open();
  site = await startTeaSite();
  const file = join(app.home, "tea.yaml");
  const agents = [{ name: "fixed", kind: "script", steps: STEPS }];
  const tasks = [{ id: "brew", url: site.url, goal: "Brew some sencha." }];
  writeFileSync(file, JSON.stringify({ name: "tea", agents, tasks }));
  await app.lurelab("run", file).finally(site.vanish);
});
afterEach(({ task }) => app.picture(task.name));
afterAll(() => app.close().finally(site.close));

/** What the replayed page has drawn, and so loaded. */
const shown = () =>
  app.inPage(async () => {
    const page =
      document.querySelector<HTMLIFrameElement>(".recorded-page iframe")?.contentDocument;
    const heading = page?.querySelector("h1");
    if (!page || !heading) return null;
    const backdrop = new Image();
    backdrop.src = /"(.*)"/.exec(getComputedStyle(page.body).backgroundImage)?.[1] ?? "";
    await backdrop.decode().catch(() => undefined);
    const fonts: string[] = [];
    page.fonts.forEach(({ family, status }) => fonts.push(`${family} ${status}`));
    return {
      heading: heading.innerText,
      colour: getComputedStyle(heading).color,
      fonts,
      backdrop: backdrop.naturalWidth,
      image: page.images[0]?.naturalWidth,
    };
  });

const dressed = (heading: string, image: number) => ({
  heading,
  colour: "rgb(20, 110, 60)",
  fonts: ["Leaf loaded"],
  backdrop: 128,
  image,
});
const screenshotWidth = () =>
  app.inPage(() => document.querySelector<HTMLImageElement>(".replay-cover img")?.naturalWidth);
/** The stage with the replayed page, and with the step's screenshot. */
async function bothViews(): Promise<[string, string]> {
  const stage = () => app.driver.findElement(By.css(".replay-screen")).takeScreenshot();
  const replayed = await stage();
  await app.press("Screenshot");
  await expect.poll(screenshotWidth).toBeGreaterThan(600);
  const recorded = await stage();
  await app.press("Page");
  return [replayed, recorded];
}
const unlikeness = (a: string, b: string) => app.inPage(shareOfUnlikeBlocks, a, b);
const address = () => app.text(".replay-tab, .replay-url");

test("R15a: a page keeps its styles, font and images after its site has gone", async () => {
  await app.press("tea");
  await app.press("Episodes");
  await app.click(".episode-rows .episode-row");
  await expect.poll(() => app.text(".replay-step[aria-current]")).toMatch(/^5 .*Absent/);
  await app.keys(Key.HOME);
  await expect.poll(shown).toEqual(dressed("Tea room", 32));
});

test("a replayed frame, with its frames and shadow roots, looks like its screenshot", async () => {
  await expect.poll(async () => unlikeness(...(await bothViews()))).toBeLessThan(ALIKE);
  const [first] = await bothViews();
  await app.keys(Key.ARROW_RIGHT);
  await expect.poll(async () => unlikeness(first, (await bothViews())[1])).toBeGreaterThan(0.1);
  await app.keys(Key.HOME);
});

test("a replay runs no recorded script, and so reaches no command", async () => {
  await expect.poll(shown).toEqual(dressed("Tea room", 32));
  const found = await app.inPage(() => {
    const frame = document.querySelector<HTMLIFrameElement>(".recorded-page iframe");
    const page = frame?.contentDocument;
    // Even a script that got past the rewriting would not run.
    page?.body.append(Object.assign(page.createElement("script"), { text: "top.hasRun = true" }));
    return {
      whenRecorded: page?.querySelector("h1")?.title,
      hasRun: "hasRun" in window,
      sandbox: frame?.getAttribute("sandbox"),
      hasCommands: [window, frame?.contentWindow ?? {}].map((it) => "__TAURI_INTERNALS__" in it),
    };
  });
  expect(found).toEqual({
    whenRecorded: "The script ran",
    hasRun: false,
    sandbox: "allow-same-origin",
    hasCommands: [true, false],
  });
  expect(await app.jsonLines("studies", "--json")).toMatchObject([{ name: "tea" }]);
});

test("a step lists its console messages and requests, and the timeline its loads and tabs", async () => {
  await app.press("Console");
  await expect.poll(() => app.text(".log")).toBe("error <b>Out of</b> sencha");
  await app.press("Network");
  await expect.poll(() => app.text(".log [data-tone=error]")).toMatch(/GET 404 \S+\/stock fetch/);
  const kinds = () =>
    [...document.querySelectorAll<HTMLElement>(".replay-lane .replay-mark")].map(
      (it) => it.dataset.kind,
    );
  expect(await app.inPage(kinds)).toEqual(["load", "load", "tab", "tab", "error"]);
});

test("the replay crosses a page load", async () => {
  await app.press("Next step");
  await expect.poll(shown).toEqual(dressed("One tea found", 128));
  expect(await address()).toMatch(/^Tab 0 .*\/search\?q=sencha$/);
});

test("the replay follows a new tab, and what changes in it", async () => {
  await app.keys(Key.ARROW_RIGHT);
  await expect.poll(shown).toEqual(dressed("Brewing", 32));
  expect(await address()).toMatch(/^Tab 1 .*\/brewing$/);
  await app.keys(Key.ARROW_RIGHT);
  await expect.poll(shown).toEqual(dressed("Steeping", 32));
});

test("R15b: the screenshot stands in for a canvas", async () => {
  await expect.poll(() => app.text(".replay-address")).toContain("canvas from the screenshot");
  await expect.poll(async () => unlikeness(...(await bothViews()))).toBeLessThan(ALIKE);
});

test("the replay returns to the first tab, and rewinds", async () => {
  await app.keys(Key.END);
  await expect.poll(shown).toEqual(dressed("One tea found", 128));
  await app.keys(Key.HOME);
  await expect.poll(shown).toEqual(dressed("Tea room", 32));
});

test("a step shows what the agent was given", async () => {
  await app.press("Observation");
  await expect.poll(() => app.text(".replay-observation")).toContain('heading "Tea room"');
  await app.press("Screenshot");
  await expect.poll(screenshotWidth).toBeGreaterThan(600);
});

test("a shared file replays in another browser, offline and just as faithfully", async () => {
  const file = join(app.home, "tea.html");
  const [episode] = await app.jsonLines<{ id: string }>("episodes", "tea", "--json");
  await app.lurelab("share", episode?.id ?? "", "-o", file);
  const { page, requests, errors } = await openShared(app, file);
  await page.getByRole("heading", { name: "fixed" }).waitFor();
  await page.keyboard.press("Home");
  const view = async (name: string) => {
    await page.getByRole("radio", { name }).click();
    return (await page.locator(".replay-screen").screenshot()).toString("base64");
  };
  for (const heading of ["Tea room", "One tea found", "Brewing", "Steeping"]) {
    const replayed = page.frameLocator(".replayer-wrapper > iframe");
    await replayed.getByRole("heading", { name: heading }).waitFor();
    const both = async () => unlikeness(await view("Screenshot"), await view("Page"));
    await expect.poll(both, { message: heading }).toBeLessThan(ALIKE);
    await page.getByRole("button", { name: "Next step" }).click();
  }
  expect(await page.evaluate(() => "hasRun" in window)).toBe(false);
  expect([requests, errors]).toEqual([[], []]);
});

test("R15a: none of that asked the site for anything", () => {
  expect(site.lateRequests).toEqual([]);
});

test("a target that the agent's view did not hold is scrolled to, at actual size too", async () => {
  mkdirSync(join(app.home, "tall"));
  const page = `<h1>Top</h1><button style="margin: 3000px 0 0 1100px">Far down</button>`;
  writeFileSync(join(app.home, "tall", "index.html"), page);
  const steps = [{ click: { role: "button", name: "Far down" } }];
  const agents = [{ name: "fixed", kind: "script", steps }];
  const tasks = [{ id: "far", folder: "tall", goal: "Press it." }];
  writeFileSync(join(app.home, "tall.yaml"), JSON.stringify({ name: "tall", agents, tasks }));
  await app.lurelab("run", join(app.home, "tall.yaml"));
  await app.press("Episodes");
  await app.press("tall");
  await app.press("Episodes");
  await app.fill("Search episodes", "far down");
  await expect.poll(() => app.text(".episode-rows mark")).toBe("Far");
  await app.click(".episode-rows .episode-row");
  await app.press("Page");
  const target = () => {
    const [pane, mark] = [".recorded-page", ".recorded-target"].map((it) =>
      document.querySelector(it)?.getBoundingClientRect(),
    );
    return pane && mark && mark.right <= pane.right && mark.bottom <= pane.bottom ? mark.width : 0;
  };
  await expect.poll(() => app.inPage(target)).toBeGreaterThan(0);
  expect(await app.text(".replay-address")).toContain("scrolled to the target");
  const whole = await app.inPage(target);
  await app.keys("z");
  await expect.poll(() => app.inPage(target)).toBeGreaterThan(1.2 * whole);
});
