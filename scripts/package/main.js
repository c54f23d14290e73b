// `npm run package`: builds this system's installer, with the window and the command in it.

import { copyFileSync, mkdirSync, rmSync, writeFileSync } from "node:fs";
import { dirname, extname, join } from "node:path";
import { parseArgs } from "node:util";

import { thisMachine } from "../setup/machine.js";
import { compiler, debianTools, webview } from "../setup/needs.js";
import { announce, main, mustRun, nodeTool, printed, SetupError } from "../setup/process.js";
import { binaryPath, buildPages, installNodeModules, requireRust } from "../setup/project.js";
import { installMissing, listNeeds } from "../setup/system.js";
import { debianSettings } from "./debian.js";

/** @type {Partial<Record<NodeJS.Platform, string>>} */
const FORMATS = { linux: "deb", darwin: "dmg", win32: "msi" };

await main(async () => {
  const { values: options } = parseArgs({ options: { yes: { type: "boolean", default: false } } });
  const machine = thisMachine();
  const format = FORMATS[machine.platform];
  if (!format) throw new SetupError(`Lurelab has no installer for ${machine.platform}.`);

  requireRust();
  const unmet = await installMissing(machine, [compiler, webview, debianTools], options.yes);
  if (unmet.length > 0) throw new SetupError(`Still missing: ${listNeeds(unmet)}.`);
  installNodeModules();
  buildPages();
  announce("Building Lurelab");
  mustRun(["cargo", "build", "--locked", "--release"]);

  const [command, window] = [
    binaryPath("release", "lurelab"),
    binaryPath("release", "lurelab-app"),
  ];
  const stage = join(dirname(command), "package");
  rmSync(stage, { recursive: true, force: true });
  mkdirSync(stage);
  // The bundler takes a second program under the name of its target, and installs it beside the window.
  const target = printed(["rustc", "--print", "host-tuple"]).trim();
  copyFileSync(command, join(stage, `lurelab-${target}${extname(command)}`));
  const linux = format === "deb" ? { deb: debianSettings(stage, { command, window }) } : {};
  const settings = join(stage, "bundle.json");
  const bundle = { externalBin: [join(stage, "lurelab")], linux };
  writeFileSync(settings, JSON.stringify({ bundle }));

  announce(`Packing the .${format}`);
  mustRun(nodeTool("tauri", "bundle", "--ci", "--bundles", format, "--config", settings));
  return 0;
});
