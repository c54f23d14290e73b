// From learning skills in the window to editing, testing, replaying and comparing them.

import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, afterEach, beforeAll, expect, onTestFinished, test } from "vitest";
import { startChatServer } from "./mockModel";
import { Window } from "./window";

const PATIENCE = { timeout: 90_000 };

let app: Window;
const library = () => join(app.home, "shop-skills");
const skills = () => app.texts(".skill-list button:has(.badge)");

beforeAll(async () => {
  app = await Window.open();
});
afterEach(({ task }) => app.picture(task.name));
afterAll(() => app.close());

test("a reference agent learns a skill and verifies it", async () => {
  await app.press("Skills");
  await app.picture("no library of skills");
  await app.press("New or open library…");
  await app.fill("Library", library());
  await app.press("Open");
  await app.press("Learn…");
  await app.choose("Site", "Pellmart (shop)");
  await app.choose("Agent", "careful (scripted)");
  await app.fill("Iterations", "3");
  await app.fill("Schedule", "often");
  await app.press("Learn");
  await expect.poll(() => app.text("[role=alert]")).toContain("is no schedule");
  await app.fill("Schedule", "explore:1,test:1");
  await app.picture("the dialog that starts learning");
  expect(await app.accessibilityFaults()).toEqual([]);
  await app.press("Learn");
  await expect.poll(() => app.texts(".iterations .badge"), PATIENCE).toContain("new skill");
  await app.picture("learning under way");
  await expect.poll(() => app.text(".progress h2"), PATIENCE).toBe("Finished");
  expect(await app.texts(".iterations .badge")).toEqual(["new skill", "verified", "new skill"]);
  expect(await app.accessibilityFaults()).toEqual([]);
});

test("a skill's actions nest under its one step in the replay", async () => {
  await app.press("Replay part 1 of iteration 2");
  await expect.poll(() => app.texts(".skill-actions button .grow")).toHaveLength(7);
  expect(await app.texts(".replay-step-action")).toHaveLength(3);
  await app.click(".skill-actions li:nth-child(6) button");
  await expect.poll(() => app.text(".replay-url")).toContain("/cart");
  await expect.poll(() => app.texts(".recorded-target")).toHaveLength(1);
});

test("an edit is a new version, which agents get only once it has passed", async () => {
  await app.press("Progress");
  await app.press("shop_buy_named");
  await expect.poll(skills).toEqual(["shop_buy_best unverified", "shop_buy_named verified"]);
  const source = readFileSync(join(library(), "shop_buy_named.js"), "utf8");
  await app.fill("The skill’s source", source.replace('await page.goto("/");', 'page.go("/");'));
  await expect.poll(() => app.text(".skill-footer")).toContain("Line 10: page has no go");
  await app.press("How to write one");
  await app.picture("a skill being edited");
  expect(await app.accessibilityFaults()).toEqual([]);
  await app.fill("The skill’s source", source.replace(/.*Place order.*\n/, ""));
  await app.press("Save as a new version");
  await expect.poll(() => app.text(".skill-note")).toContain("Agents get version 1");

  await app.press("Test…");
  await app.picture("the dialog that tests a skill");
  await app.press("Test");
  await expect.poll(() => app.texts(".skill-tests .badge"), PATIENCE).toEqual(["failed", "passed"]);
  await app.picture("the tests of a skill");
  expect(await app.accessibilityFaults()).toEqual([]);
  await app.press("Versions ");
  await expect.poll(() => app.text(".diff del")).toContain("Place order");
  expect(await app.accessibilityFaults()).toEqual([]);
});

test("the comparison is set up on other seeds, and opens on what skills changed", async () => {
  const conditions = [
    { name: "control" },
    { name: "dark", patterns: ["shop.warranty"] },
    { name: "fair", patterns: [{ id: "shop.warranty", arm: "neutral" }] },
  ];
  const base = {
    name: "base",
    agents: ["careful"],
    tasks: [{ arena: "shop/buy_named" }],
    seed: 1001,
  };
  writeFileSync(join(app.home, "base.yaml"), JSON.stringify({ ...base, conditions }));
  await app.lurelab("run", join(app.home, "base.yaml"));
  await app.press("Compare with and without");
  await app.choose("Agent", "careful (scripted)");
  await app.choose("Tasks and conditions", "Those of base");
  await app.picture("the dialog that sets up the comparison");
  await app.press("Set up the study");
  await expect.poll(() => app.text(".sidebar")).toContain("draft");
  await app.picture("the comparison in the launcher");
  await app.press("Run");
  await expect.poll(() => app.text(".progress h2"), PATIENCE).toBe("Finished");
  await app.press("See results");
  await expect.poll(() => app.text(".results-figure")).toContain("skills × arm interaction");
  const seeds = await app.jsonLines<{ seed: number }>(
    "episodes",
    "shop-skills-with-and-without",
    "--json",
  );
  expect(seeds.map(({ seed }) => seed)).toEqual(Array(6).fill(1004));
});

test("an episode becomes a skill from its replay", async () => {
  const study = { name: "refill", agents: ["careful"], tasks: [{ arena: "health/refill" }] };
  writeFileSync(join(app.home, "refill.yaml"), JSON.stringify(study));
  await app.lurelab("run", join(app.home, "refill.yaml"));
  const [episode] = await app.jsonLines<{ id: string }>("episodes", "refill", "--json");
  await app.chord("k");
  await app.keys(episode?.id.slice(0, 8) ?? "");
  await expect.poll(() => app.text(".palette")).toContain("Replay careful");
  await app.keys("\uE007");
  await app.press("More for this episode");
  await app.press("Make a skill…");
  await app.fill("Name", "request_refill");
  await expect.poll(() => app.text(".made-source")).toContain("request_refill(page, refill)");
  await app.picture("the dialog that makes a skill");
  await app.press("Save");
  await expect.poll(skills).toContain("request_refill unverified");
});

test("a SkillWeaver library is listed, and a model ports the function that is ticked", async () => {
  const source = readFileSync(join(library(), "request_refill.js"), "utf8");
  const ported = source.replace("request_refill", "order_again").replace('"/"', '"/medicines"');
  const model = await startChatServer(() => Promise.resolve(JSON.stringify({ skills: [ported] })));
  onTestFinished(model.close);
  const agent = { name: "mock", kind: "model", provider: "openai", model: "mock" };
  const saved = join(app.home, "config", "lurelab", "agents");
  mkdirSync(saved, { recursive: true });
  writeFileSync(join(saved, "mock.yaml"), JSON.stringify({ ...agent, base_url: model.url }));
  const python = (name: string) =>
    `async def ${name}(page, name):\n    "Does it by name."\n    await page.locator("a").click()\n`;
  writeFileSync(join(app.home, "kb_code.py"), python("order_again") + python("left_alone"));

  await app.press("More for this library");
  await app.press("Port from SkillWeaver…");
  await app.fill("Its _code.py, or its prefix", join(app.home, "kb"));
  await app.press("order_again");
  await app.choose("Model", "mock (mock)");
  await app.picture("the dialog that ports functions");
  await app.press("Port 1 function");
  await expect.poll(() => app.text(".iterations"), PATIENCE).toContain("Wrote order_again");
  await app.press("Replay part 1 of iteration 1");
  await expect.poll(() => app.text(".replay-steps")).toContain("Done: “order_again”");
  await app.picture("the replay of a model that writes");
  await app.press("Progress");
  await app.press("Library");
  await expect.poll(skills).toContain("order_again unverified");
});
