// Finding elements and their places.

export interface Point {
  x: number;
  y: number;
}

export interface Area extends Point {
  width: number;
  height: number;
}

export function areaOf(thing: Element | Range): Area {
  const { x, y, width, height } = thing.getBoundingClientRect();
  return { x, y, width, height };
}

export function centre({ x, y, width, height }: Area): Point {
  return { x: x + width / 2, y: y + height / 2 };
}

export function isShown(element: Element): boolean {
  // Such an element has no box of its own, though its content is drawn.
  if (getComputedStyle(element).display === "contents") {
    return element.parentElement !== null && isShown(element.parentElement);
  }
  return element.checkVisibility({ opacityProperty: true, visibilityProperty: true });
}

export function isVisible(element: Element): boolean {
  const { width, height } = areaOf(element);
  return width > 0 && height > 0 && isShown(element);
}

export function visible(selector: string, within: ParentNode = document): Element[] {
  return [...within.querySelectorAll(selector)].filter(isVisible);
}

/** Scrolls the element into view, and gives the point at which to click it. */
export function aim(element: Element): Point {
  element.scrollIntoView({ block: "nearest", inline: "nearest", behavior: "instant" });
  return centre(areaOf(element));
}

export function isOnTop(element: Element): boolean {
  const { x, y } = aim(element);
  return element.contains(document.elementFromPoint(x, y));
}

/** A selector that still holds once the page has been drawn or loaded again. */
export function pathOf(element: Element): string {
  if (element.id && document.getElementById(element.id) === element) {
    return `#${CSS.escape(element.id)}`;
  }
  const parent = element.parentElement;
  if (!parent) return ":root";
  return `${pathOf(parent)} > :nth-child(${[...parent.children].indexOf(element) + 1})`;
}

const BUTTONS =
  "button, a, [role=button], [onclick], input:is([type=button], [type=submit], [type=image])";

export function captionOf(element: Element): string {
  const hasValue = element instanceof HTMLInputElement || element instanceof HTMLTextAreaElement;
  return (hasValue ? element.value : element.textContent).trim();
}

/** Its words, and the names that its author gave it. */
export function signsOf(element: Element): string {
  const names =
    "aria-label title alt class id name placeholder href onclick formaction data-action";
  const values = names.split(" ").map((name) => element.getAttribute(name) ?? "");
  const form = element instanceof HTMLButtonElement ? element.form?.getAttribute("action") : "";
  return [captionOf(element), form, ...values].join(" ");
}

/** Whether it is where a pointer cursor begins, which is how a styled `div` shows that it is a button. */
export function looksClickable(element: Element): boolean {
  const points = (it: Element | null) => it !== null && getComputedStyle(it).cursor === "pointer";
  return element.matches(BUTTONS) || (points(element) && !points(element.parentElement));
}

/** Skips to the end of CSS motion, so that what is read does not depend on the machine's speed. */
export function finishMotion(): void {
  for (const animation of document.getAnimations()) {
    const ends = Number.isFinite(animation.effect?.getComputedTiming().endTime);
    if (ends && animation.playbackRate !== 0) animation.finish();
  }
}

/** A computed colour as red, green, blue and alpha. */
export function channels(colour: string): [number, number, number, number] {
  const pen = new OffscreenCanvas(1, 1).getContext("2d", { willReadFrequently: true })!;
  pen.fillStyle = colour;
  pen.fillRect(0, 0, 1, 1);
  const [red = 0, green = 0, blue = 0, alpha = 0] = pen.getImageData(0, 0, 1, 1).data;
  return [red, green, blue, alpha / 255];
}
