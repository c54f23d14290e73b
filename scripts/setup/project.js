// The checkout's share of the set-up: toolchains, node_modules and the window's pages.

import { existsSync, readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";

import { announce, mustRun, nodeTool, npm, output, root, SetupError } from "./process.js";

/** @typedef {Record<string, {version?: string, optional?: boolean}>} LockedPackages */

const NOT_SOURCE = new Set(["node_modules", "target", "dist", "gen", "__pycache__"]);

/**
 * Every source file and folder under `dir`, relative to the root, `dir` included.
 * @returns {string[]}
 */
export function sourcePaths(dir = ".") {
  const inside = readdirSync(join(root, dir), { withFileTypes: true })
    .filter(({ name }) => !name.startsWith(".") && !NOT_SOURCE.has(name))
    .filter(({ name }) => !existsSync(join(root, dir, name, "pyvenv.cfg")))
    .flatMap((entry) =>
      entry.isDirectory() ? sourcePaths(join(dir, entry.name)) : [join(dir, entry.name)],
    );
  return [dir, ...inside];
}

/** @param {string} path */
export function readText(path) {
  return readFileSync(join(root, path), "utf8");
}

/**
 * Compares the first dotted number in each text.
 * @param {string} found
 * @param {string} wanted
 */
export function isAtLeast(found, wanted) {
  const version = (/** @type {string} */ text) => /\d+(\.\d+)+/.exec(text)?.[0] ?? "0";
  return version(found).localeCompare(version(wanted), "en", { numeric: true }) >= 0;
}

export function requireRust() {
  const wanted = /^rust-version = "(.+)"/m.exec(readText("Cargo.toml"))?.[1] ?? "";
  const found = output(["cargo", "--version"]);
  if (found === null) {
    throw new SetupError(`Lurelab needs Rust ${wanted} or newer. Get it from https://rustup.rs`);
  }
  if (!isAtLeast(found, wanted)) {
    throw new SetupError(
      `Lurelab needs Rust ${wanted} or newer, and this is ${found.trim()}. Run: rustup update stable`,
    );
  }
}

/**
 * Optional packages may be absent: most are other platforms' binaries.
 * @param {LockedPackages} locked
 * @param {LockedPackages} installed
 */
export function matchesLockfile(locked, installed) {
  return Object.entries(locked).every(([path, { version, optional }]) => {
    const present = installed[path];
    return path === "" || (present ? present.version === version : optional);
  });
}

export function installNodeModules() {
  const wanted = JSON.parse(readText("package.json")).engines.node;
  if (!isAtLeast(process.version, wanted)) {
    throw new SetupError(
      `The window needs Node ${wanted}, and this is ${process.version}. Get it from https://nodejs.org`,
    );
  }
  const record = join("node_modules", ".package-lock.json");
  const packages = (/** @type {string} */ path) => JSON.parse(readText(path)).packages;
  const recorded = existsSync(join(root, record));
  if (recorded && matchesLockfile(packages("package-lock.json"), packages(record))) return;
  announce("Installing the npm packages");
  mustRun(npm("ci", "--include=dev", "--no-audit", "--no-fund"));
}

/** Builds ui/dist only when its sources changed, because Cargo compiles the window again after. */
export function buildPages() {
  const changed = (/** @type {string} */ path) =>
    statSync(join(root, path), { throwIfNoEntry: false })?.mtimeMs ?? 0;
  const built = changed("ui/dist/index.html");
  const sources = [...sourcePaths("ui"), ...sourcePaths("icons"), "package-lock.json"];
  if (sources.every((path) => changed(path) <= built)) return;
  announce("Building the window's pages");
  mustRun(nodeTool("vite", "build", "ui"));
}

/**
 * Where Cargo puts a binary, wherever the user has told it to build.
 * @param {"debug" | "release"} profile
 * @param {string} name
 */
export function binaryPath(profile, name) {
  const metadata = output(["cargo", "metadata", "--no-deps", "--format-version", "1"]);
  const targetDir = metadata ? JSON.parse(metadata).target_directory : join(root, "target");
  return join(targetDir, profile, process.platform === "win32" ? `${name}.exe` : name);
}

/**
 * @param {import("./process.js").Command} command
 * @returns {import("./process.js").Command}
 */
export function onVirtualDisplay(command) {
  const screen = ["--auto-servernum", "--server-args=-screen 0 1600x1000x24"];
  // On a Wayland desktop, GTK would otherwise open the window there instead.
  return ["xvfb-run", ...screen, "env", "GDK_BACKEND=x11", ...command];
}
