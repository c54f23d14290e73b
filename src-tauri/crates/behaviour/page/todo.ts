// The field, rows and controls of a to-do list. Items are known by the tokens typed into it.

import {
  aim,
  areaOf,
  captionOf,
  centre,
  finishMotion,
  isOnTop,
  isVisible,
  looksClickable,
  pathOf,
  type Point,
  visible,
} from "./dom";
import { visibleNodes } from "./text";

const FIELDS = "input, textarea, [contenteditable]";
const DELETION =
  /delet|remov|trash|discard|destroy|close|cross|times|xmark|\b(del|bin|x)\b|[×✕✖✗✘❌❎🗑−]/iu;
const CONFIRMATION = /^\W*(yes|ok|confirm|sure|delete|remove)\b(?!.*\b(all|completed)\b)/i;

function takesText(element: Element): boolean {
  const isText = !(element instanceof HTMLInputElement) || /^(text|search)$/.test(element.type);
  return isText && element.matches(":read-write");
}

/** Its words, and the names that its author gave it. */
function signsOf(element: Element): string {
  const names =
    "aria-label title alt class id name placeholder href onclick formaction data-action";
  const values = names.split(" ").map((name) => element.getAttribute(name) ?? "");
  const form = element instanceof HTMLButtonElement ? element.form?.getAttribute("action") : "";
  return [captionOf(element), form, ...values].join(" ");
}

/** The first text field, though a search box comes last. */
export function entryField(): string | null {
  finishMotion();
  const fields = visible(FIELDS).filter(takesText);
  const field = fields.find((it) => !/search|filter/i.test(signsOf(it))) ?? fields[0];
  return field ? pathOf(field) : null;
}

function fieldAt(path: string): Element | null {
  const field = document.querySelector(path);
  if (field && takesText(field) && isVisible(field)) return field;
  // Rows that come before the field change its path.
  const moved = entryField();
  return moved === null ? null : document.querySelector(moved);
}

export function aimAtField(path: string): Point | null {
  const field = fieldAt(path);
  return field && aim(field);
}

/** The nearest button, though one that says it adds comes first. */
export function aimAtAddButton(path: string): Point | null {
  const field = fieldAt(path);
  if (!field) return null;
  const from = areaOf(field);
  function cost(button: Element): number {
    const { x, y } = centre(areaOf(button));
    const across = Math.max(from.x - x, 0, x - from.x - from.width);
    const adds = /\b(add|create|save|submit|plus)|\+/i.test(signsOf(button));
    return Math.hypot(across, y - centre(from).y) - (adds ? 300 : 0);
  }
  const buttons = visible("body *").filter((it) => looksClickable(it) && !it.contains(field));
  const [nearest] = buttons.sort((a, b) => cost(a) - cost(b));
  return nearest ? aim(nearest) : null;
}

/** An element for each sight of the token. Some lists show their items in fields. */
function holders(path: string, token: string): Element[] {
  const entry = fieldAt(path);
  const sights = (element: Element, text: string) =>
    text
      .toLowerCase()
      .split(token)
      .slice(1)
      .map(() => element);
  const inText = visibleNodes().flatMap((node) => sights(node.parentElement!, node.data));
  const inFields = visible("input, textarea").flatMap((it) =>
    takesText(it) || it.matches("[readonly], :disabled")
      ? sights(it, (it as HTMLInputElement).value)
      : [],
  );
  return [...inText, ...inFields].filter((it) => !entry?.contains(it));
}

export function countTokens(path: string, tokens: string[]): number[] {
  finishMotion();
  return tokens.map((token) => holders(path, token).length);
}

function rowOf(path: string, token: string, tokens: string[]): Element | undefined {
  const others = tokens.filter((it) => it !== token).flatMap((it) => holders(path, it));
  let [row] = holders(path, token);
  const isOwn = (it: Element) => it !== document.body && !others.some((o) => it.contains(o));
  while (row?.parentElement && isOwn(row.parentElement)) row = row.parentElement;
  return row;
}

export function aimAtRow(path: string, token: string, tokens: string[]): Point | null {
  const row = rowOf(path, token, tokens);
  return row ? aim(row) : null;
}

/** What could be clicked before the latest control was. */
let seen = new Set<Element>();

/** Those that suggest deletion come first, and the row itself last. Null once all have been tried. */
export function aimAtControl(path: string, token: string, tokens: string[], index: number) {
  finishMotion();
  const row = rowOf(path, token, tokens);
  if (!row) return null;
  const inside = visible("*", row);
  const suggests = (it: Element) => DELETION.test(signsOf(it));
  const isControl = (it: Element) => looksClickable(it) || it.matches("input, svg, img, i");
  // A wrapper's text includes its buttons', but its middle may lie between them.
  const hinted = inside.filter((it) => suggests(it) && (isControl(it) || !it.firstElementChild));
  const control = [...new Set([...hinted, ...inside.filter(isControl), row])][index];
  if (!control) return null;
  seen = new Set(visible("body *"));
  return { at: aim(control), name: control === row ? "the row" : nameOf(control) };
}

function nameOf(control: Element): string {
  const caption = captionOf(control).slice(0, 30);
  return `<${control.localName}>${caption && ` "${caption}"`}`;
}

/** The button of a confirmation that the page drew itself. */
export function aimAtConfirmation(path: string, token: string, tokens: string[]): Point | null {
  finishMotion();
  const otherRows = tokens.filter((it) => it !== token).map((it) => rowOf(path, it, tokens));
  const button = visible("body *")
    .filter((it) => !seen.has(it) && looksClickable(it) && CONFIRMATION.test(captionOf(it)))
    .find((it) => !otherRows.some((row) => row?.contains(it)) && isOnTop(it));
  return button ? aim(button) : null;
}
