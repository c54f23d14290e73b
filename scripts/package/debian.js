// What the Debian package holds and needs, besides the two programs.

import { mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";

import { mustRun, printed, root } from "../setup/process.js";

const COMPLETIONS = {
  bash: "/usr/share/bash-completion/completions/lurelab",
  zsh: "/usr/share/zsh/vendor-completions/_lurelab",
  fish: "/usr/share/fish/vendor_completions.d/lurelab.fish",
};

const MANUAL = ["README.md", "CONTRIBUTING.md", "LICENSE", "docs", "data"];

/** The programs that Lurelab starts. The bundler adds WebKitGTK and GTK. */
const PROGRAMS = [
  "chromium | google-chrome-stable | chromium-browser",
  // Without it, Debian's Chromium starts only where users may make namespaces.
  "chromium-sandbox | google-chrome-stable | chromium-browser",
  "ffmpeg",
  "bubblewrap",
  "fonts-liberation",
  "ca-certificates",
];

/**
 * Writes the man pages and completions into `stage`, and says where each is installed.
 * @param {string} stage
 * @param {{command: string, window: string}} binaries
 */
export function debianSettings(stage, { command, window }) {
  /** @type {Record<string, string>} */
  const files = {
    "/usr/share/doc/lurelab/copyright": join(root, "LICENSE"),
  };
  for (const name of MANUAL) files[`/usr/share/doc/lurelab/${name}`] = join(root, name);
  for (const [shell, place] of Object.entries(COMPLETIONS)) {
    files[place] = join(stage, shell);
    writeFileSync(join(stage, shell), printed([command, "completions", shell]));
  }
  const pages = join(stage, "man");
  mustRun([command, "manual", "--output", pages]);
  for (const page of readdirSync(pages).map((name) => join(pages, name))) {
    writeFileSync(`${page}.gz`, gzipSync(readFileSync(page), { level: 9 }));
    rmSync(page);
  }
  files["/usr/share/man/man1"] = pages;

  return {
    files,
    section: "science",
    depends: [...libraries(stage, [command, window]), ...PROGRAMS],
    recommends: ["chromium-headless-shell", "python3", "python3-venv", "xdg-utils"],
  };
}

/**
 * The packages of the libraries that these link, at the versions that they need.
 * @param {string} stage
 * @param {string[]} binaries
 */
function libraries(stage, binaries) {
  // The tool works only in a source package's folder.
  mkdirSync(join(stage, "debian"));
  writeFileSync(join(stage, "debian", "control"), "Source: lurelab\n");
  const found = printed(["env", "-C", stage, "dpkg-shlibdeps", "-O", ...binaries]);
  return found.replace("shlibs:Depends=", "").trim().split(", ");
}
