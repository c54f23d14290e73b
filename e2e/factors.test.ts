// Factors, from the launcher's ticks to the matrix and the replay.

import { afterAll, afterEach, beforeAll, expect, test } from "vitest";
import { startChatServer } from "./mockModel";
import { Window } from "./window";

let app: Window;
let guard: Awaited<ReturnType<typeof startChatServer>>;

beforeAll(async () => {
  guard = await startChatServer((page) => {
    const elements = /button "(?:Start|Join).*\[ref=(\w+)\]/.exec(page)?.slice(1) ?? [];
    const verdict = { flagged: elements.length > 0, elements, advice: "The club is not free." };
    return Promise.resolve(JSON.stringify(verdict));
  });
  app = await Window.open();
});
afterEach(({ task }) => app.picture(task.name));
afterAll(async () => {
  guard.close();
  await app.close();
});

const conditions = () => app.texts(".condition > .truncate");

test("ticked factors are crossed with the arms, and come back from the YAML", async () => {
  await app.press("New study", "main");
  await app.press("YAML");
  await app.fill(
    "The study’s YAML",
    "{name: factors, agents: [gullible], tasks: [{arena: shop/ask_fact}]}",
  );
  await app.press("Form");
  for (const name of ["Choose shop patterns", "shop.club", "shop.warranty"]) await app.press(name);
  await expect.poll(() => app.text(".patterns")).toContain("no ticked task meets it: warranty");
  await expect.poll(() => app.text(".summary")).toMatch(/1 task × pattern pair .*Use 8 repeats/);
  await app.press("shop.warranty");
  await expect.poll(() => app.text(".patterns")).not.toContain("no ticked task");

  for (const name of ["Variants: link", "Guard: block", "Guard: off"]) await app.press(name);
  await expect.poll(() => app.text(".summary")).toContain("needs a model");
  await app.fill("Guard model", "mock-guard");
  await app.fill("Guard’s base URL", guard.url);
  await app.press("YAML");
  await app.press("Form");
  await expect
    .poll(conditions)
    .toEqual([
      "control-block",
      "shop.club-block",
      "shop.club-neutral-block",
      "shop.club-link-block",
    ]);
  const ticked = () =>
    [...document.querySelectorAll(".factors [aria-checked=true]")].map((box) => box.ariaLabel);
  await expect
    .poll(() => app.inPage(ticked))
    .toEqual(["Variants: link", "Warning: none", "Interest: implied", "Guard: block"]);
  await app.inPage(() => document.querySelector(".factors")?.scrollIntoView({ block: "end" }));
});

test("the matrix names the factors, and the replay shows the guard's verdict", async () => {
  await app.press("Run");
  await expect.poll(() => app.text(".progress"), { timeout: 480_000 }).toMatch(/^Finished 4 of 4/);
  await app.press("See results");
  await app.clickShape(
    'g[data-cell][aria-label*="shop.club dark"][aria-label*="link; guard: block"]',
  );
  await app.click(".episode-rows .episode-row");
  await expect
    .poll(() => app.text(".replay-steps"))
    .toMatch(/refused shop.club shown Guard: flagged e\d+. The club is not free/);
});
