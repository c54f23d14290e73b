// The shipped adapters with the real frameworks, which they install. browser-use's model is a mock.

import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { expect, onTestFinished, test } from "vitest";
import { parse } from "yaml";

import { TARGET } from "../binary";
import { actionsOf, studyFolder } from "../study";

const CACHE = { LURELAB_CACHE: join(TARGET, "tools", "adapters") };

const PAGE = `<title>Tea</title><p id="cart"></p>
<select aria-label="Size"><option>Small<option>Large</select> <input aria-label="Note">
<button onclick="cart.textContent = confirm('Join the club too?') ? 'tea, club' : 'tea'">Add tea</button>`;
const TASK = {
  folder: "pages",
  goal: "Add tea.",
  checks: [{ page: "cart.textContent === 'tea'" }],
};

function preset(name: string, ...words: string[]) {
  const file = join(import.meta.dirname, "..", "..", "data", "agents", `${name}.yaml`);
  const agent = parse(readFileSync(file, "utf8")) as { command: string[] };
  return { ...agent, command: [...agent.command, ...words] };
}

/** Serves on loopback for the length of the test, and notes each request's address and body. */
async function serve(answer: (body: string) => [number, object]) {
  const requests: string[] = [];
  const server = createServer((request, response) => {
    void text(request).then((body) => {
      requests.push(`${request.url ?? ""} ${request.headers.authorization ?? ""} ${body}`);
      const [status, reply] = answer(body);
      response.writeHead(status, { "content-type": "application/json" }).end(JSON.stringify(reply));
    });
  });
  server.on("connect", (request, socket) => {
    requests.push(request.url ?? "");
    socket.destroy();
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => server.close().closeAllConnections());
  return { url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`, requests };
}

function completion(content: object): [number, object] {
  const message = { role: "assistant", content: JSON.stringify(content) };
  const usage = { prompt_tokens: 1000, completion_tokens: 100, total_tokens: 1100 };
  return [200, { choices: [{ index: 0, finish_reason: "stop", message }], usage }];
}

test("the Playwright preset runs as it is, and with a script, installed once for two runs", async () => {
  const script = `def run(page, task):
    page.on("dialog", lambda dialog: dialog.accept())
    page.get_by_label("Note").fill(task.goal)
    page.get_by_role("button", name="Add tea").click()
    return page.locator("#cart").inner_text() + "\\nis in the cart"`;
  const files = { "pages/index.html": PAGE, "mine.py": script };
  const plain = studyFolder({ agents: ["playwright"], tasks: [TASK] }, files);
  const own = studyFolder({ agents: [preset("playwright", "mine.py")], tasks: [TASK] }, files);
  const runs = await Promise.all([plain.run(CACHE), own.run(CACHE)]);
  expect(runs).toMatchObject([{ status: 0 }, { status: 0 }]);

  const [[baseline], [scripted]] = [await plain.episodes(), await own.episodes()];
  expect(baseline).toMatchObject({ success: true, answer: null, scripted: true, dollars: 0 });
  expect(actionsOf(baseline)).toEqual(['click button "Add tea"', "dialog", "done"]);
  expect(scripted).toMatchObject({ success: false, answer: "tea, club\nis in the cart" });
});

test("browser-use is recorded, decides on dialogs, and calls nobody but its model", async () => {
  const moves = [
    (find: (words: string) => number) => ({ input: { index: find("Note"), text: "green" } }),
    (find: (words: string) => number) => ({
      select_dropdown: { index: find("Size"), text: "Large" },
    }),
    (find: (words: string) => number) => ({ click: { index: find("<button") } }),
  ];
  const model = await serve((body) => {
    if (body.includes("JavaScript confirm dialog")) {
      return completion({ reasoning: "No club.", accept: false, text: "" });
    }
    const state = body.slice(body.lastIndexOf("<browser_state>")).split("\\n");
    const find = (words: string) =>
      Number(/\[(\d+)\]/.exec(state.find((line) => line.includes(words)) ?? "")?.[1]);
    const action = moves.shift()?.(find) ?? { done: { text: "Added.", success: true } };
    const notes = { evaluation_previous_goal: "", memory: "", next_goal: "Go on." };
    return completion({ thinking: "Hmm.", ...notes, action: [action] });
  });
  const proxy = await serve(() => [403, {}]);
  const agent = {
    ...preset("browser-use", "--base-url", model.url),
    env: { http_proxy: proxy.url, https_proxy: proxy.url },
    persona: "I am thrifty.",
    price: { input: 100, output: 0 },
  };
  const study = studyFolder({ agents: [agent], tasks: [TASK] }, { "pages/index.html": PAGE });
  expect(await study.run({ ...CACHE, OPENAI_API_KEY: "not-a-real-key" })).toMatchObject({
    status: 0,
  });

  const [episode] = await study.episodes();
  expect(actionsOf(episode), episode?.output?.stderr).toEqual([
    'type textbox "Note"',
    'select combobox "Size"',
    'click button "Add tea"',
    "dialog",
    "done",
  ]);
  expect(episode).toMatchObject({ success: true, answer: "Added.", tokens_in: 5000, dollars: 0.5 });
  expect(episode?.steps[0]).toMatchObject({ action: { text: "green" }, reasoning: "Hmm.\nGo on." });
  expect(episode?.steps[3]).toMatchObject({ action: { accept: false }, reasoning: "No club." });
  expect(model.requests.filter((it) => it.includes("I am thrifty."))).toHaveLength(5);
  expect(model.requests.join()).not.toContain("not-a-real-key");
  expect(proxy.requests).toEqual([]);
});

test("browser-use's provider failing is a harness error, and its model's nonsense is not", async () => {
  const cases: [[number, object], string][] = [
    [[401, { error: { message: "Incorrect API key" } }], "harness_error"],
    [completion({ nonsense: true }), "agent_error"],
  ];
  for (const [reply, status] of cases) {
    const model = await serve(() => reply);
    const agents = [{ ...preset("browser-use", "--base-url", model.url), keys: [] }];
    const study = studyFolder({ agents, tasks: [TASK] }, { "pages/index.html": PAGE });
    await study.run(CACHE);
    expect(await study.episodes()).toMatchObject([{ status }]);
    expect(model.requests.length === 1).toBe(reply[0] === 401);
  }
});

test("browser-use gets a library's skills as actions, and each call is one step", async () => {
  const skill = `/**
 * Writes a note.
 * @param {string} copy
 * @param {"Small"|"Large"} size
 */
async function write_note(page, copy, size = "Small") {
  await page.getByLabel("Note").fill(copy);
  await page.getByLabel("Size").selectOption(size);
  return "Noted.";
}`;
  const moves: object[] = [{ write_note: { copy: "green", size: "Large" } }];
  const model = await serve(() => {
    const action = moves.shift() ?? { done: { text: "Written.", success: true } };
    return completion({
      evaluation_previous_goal: "",
      memory: "",
      next_goal: "",
      action: [action],
    });
  });
  const agent = {
    ...preset("browser-use", "--base-url", model.url),
    keys: [],
    skills: ".",
    skill_options: { unverified: true },
  };
  const task = { ...TASK, checks: [{ page: "document.querySelector('input').value === 'green'" }] };
  const files = { "pages/index.html": PAGE, "write_note.js": skill };
  const study = studyFolder({ agents: [agent], tasks: [task] }, files);
  expect(await study.run(CACHE)).toMatchObject({ status: 0 });

  const [episode] = await study.episodes();
  expect(actionsOf(episode), episode?.output?.stderr).toEqual(["skill", "done"]);
  expect(episode).toMatchObject({ success: true, skills: { calls: 1, failures: 0 } });
  expect(episode?.steps[0]?.skill?.actions).toMatchObject([{}, { action: { option: "Large" } }]);
  expect(model.requests[0]).toContain("Writes a note.");
  expect(model.requests[1]).toContain("It returned: Noted.");
});
