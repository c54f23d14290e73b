// The Agents screen, Quick run, and an agent's option as a factor, with a mock model on loopback.

import { once } from "node:events";
import { writeFileSync } from "node:fs";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { join } from "node:path";
import { afterAll, afterEach, beforeAll, expect, onTestFinished, test } from "vitest";
import { DONE, startChatServer } from "./mockModel";
import { startTeaSite } from "./teaSite";
import { Window } from "./window";

let app: Window;
let model: Awaited<ReturnType<typeof startChatServer>>;
let site: Awaited<ReturnType<typeof startTeaSite>>;

beforeAll(async () => {
  model = await startChatServer(() => Promise.resolve(DONE));
  site = await startTeaSite();
  app = await Window.open();
});
afterEach(({ task }) => app.picture(task.name));
afterAll(async () => {
  model.close();
  site.close();
  await app.close();
});

async function ownAgents() {
  type Listed = { agent: { name: string }; file: string | null };
  const listed = await app.jsonLines<Listed>("agents", "--json");
  return listed.flatMap(({ agent, file }) => (file ? [agent] : []));
}

test("a model is added, tested, previewed and saved", async () => {
  await app.press("Agents");
  await app.press("Add agent");
  await app.press("Model");
  await app.fill("Model", "mock");
  await app.fill("Base URL", model.url);
  await app.fill("Key variable", "LURELAB_UNSET_KEY");
  // The button moves as the key's line comes and goes.
  const part = () => app.text("[aria-label=Access]");
  await expect.poll(part).toContain("Write LURELAB_UNSET_KEY=");
  await app.press("Test connection");
  const access = () => app.text("[aria-label=Access] .notice");
  await expect.poll(access).toContain("LURELAB_UNSET_KEY");
  await app.fill("Key variable", " ");
  await expect.poll(part).not.toContain("LURELAB_UNSET_KEY");
  await app.press("Test connection");
  await expect.poll(access).toMatch(/^mock answered in .* with a valid tool call/);

  await expect.poll(() => app.text("[aria-label=Price]")).toContain("price is unknown");
  await app.fill("Input", "2");
  await app.fill("Output", "8");
  await expect.poll(() => app.text("[aria-label=Price]")).toContain("$2 in and $8 out");
  await app.fill("Persona", "I never buy extras.");
  await app.press("Prompt");
  await expect.poll(() => app.text(".agent-prompt")).toMatch(/I never buy extras.*"model": "mock"/);
  await app.press("Save");
  await expect
    .poll(ownAgents)
    .toMatchObject([{ name: "mock", persona: "I never buy extras.", price: { output: 8 } }]);
});

test("a duplicate needs a name of its own, and can be deleted", async () => {
  await app.press("Duplicate");
  await app.fill("Name", "careful");
  await app.press("Save");
  await expect.poll(() => app.text(".agent-mistake")).toContain("a preset is already named");
  await app.fill("Name", "twin");
  await app.press("Save");
  await expect.poll(ownAgents).toMatchObject([{ name: "mock" }, { name: "twin", model: "mock" }]);
  await app.press("Delete");
  await app.press("Delete");
  await expect.poll(ownAgents).toMatchObject([{ name: "mock" }]);
});

test("a quick run goes to the live view", async () => {
  await app.press("Quick run", ".sidebar");
  await app.fill("Address", site.url);
  await app.fill("Goal", "Find a tea.");
  await app.press("Run");
  await expect.poll(() => app.text(".progress"), { timeout: 480_000 }).toMatch(/^Finished 1 of 1/);
  expect(await app.jsonLines("episodes", "attempt", "--json")).toMatchObject([
    { agent: "mock", goal: "Find a tea.", answer: "nothing bought" },
  ]);
  await expect.poll(() => app.text("[aria-label=Answer]")).toContain("nothing bought");
});

test("its replay shows what the model was sent and what it said", async () => {
  await app.press("Replay", "[aria-label=Answer]");
  await app.press("Model", ".replay-layer");
  await expect.poll(() => app.text(".replay-exchange > :last-child")).toContain("Find a tea.");
  await expect.poll(() => app.text(".replay-exchange > :first-child")).toContain("nothing bought");
});

test("the launcher varies an option of its own copy of a saved agent", async () => {
  await app.press("Live");
  await app.press("New study");
  await app.press("YAML");
  await app.fill("The study’s YAML", "{name: varied, agents: [mock], tasks: [{arena: shop/cart}]}");
  await expect.poll(() => app.text(".summary header")).toMatch(/^1 episode/);
  await app.press("Form");
  await app.press("Edit mock");
  for (const name of ["Vary", "Vary Memory", "Vary Observation", "html", "Save"]) {
    await app.press(name);
  }
  await expect.poll(() => app.text(".summary header")).toMatch(/^6 episodes 6 agents/);
  expect((await app.lurelab("agents", "mock")).stdout).not.toContain("vary");
});

test("R12a: a wait for the provider shows while it lasts", async () => {
  const limited = createServer((_, response) =>
    response.writeHead(429, { "retry-after": "100" }).end("Slow down"),
  );
  await once(limited.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => limited.close().closeAllConnections());
  const base_url = `http://127.0.0.1:${(limited.address() as AddressInfo).port}`;
  const file = join(app.home, "limited.yaml");
  writeFileSync(file, JSON.stringify({ name: "limited", kind: "model", model: "m", base_url }));
  const ended = app.lurelab("attempt", site.url, "Wait.", "--agent", file).catch(String);
  await app.click("[title=attempt-2]");
  await app.press("Live");
  await expect.poll(() => app.text(".live-steps")).toContain("Trying again in 100 s");
  await app.press("Stop");
  expect(await ended).toContain("stopped");
});
