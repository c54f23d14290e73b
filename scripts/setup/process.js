// Running other programs from the project's root.

import { spawnSync } from "node:child_process";
import { homedir } from "node:os";
import { delimiter, join } from "node:path";
import { fileURLToPath } from "node:url";

/** @typedef {[program: string, ...args: string[]]} Command */

export const root = fileURLToPath(new URL("../..", import.meta.url));

/** Development tools that are built or downloaded for this checkout alone. */
export const toolsDir = join(root, "target", "tools");

/** A failure whose message is all that the user needs to read. */
export class SetupError extends Error {}

/** Adds the checkout's tools, and Cargo for a shell that was opened before Rust was installed. */
export function extendPath() {
  const cargoBin = join(process.env.CARGO_HOME ?? join(homedir(), ".cargo"), "bin");
  process.env.PATH = [join(toolsDir, "bin"), process.env.PATH, cargoBin].join(delimiter);
}

/** @param {string} message */
export function announce(message) {
  console.error(`\n==> ${message}`);
}

/**
 * The command as it would be typed into a shell.
 * @param {Command} command
 */
export function display(command) {
  return command.map((word) => (/^[\w@+=:,./\\-]+$/.test(word) ? word : `"${word}"`)).join(" ");
}

/**
 * Runs a command in the user's terminal and returns its exit status.
 * @param {Command} command
 */
export function run([program, ...args], cwd = root) {
  const { status, error } = spawnSync(program, args, { cwd, stdio: "inherit" });
  if (error) console.error(`Could not start ${program}: ${error.message}`);
  return status ?? 1;
}

/** @param {Command} command */
export function mustRun(command) {
  if (run(command) !== 0) throw new SetupError(`This command failed: ${display(command)}`);
}

/**
 * What a command prints, or null when it is missing or fails.
 * @param {Command} command
 */
export function output([program, ...args]) {
  const { status, stdout } = spawnSync(program, args, {
    cwd: root,
    encoding: "utf8",
    timeout: 60_000,
  });
  return status === 0 ? stdout : null;
}

/**
 * What a command prints, when it must succeed.
 * @param {Command} command
 */
export function printed(command) {
  const text = output(command);
  if (text === null) throw new SetupError(`This command failed: ${display(command)}`);
  return text;
}

/**
 * The npm that started this script, run through Node because on Windows `npm` needs a shell.
 * @param {string[]} args
 * @returns {Command}
 */
export function npm(...args) {
  const script = process.env.npm_execpath;
  return script?.endsWith("npm-cli.js") ? [process.execPath, script, ...args] : ["npm", ...args];
}

/**
 * A program from node_modules.
 * @param {string[]} args
 */
export function nodeTool(...args) {
  return npm("exec", "--no", "--", ...args);
}

/**
 * Runs a script's body and makes its result the exit status.
 * @param {() => Promise<number>} body
 */
export async function main(body) {
  extendPath();
  try {
    process.exitCode = await body();
  } catch (error) {
    const badOption = String(Object(error).code).startsWith("ERR_PARSE_ARGS");
    if (!(error instanceof Error && (badOption || error instanceof SetupError))) throw error;
    console.error(`\n${error.message}`);
    process.exitCode = badOption ? 2 : 1;
  }
}
