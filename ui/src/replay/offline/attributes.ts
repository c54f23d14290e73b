import type { Assets } from "./assets";
import { offlineCss } from "./css";

/** Attributes that would run code, navigate, or open a connection that no asset can answer. */
const REMOVED =
  /^(on.*|srcdoc|rr_src|rr_dataurl|action|formaction|ping|http-equiv|manifest|imagesrcset|integrity|crossorigin|loading|autofocus|attributionsrc|codebase|archive)$/;
const ADDRESS = /^(src|href|xlink:href|poster|background)$/;
const CSS = /^(style|fill|stroke|filter|mask|clip-path|cursor|marker-(start|mid|end))$/;
/** Elements whose source is a document or a program. A frame's content is recorded as nodes. */
const NEVER_LOADS = /^(script|iframe|frame|object|embed|link|base)$/;

/** The value that an attribute takes in a replay, or null to leave it out. */
export function offlineAttribute(
  tag: string,
  attribute: string,
  value: string,
  base: string,
  assets: Assets,
): string | null {
  const name = attribute.toLowerCase();
  if (REMOVED.test(name) || (tag === "object" && name === "data")) return null;
  // An SVG animation could otherwise put an address back.
  if (name === "attributename" && ADDRESS.test(value)) return null;
  if (name === "_csstext") return linkedSheet(value, base, assets);
  if (CSS.test(name)) return offlineCss(value, base, assets);
  if (name === "srcset") return offlineSrcset(value, base, assets);
  if (!ADDRESS.test(name)) return value;
  // A link keeps an address so that it keeps its looks.
  if (tag === "a" || tag === "area") return "#";
  return NEVER_LOADS.test(tag) ? null : assets.address(value, base);
}

/** The recorder has made its addresses absolute, so it reads the same in every page. */
function linkedSheet(css: string, base: string, assets: Assets): string {
  const rewritten = assets.sheets.get(css) ?? offlineCss(css, base, assets);
  if (!assets.lacksSome) assets.sheets.set(css, rewritten);
  return rewritten;
}

/** The browser fetched only the candidate that it chose, so only that one is left to choose. */
function offlineSrcset(srcset: string, base: string, assets: Assets): string | null {
  const candidates = [...srcset.matchAll(/[\s,]*(\S*[^\s,])(?:,+(?=\s|$)|\s+([^,]*)|$)/g)];
  const kept = candidates.flatMap(([, reference = "", size = ""]) => {
    const address = assets.address(reference, base);
    return address === null ? [] : [`${address} ${size}`.trim()];
  });
  return kept.join(", ") || null;
}

/** A CSS image to stand where a canvas was, unless a screenshot can. */
export function canvasGap(width: unknown, height: unknown): string {
  const size = (value: unknown, otherwise: number) =>
    typeof value === "string" && /^\d+/.test(value) ? parseInt(value, 10) : otherwise;
  const svg =
    `<svg xmlns="http://www.w3.org/2000/svg" width="${size(width, 300)}" height="${size(height, 150)}">` +
    `<rect width="100%" height="100%" fill="#8883" stroke="#888" stroke-width="2" stroke-dasharray="6"/>` +
    `<g font-family="sans-serif" font-size="16" text-anchor="middle" fill="#666">` +
    `<text x="50%" y="50%" dy="5" font-weight="bold">Canvas, not recorded</text></g></svg>`;
  return `url("data:image/svg+xml;charset=utf-8,${encodeURIComponent(svg)}")`;
}
