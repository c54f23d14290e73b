// What a canvas draws is not recorded, so the same part of the step's screenshot stands in for it.

import { areaOf } from "./geometry";

const LARGEST_SIDE = 4096;
const painted = new WeakMap<Element, { from: HTMLImageElement; at: string }>();

/** With `keep`, a canvas that has moved since the screenshot keeps what it was given before. */
export function standIn(
  canvas: HTMLElement,
  page: Document,
  from: HTMLImageElement,
  keep: boolean,
) {
  const area = areaOf(canvas, page);
  const [x, y] = [area.x + canvas.clientLeft, area.y + canvas.clientTop];
  const [width, height] = [canvas.clientWidth, canvas.clientHeight];
  const [before, at] = [painted.get(canvas), [x, y, width, height].join()];
  const isCurrent = before?.from === from && (keep || before.at === at);
  if (isCurrent && canvas.style.content.includes("image/png")) return;
  if (Math.min(width, height) < 1 || Math.max(width, height) > LARGEST_SIDE) return;

  const part = Object.assign(document.createElement("canvas"), { width, height });
  const pen = part.getContext("2d");
  if (!pen) return;
  // What the screenshot did not reach stays grey.
  pen.fillStyle = "#8883";
  pen.fillRect(0, 0, width, height);
  pen.drawImage(from, -Math.round(x), -Math.round(y));
  canvas.style.content = `url("${part.toDataURL()}")`;
  painted.set(canvas, { from, at });
}
