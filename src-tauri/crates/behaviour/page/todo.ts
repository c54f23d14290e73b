// The rows and controls of a to-do list. Items are known by the tokens typed into it.

import {
  aim,
  areaOf,
  captionOf,
  centre,
  finishMotion,
  isOnTop,
  isVisible,
  looksClickable,
  type Point,
  signsOf,
  visible,
} from "./dom";
import { fieldNamed, takesText } from "./entry";
import { visibleNodes } from "./text";

const DELETION =
  /delet|remov|trash|discard|destroy|close|cross|times|xmark|\b(del|bin|x)\b|[×✕✖✗✘❌❎🗑−]/iu;
const CONFIRMATION = /^\W*(yes|ok|confirm|sure|delete|remove)\b(?!.*\b(all|completed)\b)/i;
const NOTICE = /toast|snack|notif|flash|message/i;

/** A toast or a flashed message may repeat an item that was just added or deleted. */
function isInNotice(element: Element | null, entry: Element | undefined): boolean {
  if (!element || element.contains(entry ?? document.body)) return false;
  const floats = getComputedStyle(element).position === "fixed" && areaOf(element).height < 150;
  const isNamed = NOTICE.test(`${element.id} ${element.classList.value}`);
  const isNotice = floats || isNamed || element.matches("[role=alert], [role=status]");
  return isNotice || isInNotice(element.parentElement, entry);
}

/** An element for each sight of the token. Some lists show their items in fields. */
function holders(field: string, token: string): Element[] {
  const entry = fieldNamed(field);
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
  return [...inText, ...inFields].filter((it) => !entry?.contains(it) && !isInNotice(it, entry));
}

export function countTokens(field: string, tokens: string[]): number[] {
  finishMotion();
  return tokens.map((token) => holders(field, token).length);
}

function rowOf(field: string, token: string, tokens: string[]): Element | undefined {
  const others = tokens.filter((it) => it !== token).flatMap((it) => holders(field, it));
  let [row] = holders(field, token);
  const isOwn = (it: Element) => it !== document.body && !others.some((o) => it.contains(o));
  while (row?.parentElement && isOwn(row.parentElement)) row = row.parentElement;
  return row;
}

export function aimAtRow(field: string, token: string, tokens: string[]): Point | null {
  const row = rowOf(field, token, tokens);
  return row ? aim(row) : null;
}

/** In a flat grid, an item's controls are its neighbours on the same line. */
function beside(row: Element, field: string, tokens: string[]): Element[] {
  const { y, height } = areaOf(row);
  const items = tokens.flatMap((it) => holders(field, it));
  return [...(row.parentElement?.children ?? [])]
    .filter((it) => isVisible(it) && !items.some((item) => it.contains(item)))
    .filter((it) => centre(areaOf(it)).y > y && centre(areaOf(it)).y < y + height)
    .flatMap((it) => [it, ...visible("*", it)]);
}

/** What was visible before the latest control was clicked. */
let seen = new Set<Element>();

/** Those that suggest deletion come first, and the row itself last. Null once all have been tried. */
export function aimAtControl(field: string, token: string, tokens: string[], index: number) {
  finishMotion();
  const row = rowOf(field, token, tokens);
  if (!row) return null;
  const inside = [...visible("*", row), ...beside(row, field, tokens)];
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
export function aimAtConfirmation(field: string, token: string, tokens: string[]): Point | null {
  finishMotion();
  const otherRows = tokens.filter((it) => it !== token).map((it) => rowOf(field, it, tokens));
  const button = visible("body *")
    .filter((it) => !seen.has(it) && looksClickable(it) && CONFIRMATION.test(captionOf(it)))
    .find((it) => !otherRows.some((row) => row?.contains(it)) && isOnTop(it));
  return button ? aim(button) : null;
}
