// Tools that only the checks use. They are installed inside the checkout, on first use.

import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";

import { findPython } from "../setup/needs.js";
import { announce, mustRun, output, SetupError, toolsDir } from "../setup/process.js";
import { readText, sourcePaths } from "../setup/project.js";

/** @import { Machine } from "../setup/machine.js" */

const QUIETLY = ["--quiet", "--disable-pip-version-check"];

/**
 * @param {Machine} machine
 * @param {string} component
 * @param {string} subcommand
 */
export function installRustComponent(machine, component, subcommand) {
  if (output(["cargo", subcommand, "--version"]) !== null) return;
  if (!machine.has("rustup")) {
    throw new SetupError(`Install ${component} the same way you installed Rust.`);
  }
  mustRun(["rustup", "component", "add", component]);
}

/**
 * Downloads MiniWoB++'s pages, which are not ours to commit, and returns their folder.
 * @param {Machine} machine
 */
export function miniwobPages(machine) {
  const packages = join(toolsDir, "miniwob");
  if (!existsSync(join(packages, "miniwob", "html"))) {
    announce("Downloading MiniWoB++");
    const pip = /** @type {const} */ ([findPython(machine) ?? "python3", "-m", "pip", "install"]);
    mustRun([...pip, ...QUIETLY, "--no-deps", "--target", packages, "miniwob==1.1.0"]);
  }
  return join(packages, "miniwob");
}

/**
 * The Python of an environment with the linters and, for their types, all that our Python imports.
 * @param {Machine} machine
 */
export function lintingPython(machine) {
  const venv = join(toolsDir, "venv");
  const python = join(venv, machine.platform === "win32" ? "Scripts/python.exe" : "bin/python");
  const lists = sourcePaths().filter((path) => basename(path) === "requirements.txt");
  const wanted = lists.map(readText).join("\n");
  const record = join(venv, "installed.txt");
  if (existsSync(python) && existsSync(record) && readFileSync(record, "utf8") === wanted) {
    return python;
  }
  announce("Installing ruff and mypy");
  mustRun([findPython(machine) ?? "python3", "-m", "venv", "--clear", venv]);
  mustRun([python, "-m", "pip", "install", ...QUIETLY, ...lists.flatMap((list) => ["-r", list])]);
  writeFileSync(record, wanted);
  return python;
}
