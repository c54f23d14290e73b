// What lies where on a map, in the map's own units.

import type { EdgeView, MapView } from "../../bindings";

export type Point = [x: number, y: number];
export type Hit = { state: number } | { edge: number };

/** The room above a card, which holds the action that leads to it. */
const LABEL_HEIGHT = 30;

export function centreOf({ states, card }: MapView, state: number): Point {
  const [x, y] = states[state]?.corner ?? [0, 0];
  return [x + card[0] / 2, y + card[1] / 2];
}

/** An edge outside the tree runs straight from card to card. One within a state has no line. */
export function lineOf(view: MapView, edge: EdgeView): Point[] {
  if (edge.line.length > 0 || edge.from === edge.to) return edge.line;
  const [from, to] = [centreOf(view, edge.from), centreOf(view, edge.to)];
  const [dx, dy] = [to[0] - from[0], to[1] - from[1]];
  const inside = Math.min(view.card[0] / 2 / Math.abs(dx), view.card[1] / 2 / Math.abs(dy));
  // To one side, so that the edge back does not hide it.
  const aside = 5 / Math.hypot(dx, dy);
  const at = (share: number): Point => [
    from[0] + share * dx - aside * dy,
    from[1] + share * dy + aside * dx,
  ];
  return [at(inside), at(1 - inside)];
}

function distance([x, y]: Point, line: Point[]): number {
  const toPart = ([x1, y1]: Point, at: number) => {
    const [x2, y2] = line[at + 1] ?? [x1, y1];
    const along = ((x - x1) * (x2 - x1) + (y - y1) * (y2 - y1)) / ((x2 - x1) ** 2 + (y2 - y1) ** 2);
    const share = Math.min(1, Math.max(0, along || 0));
    return Math.hypot(x - x1 - share * (x2 - x1), y - y1 - share * (y2 - y1));
  };
  return Math.min(...line.map(toPart));
}

/** A card, else the action above one, else the nearest edge within `reach`. */
export function hitAt(view: MapView, point: Point, reach: number): Hit | undefined {
  const within = ([left, top]: Point, height: number) =>
    point[0] >= left &&
    point[0] <= left + view.card[0] &&
    point[1] >= top &&
    point[1] <= top + height;
  const state = view.states.findIndex(({ corner }) => within(corner, view.card[1]));
  if (state >= 0) return { state };
  let [edge, nearest] = [-1, reach];
  view.edges.forEach((it, at) => {
    const [left, top] = view.states[it.to]?.corner ?? [0, 0];
    const isOnLabel = it.line.length > 0 && within([left, top - LABEL_HEIGHT], LABEL_HEIGHT);
    const away = isOnLabel ? -1 : distance(point, lineOf(view, it));
    if (away < nearest) [edge, nearest] = [at, away];
  });
  return edge < 0 ? undefined : { edge };
}
