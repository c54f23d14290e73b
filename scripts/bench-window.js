// `npm run bench:window`: builds the release window and times it under Xvfb.

import { thisMachine } from "./setup/machine.js";
import * as need from "./setup/needs.js";
import { main, mustRun, nodeTool, run } from "./setup/process.js";
import { buildPages, installNodeModules, onVirtualDisplay, requireRust } from "./setup/project.js";
import { installMissing } from "./setup/system.js";

await main(async () => {
  requireRust();
  const { compiler, webview, browser, fonts, virtualDisplay, webDriver } = need;
  const needs = [compiler, webview, browser, fonts, virtualDisplay, webDriver];
  await installMissing(thisMachine(), needs, false);
  installNodeModules();
  buildPages();
  mustRun(["cargo", "build", "--locked", "--release"]);
  mustRun([
    "cargo",
    "build",
    "--locked",
    "--release",
    "--package",
    "lurelab-trace",
    "--example",
    "fill",
  ]);
  process.env.LURELAB_PROFILE = "release";
  const chosen = process.argv.slice(2);
  return run(
    onVirtualDisplay(
      nodeTool("vitest", "run", "--root", "e2e", "--bail", "0", "bench/", ...chosen),
    ),
  );
});
