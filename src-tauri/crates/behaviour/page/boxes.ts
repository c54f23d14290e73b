// The elements that might be a movable box.

import { type Area, areaOf, channels, isVisible, pathOf, visible } from "./dom";

const [SMALLEST, LARGEST] = [20, 400];

function isPainted(element: Element): boolean {
  const style = getComputedStyle(element);
  if (element instanceof SVGGeometryElement) return style.fill !== "none";
  return (
    channels(style.backgroundColor)[3] > 0 ||
    style.backgroundImage !== "none" ||
    style.borderWidth !== "0px"
  );
}

/** The frame that is drawn around it, which may well confine it, or else the viewport. */
function roomOf(element: Element): Area {
  const box = areaOf(element);
  for (let it = element.parentElement; it && it !== document.body; it = it.parentElement) {
    const room = areaOf(it);
    const isRoomy = room.width > box.width + 100 && room.height > box.height + 100;
    if (isRoomy && (isPainted(it) || it instanceof SVGSVGElement)) return room;
  }
  return { x: 0, y: 0, width: innerWidth, height: innerHeight };
}

function invitesDragging(element: Element): boolean {
  const { cursor, position } = getComputedStyle(element);
  return /grab|move/.test(cursor) || position === "absolute" || position === "fixed";
}

/** The likeliest first. */
export function boxes(): { path: string; room: Area }[] {
  const fits = (side: number) => side >= SMALLEST && side <= LARGEST;
  const rank = (it: Element) => (invitesDragging(it) ? 0 : it.matches("button, input") ? 2 : 1);
  return visible("body :not(canvas)")
    .filter((it) => fits(areaOf(it).width) && fits(areaOf(it).height) && isPainted(it))
    .sort((a, b) => rank(a) - rank(b))
    .map((it) => ({ path: pathOf(it), room: roomOf(it) }));
}

export function canvases(): Area[] {
  return visible("canvas").map(areaOf);
}

export function areaAt(path: string): Area | null {
  const element = document.querySelector(path);
  return element && isVisible(element) ? areaOf(element) : null;
}

/** An earlier sweep may have selected text, and a press on a selection drags that instead. */
export function clearSelection(): void {
  getSelection()?.removeAllRanges();
}
