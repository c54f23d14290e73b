import { EventType, IncrementalSource, NodeType } from "@rrweb/types";
import { describe, expect, test } from "vitest";
import { asDataUrl, Assets } from "./assets";
import { offlineAttribute } from "./attributes";
import { offlineCss } from "./css";
import { offlineEvents } from "./events";

const PAGE = "http://shop.test/tea/green?size=1";

function asset(url: string, text = "") {
  const bytes = new TextEncoder().encode(text);
  return { url, mime: "text/css", base64: btoa(String.fromCharCode(...bytes)) };
}

const assets = new Assets(
  [
    asset("http://shop.test/tea/leaf.png"),
    asset("http://shop.test/tea/a%20(1).png"),
    asset("http://shop.test/w_1,h_2/big.png"),
    asset("http://shop.test/icons.svg"),
    asset("http://cdn.test/fonts/serif.woff2"),
    asset("http://cdn.test/css/main.css", `@import "font.css" print; a::after{content:"→"}`),
    asset(
      "http://cdn.test/css/font.css",
      `@import url(main.css); @font-face{src:url(../fonts/serif.woff2)}`,
    ),
    asset("http://cdn.test/css/night.css", `body{background:black}`),
  ],
  ({ url }) => `blob:${url.split("/").at(-1)}`,
);

describe("CSS", () => {
  test.each([
    ["a{background:url(leaf.png)}", 'a{background:url("blob:leaf.png")}'],
    ["URL( '/tea/leaf.png' )", 'URL( "blob:leaf.png" )'],
    [String.raw`\75rl(a\ \(1\).png)`, 'url("blob:a%20(1).png")'],
    ["url(//shop.test/icons.svg#cart)", 'url("blob:icons.svg#cart")'],
    [`url("${PAGE}#fade")`, 'url("#fade")'],
    ["url(http://elsewhere.test/x.png)", 'url("data:,")'],
    [
      'image-set("leaf.png" 1x type("image/png"))',
      'image-set("blob:leaf.png" 1x type("image/png"))',
    ],
    ["@import 'http://elsewhere.test/x.css';", '@import "data:text/css,";'],
  ])("%s", (css, expected) => {
    expect(offlineCss(css, PAGE, assets)).toBe(expected);
  });

  test.each([
    'a::after{content:"url(leaf.png)"}/* url(leaf.png) */',
    '@namespace svg url("http://www.w3.org/2000/svg");',
    `a{mask:url("data:image/svg+xml,<g fill='url(%23a)'/>")}`,
    String.raw`.w-1\/2{font-family:"A"}`,
  ])("leaves %s alone", (css) => {
    expect(offlineCss(css, PAGE, assets)).toBe(css);
  });

  test("follows imports relative to each sheet, and ends a circle", () => {
    const imported = (css: string) => decodeURIComponent(/utf-8,([^"]*)"/.exec(css)?.[1] ?? "");
    const main = imported(offlineCss('@import "//cdn.test/css/main.css";', PAGE, assets));
    expect(main).toMatch(/" print; a::after\{content:"→"\}$/);
    expect(imported(main)).toBe(
      '@import url("data:text/css,"); @font-face{src:url("blob:serif.woff2")}',
    );
  });
});

test.each([
  ["img", "src", "leaf.png", "blob:leaf.png"],
  ["img", "src", "gone.png", null],
  ["img", "src", "http://[", null],
  ["img", "srcset", "gone.png 1x, /w_1,h_2/big.png 2x", "blob:big.png 2x"],
  ["img", "srcset", "leaf.png, gone.png 2x", "blob:leaf.png"],
  ["source", "srcset", "gone.png 400w,lost.png 800w", null],
  ["use", "xlink:href", "/icons.svg#cart", "blob:icons.svg#cart"],
  ["use", "href", "#cart", "#cart"],
  ["video", "poster", "leaf.png", "blob:leaf.png"],
  ["a", "href", "javascript:buy()", "#"],
  ["iframe", "src", "data:text/html,hello", null],
  ["img", "onError", "buy()", null],
  ["meta", "http-equiv", "refresh", null],
  ["input", "value", "url(leaf.png)", "url(leaf.png)"],
])("<%s %s=%j>", (tag, name, value, expected) => {
  expect(offlineAttribute(tag, name, value, PAGE, assets)).toBe(expected);
});

test("a data URL takes only the type from what a server sent", () => {
  expect(asDataUrl({ url: "", mime: 'image/png; a="),', base64: "AA==" })).toBe(
    "data:image/png;base64,AA==",
  );
});

describe("events", () => {
  const element = (id: number, tagName: string, attributes: object, ...childNodes: object[]) => ({
    type: NodeType.Element,
    id,
    tagName,
    attributes,
    childNodes,
  });
  const text = (id: number, textContent: string) => ({ type: NodeType.Text, id, textContent });
  const load = (href: string, ...childNodes: object[]) => [
    { type: EventType.Meta, data: { href } },
    {
      type: EventType.FullSnapshot,
      data: { node: { type: NodeType.Document, id: 1, childNodes } },
    },
  ];
  const change = (source: IncrementalSource, data: object) => ({
    type: EventType.IncrementalSnapshot,
    data: { source, ...data },
  });
  const mutation = (data: object) =>
    change(IncrementalSource.Mutation, { adds: [], texts: [], attributes: [], ...data });
  /** The last event, rewritten, as JSON. */
  const last = (...events: object[]) =>
    JSON.stringify(offlineEvents(JSON.stringify(events), assets).at(-1));

  const rule = "a{background:url(leaf.png)}";
  const page = load(
    PAGE,
    element(2, "style", {}, text(3, "")),
    element(4, "img", {}),
    element(5, "link", { rel: "preload", href: "http://cdn.test/css/night.css" }),
    element(6, "canvas", { width: "640" }),
    element(7, "p", {}, text(8, "")),
  );

  test.each(
    Object.entries({
      "an added element": mutation({
        adds: [{ parentId: 7, node: element(9, "img", { src: "leaf.png" }) }],
      }),
      "style text added before its element": mutation({
        adds: [
          { parentId: 9, node: text(10, rule) },
          { parentId: 7, node: element(9, "style", {}) },
        ],
      }),
      "changed style text": mutation({ texts: [{ id: 3, value: rule }] }),
      "a changed source": mutation({ attributes: [{ id: 4, attributes: { src: "leaf.png" } }] }),
      "a changed style property": mutation({
        attributes: [
          { id: 4, attributes: { style: { mask: ["url(leaf.png)", "important"], top: false } } },
        ],
      }),
      "an inserted rule": change(IncrementalSource.StyleSheetRule, { adds: [{ rule }] }),
      "a replaced sheet": change(IncrementalSource.StyleSheetRule, { replaceSync: rule }),
      "a set declaration": change(IncrementalSource.StyleDeclaration, {
        set: { value: "url(leaf.png)" },
      }),
      "an adopted sheet": change(IncrementalSource.AdoptedStyleSheet, {
        styles: [{ rules: [{ rule }] }],
      }),
      "a font made by a script": change(IncrementalSource.Font, { fontSource: "url(leaf.png)" }),
    }),
  )("%s uses the recorded asset", (_name, event) => {
    expect(last(...page, event).match(/(blob:)?leaf\.png/g)).toEqual(["blob:leaf.png"]);
  });

  test("a page's own words stay as they were", () => {
    expect(last(...page, mutation({ texts: [{ id: 8, value: rule }] }))).toContain(rule);
  });

  test("each page load has its own base", () => {
    const next = load("http://shop.test/", element(2, "img", { src: "tea/leaf.png" }));
    expect(last(...page, ...next)).toContain("blob:leaf.png");
  });

  test("a linked sheet is inlined once it applies", () => {
    expect(last(...page)).not.toContain("background:black");
    const applied = mutation({ attributes: [{ id: 5, attributes: { rel: "stylesheet" } }] });
    expect(last(...page, applied)).toContain('"_cssText":"body{background:black}"');
  });

  test("a canvas keeps a label of its own size", () => {
    const resized = mutation({
      attributes: [{ id: 6, attributes: { height: "90", style: null } }],
    });
    expect(decodeURIComponent(last(...page))).toMatch(/width="640" height="150".*canvas/i);
    expect(decodeURIComponent(last(...page, resized))).toMatch(/width="640" height="90"/);
  });

  test("no address and no code is left", () => {
    const far = "http://elsewhere.test/x";
    const snapshot = load(
      PAGE,
      element(2, "script", { src: far }, text(3, "buy()")),
      element(4, "link", { rel: "preconnect", href: far }),
      element(5, "link", { rel: "stylesheet", href: far }),
      element(6, "iframe", { rr_src: far, srcdoc: "<script>buy()</script>" }),
      element(7, "form", { action: far, onsubmit: "buy()", style: `cursor:url(${far})` }),
      element(
        8,
        "object",
        { data: far },
        element(9, "image", { href: far, filter: `url(${far}#a)` }),
      ),
    );
    expect(last(...snapshot)).not.toMatch(/http:|buy/);
  });
});
