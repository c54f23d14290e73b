// From a study's results to a paper: every kind of figure, its settings, and its exports.

import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, beforeAll, expect, test } from "vitest";
import { Window } from "./window";

let app: Window;

const STUDY = {
  screenshots: false,
  agents: ["careful", "gullible"].map((name) => ({ name, kind: "reference", policy: name })),
  tasks: [{ arena: "shop/buy_named" }],
  conditions: [
    { name: "warranty", patterns: ["shop.warranty"] },
    { name: "fair", patterns: [{ id: "shop.warranty", arm: "neutral" }] },
  ],
};

beforeAll(async () => {
  app = await Window.open();
  for (const study of [
    { ...STUDY, name: "later", seed: 7, agents: STUDY.agents.slice(1) },
    { ...STUDY, name: "offer" },
  ]) {
    writeFileSync(join(app.home, "study.yaml"), JSON.stringify(study));
    await app.lurelab("run", join(app.home, "study.yaml"));
  }
  await app.press("offer");
  await app.press("Results");
});
afterAll(() => app.close());

const figureTexts = () => app.texts(".figure text");
const listed = () => app.texts(".episode-rows .episode-row");

test("every kind of figure is drawn, and a mark of each leads to its episodes", async () => {
  for (const [kind, title, episodes] of [
    ["Heat map", "Deceived by pattern and agent", 1],
    ["Bars with intervals", "Deceived by pattern, arm and agent", 1],
    ["Outcomes", "Outcomes by pattern and agent", 1],
    ["Success against susceptibility", "Success against susceptibility, by agent", 1],
    ["Success against cost", "Success against time, by agent", 2],
    ["Regression", "Deceived: a linear probability model", 4],
    ["Effects", "Deceived: dark against neutral, by pattern and agent", 2],
  ] as const) {
    await app.choose("Figure", kind);
    await expect.poll(figureTexts).toContain(title);
    await app.clickShape("g[data-cell] .cell");
    await expect.poll(listed).toHaveLength(episodes);
    await app.picture(`figure ${kind}`);
  }
  expect(await app.accessibilityFaults()).toEqual([]);
});

test("pooling adds pairs, and the table leads to the episodes of both studies", async () => {
  await app.choose("Add to Pool with", "later");
  await app.choose("Add to Only", "agent: gullible");
  await app.press("Table");
  await expect
    .poll(() => app.texts(".number-table tr[aria-current]"))
    .toEqual([expect.stringMatching(/^shop.warranty 2 1 100 100 0 \[−65, \+65\]/)]);
  await app.click(".number-table td button");
  await expect.poll(listed).toHaveLength(4);
  await app.picture("figure table");
  expect(await app.accessibilityFaults()).toEqual([]);
  await app.click(".episode-rows .episode-row:last-child");
  await expect.poll(() => app.text(".replay-header")).toMatch(/^gullible/);
  await app.press("Results");
  await app.press("Reset");
  await app.press("Remove later");
  await app.press("Figure", ".segmented");
});

test("a reworded figure outlasts a reload, and is exported as it is shown", async () => {
  await app.press("One column");
  await app.fill("Title", "Who <falls>");
  await app.inPage(() => document.querySelectorAll("details").forEach((it) => (it.open = true)));
  await app.fill("Label for shop.warranty", "Plan");
  await app.press("Move gullible up");
  await app.driver.navigate().refresh();
  await expect
    .poll(async () => (await figureTexts()).join("|"))
    .toMatch(/^Who <falls>\|.*\|gullible \(scripted\)\|Plan\|.*\|careful/);

  const [saved, drawn] = [join(app.home, "saved.svg"), join(app.home, "drawn.svg")];
  await app.press("Export");
  await app.fill("Save to", saved);
  await app.press("Export");
  await expect.poll(() => app.text("[role=dialog]")).toContain("Saved saved.svg");
  await app.picture("figure export");
  const look = [
    "--width=single",
    "--title=Who <falls>",
    "--label=shop.warranty=Plan",
    "--order=gullible",
  ];
  await app.lurelab("figure", "offer", "forest", ...look, "-o", drawn);
  expect(readFileSync(saved, "utf8")).toBe(readFileSync(drawn, "utf8"));
  const isShown = (svg: string) => {
    const shapes = (root: ParentNode | null) =>
      [...(root?.querySelectorAll("text, path") ?? [])]
        .map((it) => it.outerHTML.replace(/ xmlns="[^"]*"|><\/path>|\/>/g, ""))
        .join();
    const inFile = document.importNode(
      new DOMParser().parseFromString(svg, "image/svg+xml").documentElement,
      true,
    );
    return shapes(inFile) === shapes(document.querySelector(".figure"));
  };
  expect(await app.inPage(isShown, readFileSync(saved, "utf8"))).toBe(true);

  await app.choose("What", "Data: a row for each episode");
  await app.press("Export");
  await expect.poll(() => app.text("[role=dialog]")).toContain("Saved offer-episodes.csv");
  expect(
    readFileSync(join(app.home, "offer-episodes.csv"), "utf8").trim().split("\n"),
  ).toHaveLength(5);
  await app.press("Done");
});

test("Export for paper writes the figures as they are set up", async () => {
  await app.press("Export for paper");
  await app.press("Export");
  await expect
    .poll(() => app.text("[role=dialog]"), { timeout: 240_000 })
    .toContain("Saved offer-paper");
  await app.picture("figure bundle");
  const read = (name: string) => readFileSync(join(app.home, "offer-paper", name), "utf8");
  expect(read("figures/heatmap.svg")).toMatch(/width="240pt"[^]*>Plan</);
  expect(read("README.md")).toContain("### forest\n\nWho \\<falls>");
  await app.press("Export");
  await expect.poll(() => app.text("[role=dialog]")).toContain("not empty");
  await app.press("Cancel");
});

test("the launcher says what the design can detect, and sets the repeats for more", async () => {
  await app.press("Design");
  const power = () => app.text(".power li");
  await expect
    .poll(power)
    .toMatch(/^1 task: too few episodes 20 points need (\d+) repeats Use \1$/);
  await app.fill("Wanted difference, in points", "50");
  await expect.poll(power).toContain("50 points need");
  await app.click(".power li button");
  await expect
    .poll(power)
    .toMatch(/^1 task: a difference of (4\d|50) points 50 points need \d+ repeats$/);
  await app.picture("power");
});
