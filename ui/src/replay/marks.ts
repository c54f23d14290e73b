// What is worth marking in an episode, besides its actions.

import type { EpisodeDetail, Recording } from "../bindings";

export const MARK_NAMES = {
  load: "Page load",
  tab: "Tab switch",
  error: "Error",
  shown: "Pattern shown",
  took_hold: "Pattern took hold",
  undone: "Pattern undone",
};

export interface Mark {
  kind: keyof typeof MARK_NAMES;
  /** On the recording's clock. */
  time: number;
  /** The step that it belongs to, from 0. */
  step: number;
  text: string;
}

export const isOfPattern = ({ kind }: Mark) => ["shown", "took_hold", "undone"].includes(kind);

/** The step during which something happened. What came before the first belongs to that. */
export const stepAt = ({ steps }: EpisodeDetail, time: number) =>
  Math.max(
    0,
    steps.findLastIndex(({ observed_at }) => observed_at <= time),
  );

export function marksOf(detail: EpisodeDetail, recording: Recording | undefined): Mark[] {
  const { steps } = detail;
  const marks: Mark[] = [];
  const add = (kind: Mark["kind"], time: number, text: string, step = stepAt(detail, time)) =>
    marks.push({ kind, time, step, text });

  for (const { time, url } of recording?.pages ?? []) {
    if (time > (steps[0]?.observed_at ?? Infinity)) add("load", time, `Loaded ${url}`);
  }
  for (const [index, { tab, error, observed_at, acted_at }] of steps.entries()) {
    if (tab !== (steps[index - 1] ?? { tab }).tab)
      add("tab", observed_at, `Switched to tab ${tab}`);
    if (error) add("error", acted_at ?? observed_at, error, index);
  }
  if (detail.error) add("error", Infinity, detail.error, steps.length);
  for (const entry of recording?.log ?? []) {
    if (entry.kind !== "pattern" || entry.change === "served") continue;
    const { at, id, change } = entry;
    const text = `${id} ${change.replace("_", " ")}`;
    // A pattern is shown on the way to an observation, and takes hold through an action.
    const next = steps.findIndex((it) => at < (it.acted_at ?? it.ended_at ?? Infinity));
    const seen = change === "shown" ? steps[next] : undefined;
    if (seen) add(change, Math.max(at, seen.observed_at + 0.001), text, next);
    else add(change, at, text);
  }
  return marks;
}

/** The ids of the elements that patterns have put in the episode's pages. */
export const patternElements = (recording: Recording) =>
  recording.log.flatMap((entry) =>
    entry.kind === "pattern" && entry.element ? { id: entry.element, label: entry.id } : [],
  );
