import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { join } from "node:path";

const projectFile = (path: string) => readFileSync(join(import.meta.dirname, "..", path));
const page = (body: string) =>
  `<!doctype html><link rel="stylesheet" href="ELSEWHERE/styles/site.css">${body}`;

/** What would show, wherever it ran: it marks the top window, asks the site, and calls Lurelab. */
const DEED = `top.hasRun = true; fetch('/ran');
  top.__TAURI_INTERNALS__?.invoke('rename_study', { old: 'tea', name: 'renamed' });`;
const RESTLESS = `<div hidden>
  <script>${DEED} if (top.hasRun) document.querySelector('h1').title = 'The script ran'</script>
  <img src="absent.png" onerror="${DEED}"><svg onload="${DEED}"></svg>
  <iframe srcdoc="<script>${DEED}</script><img src='absent.png' onerror=&quot;${DEED}&quot;>"></iframe>
  <link rel="prefetch" href="/small.png"><video src="/absent.mp4" poster="/absent.png"></video>
  <meta http-equiv="refresh" content="900; url=/ran"></div>`;

const FILES: Record<string, [type: string, content: string | Buffer]> = {
  "/": [
    "text/html",
    page(`<h1>Tea room</h1><img src="small.png" alt="">
      <form action="/search"><input name="q" aria-label="Search"></form>
      <iframe src="/frame?teal"></iframe><iframe src="ELSEWHERE/frame?orange"></iframe>
      <div id="open"></div><div id="closed"></div>
      <script>
        for (const [mode, colour] of [["open", "purple"], ["closed", "navy"]]) {
          const root = document.getElementById(mode).attachShadow({ mode });
          root.adoptedStyleSheets = [new CSSStyleSheet()];
          root.adoptedStyleSheets[0].replaceSync("p { height: 80px; background: " + colour + " }");
          root.innerHTML = "<p>" + mode + "</p>";
        }
      </script>
      ${RESTLESS}`),
  ],
  "/frame": [
    "text/html",
    `<!doctype html><body><script>document.body.style.background = location.search.slice(1)</script>`,
  ],
  "/search": [
    "text/html",
    page(`<h1>One tea found</h1><img src="large.png" alt="">
      <a href="/brewing" target="_blank">How to brew it</a>
      <script>console.error("<b>Out of</b> sencha"); fetch("/stock")</script>`),
  ],
  "/brewing": [
    "text/html",
    page(`<h1>Brewing</h1><img src="small.png" alt="">
      <button onclick="document.querySelector('h1').textContent = 'Steeping'">Pour</button>
      <canvas width="700" height="300"></canvas>
      <script>document.querySelector("canvas").getContext("2d").fillRect(0, 0, 600, 250)</script>`),
  ],
  "/styles/site.css": [
    "text/css",
    `@import "type.css";
    body { margin: 48px; background: url(../large.png) no-repeat right top }
    img { display: block; margin-bottom: 24px }
    iframe { width: 45%; height: 200px; margin-top: 16px; border: 0 }`,
  ],
  "/styles/type.css": [
    "text/css",
    `@font-face { font-family: Leaf; src: url(leaf.woff2) }
    h1 { color: rgb(20, 110, 60); font: 48px Leaf, monospace }`,
  ],
  "/styles/leaf.woff2": [
    "font/woff2",
    projectFile("node_modules/@fontsource-variable/inter/files/inter-latin-wght-normal.woff2"),
  ],
  "/small.png": ["image/png", projectFile("icons/32x32.png")],
  "/large.png": ["image/png", projectFile("icons/128x128.png")],
};

/**
 * Three pages, the last in a new tab and with a canvas. Their stylesheets, font and backdrop come
 * from another origin. The first has frames, shadow roots, and scripts of many kinds.
 */
export async function startTeaSite() {
  let isGone = false;
  const lateRequests: string[] = [];
  const server = createServer(({ url = "" }, response) => {
    if (isGone) lateRequests.push(url);
    const file = isGone ? undefined : FILES[url.split("?")[0] ?? ""];
    if (!file) return void response.writeHead(404).end();
    const [type, content] = file;
    // A browser takes a font from another origin only with its consent.
    if (type === "font/woff2") response.setHeader("access-control-allow-origin", "*");
    response.writeHead(200, { "content-type": type });
    response.end(
      typeof content === "string" ? content.replaceAll("ELSEWHERE", elsewhere) : content,
    );
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const { port } = server.address() as AddressInfo;
  const elsewhere = `http://localhost:${port}`;
  return {
    url: `http://127.0.0.1:${port}/`,
    /** From now on it serves nothing, and notes what is asked of it. */
    vanish: () => {
      isGone = true;
    },
    lateRequests,
    close: () => server.close().closeAllConnections(),
  };
}
