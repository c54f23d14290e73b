// The window's speed, in the release build: each large case beside a small one, in the same run.

import { execFile } from "node:child_process";
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";
import { Key } from "selenium-webdriver";
import { afterAll, beforeAll, expect, test } from "vitest";
import { binary } from "../binary";
import { DONE, SCROLL, startChatServer } from "../mockModel";
import { Window, workspaceIn } from "../window";
import { installTimers, type Timers } from "./timers";

const EPISODES = Number(process.env.BENCH_EPISODES ?? 100_000);
const ROUNDS = 5;

let app: Window;
const lines: string[] = [];

beforeAll(async () => {
  app = await Window.open();
  await app.driver.executeScript(`void (${installTimers.toString()})()`);
});
afterAll(async () => {
  console.log(["Measure".padEnd(52) + "   Small   Large   Ratio  Target, ms", ...lines].join("\n"));
  await app.close();
});

const timed = <K extends keyof Timers>(name: K, ...given: Parameters<Timers[K]>) =>
  app.driver.executeScript<Awaited<ReturnType<Timers[K]>>>(
    `return window.timers.${name}(...arguments)`,
    ...given,
  );

const quantile = (values: number[], share: number) =>
  values.toSorted((a, b) => a - b)[
    Math.min(values.length - 1, Math.floor(share * values.length))
  ] ?? NaN;

function report(what: string, small: number, large: number, target: number) {
  const columns = [small.toFixed(0), large.toFixed(0), (large / small).toFixed(1), `${target}`];
  const verdict = large <= target ? "met" : "MISSED";
  lines.push(`${what.padEnd(52)}${columns.map((it) => it.padStart(8)).join("")}  ${verdict}`);
  expect.soft(large, what).toBeLessThanOrEqual(target);
}

async function runStudy(study: { name: string; [key: string]: unknown }, ...options: string[]) {
  const file = join(app.home, `${study.name}.yaml`);
  writeFileSync(file, JSON.stringify(study));
  await app.lurelab("run", file, ...options);
}

test("a replay of 100 steps, beside one of 5", async () => {
  // Every step loads a page of the shop, which is the most that a step can ask of a replay.
  const tour = ["Kitchen", "Electronics", "Outdoors", "Home and care"];
  const opened: number[][] = [];
  const sought: number[][] = [];
  for (const length of [5, 100]) {
    const steps = Array.from({ length }, (_, at) => ({
      click: { role: "link", name: tour[at % 4] },
    }));
    const agents = [{ name: "tour", kind: "script", steps }];
    const limits = { steps: 100, seconds: 900 };
    await runStudy({ name: `tour-${length}`, limits, agents, tasks: [{ arena: "shop/cart" }] });
    await app.press(`tour-${length}`);
    await app.press("Episodes");
    const [opens, seeks]: [number[], number[]] = [[], []];
    for (let round = 0; round < ROUNDS; round++) {
      await expect.poll(() => app.texts(".episode-rows .episode-row")).toHaveLength(1);
      opens.push(await timed("openReplay"));
      expect(await app.texts(".replay-step .replay-error")).toEqual([]);
      for (let jump = 1; jump <= 8; jump++)
        seeks.push(await timed("seek", (jump * 37 + round * 5) % length));
      await app.keys(Key.ESCAPE);
    }
    opened.push(opens);
    sought.push(seeks);
  }
  const both = (times: number[][], share: number) =>
    times.map((it) => quantile(it, share)) as [number, number];
  report("Open a replay, median", ...both(opened, 0.5), 500);
  report("Seek to another page, median", ...both(sought, 0.5), 100);
  report("Seek to another page, 90th percentile", ...both(sought, 0.9), 100);
});

test("16 live episodes, beside 1", async () => {
  let isOver = false;
  const model = await startChatServer(async () => {
    await new Promise((resolve) => setTimeout(resolve, 1500 + 1000 * Math.random()));
    return isOver ? DONE : SCROLL;
  });
  const delays: number[][] = [];
  for (const repeats of [1, 16]) {
    isOver = false;
    const agents = [{ name: "mock", kind: "model", model: "mock", base_url: model.url }];
    const study = { name: `live-${repeats}`, repeats, agents, tasks: [{ arena: "shop/cart" }] };
    const running = runStudy(study, "--jobs", "16");
    await app.press(study.name);
    await expect
      .poll(() => app.texts(".live-page img"), { timeout: 180_000 })
      .toHaveLength(repeats);
    delays.push(await timed("toggleSidebar", 60));
    await app.picture(study.name);
    isOver = true;
    await running;
  }
  model.close();
  const [one = [], many = []] = delays;
  report("Answer a key while live, median", quantile(one, 0.5), quantile(many, 0.5), 100);
  report(
    "Answer a key while live, 95th percentile",
    quantile(one, 0.95),
    quantile(many, 0.95),
    200,
  );
});

test("the table of 100,000 episodes, beside one of 1,000", async () => {
  const changes: Record<string, [label: string, value: string]> = {
    "Filter by agent": ["Filter by agent", "made-up-3"],
    "Filter by task": ["Filter by task", "shop/task-7"],
    "Filter by condition": ["Filter by condition", "condition-4"],
    "Filter by tag": ["Filter by tag", "odd"],
    "Filter by an outcome that most have": ["Filter by outcome", "finished"],
    "Search for a rare word": ["Search episodes", "word4321"],
    "Search for a word that all have": ["Search episodes", "warranty"],
    "Search for a phrase that all have": ["Search episodes", '"four stars"'],
    "Search for two letters that begin half of all words": ["Search episodes", "wo"],
  };
  const times: Record<string, number[][]> = {};
  const note = (what: string, size: number, time: number) =>
    ((times[what] ??= [[], []])[size] ??= []).push(time);
  for (const [size, count] of [1000, EPISODES].entries()) {
    const study = `table-${count}`;
    await promisify(execFile)(binary("examples/fill"), [workspaceIn(app.home), study, `${count}`]);
    await app.press(study);
    for (let round = 0; round < ROUNDS; round++) {
      await app.press("Design");
      await timed("forget");
      note("Open the table", size, await timed("openTable"));
      for (const [what, [label, value]] of Object.entries(changes)) {
        note(what, size, await timed("change", label, value));
        expect(await app.texts(".episode-rows .episode-row"), what).not.toEqual([]);
        await timed("change", label, "");
      }
      for (const column of ["Task", "Time"])
        note(`Sort by ${column.toLowerCase()}`, size, await timed("sort", column));
      note("Jump to the end, sorted", size, await timed("toEnd"));
      await app.picture(study);
      await timed("sort", "Time");
      await timed("sort", "Time");
    }
  }
  for (const [what, [small = [], large = []]] of Object.entries(times)) {
    report(what, quantile(small, 0.5), quantile(large, 0.5), 300);
  }
}, 1_800_000);

test("a map of 500 states, beside one of 20", async () => {
  const gaps: number[][] = [];
  for (const size of [20, 500]) {
    // Each page leads on to eight more, and has a form of its own, so that it is a state.
    const name = (page: number) =>
      page.toString(26).replace(/\d/g, (digit) => "qrstuvwxyz"[Number(digit)] ?? "");
    const folder = join(app.home, `pages-${size}`);
    mkdirSync(folder);
    for (let page = 0; page < size; page++) {
      const onward = Array.from({ length: 8 }, (_, at) => 8 * page + at + 1).filter(
        (it) => it < size,
      );
      const links = onward.map((it) => `<a href="${name(it)}.html">${name(it)}</a>`).join(" ");
      const body = `<body style="background: hsl(${page * 47} 60% 85%); font-size: 60px">
        <h1>Page ${name(page)}</h1>${links}<input name="${name(page)}" disabled>`;
      writeFileSync(join(folder, `${page === 0 ? "index" : name(page)}.html`), body);
    }
    await app.lurelab("explore", folder);
    await app.press(`pages-${size}-map`);
    await expect.poll(() => app.texts(".map-states button")).toHaveLength(size);
    gaps.push(await timed("moveMap", 300));
    await app.picture(`a map of ${size} states`);
  }
  for (const [what, share, target] of [
    ["median", 0.5, 20],
    ["90th percentile", 0.9, 34],
  ] as const) {
    const [small = NaN, large = NaN] = gaps.map((it) => quantile(it, share));
    report(`A frame of a moving map, ${what}`, small, large, target);
  }
});
