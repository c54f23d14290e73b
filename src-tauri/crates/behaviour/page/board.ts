// Where a Tetris board might be. What is on it is read from screenshots.

import { advance } from "./clock";
import {
  aim,
  type Area,
  areaOf,
  captionOf,
  isOnTop,
  isVisible,
  looksClickable,
  pathOf,
  type Point,
  visible,
} from "./dom";
import { visibleText } from "./text";

const GAME_OVER = /game\s*over/gi;
const FEWEST_CELLS = 80;

interface Frame {
  kind: "canvas" | "cells" | "box";
  path: string;
  /** The playing field, from the element's corner. */
  inner: Area;
  /** Columns to a row. It differs from the field's own proportion if cells are not square. */
  proportion: number;
}

export function aimAtStart(): Point | null {
  const starts = (it: Element) => /\b(start|play|begin|new game)\b|▶/i.test(captionOf(it));
  const isHelp = (it: Element) => /how to/i.test(captionOf(it));
  const buttons = visible("body *").filter((it) => looksClickable(it) && starts(it) && !isHelp(it));
  const button = buttons.find(isOnTop);
  return button ? aim(button) : null;
}

/** A button that kept the focus would take Enter and Space, and a board may need it for any key. */
export function focusGame(): void {
  const focused = document.activeElement;
  if (focused instanceof HTMLElement && looksClickable(focused)) focused.blur();
  if (document.activeElement !== document.body) return;
  const [board] = visible("[tabindex]").filter((it) => areaOf(it).height > 200);
  if (board instanceof HTMLElement) board.focus({ preventScroll: true });
}

function contentOf(element: Element): Area {
  const style = getComputedStyle(element);
  const { width, height } = areaOf(element);
  const scale = element instanceof HTMLElement ? width / element.offsetWidth : 1;
  const edge = (side: string) =>
    scale *
    (parseFloat(style.getPropertyValue(`border-${side}-width`)) +
      parseFloat(style.getPropertyValue(`padding-${side}`)));
  const [x, y] = [edge("left"), edge("top")];
  return { x, y, width: width - x - edge("right"), height: height - y - edge("bottom") };
}

/** The extent of its children, or of its rows' children, if they fill a grid. */
function cellsOf(element: Element): Pick<Frame, "inner" | "proportion"> | undefined {
  const children = [...element.children];
  const cells =
    children.length >= FEWEST_CELLS ? children : children.flatMap((it) => [...it.children]);
  if (cells.length < FEWEST_CELLS) return;
  const areas = cells.map(areaOf).filter((it) => it.width > 4 && it.height > 4 && it.width < 80);
  const count = (places: number[]) => new Set(places.map(Math.round)).size;
  const [lefts, tops] = [areas.map((it) => it.x), areas.map((it) => it.y)];
  const [columns, rows] = [count(lefts), count(tops)];
  if (areas.length < FEWEST_CELLS || areas.length < 0.9 * columns * rows) return;
  const [x, y, corner] = [Math.min(...lefts), Math.min(...tops), areaOf(element)];
  const width = Math.max(...areas.map((it) => it.x + it.width)) - x;
  const height = Math.max(...areas.map((it) => it.y + it.height)) - y;
  return { inner: { x: x - corner.x, y: y - corner.y, width, height }, proportion: columns / rows };
}

function frameOf(element: Element): Omit<Frame, "path"> {
  const inner = contentOf(element);
  if (element instanceof HTMLCanvasElement) {
    return { kind: "canvas", inner, proportion: element.width / element.height };
  }
  const cells = cellsOf(element);
  if (cells) return { kind: "cells", ...cells };
  return { kind: "box", inner, proportion: inner.width / inner.height };
}

function placeOf(element: Element, inner: Area): Area {
  const { x, y } = areaOf(element);
  return { ...inner, x: x + inner.x, y: y + inner.y };
}

/** All that is taller than wide, the smallest first, with its place in the viewport. */
export function frames(): [Frame, Area][] {
  return visible("body *")
    .filter((it) => areaOf(it).width >= 80)
    .map((element) => ({ element, frame: frameOf(element) }))
    .filter(({ frame }) => frame.inner.height >= 160 && frame.proportion < 0.9)
    .map(({ element, frame }): [Frame, Area] => [
      { ...frame, path: pathOf(element) },
      placeOf(element, frame.inner),
    ])
    .sort(([, a], [, b]) => a.width * a.height - b.width * b.height);
}

/** How tall the viewport must be for the whole page. Centred content overflows at the top too. */
export function heightNeeded(): number {
  scrollTo({ top: 0, behavior: "instant" });
  const areas = frames().map(([, area]) => area);
  const above = Math.max(0, ...areas.map((it) => -it.y));
  const below = Math.max(0, ...areas.map((it) => it.y + it.height - innerHeight));
  return Math.ceil(innerHeight + 2 * Math.max(above, below));
}

let paintedEndings = 0;

/** Words painted on a canvas are read here and left out, since a score may lie over the cells. */
export function liftCanvasText(): void {
  for (const method of ["fillText", "strokeText"] as const) {
    const paint = Reflect.get(CanvasRenderingContext2D.prototype, method);
    CanvasRenderingContext2D.prototype[method] = function (text, ...place) {
      if (String(text).match(GAME_OVER)) paintedEndings = 1;
      if (!/[\p{L}\d]/u.test(text)) paint.call(this, text, ...place);
    };
  }
}

/** How many times the page says "game over". */
export function countEndings(): number {
  return paintedEndings + (visibleText().match(GAME_OVER)?.length ?? 0);
}

/** Lets time pass, and gives the field's place in the document. Arrow keys may have scrolled it away. */
export async function fieldAfter(
  milliseconds: number,
  { path, inner }: Frame,
): Promise<Area | null> {
  await advance(milliseconds);
  const element = document.querySelector(path);
  if (!element || !isVisible(element)) return null;
  aim(element);
  const { x, y, ...size } = placeOf(element, inner);
  return { x: x + scrollX, y: y + scrollY, ...size };
}
