// `npm start`: installs what is missing, builds, and opens the window or runs the demo study.

import { parseArgs } from "node:util";

import { hasDisplay, thisMachine } from "./setup/machine.js";
import { browser, compiler, fonts, sandbox, webview } from "./setup/needs.js";
import { announce, main, mustRun, run, SetupError } from "./setup/process.js";
import { binaryPath, buildPages, installNodeModules, requireRust } from "./setup/project.js";
import { installMissing, listNeeds } from "./setup/system.js";

const HELP = `Usage: npm start [-- OPTIONS]

Installs what is missing, builds Lurelab and opens its window.
With no display, builds only the command and runs the demo study.

  --dev        build without optimisation: ready sooner, slower to run
  --no-window  run the demo study in the terminal even if there is a display
  --yes        install system packages without asking`;

await main(async () => {
  const flag = /** @type {const} */ ({ type: "boolean", default: false });
  const { values: options } = parseArgs({
    options: { dev: flag, "no-window": flag, yes: flag, help: { ...flag, short: "h" } },
  });
  if (options.help) {
    console.log(HELP);
    return 0;
  }

  const machine = thisMachine();
  const withWindow = hasDisplay(machine) && !options["no-window"];
  requireRust();

  // Lurelab's settings may name a browser that is in none of the usual places, so only what the
  // build itself needs can stop it.
  const toBuild = withWindow ? [compiler, webview] : [compiler];
  const unmet = await installMissing(machine, [...toBuild, browser, fonts, sandbox], options.yes);
  if (unmet.some((need) => toBuild.includes(need))) {
    throw new SetupError(
      `Still missing: ${listNeeds(unmet)}.\nInstall that, then run npm start again.`,
    );
  }
  if (unmet.length > 0) console.error(`\nGoing on without ${listNeeds(unmet)}.`);

  if (withWindow) {
    installNodeModules();
    buildPages();
  }
  announce(
    `Building ${withWindow ? "Lurelab" : "the lurelab command"} (the first time takes several minutes)`,
  );
  mustRun([
    "cargo",
    "build",
    "--locked",
    ...(options.dev ? [] : ["--release"]),
    ...(withWindow ? [] : ["--package", "lurelab"]),
  ]);

  const profile = options.dev ? "debug" : "release";
  const command = binaryPath(profile, "lurelab");
  announce(`The command is ${command}`);
  announce(withWindow ? "Opening the window" : "Running the demo study in the terminal");
  const userDir = process.env.INIT_CWD;
  return run(withWindow ? [binaryPath(profile, "lurelab-app")] : [command, "demo"], userDir);
});
