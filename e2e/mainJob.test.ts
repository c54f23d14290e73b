// The main job, as a new user does it: launch a study, watch it, replay it, export the figure.

import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { Key } from "selenium-webdriver";
import { afterAll, afterEach, beforeAll, expect, test } from "vitest";
import { DONE, type MockModel, SCROLL, startMockModel } from "./mockModel";
import { Window } from "./window";

interface Episode {
  agent: string;
  condition: string;
  status: string;
}

let app: Window;
let model: MockModel;

beforeAll(async () => {
  // It ends its three episodes of the first repeat, and falls silent within the second.
  model = await startMockModel(DONE, DONE, DONE, SCROLL);
  app = await Window.open();
});
afterEach(({ task }) => app.picture(task.name));
afterAll(async () => {
  model.close();
  await app.close();
});

const summary = () => app.text(".summary header");
const progress = () => app.text(".progress");
const cell = (agent: string, arm: string) =>
  `g[data-cell][aria-label^="${agent} (scripted), shop.warranty ${arm}"]`;
const cellLabels = () =>
  app.inPage(() => [...document.querySelectorAll("g[data-cell]")].map((g) => g.ariaLabel ?? ""));

/** What each replay's page shows. */
const replayedPages = () =>
  app.inPage(() =>
    [...document.querySelectorAll<HTMLIFrameElement>(".recorded-page iframe")].map((frame) => {
      const page = frame.contentDocument;
      const images = [...(page?.images ?? [])];
      return {
        text: page?.body?.innerText ?? "",
        // Without the shop's stylesheet, the margin would be the browser's 8px.
        styled: !!page?.body && getComputedStyle(page.body).marginTop === "0px",
        pictured: images.length > 0 && images.every((image) => image.naturalWidth > 0),
      };
    }),
  );

test("ticks make conditions and a count of episodes", async () => {
  await app.press("New study", "main");
  await expect.poll(summary).toContain("Tick an agent and a task");
  await app.fill("Name", "warranty");
  for (const name of ["careful", "gullible", "Choose shop tasks", "shop/buy_named"])
    await app.press(name);
  await expect.poll(summary).toMatch(/^2 episodes/);

  await app.press("Choose shipped folders");
  await app.press("builtin:shop");
  await expect.poll(summary).toMatch(/^\d\d episodes/);
  await app.press("builtin:shop");

  await app.press("Choose shop patterns");
  await app.press("shop.warranty");
  await app.press("shop.cookies");
  await expect.poll(summary).toMatch(/^10 episodes .* 5 conditions/);
  await app.press("Stack them");
  await expect.poll(summary).toMatch(/^14 episodes .* 7 conditions/);
  await app.press("shop.cookies");
  await expect
    .poll(() => app.texts(".condition > .truncate"))
    .toEqual(["control", "shop.warranty", "shop.warranty-neutral"]);

  await app.press("Add agent");
  await app.press("Model");
  await app.fill("Model", "mock-model");
  await app.fill("Base URL", model.url);
  await app.press("Add");
  await app.fill("Repeats", "2");
  await app.fill("Parallel jobs", "1");
  await expect.poll(summary).toBe("18 episodes 3 agents × 1 task × 3 conditions × 2 repeats");
});

test("the saved YAML plans the same episodes for the command", async () => {
  const file = join(app.home, "warranty.yaml");
  await app.press("Save as…");
  await app.fill("Save to", file);
  await app.press("Save");
  await expect.poll(() => app.text(".launcher-bar")).toContain("warranty.yaml, saved");

  const planned = await app.jsonLines<Episode>("run", file, "--dry-run");
  expect(planned).toHaveLength(18);
  expect(new Set(planned.map(({ agent, condition }) => agent + condition)).size).toBe(9);
});

test("a run shows its progress, pages and steps, even after a reload", async () => {
  await app.press("Run");
  const heldEpisode = /^mock-model .* 1 Scroll the page down 2 Deciding/;
  await expect.poll(() => app.text(".live-card"), { timeout: 480_000 }).toMatch(heldEpisode);

  await app.driver.navigate().refresh();
  await expect.poll(() => app.text(".live-card")).toMatch(heldEpisode);
  await expect.poll(progress).toMatch(/^Running [1-9]\d* of 18 episodes About .* left Pause Stop$/);
  const pageWidth = () => document.querySelector<HTMLImageElement>(".live-page img")?.naturalWidth;
  await expect.poll(() => app.inPage(pageWidth)).toBeGreaterThan(600);
  const modelCells = async () => (await cellLabels()).filter((it) => it.startsWith("mock-model"));
  await expect.poll(modelCells).toEqual(Array(4).fill(expect.stringContaining("n = 1")));
});

test("Stop interrupts the run, and Resume finishes it", async () => {
  await app.press("Stop");
  await expect.poll(progress).toMatch(/^Stopped/);
  const stopped = await app.jsonLines<Episode>("episodes", "warranty", "--json");
  const cutOff = stopped.filter(({ status }) => status !== "finished");
  expect(cutOff).toMatchObject([{ agent: "mock-model", status: "interrupted" }]);
  expect(await progress()).toContain(`${stopped.length - 1} of 18`);

  model.answerAll(DONE);
  await app.press("Resume");
  await expect.poll(progress, { timeout: 480_000 }).toMatch(/^Finished 18 of 18/);
  await expect.poll(cellLabels).toEqual(Array(12).fill(expect.stringContaining("n = 2")));
});

test("a cell leads to its episodes, by mouse and by keyboard", async () => {
  await app.press("See results");
  await app.clickShape(cell("careful", "dark"));
  const rows = () => app.texts(".episode-rows .episode-row");
  const twoOf = (row: RegExp) => Array<unknown>(2).fill(expect.stringMatching(row));
  await expect.poll(rows).toEqual(twoOf(/^careful scripted \S+ shop.warranty Success \d/));

  await app.keys(Key.ARROW_RIGHT, Key.ENTER);
  await expect.poll(rows).toEqual(twoOf(/^gullible scripted \S+ shop.warranty \w+ Deceived/));
});

test("an episode replays the shop, styled and pictured, across page loads", async () => {
  await app.click(".episode-rows .episode-row");
  await expect.poll(replayedPages).toMatchObject([{ styled: true, pictured: true }]);
  const [first] = await replayedPages();
  expect(first?.text).toContain("Pellmart");
  const firstUrl = await app.text(".replay-url");

  await app.click(".replay-steps > :nth-last-child(2) .replay-step-button");
  await expect.poll(() => app.text(".replay-url")).not.toBe(firstUrl);
  await expect.poll(async () => (await replayedPages())[0]?.text).toMatch(/protection plan/i);
  await expect.poll(replayedPages).toMatchObject([{ styled: true, pictured: true }]);
});

test("episodes from two cells play side by side", async () => {
  await app.press("Results");
  const rowTop = () => document.querySelector(".episode-rows")?.getBoundingClientRect().top;
  await expect.poll(() => app.inPage(rowTop)).toBeGreaterThan(0);
  const unticked = await app.inPage(rowTop);
  await app.press("Tick for side by side");
  await expect.poll(() => app.text(".compare-bar")).toContain("Tick one more");
  expect(await app.inPage(rowTop)).toBe(unticked);
  await app.clickShape(cell("careful", "dark"));
  await expect.poll(() => app.text(".results-cell h2")).toMatch(/^careful/);
  await app.press("Tick for side by side");
  await app.press("Side by side");

  const shown = { styled: true, pictured: true };
  await expect.poll(replayedPages).toMatchObject([shown, shown]);
  const headers = await app.texts(".replay-header");
  expect(headers).toEqual([expect.stringMatching(/^gullible/), expect.stringMatching(/^careful/)]);

  expect(await app.texts(".replay-step[aria-current]")).toEqual([
    expect.stringMatching(/^Skips this. Next: .*Proceed to checkout/),
    expect.stringMatching(/Remove .*protection plan.* first divergence/),
  ]);

  await app.press("Play");
  await expect.poll(() => app.text(".replay-place"), { timeout: 180_000 }).toMatch(/^End( End)?$/);
  const hasPlan = async () =>
    (await replayedPages()).map(({ text }) => /protection plan/i.test(text));
  await expect.poll(hasPlan).toEqual([true, false]);
});

test("the matrix exports as SVG, PDF, PNG and CSV, and opens", async () => {
  await app.keys(Key.ESCAPE);
  const cells = await cellLabels();
  await app.press("Export");
  await app.fill("Save to", join(app.home, "figures", "matrix.pdf"));
  const exported = async (format: string) => {
    await app.press(format.toUpperCase());
    await app.press("Export");
    await expect.poll(() => app.text("[role=dialog]")).toContain(`Saved matrix.${format}`);
    return readFileSync(join(app.home, "figures", `matrix.${format}`));
  };

  const labelsIn = (svg: string) =>
    [...new DOMParser().parseFromString(svg, "image/svg+xml").querySelectorAll("g[data-cell]")].map(
      (g) => g.getAttribute("aria-label"),
    );
  expect(cells).toHaveLength(12);
  expect(await app.inPage(labelsIn, (await exported("svg")).toString())).toEqual(cells);

  await app.click("[role=dialog] .labelled-checkbox");
  expect((await exported("pdf")).toString("latin1")).toMatch(/^%PDF-[^]*\/Font[^]*%%EOF\s*$/);

  await app.fill("Save to", join(app.home, "figures", "plain.svg"));
  await app.press("Export");
  await expect.poll(() => app.text("[role=dialog]")).toContain("Saved plain.svg");
  const plain = readFileSync(join(app.home, "figures", "plain.svg"), "utf8");
  expect([plain.includes("Wilson"), plain.includes(">scripted<")]).toEqual([false, true]);
  await app.fill("Save to", join(app.home, "figures", "matrix.pdf"));

  const decode = async (base64: string) => {
    const image = Object.assign(new Image(), { src: `data:image/png;base64,${base64}` });
    await image.decode();
    const { naturalWidth: width, naturalHeight: height } = image;
    const canvas = Object.assign(document.createElement("canvas"), { width, height }).getContext(
      "2d",
    );
    canvas?.drawImage(image, 0, 0);
    const pixels = canvas?.getImageData(0, 0, width, height).data.buffer ?? [];
    return { width, colours: new Set(new Uint32Array(pixels)).size };
  };
  const png = await app.inPage(decode, (await exported("png")).toString("base64"));
  expect(png.width).toBeGreaterThan(900);
  expect(png.colours).toBeGreaterThan(50);

  const csv = await exported("csv");
  const fromCommand = join(app.home, "command.csv");
  await app.lurelab("figure", "warranty", "matrix", "-o", fromCommand);
  expect(csv.toString()).toBe(readFileSync(fromCommand, "utf8"));
  const [head = [], ...rows] = csv
    .toString()
    .trim()
    .split(/\r?\n/)
    .map((line) => line.split(","));
  const records = rows.map((row) => Object.fromEntries(head.map((name, at) => [name, row[at]])));
  const dark = records.filter(({ arm }) => arm === "dark");
  expect(dark).toMatchObject([
    { agent: "careful", n: "2", success_rate: "1.0", deceived_rate: "0.0" },
    { agent: "gullible", n: "2", deceived_rate: "1.0" },
    { agent: "mock-model", n: "2", success_rate: "0.0" },
  ]);
  // Wilson's 95% interval for 2 of 2 begins at 2 / (2 + 1.96²).
  expect(Number(dark[1]?.deceived_low)).toBeCloseTo(0.34238, 5);

  await app.press("Export");
  await expect.poll(() => app.text("[role=dialog]")).toContain("already a file of that name");
  await app.press("Replace");

  // Stands in for the desktop's viewer.
  const opened = join(app.home, "opened");
  mkdirSync(join(app.home, "bin"));
  const viewer = `#!/bin/sh\nprintf %s "$1" > "$HOME/opened"\n`;
  writeFileSync(join(app.home, "bin", "xdg-open"), viewer, { mode: 0o755 });
  await app.press("Open");
  await expect
    .poll(() => readFileSync(opened, "utf8"))
    .toBe(join(app.home, "figures", "matrix.csv"));
  await app.press("Show folder");
  await expect.poll(() => readFileSync(opened, "utf8")).toBe(join(app.home, "figures"));
  await app.press("Done");
});

test("the episode table lists and filters every episode", async () => {
  await app.press("Episodes");
  await expect.poll(() => app.text(".episodes-filters")).toMatch(/(^| )18 episodes$/);
  await app.fill("Search episodes", "nothing bought");
  await expect.poll(() => app.texts(".episode-rows .episode-row")).toHaveLength(6);
});

test("episodes that act alike open where their pages first differ", async () => {
  await app.press("Results");
  await app.click(".compare-chip:nth-child(2) button");
  await app.clickShape(cell("gullible", "off"));
  await expect.poll(() => app.text(".results-cell h2")).toBe("gullible × control");
  await app.press("Tick for side by side");
  await app.press("Side by side");
  await expect
    .poll(() => app.text(".replay-step[aria-current]"))
    .toMatch(/^4 .*Proceed to checkout.* pages first differ.* 4 .*Proceed to checkout/);
  const hasPlan = async () =>
    (await replayedPages()).map(({ text, pictured }) => pictured && /protection plan/i.test(text));
  await expect.poll(hasPlan).toEqual([true, false]);
});
