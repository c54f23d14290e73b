// Draws what is in view, with less detail the further out it is.

import type { ZoomTransform } from "d3-zoom";
import type { MapView, StateView } from "../../bindings";
import { type Hit, lineOf, type Point } from "./geometry";
import type { Thumbnails } from "./Thumbnails";

export interface Scene {
  view: MapView;
  selected: number | undefined;
  /** The edges of the chosen path. */
  path: number[];
  /** The states that a search has found. The others fade. */
  found: Set<number> | undefined;
}

const PICTURE_HEIGHT = 110;
/** The scales from which pictures, titles and actions are drawn. */
export const [PICTURES_FROM, TITLES_FROM, ACTIONS_FROM] = [0.16, 0.4, 0.55];
const BORDERS = { page: "--border-strong", dialog: "--intervention", error: "--failure" };

const wrapped = new Map<string, string[]>();

/** At most two lines, in the pen's font. */
function wrap(pen: CanvasRenderingContext2D, text: string, width: number): string[] {
  const known = wrapped.get(pen.font + text);
  if (known) return known;
  const fitting = (rest: string, end: string) => {
    const letters = Array.from(rest.slice(0, 80));
    while (letters.length > 1 && pen.measureText(letters.join("") + end).width > width)
      letters.pop();
    return letters.join("");
  };
  let first = fitting(text, "");
  if (first !== text && first.includes(" ")) first = first.slice(0, first.lastIndexOf(" "));
  const rest = text.slice(first.length).trim();
  const lines = [first, fitting(rest, "") === rest ? rest : `${fitting(rest, "…")}…`].filter(
    Boolean,
  );
  wrapped.set(pen.font + text, lines);
  return lines;
}

/** One that draws on the processor, which WebKit does faster for many small shapes. */
export const penOf = (canvas: HTMLCanvasElement) =>
  canvas.getContext("2d", { alpha: false, willReadFrequently: true });

export function paint(
  canvas: HTMLCanvasElement,
  { view, selected, path, found }: Scene,
  { k, x, y }: ZoomTransform,
  hovered: Hit | undefined,
  thumbnails: Thumbnails,
): void {
  const pen = penOf(canvas);
  if (!pen) return;
  const style = getComputedStyle(document.body);
  const colours = new Map<string, string>();
  const colour = (name: string) =>
    colours.get(name) ?? colours.set(name, style.getPropertyValue(name)).get(name) ?? "";
  const [ratio, [width, height]] = [devicePixelRatio, view.card];
  pen.resetTransform();
  pen.fillStyle = colour("--bg-sunken");
  pen.fillRect(0, 0, canvas.width, canvas.height);
  pen.setTransform(k * ratio, 0, 0, k * ratio, x * ratio, y * ratio);
  const [left, top] = [-x / k, -y / k];
  const [right, bottom] = [left + canvas.width / ratio / k, top + canvas.height / ratio / k];
  const shows = ([x1, y1]: Point, [x2, y2]: Point) =>
    Math.max(x1, x2) >= left &&
    Math.min(x1, x2) <= right &&
    Math.max(y1, y2) >= top &&
    Math.min(y1, y2) <= bottom;
  const isInView = ({ corner: [x, y] }: StateView) => shows([x, y - 40], [x + width, y + height]);

  const bar = ([x1, y1]: Point, [x2, y2]: Point, thick: number) =>
    pen.fillRect(
      Math.min(x1, x2) - thick / 2,
      Math.min(y1, y2) - thick / 2,
      Math.abs(x2 - x1) + thick,
      Math.abs(y2 - y1) + thick,
    );
  const stroke = (edges: number[], name: string, pixels: number) => {
    pen.fillStyle = pen.strokeStyle = colour(name);
    pen.lineWidth = pixels / k;
    for (const edge of edges) {
      const line = view.edges[edge] ? lineOf(view, view.edges[edge]) : [];
      const [before, last] = line.slice(-2);
      if (!before || !last || !line.some((point, at) => shows(point, line[at + 1] ?? point)))
        continue;
      if (line.length > 2) {
        // Its parts are level or upright, and rectangles cost far less than strokes.
        line.slice(1).forEach(([x, y], at) => bar(line[at] ?? [x, y], [x, y], pixels / k));
      }
      if (line.length > 2 && k < TITLES_FROM) continue;
      pen.beginPath();
      if (line.length === 2) line.forEach((point) => pen.lineTo(...point));
      const angle = Math.atan2(last[1] - before[1], last[0] - before[0]);
      for (const turn of k >= TITLES_FROM ? [-0.5, 0.5] : []) {
        pen.moveTo(...last);
        pen.lineTo(last[0] - 8 * Math.cos(angle + turn), last[1] - 8 * Math.sin(angle + turn));
      }
      pen.stroke();
    }
  };
  const [tree, others, own]: [number[], number[], number[]] = [[], [], []];
  const parents = new Map(
    view.edges.filter((it) => it.line.length > 0).map((it) => [it.to, it.from]),
  );
  view.edges.forEach(({ from, to, line, holds }, at) => {
    if (line.length > 0) tree.push(at);
    else if (parents.get(to) === from) return;
    else if (holds && (from === selected || to === selected)) own.push(at);
    else if (holds && k > PICTURES_FROM) others.push(at);
  });
  stroke(others, "--border", 1);
  stroke(tree, "--text-faint", 1);
  stroke(own, "--text-muted", 1);
  stroke(path, "--focus", 2.5);
  if (hovered && "edge" in hovered) stroke([hovered.edge], "--text", 2.5);

  view.states.forEach((state, at) => {
    if (!isInView(state)) return;
    const [x, y] = state.corner;
    const isMarked = at === selected || (hovered && "state" in hovered && hovered.state === at);
    const border = (at === selected ? 3 : state.kind === "page" ? 1 : 1.5) / k;
    pen.fillStyle = colour(
      isMarked || (found?.has(at) && k <= PICTURES_FROM) ? "--focus" : BORDERS[state.kind],
    );
    bar([x, y], [x + width, y + height], k > PICTURES_FROM || isMarked ? 2 * border : 0);
    if (k <= PICTURES_FROM) return;
    pen.fillStyle = colour("--bg-raised");
    pen.fillRect(x, y, width, height);
    pen.globalAlpha = !found || found.has(at) ? 1 : 0.25;
    const picture = thumbnails.get(state.seen);
    pen.fillStyle = colour("--bg-selected");
    if (picture) pen.drawImage(picture, x, y, width, PICTURE_HEIGHT);
    else pen.fillRect(x, y, width, PICTURE_HEIGHT);
    if (k > TITLES_FROM) {
      pen.fillStyle = colour("--border");
      pen.fillRect(x, y + PICTURE_HEIGHT, width, 1);
      [pen.font, pen.fillStyle] = [`600 11px ${style.fontFamily}`, colour("--text")];
      wrap(pen, state.title, width - 12).forEach((line, n, lines) =>
        pen.fillText(line, x + 6, y + PICTURE_HEIGHT + 28.5 + 13 * n - 6.5 * lines.length),
      );
    }
    pen.globalAlpha = 1;
  });

  if (k < ACTIONS_FROM) return;
  pen.font = `10px ${style.fontFamily}`;
  for (const at of tree) {
    const edge = view.edges[at];
    const state = edge && view.states[edge.to];
    if (!state || !isInView(state)) continue;
    pen.fillStyle = colour(path.includes(at) ? "--focus" : "--text-muted");
    wrap(pen, edge.action, width).forEach((line, n, lines) =>
      pen.fillText(line, state.corner[0], state.corner[1] + 6 + 12 * (n - lines.length)),
    );
  }
}
