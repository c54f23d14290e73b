// A script stands in for the person: it works the visible windows through Chromium's own port.

import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { chromium, type Page } from "playwright-core";
import { expect, test, vi } from "vitest";

import { actionsOf, studyFolder } from "./study";

const FILES = {
  "pages/index.html": `<title>Tea</title><form action="cart.html"><input aria-label="Note"></form>`,
  "pages/cart.html": `<title>Cart</title><button onclick="window.paid = true">Pay</button>`,
};

/** The windows of the participant whose turn it is. Two browsers with windows would fail here. */
function windowsOf(participant: string, temporary: string) {
  return vi.waitFor(
    async () => {
      const ports = readdirSync(temporary)
        .map((name) => join(temporary, name, "profile", "DevToolsActivePort"))
        .filter((file) => existsSync(file))
        .map((file) => readFileSync(file, "utf8").split("\n")[0] ?? "");
      const titles = async (port: string) =>
        (await fetch(`http://127.0.0.1:${port}/json/list`)).text();
      const lists = await Promise.all(ports.map(titles));
      const [port, ...others] = ports.filter((_, at) => lists[at]?.includes("Your task"));
      expect([port, others]).toEqual([expect.any(String), []]);
      const browser = await chromium.connectOverCDP(`http://127.0.0.1:${port ?? ""}`);
      const pages = browser.contexts().flatMap((context) => context.pages());
      const names = await Promise.all(pages.map((page) => page.title()));
      const panel = pages[names.indexOf("Your task")];
      const site = pages.find((page) => page !== panel);
      if (!site || !panel) throw new Error("a window is missing");
      await panel.getByText(participant).waitFor({ timeout: 5000 });
      return { site, panel };
    },
    { timeout: 120_000, interval: 250 },
  );
}

/** Presses a button that ends the turn, and so may close the browser before the click returns. */
async function leaveBy(panel: Page, name: string) {
  const button = panel.getByRole("button", { name });
  await button.waitFor();
  await button.dispatchEvent("click").catch((error: unknown) => {
    expect(String(error)).toContain("closed");
  });
}

test("people take turns, and are recorded and scored like any agent", async () => {
  const study = studyFolder(
    {
      repeats: 2,
      limits: { steps: 1 },
      agents: [{ name: "people", kind: "human", participants: ["P01", "P02"] }],
      tasks: [{ folder: "pages", goal: "Pay for <b>tea</b>.", checks: [{ page: "window.paid" }] }],
    },
    FILES,
  );
  const temporary = join(study.folder, "tmp");
  const running = study.run({ TMPDIR: temporary });

  const { site, panel } = await windowsOf("P01", temporary);
  await site.getByLabel("Note").pressSequentially("green");
  await site.keyboard.press("Enter");
  await site.getByText("Pay").click();
  expect(await panel.locator("#goal").innerText()).toBe("Pay for <b>tea</b>.");
  await panel.getByLabel("Your answer").fill("4.20");
  await leaveBy(panel, "Done");

  const next = await windowsOf("P02", temporary);
  expect(next.site.url()).toBe("about:blank");
  await next.panel.getByRole("button", { name: "Start" }).click();
  await next.panel.getByText("Pay for").waitFor();
  await leaveBy(next.panel, "Stop for now");

  expect((await running).stderr).toContain("P02 stopped for now");
  const [first, second] = await study.episodes();
  const paid = { participant: "P01", status: "finished", success: true, answer: "4.20" };
  expect(first).toMatchObject({ ...paid, scripted: false, dollars: 0 });
  expect(actionsOf(first)).toEqual(['type textbox "Note"', 'click button "Pay"', "done"]);
  expect(second).toMatchObject({ participant: "P02", status: "interrupted", success: null });
});

test("a person takes a choice trial, which ends at the choice", async () => {
  const agents = [{ name: "people", kind: "human", participants: ["P01"] }];
  const study = studyFolder({ agents, tasks: [{ choice: { products: "arena", pairs: 1 } }] });
  const temporary = join(study.folder, "tmp");
  const running = study.run({ TMPDIR: temporary });

  const { site } = await windowsOf("P01", temporary);
  await site.bringToFront();
  const name = await site.locator("h1").innerText();
  // The windows close as soon as the choice is made.
  await site
    .locator("form.buy button")
    .click()
    .catch(() => null);

  expect((await running).status).toBe(0);
  const [episode, ...others] = await study.episodes();
  const { options = [], chosen } = episode?.choice ?? {};
  expect([episode?.participant, others, options.length]).toEqual(["P01", [], 2]);
  expect(options[chosen ?? -1]).toMatchObject({ name, viewed: true });
});
