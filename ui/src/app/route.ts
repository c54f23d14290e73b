import type { EpisodeQuery } from "../bindings";
import { Stored } from "../lib/stored";

export type Tab = "design" | "live" | "results" | "episodes" | "divergence";

export interface StudyRoute {
  screen: "study";
  study: string;
  tab: Tab;
  /** The figure's mark whose episodes are listed. */
  cell?: string;
  /** The episode table's search, filters and order. */
  query?: EpisodeQuery;
  /** The episodes being replayed over the tab. */
  replay?: string[];
}

export interface SkillsRoute {
  screen: "skills";
  /** The library's folder. */
  library?: string;
  skill?: string;
  replay?: string[];
}

export type Route =
  | { screen: "home" }
  | { screen: "agents"; agent?: string }
  | { screen: "sites"; tab?: "edits" | "maps" }
  | { screen: "build" }
  | { screen: "settings" }
  | { screen: "draft"; draft: string }
  | SkillsRoute
  | StudyRoute;

export const route = new Stored<Route>(sessionStorage, "route", { screen: "home" });

export function showStudy(study: string, tab: Tab): void {
  route.set({ screen: "study", study, tab });
}

/** Moves within the study on show. */
export function move(change: Partial<StudyRoute>): void {
  const current = route.get();
  if (current.screen === "study") route.set({ ...current, ...change });
}

/** The row at which the replay rests. It is apart from the route, so that stepping redraws no screen. */
export const replayRow = new Stored<number | null>(sessionStorage, "replay row", null);

/** Opens episodes at a row, or else where they first part. With none, it closes the replay. */
export function replay(ids: string[] | undefined, row: number | null = null): void {
  const current = route.get();
  replayRow.set(row);
  if (current.screen === "study" || current.screen === "skills") {
    route.set({ ...current, replay: ids });
  }
}

export const MOST_COMPARED = 4;

/** The episodes ticked for side by side, of any study. */
export const ticked = new Stored<string[]>(sessionStorage, "ticked", []);

/** One too many takes the place of the last. */
export function toggleTick(id: string): void {
  const ids = ticked.get();
  ticked.set(
    ids.includes(id) ? ids.filter((it) => it !== id) : [...ids.slice(0, MOST_COMPARED - 1), id],
  );
}
