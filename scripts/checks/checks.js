// Every check, quickest first.

import { basename } from "node:path";

import * as need from "../setup/needs.js";
import { nodeTool, npm } from "../setup/process.js";
import {
  buildPages,
  installNodeModules,
  onVirtualDisplay,
  requireRust,
  sourcePaths,
} from "../setup/project.js";
import { installRustComponent, lintingPython, miniwobPages } from "./tools.js";

/** @import { Machine } from "../setup/machine.js" */
/** @import { Command } from "../setup/process.js" */

/**
 * @typedef {object} Check
 * @property {string} name
 * @property {string} about
 * @property {need.Need[]} [needs]
 * @property {(machine: Machine) => string | null} [unsupported] Why it cannot run on this system.
 * @property {(machine: Machine) => Command[]} prepare Sets up, and returns what must succeed.
 */

// Cargo compiles dependencies again for each new set of features, so every command here selects
// the whole workspace with its tests.
const WORKSPACE = ["--workspace", "--locked"];
/** @type {Command} */
const BUILD_ALL = ["cargo", "build", ...WORKSPACE, "--all-targets"];
const TO_BUILD = [need.compiler, need.webview];
const TO_RUN = [...TO_BUILD, need.browser, need.fonts, need.ffmpeg, need.sandbox, need.python];

function prepareBuild() {
  requireRust();
  installNodeModules();
  buildPages();
}

/**
 * @param {() => Command[]} commands
 * @returns {Check["prepare"]}
 */
function withNodeModules(commands) {
  return () => {
    installNodeModules();
    return commands();
  };
}

/** @type {Check[]} */
export const CHECKS = [
  {
    name: "rustfmt",
    about: "Rust formatting",
    prepare(machine) {
      requireRust();
      installRustComponent(machine, "rustfmt", "fmt");
      return [["cargo", "fmt", "--all", "--check"]];
    },
  },
  {
    name: "prettier",
    about: "TypeScript, JavaScript and CSS formatting",
    prepare: withNodeModules(() => [nodeTool("prettier", "--check", ".")]),
  },
  {
    name: "tsc",
    about: "types, in every TypeScript project",
    prepare: withNodeModules(() =>
      sourcePaths()
        .filter((path) => basename(path) === "tsconfig.json")
        .map((project) => nodeTool("tsc", "--project", project)),
    ),
  },
  {
    name: "eslint",
    about: "TypeScript and JavaScript lints",
    prepare: withNodeModules(() => [nodeTool("eslint", "--max-warnings", "0", ".")]),
  },
  {
    name: "page-scripts",
    about: "the committed page scripts match their source",
    prepare: withNodeModules(() => [npm("run", "page-scripts", "--", "--check")]),
  },
  {
    name: "vitest",
    about: "unit tests of the window and these scripts",
    prepare: withNodeModules(() => [nodeTool("vitest", "run")]),
  },
  {
    name: "ruff",
    about: "Python lints and formatting",
    needs: [need.python],
    prepare(machine) {
      const python = lintingPython(machine);
      return [
        [python, "-m", "ruff", "check", ...pythonFiles()],
        [python, "-m", "ruff", "format", "--check", ...pythonFiles()],
      ];
    },
  },
  {
    name: "mypy",
    about: "Python types",
    needs: [need.python],
    prepare: (machine) => [[lintingPython(machine), "-m", "mypy", "--strict", ...pythonFiles()]],
  },
  {
    name: "rust",
    about: "Rust tests, on real Chromium; stale TypeScript bindings fail here",
    needs: [...TO_RUN, need.graphviz],
    prepare() {
      prepareBuild();
      return [["cargo", "test", ...WORKSPACE, "--no-fail-fast"]];
    },
  },
  {
    name: "miniwob",
    about: "scripted solvers on MiniWoB++, one seed each or MINIWOB_SEEDS",
    needs: [...TO_RUN, need.python],
    prepare(machine) {
      prepareBuild();
      process.env.LURELAB_MINIWOB = miniwobPages(machine);
      return [BUILD_ALL, nodeTool("vitest", "run", "--root", "e2e", "miniwob/")];
    },
  },
  {
    name: "clippy",
    about: "Rust lints",
    needs: TO_BUILD,
    prepare(machine) {
      prepareBuild();
      installRustComponent(machine, "clippy", "clippy");
      return [["cargo", "clippy", ...WORKSPACE, "--all-targets", "--", "-D", "warnings"]];
    },
  },
  {
    name: "window",
    about: "the real window, driven through WebDriver",
    needs: [...TO_RUN, need.virtualDisplay, need.sessionBus, need.webDriver],
    unsupported({ platform }) {
      if (platform === "darwin") return "macOS has no WebDriver for an app's web view";
      return platform === "linux" ? null : "it needs Xvfb and WebKitWebDriver, which are Linux's";
    },
    prepare() {
      prepareBuild();
      return [BUILD_ALL, onVirtualDisplay(npm("run", "test:window"))];
    },
  },
];

function pythonFiles() {
  return sourcePaths().filter((path) => path.endsWith(".py"));
}
