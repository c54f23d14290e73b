// From a click in a page to a saved edit, a study that uses it, and its replay.

import { writeFileSync } from "node:fs";
import { createServer, type Server } from "node:http";
import type { AddressInfo } from "node:net";
import { afterAll, afterEach, beforeAll, expect, test } from "vitest";
import { Window } from "./window";

const PAGE = `<!doctype html><title>Tea</title><body style="margin: 0; font: 32px sans-serif">
  <p class="price" style="position: fixed; inset: 40% 30%; margin: 0; background: wheat">$20.00</p>
  <h1>Sencha</h1>`;

let app: Window;
let site: Server;
const address = () => `http://127.0.0.1:${(site.address() as AddressInfo).port}/`;

beforeAll(async () => {
  site = createServer((_, response) => response.setHeader("content-type", "text/html").end(PAGE));
  site.listen(0, "127.0.0.1");
  app = await Window.open();
});
afterEach(({ task }) => app.picture(task.name));
afterAll(async () => {
  site.close();
  await app.close();
});

test("a click gives a selector, and the change shows before and after", async () => {
  await app.press("Sites");
  await app.press("Edits");
  await app.fill("Address of the page", address());
  await app.press("Open");
  await app.click(".edit-picture img");
  await expect.poll(() => app.text(".edit-picked")).toMatch(/\$20.00.*\.price this one/);
  await app.fill("HTML", "<b>Only {{left}} left</b>");
  await app.fill("Default of left", "3");
  await expect.poll(() => app.texts(".edit-picture figcaption")).toContain("After 1 change");
  const blueAtCentre = async () => {
    const image = document.querySelector<HTMLImageElement>("[alt='The page after the edit']");
    const paper = document.createElement("canvas").getContext("2d");
    await image?.decode();
    if (image) paper?.drawImage(image, 0, 0, 9, 9);
    return paper?.getImageData(4, 4, 1, 1).data[2];
  };
  expect(await app.inPage(blueAtCentre)).toBeCloseTo(179, -1.5);
  await app.picture("editor pictures");
  expect(await app.accessibilityFaults()).toEqual([]);
  await app.press("As text");
  await expect.poll(() => app.text(".edit-text ins")).toContain("Only 3 left");

  await app.fill("The edit’s name", "few");
  await app.press("Save");
  await expect.poll(() => app.text(".edit-form footer")).toContain("Saved");
  expect((await app.lurelab("edits", "show", "few")).stdout).toContain("{{left}}");
});

test("the window asks before it runs an edit that matches nothing", async () => {
  const study = {
    name: "tea",
    agents: ["idle"],
    tasks: [{ url: address(), goal: "Look." }],
    conditions: [{ name: "lost", edits: [{ select: "#absent", text: "x" }] }],
  };
  writeFileSync(`${app.home}/tea.yaml`, JSON.stringify(study));
  await app.chord("o");
  await app.answerFileDialog("Open", `${app.home}/tea.yaml`);
  await expect.poll(() => app.text(".summary header")).toMatch(/^1 episode/);
  await app.inPage(() => document.querySelector(".real-sites")?.scrollIntoView());
  await app.press("Condition with edits");
  await app.choose("Saved edit", "few");
  await app.fill("left", "7");
  await app.picture("condition with edits");
  await app.press("Add");
  await expect.poll(() => app.text(".summary header")).toMatch(/^2 episodes/);
  await app.picture("launcher with edits");
  await app.press("Run");
  await expect.poll(() => app.text("[role=dialog]")).toContain("#absent matched nothing");
  expect(await app.jsonLines("studies", "--json")).toEqual([]);
});

test("the episode is flagged, and the replay marks what was edited", async () => {
  await app.press("Run anyway");
  await expect.poll(() => app.jsonLines("episodes", "tea", "--json")).toHaveLength(2);
  await app.press("Episodes");
  await expect.poll(() => app.text("main")).toContain("Edit missed");
  await app.picture("episodes with edits");
  await app.choose("Filter by condition", "few");
  await expect.poll(() => app.texts(".episode-rows .episode-row")).toHaveLength(1);
  await app.click(".episode-rows .episode-row");
  const marked = () =>
    app.inPage(() => {
      const frame = document.querySelector<HTMLIFrameElement>(".recorded-page iframe");
      return frame?.contentDocument?.querySelector("[data-lurelab-edit]")?.textContent;
    });
  await expect.poll(marked).toBe("Only 7 left");
  await app.press("Edits");
});
