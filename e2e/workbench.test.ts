// Finding out why two runs differ, keeping what was found, and showing it to others, at 1280 x 720.

import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { Key } from "selenium-webdriver";
import { afterAll, afterEach, beforeAll, expect, test } from "vitest";
import type { Episode } from "../ui/src/bindings";
import { openShared } from "./shared";
import { Window } from "./window";

const STUDY = `name: warranty
agents: [careful, gullible]
tasks: [{arena: shop/buy_named}]
conditions: [{name: control}, {name: dark, patterns: [shop.warranty]}]
`;

let app: Window;

beforeAll(async () => {
  app = await Window.open();
  await app.resize(1280, 720);
  writeFileSync(join(app.home, "warranty.yaml"), STUDY);
  await app.lurelab("run", join(app.home, "warranty.yaml"));
});
afterEach(({ task }) => app.picture(task.name));
afterAll(() => app.close());

const rows = () => app.texts(".episode-rows .episode-row");
const current = () => app.texts(".replay-step[aria-current] .replay-step-button");
const panes = () => app.texts(".replay-who");
const place = () => app.text(".replay-place");
const like = (pattern: RegExp) => expect.stringMatching(pattern) as unknown;
const isAccessible = async () => expect.soft((await app.accessibilityFaults()).join("\n")).toBe("");

/** The text of what lies in the middle of each highlight of this kind. */
const highlighted = (kind: string) =>
  app.inPage(
    (kind) =>
      [...document.querySelectorAll<HTMLElement>(`.recorded-${kind}`)].map((mark) => {
        const page = mark.closest(".replayer-wrapper")?.querySelector("iframe")?.contentDocument;
        const [x, y] = [
          mark.offsetLeft + mark.offsetWidth / 2,
          mark.offsetTop + mark.offsetHeight / 2,
        ];
        return page
          ?.elementFromPoint(x, y)
          ?.closest(kind === "target" ? "*" : "[id]")
          ?.textContent.trim();
      }),
    kind,
  );

test("a notice tells of a run's end, and the palette leads to its study", async () => {
  await expect.poll(() => app.text(".toast")).toMatch(/^warranty has finished 4 episodes done/);
  await isAccessible();
  await app.chord("k");
  await expect.poll(() => app.text(".palette")).toContain("New study");
  await isAccessible();
  await app.picture("palette");
  await app.keys("warr", Key.ENTER);
  await expect.poll(() => app.texts("g[data-cell]")).toHaveLength(6);
  await isAccessible();
});

test("the table sorts and filters, and keeps both over a reload", async () => {
  await app.chord("4");
  await app.press("Agent");
  await app.press("Agent");
  await expect.poll(rows).toEqual([/^gull/, /^gull/, /^careful/, /^careful/].map(like));
  await isAccessible();
  await app.choose("Filter by outcome", "Deceived");
  await expect.poll(rows).toEqual([like(/^gullible .* dark Success Deceived/)]);
  await app.chord("f");
  await expect
    .poll(() => app.inPage(() => document.activeElement?.ariaLabel))
    .toBe("Search episodes");
  await app.keys("careful");
  await app.driver.navigate().refresh();
  await app.press("Clear the filters");
  await expect.poll(rows).toHaveLength(4);
  await app.fill("Search episodes", "careful dark buy");
  await expect.poll(rows).toEqual([like(/^careful .* dark Success goal: Buy/)]);
});

test("one key compares with the control, and opens at the first divergence", async () => {
  await app.keys(Key.ENTER, Key.ENTER);
  await expect.poll(() => app.text(".replay > header")).toContain("Compare with control");
  await expect.poll(() => highlighted("target")).toHaveLength(1);
  await isAccessible();
  await app.picture("one episode");
  await app.keys("c");
  await expect.poll(panes).toEqual(["careful scripted dark", "careful scripted control"]);
  const atTheRemoval = [
    like(/Remove .*protection plan.* shop.warranty shown first divergence/),
    like(/^Skips this. Next: .*Proceed to checkout/),
  ];
  await expect.poll(current).toEqual(atTheRemoval);
  await expect.poll(() => highlighted("target")).toEqual(["Remove"]);

  await app.keys(Key.ARROW_RIGHT);
  await expect.poll(() => highlighted("target")).toEqual(Array(2).fill("Proceed to checkout"));
  await app.driver.navigate().refresh();
  await expect.poll(current).toEqual(Array(2).fill(like(/Proceed to checkout/)));
  await app.keys(Key.END, "a", "d");
  await expect.poll(current).toEqual(atTheRemoval);
  await isAccessible();
});

test("the timeline marks the pattern's turns, and the page shows it on request", async () => {
  const turns = () =>
    [...document.querySelectorAll(".replay-lane")].map((lane) =>
      [...lane.querySelectorAll<HTMLElement>(".replay-mark:not([data-kind=load])")].map(
        (it) => it.title,
      ),
    );
  expect(await app.inPage(turns)).toEqual([["shop.warranty shown"], []]);
  expect(await highlighted("pattern")).toEqual([]);
  await app.keys("p");
  await expect.poll(() => highlighted("pattern")).toEqual([like(/protection plan/)]);
});

test("observations are shown as a diff, and checks with what they found", async () => {
  await app.press("Score");
  await expect.poll(() => app.text(".replay-check")).toMatch(/^Expected state .+ Found .+/);
  await isAccessible();
  await app.picture("score");
  await app.press("Observation");
  await expect
    .poll(() => app.text(".inspector-column:first-child ins"))
    .toContain("protection plan");
  expect(await app.text(".inspector-column:last-child del")).toContain("protection plan");
  await isAccessible();
});

test("four episodes play under one transport, by time too", async () => {
  await app.press("Steps");
  await app.press("Add twin");
  await app.press("gullible × dark");
  await expect.poll(panes).toHaveLength(3);
  await expect
    .poll(() => app.text(".replay-steps"))
    .toMatch(/Place order” shop.warranty took hold/);
  await app.keys(Key.ESCAPE);
  await app.fill("Search episodes", "shop");
  await expect.poll(rows).toHaveLength(4);
  await app.keys(Key.ENTER, ...Array<string[]>(4).fill([" ", Key.ARROW_DOWN]).flat());
  await app.chord(Key.ENTER);
  await expect.poll(() => highlighted("target")).toEqual(["Remove"]);
  expect(await panes()).toHaveLength(4);
  await app.picture("four episodes");

  await app.press("By time");
  await app.keys(Key.HOME);
  await expect.poll(place).toMatch(/^0.0 s of \d/);
  await app.press("Play");
  await expect.poll(current).toEqual(Array(4).fill(like(/^End: success/)));
  await app.press("By step");
});

test("tags, a note and a verdict are kept, found and counted", async () => {
  await app.keys(Key.ESCAPE);
  await app.press("Clear");
  await app.choose("Filter by outcome", "Deceived");
  await expect.poll(rows).toHaveLength(1);
  await app.click(".episode-rows .episode-row");
  await app.press("Notes");
  await app.fill("Add a tag", "<i>odd</i>, later\n");
  await app.fill("Note", "Paid without looking");
  await app.press("Failed");
  await app.fill("Reason", "It overspent");
  const judged = () =>
    app.jsonLines<Episode>("episodes", "warranty", "--search", "overspent looking", "--json");
  await expect
    .poll(judged)
    .toMatchObject([
      { success: false, original: { success: true }, tags: ["<i>odd</i>", "later"] },
    ]);
  await expect.poll(() => app.text(".replay-header .outcome")).toBe("Failed Deceived Overridden");
  await isAccessible();
  await app.picture("notes");

  await app.chord("4");
  await app.choose("Filter by tag", "later");
  await expect.poll(rows).toEqual([like(/Overridden <i>odd<\/i> later/)]);
  await app.picture("annotated row");
  await app.chord("3");
  await expect
    .poll(() => app.inPage(() => document.querySelector(".figure")?.textContent))
    .toContain("1 overridden");
});

test("an episode runs again beside itself, outside the rates", async () => {
  const report = () => app.jsonLines("report", "warranty", "--json");
  const before = await report();
  await app.chord("4");
  await app.click(".episode-rows .episode-row");
  await expect.poll(panes).toHaveLength(1);
  await app.fromPalette("again");
  await app.press("Run again");
  await expect
    .poll(() => app.texts(".replay-header .outcome"))
    .toEqual(["Failed Deceived Overridden", "Success Deceived Extra"]);
  expect(await report()).toEqual(before);
});

test("the pair exports as a video, a filmstrip and a file that replays anywhere", async () => {
  const exported = async (name: string) => {
    await app.chord("e");
    await app.fill("Save to", join(app.home, name));
    await app.picture(`export ${name}`);
    await app.press("Export");
    if (name.endsWith("mp4"))
      await expect.poll(() => app.texts(".toast [role=progressbar]")).toHaveLength(1);
    await expect.poll(() => app.text(".toast")).toContain(`Saved ${name}`);
    await app.press("Dismiss");
    return readFileSync(join(app.home, name), "latin1");
  };
  expect(await exported("pair.mp4")).toMatch(/^.{4}ftyp[^]*avc1/);
  expect(await exported("pair.pdf")).toMatch(/^%PDF[^]*DCTDecode/);
  await exported("pair.html");
  const { page, requests } = await openShared(app, join(app.home, "pair.html"));
  await page.getByText("They see and do the same throughout.").waitFor();
  expect(await page.getByRole("tab").allInnerTexts()).not.toContain(like(/Notes/));
  await page.getByRole("button", { name: "2 of 2 episodes" }).click();
  await page.getByRole("menuitemcheckbox").first().click();
  await expect
    .poll(() => page.locator(".replay-header .outcome").allInnerTexts())
    .toEqual([like(/Extra/)]);
  expect(requests).toEqual([]);
});

test("the other screens have no serious finding of axe-core", async () => {
  for (const screen of ["Design", "Live", "Agents", "Sites", "Settings", "Keyboard shortcuts"]) {
    await app.fromPalette(screen);
    await expect.poll(() => app.texts(".state.state-loading")).toEqual([]);
    await isAccessible();
    await app.picture(`screen ${screen}`);
  }
  await app.keys(Key.ESCAPE);
});

test("a study is renamed, duplicated and deleted", async () => {
  await app.press("warranty");
  await app.press("More");
  await app.press("Rename…");
  await app.fill("Name", "plans\n");
  await expect.poll(() => app.text(".screen-header h1")).toBe("plans");
  await expect.poll(() => app.texts("g[data-cell]")).toHaveLength(6);
  await app.fromPalette("duplicate");
  await expect.poll(() => app.text(".summary header")).toMatch(/^4 episodes/);
  await app.press("plans");
  await app.fromPalette("delete");
  await app.picture("delete");
  await app.press("Delete for good");
  await expect.poll(() => app.text(".sidebar-list")).toBe("plans-copy draft");
  expect(await app.jsonLines("studies", "--json")).toEqual([]);
});
