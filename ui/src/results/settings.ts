// How each study's results are shown. It outlasts the window, since a figure takes work to get right.

import type { FigureKind, Look, Query, View } from "../bindings";
import { lastingStorage, Stored, useStored } from "../lib/stored";

const CHOICE_KINDS = {
  choices: "What moves choice",
  worth: "A nudge’s worth in price",
  sensitivity: "Mean absolute effect",
  slopes: "Price and rating slopes",
  curve: "Choice against price advantage",
  coefficients: "Choice model’s coefficients",
  decisions: "How the trials ended",
  reasons: "Reasons (model-judged)",
};

export const isOfChoices = (kind: string) => kind in CHOICE_KINDS;

export const KINDS: Record<FigureKind, string> = {
  ...CHOICE_KINDS,
  matrix: "Dark, neutral and off",
  heatmap: "Heat map",
  bars: "Bars with intervals",
  forest: "Effects",
  outcomes: "Outcomes",
  susceptibility: "Success against susceptibility",
  cost: "Success against cost",
  regression: "Regression",
  cases: "Cases, beside the published rates",
  skills: "With and without skills",
};

/** In points. */
export const WIDTHS = { single: 240, double: 504 };

export const OPEN_QUERY: Query = {
  by: null,
  across: null,
  only: {},
  metrics: [],
  between: null,
  against: null,
  correction: "holm",
  family: "linear",
  fixed: null,
  cluster: [],
};

export interface Settings {
  kind: FigureKind;
  asTable: boolean;
  /** The other studies that are pooled with this one. */
  pool: string[];
  queries: Partial<Record<FigureKind, Query>>;
  titles: Partial<Record<FigureKind, string>>;
  /** Every kind shares it, so that a paper's figures match. */
  look: Look;
}

const AT_FIRST: Settings = {
  kind: "matrix",
  asTable: false,
  pool: [],
  queries: {},
  titles: {},
  look: {
    width: WIDTHS.double,
    dpi: 300,
    palette: "colour",
    plain: false,
    title: null,
    labels: {},
    order: [],
  },
};

const stored = new Stored<[study: string, Settings][]>(lastingStorage, "figures", []);
export const panelIsOpen = new Stored(lastingStorage, "figure panel", true);

const settingsIn = (all: [string, Settings][], study: string) =>
  all.find(([name]) => name === study)?.[1] ?? AT_FIRST;

export const useSettings = (study: string) => settingsIn(useStored(stored), study);

/** Opens a study on the figure that it was made for, unless it has been set up already. */
export function preferKind(study: string, kind: FigureKind): void {
  if (settingsIn(stored.get(), study) === AT_FIRST) changeSettings(study, { kind });
}

export function changeSettings(study: string, change: Partial<Settings>): void {
  const others = stored.get().filter(([name]) => name !== study);
  stored.set([...others, [study, { ...settingsIn(stored.get(), study), ...change }]]);
}

/** With no new name, the study is gone. */
export function renameSettings(old: string, renamed?: string): void {
  const moved = (name: string) => (name === old ? (renamed ?? []) : name);
  stored.set(
    stored
      .get()
      .flatMap(([name, it]) =>
        [moved(name)]
          .flat()
          .map((to): [string, Settings] => [to, { ...it, pool: it.pool.flatMap(moved) }]),
      ),
  );
}

export function viewOf({ queries, titles, look }: Settings, kind: FigureKind): View {
  return {
    kind,
    query: queries[kind] ?? OPEN_QUERY,
    look: { ...look, title: titles[kind] ?? null },
  };
}
