// Bundles each crate's page/, and the replay for shared files, into those crates' generated/, which
// is committed so that Cargo alone can build the command. With --check it fails instead if those
// files are out of date.

import { readFile, writeFile } from "node:fs/promises";
import { fileURLToPath } from "node:url";

import { build } from "esbuild";

/** @param {string} relative */
const path = (relative) =>
  fileURLToPath(new URL(`../src-tauri/crates/browser/${relative}`, import.meta.url));

/**
 * Changes to rrweb for running inside an experiment. Each must match, so an upgrade that moves one
 * fails here instead of quietly changing what is recorded.
 * @type {[string, RegExp, string][]}
 */
const RRWEB_CHANGES = [
  ["drop the replayer", /^\/\/ \.\.\/rrdom\/dist\/rrdom\.js$[^]*/m, "export { record };"],
  [
    "drop the CSS parser, which only replays need",
    /^var require_picocolors_browser[^]*?^(?=var tagMap)/m,
    "",
  ],
  [
    "never add a frame to the page to get clean prototypes",
    /if \(isUntaintedAccessors && isUntaintedMethods\)/g,
    "if (true)",
  ],
  [
    "record a document that is still being parsed",
    /\["interactive", "complete"\]\.includes\(document\.readyState\)/,
    "true",
  ],
  [
    "hand over the listener for other frames' events, which the page must not see",
    /if \(this\.recordCrossOriginIframes\) window\.addEventListener\("message", this\.messageHandler\);/,
    "",
  ],
  [
    "(the other half of the above)",
    /(const processedNodeManager = new ProcessedNodeManager\(\);)/,
    "options.onFrameListener(iframeManager.messageHandler); $1",
  ],
  [
    "keep the recorder's timers out of the page's work",
    /^/,
    `import { setTimeout, clearTimeout, requestAnimationFrame } from ${JSON.stringify(path("page/main/natives.ts"))};`,
  ],
];

/** @type {import("esbuild").Plugin} */
const recorderOnly = {
  name: "recorder-only",
  setup(bundler) {
    bundler.onLoad({ filter: /rrweb[\\/]dist[\\/]rrweb\.js$/ }, async (file) => {
      let contents = await readFile(file.path, "utf8");
      for (const [purpose, pattern, replacement] of RRWEB_CHANGES) {
        if (contents.search(pattern) < 0) throw new Error(`rrweb has changed: cannot ${purpose}`);
        contents = contents.replace(pattern, replacement);
      }
      return { contents };
    });
  },
};

const BANNERS = {
  main: "// Generated from page/main by `npm run page-scripts`. Includes rrweb (MIT): see RRWEB-LICENSE.",
  isolated: "// Generated from page/isolated by `npm run page-scripts`.",
  edits: "// Generated from page/edits by `npm run page-scripts`.",
  json: "// Generated from page/json by `npm run page-scripts`.",
  picker:
    "// Generated from page/picker by `npm run page-scripts`. Includes finder (MIT, Anton Medvedev).",
  panel: "// Generated from page/panel by `npm run page-scripts`.",
};

/** @type {import("esbuild").BuildOptions & {write: false}} */
const COMMON = { bundle: true, minify: true, write: false, format: "iife", target: "chrome120" };

/** @type {Promise<{outputFiles: import("esbuild").OutputFile[]}>[]} */
const bundles = Object.entries(BANNERS).map(([world, banner]) =>
  build({
    ...COMMON,
    entryPoints: [path(`page/${world}/index.ts`)],
    outfile: path(`generated/${world}.js`),
    legalComments: "none",
    banner: { js: banner },
    plugins: [recorderOnly],
  }),
);
bundles.push(
  build({
    ...COMMON,
    entryPoints: [path("../behaviour/page/index.ts")],
    outfile: path("../behaviour/generated/probe.js"),
    banner: { js: "// Generated from page/ by `npm run page-scripts`." },
  }),
  build({
    ...COMMON,
    entryPoints: [path("../skills/page/index.ts")],
    outfile: path("../skills/generated/page.js"),
    banner: { js: "// Generated from page/ by `npm run page-scripts`." },
  }),
  build({
    ...COMMON,
    entryPoints: [path("../study/page/scrape.ts")],
    outfile: path("../study/generated/scrape.js"),
    globalName: "scrape",
    banner: { js: "// Generated from page/scrape.ts by `npm run page-scripts`." },
  }),
  build({
    ...COMMON,
    entryPoints: [fileURLToPath(new URL("../ui/src/viewer/main.tsx", import.meta.url))],
    outfile: path("../media/generated/viewer.js"),
    target: ["chrome120", "firefox120", "safari17"],
    legalComments: "eof",
    banner: {
      js: "// Generated from ui/src/viewer by `npm run page-scripts`. Includes React, rrweb, Radix, TanStack Query and react-resizable-panels (MIT), Lucide (ISC) and jsdiff (BSD-3-Clause).",
    },
  }),
);

for (const output of (await Promise.all(bundles)).flatMap((it) => it.outputFiles)) {
  // It occurs only in strings, and in a shared file it would change where the script element ends.
  const [file, text] = [output.path, output.text.replaceAll("<!--", "\\x3C!--")];
  if (!process.argv.includes("--check")) {
    await writeFile(file, text);
  } else if ((await readFile(file, "utf8")).replaceAll("\r\n", "\n") !== text) {
    console.error(`${file} is out of date: run \`npm run page-scripts\`.`);
    process.exitCode = 1;
  }
}
