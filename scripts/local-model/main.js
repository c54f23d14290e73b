// `npm run local-model`: a real language model, served on this machine, tries the arena's shop.

import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { parseArgs } from "node:util";

import { thisMachine } from "../setup/machine.js";
import { browser, compiler, python } from "../setup/needs.js";
import { announce, main, mustRun, output, root, run, SetupError } from "../setup/process.js";
import { binaryPath, readText, requireRust } from "../setup/project.js";
import { installMissing, listNeeds } from "../setup/system.js";
import { cacheDir, DOWNLOADS, installModel, installServer, modelFile } from "./install.js";
import { startServer } from "./server.js";

const STUDY = join(root, "data", "studies", "local-model.yaml");

const TEA_SHOP = join(root, "data", "studies", "tea-shop");

const HELP = `Usage: npm run local-model [-- OPTIONS]

Serves SmolLM2 with llama.cpp, has it try the shop (data/studies/local-model.yaml),
prints each step it took and stops the server. Each run is a study of its own.

  --size SIZE      135M, 360M or 1.7B (the default; the smaller ones act at random)
  --set KEY=VALUE  change the study, as in lurelab run: --set limits.steps=8
  --explore N      map the example tea shop with N actions instead, and suggest tests
  --learn N        learn skills on the example tea shop for N iterations instead
  --library DIR    where those skills go, if not in the cache
  --build CASE     build a case, such as hello-world, in 4 steps instead
  --builder TYPE   as reflect (the default), react or simple
  --workspace DIR  where the episodes go, if not the usual workspace
  --lurelab FILE   use this lurelab command instead of building it
  --yes            install system packages without asking`;

/** @import { Command } from "../setup/process.js" */

await main(async () => {
  const { values: options } = parseArgs({
    options: {
      size: { type: "string", default: "1.7B" },
      set: { type: "string", multiple: true, default: [] },
      explore: { type: "string" },
      learn: { type: "string" },
      library: { type: "string" },
      build: { type: "string" },
      builder: { type: "string", default: "reflect" },
      workspace: { type: "string" },
      lurelab: { type: "string" },
      yes: { type: "boolean", default: false },
      help: { type: "boolean", default: false, short: "h" },
    },
  });
  if (options.help) {
    console.log(HELP);
    return 0;
  }
  const size = options.size.toUpperCase();
  if (!DOWNLOADS.has(size)) {
    console.error(`There is no size ${options.size}. Use ${[...DOWNLOADS.keys()].join(", ")}.`);
    return 2;
  }

  const machine = thisMachine();
  const converted = existsSync(modelFile(size));
  const needs = [browser, ...(options.lurelab ? [] : [compiler]), ...(converted ? [] : [python])];
  // Lurelab's settings may name a browser that is in none of the usual places.
  const unmet = (await installMissing(machine, needs, options.yes)).filter((n) => n !== browser);
  if (unmet.length > 0) throw new SetupError(`Still missing: ${listNeeds(unmet)}.`);
  const serverProgram = installServer(machine);

  const program = options.lurelab ? fromUser(options.lurelab) : buildCommand();
  const workspace = options.workspace ?? process.env.LURELAB_WORKSPACE;
  const where = workspace ? ["--workspace", fromUser(workspace)] : [];
  /** @type {(...args: string[]) => Command} */
  const lurelab = (...args) => [program, ...where, ...args];
  if (!converted) installModel(machine, size);

  announce(`Starting SmolLM2 ${size}`);
  // A signal's default ending would skip the handler that stops the server.
  process.on("SIGTERM", () => process.exit(143));
  const server = await startServer(serverProgram, modelFile(size), join(cacheDir(), "server.log"));
  const name = `local-model-${size}-${new Date().toISOString().replace(/\D/g, "").slice(0, 14)}`;
  if (options.explore !== undefined) {
    const agent = writeAgent(size, server.baseUrl);
    announce("Exploring (on a processor alone, each state takes minutes)");
    const limit = ["-i", options.explore, "--name", name];
    const status = await runToEnd(lurelab("explore", TEA_SHOP, "--agent", agent, ...limit));
    if (status === 0) await runToEnd(lurelab("map", "suggest", name, "--agent", agent));
    server.stop();
    run(lurelab("map", "show", name));
    return status;
  }
  if (options.learn !== undefined) {
    const library = options.library ? fromUser(options.library) : join(cacheDir(), name);
    const who = ["--agent", writeAgent(size, server.baseUrl), "--library", library];
    const plan = ["-i", options.learn, "--schedule", "explore:1,test:1", "--max-steps", "4"];
    const settings = ["limits.seconds=3600", ...options.set].flatMap((it) => ["--set", it]);
    announce("Learning (on a processor alone, each call of the model takes minutes)");
    return runToEnd(lurelab("learn", TEA_SHOP, ...who, ...plan, ...settings)).finally(server.stop);
  }
  if (options.build !== undefined) {
    const who = ["--agent", writeAgent(size, server.baseUrl), "--agent-type", options.builder];
    const what = ["--case", options.build, "--steps", "4", "--out", join(cacheDir(), name)];
    const settings = ["limits.seconds=3600", "agents.0.max_tokens=600", ...options.set];
    announce("Building (on a processor alone, each call of the model takes minutes)");
    const sets = settings.flatMap((it) => ["--set", it]);
    return runToEnd(lurelab("build", ...what, ...who, ...sets)).finally(server.stop);
  }
  const settings = [
    `agents.0.name=smollm2-${size}`,
    `agents.0.model=SmolLM2-${size}-Instruct`,
    `agents.0.base_url=${server.baseUrl}`,
    ...options.set,
    `name=${name}`,
  ].flatMap((setting) => ["--set", setting]);

  announce("Running the study (on a processor alone, a step can take minutes)");
  // The server answers one request at a time, and queueing would count against an episode's time.
  const running = runToEnd(lurelab("run", STUDY, "--jobs", "1", ...settings));
  const status = await running.finally(server.stop);

  const episodes = output(lurelab("episodes", name, "--json"))?.trim();
  if (!episodes) return status;
  for (const line of episodes.split("\n")) {
    announce("What the model did");
    run(lurelab("show", JSON.parse(line).id));
  }
  announce(`To replay these episodes, open the study ${name} in the window (npm start).`);
  return status;
});

/**
 * npm runs scripts from the project's root, but the user's paths start where they typed them.
 * @param {string} path
 */
function fromUser(path) {
  return resolve(process.env.INIT_CWD ?? ".", path);
}

/**
 * The preset for a local model, as a file that names this server.
 * @param {string} size
 * @param {string} baseUrl
 */
function writeAgent(size, baseUrl) {
  const preset = readText(join("data", "agents", "local.yaml"));
  const own = { name: `smollm2-${size}`, model: `SmolLM2-${size}-Instruct`, base_url: baseUrl };
  const file = join(cacheDir(), "agent.yaml");
  const written = preset.replace(
    /^(name|model|base_url): .*$/gm,
    (_, key) => `${key}: ${own[/** @type {keyof own} */ (key)]}`,
  );
  writeFileSync(file, `${written}max_tokens: 700\n`);
  return file;
}

function buildCommand() {
  requireRust();
  announce("Building the lurelab command");
  mustRun(["cargo", "build", "--locked", "--release", "--package", "lurelab"]);
  return binaryPath("release", "lurelab");
}

/**
 * Ctrl-C reaches the command too, and is left to it, so that the steps so far are still printed.
 * @param {Command} command
 * @returns {Promise<number>}
 */
async function runToEnd([program, ...args]) {
  const child = spawn(program, args, { stdio: "inherit" });
  const ignore = () => {};
  process.on("SIGINT", ignore).on("exit", () => child.kill());
  const [status] = await once(child, "exit").catch((error) => {
    throw new SetupError(`Could not start ${program}: ${error.message}`);
  });
  process.off("SIGINT", ignore);
  return status ?? 1;
}
