// Finds the point at which the pointer would reach an element, or says what is in the way.

import { closest, elementAt, focusedElement, holds, isShown, matches } from "./dom";
import { describe } from "./names";
import { elementOf, knownRef, Refusal } from "./refs";
import { isDisabled, roleOf } from "./roles";

export interface Point {
  x: number;
  y: number;
}

/** The element, and the labels through which a person works it. */
export function surfacesOf(element: Element): Element[] {
  if (element instanceof HTMLAreaElement || element instanceof HTMLFormElement) return [element];
  return [element, ...((element as HTMLInputElement).labels ?? [])].filter(isShown);
}

function areaRects(area: HTMLAreaElement): DOMRect[] {
  const name = CSS.escape(area.closest("map")?.name ?? "");
  const image = document.querySelector(`img[usemap="#${name}"]`)?.getBoundingClientRect();
  if (!image) return [];
  const numbers = area.coords.split(/[\s,]+/).map(Number);
  const isCircle = area.shape.startsWith("circ");
  const along = (axis: number): number[] =>
    numbers.slice(0, isCircle ? 2 : undefined).filter((_, index) => index % 2 === axis);
  const [xs, ys] = [along(0), along(1)];
  const [left, top] = [Math.min(...xs) - 1, Math.min(...ys) - 1];
  return [
    new DOMRect(image.x + left, image.y + top, Math.max(...xs) - left, Math.max(...ys) - top),
  ];
}

function rectsOf(element: Element): DOMRect[] {
  if (element instanceof HTMLAreaElement) return areaRects(element);
  const drawn = (rects: Iterable<DOMRect>): DOMRect[] =>
    [...rects].filter((rect) => rect.width > 0 && rect.height > 0);
  const own = drawn(element.getClientRects());
  if (own.length > 0) return own;
  // A link around floats, or with `display: contents`, is drawn only through what it holds.
  const range = new Range();
  range.selectNodeContents(element);
  return drawn(range.getClientRects());
}

/** The box around the parts of the element that are in this frame's viewport. */
export function areaOf(element: Element): (Point & { width: number; height: number }) | null {
  const rects = surfacesOf(element).flatMap(rectsOf);
  const x = Math.max(0, Math.min(...rects.map((rect) => rect.left)));
  const y = Math.max(0, Math.min(...rects.map((rect) => rect.top)));
  const width = Math.min(innerWidth, Math.max(...rects.map((rect) => rect.right))) - x;
  const height = Math.min(innerHeight, Math.max(...rects.map((rect) => rect.bottom))) - y;
  return width > 0 && height > 0 ? { x, y, width, height } : null;
}

const FRACTIONS = [0.5, 0.25, 0.75, 0.06, 0.94];

function* pointsOn(element: Element): Generator<Point> {
  for (const rect of rectsOf(element)) {
    const [left, right] = [Math.max(rect.left, 0), Math.min(rect.right, innerWidth)];
    const [top, bottom] = [Math.max(rect.top, 0), Math.min(rect.bottom, innerHeight)];
    if (right - left < 1 || bottom - top < 1) continue;
    for (const down of FRACTIONS) {
      for (const across of FRACTIONS) {
        yield { x: left + (right - left) * across, y: top + (bottom - top) * down };
      }
    }
  }
}

const CONTROLS =
  "a[href], button, input, select, textarea, summary, iframe, [role=button], [role=link]";

/** A point in view where the pointer lands on the element, and on no other control inside it. */
export function reachablePoint(element: Element, dragged?: Element): Point | undefined {
  let onPart: Point | undefined;
  for (const surface of surfacesOf(element)) {
    for (const point of pointsOn(surface)) {
      const hit = elementAt(point.x, point.y);
      if (dragged && holds(dragged, hit)) return point;
      if (!holds(surface, hit)) continue;
      const taker = closest(hit, (part) => part === surface || knownRef(part) !== undefined);
      if (taker === surface || taker === element) return point;
      // A wrapper that a single control fills, such as a tab around its link, is that control.
      const isWhole = taker?.textContent.trim() === surface.textContent.trim();
      if (isWhole || !matches(taker, CONTROLS)) onPart ??= point;
    }
  }
  return onPart;
}

/** The thing that a person would say is on top: the dialog or banner, not a span inside it. */
export function describeCover(hit: Element, covered: Element): string {
  const layer = closest(hit, (outer) => {
    if (holds(outer, covered)) return true;
    return (
      /dialog/.test(roleOf(outer) ?? "") || /fixed|sticky/.test(getComputedStyle(outer).position)
    );
  });
  return describe(layer && !holds(layer, covered) ? layer : hit);
}

function whyUnreachable(element: Element): string {
  const surfaces = surfacesOf(element);
  const [point] = surfaces.flatMap((surface) => [...pointsOn(surface)]);
  const hit = point && elementAt(point.x, point.y);
  const switchedOff = whySwitchedOff(element);
  if (!hit) return switchedOff ?? "lies outside the part of the page that can be seen";
  if (holds(element, hit)) return "is filled by other controls; act on one of those";
  if (holds(hit, element)) {
    return switchedOff ?? `takes no pointer input: it would go to ${describe(hit)}`;
  }
  // Behind a modal dialog the page is inert too, and the dialog is what the agent must deal with.
  const cover = `is covered by ${describeCover(hit, element)}`;
  return switchedOff === COLLAPSED ? switchedOff : cover;
}

const COLLAPSED = "is in a collapsed part of the page: open that first";

function isCollapsed(element: Element): boolean {
  const { width, height } = element.getBoundingClientRect();
  const { overflowX, overflowY } = getComputedStyle(element);
  return (width < 1 && overflowX !== "visible") || (height < 1 && overflowY !== "visible");
}

/** What the page did to put the element out of reach, wherever it is scrolled to. */
function whySwitchedOff(element: Element): string | undefined {
  // The root's and the body's overflow is the viewport's, whatever their own size.
  const folded = closest(element, (outer) => outer === document.body || isCollapsed(outer));
  if (folded && folded !== element && folded !== document.body) return COLLAPSED;
  if (getComputedStyle(element).pointerEvents === "none") return "is set to ignore the pointer";
  return closest(element, (outer) => outer.hasAttribute("inert")) ? "is inert" : undefined;
}

export function refuse(element: Element, why: string): never {
  throw new Refusal(`${describe(element)} ${why}.`);
}

/** Tried in turn, since a sticky header or footer may cover the element at any one of them. */
export const ALIGNMENTS: ScrollLogicalPosition[] = ["center", "end", "start"];

export interface AimOptions {
  /** Hovering works on what is disabled. */
  evenDisabled?: boolean;
  /** Scroll even if in view here, because a frame around it is not. Indexes `ALIGNMENTS`. */
  align?: number;
  /** Fail instead of scrolling. */
  stay?: boolean;
  /** The ref of what is to be dropped here, and so cannot be in the way. */
  dragged?: number;
}

export function aim(element: Element, options: AimOptions): Point & { scrolled: boolean } {
  const surfaces = surfacesOf(element);
  if (surfaces.length === 0) refuse(element, "is not visible");
  if (!options.evenDisabled && isDisabled(element)) refuse(element, "is disabled");
  const dragged = options.dragged === undefined ? undefined : elementOf(options.dragged);
  const inPlace = options.align === undefined && reachablePoint(element, dragged);
  if (inPlace) return { ...inPlace, scrolled: false };
  for (const block of options.stay ? [] : ALIGNMENTS.slice(options.align)) {
    for (const surface of surfaces) {
      const boxed = closest(surface, (outer) => outer.getClientRects().length > 0) ?? surface;
      boxed.scrollIntoView({ block, inline: "center", behavior: "instant" });
      const point = reachablePoint(element, dragged);
      if (point) return { ...point, scrolled: true };
    }
  }
  refuse(element, whyUnreachable(element));
}

/** The ref of what input at the point, or with none a key, would reach. */
export function refReached(point: Point | null): number | undefined {
  const start = point ? elementAt(point.x, point.y) : focusedElement();
  const worked = (part: Element): Element =>
    (part instanceof HTMLLabelElement && part.control) || part;
  const taker = closest(start, (part) => knownRef(worked(part)) !== undefined);
  return taker ? knownRef(worked(taker)) : undefined;
}

/** Where the frame's own viewport starts in this one, and by how much it is scaled. */
export function frameGeometry(frame: Element): Point & { scale: number } {
  const rect = frame.getBoundingClientRect();
  const style = getComputedStyle(frame);
  const scale = rect.width / (frame as HTMLElement).offsetWidth || 1;
  return {
    x: rect.x + (frame.clientLeft + parseFloat(style.paddingLeft)) * scale,
    y: rect.y + (frame.clientTop + parseFloat(style.paddingTop)) * scale,
    scale,
  };
}

/** Carries a point of a child frame into this one, provided that nothing here covers it. */
export function throughFrame(frame: Element, inner: Point): Point {
  const { x, y, scale } = frameGeometry(frame);
  const point = { x: x + inner.x * scale, y: y + inner.y * scale };
  const hit = elementAt(point.x, point.y);
  if (hit === frame) return point;
  const why = hit ? `is covered by ${describeCover(hit, frame)}` : "is out of view";
  throw new Refusal(`The element's frame, ${describe(frame)}, ${why}.`);
}
