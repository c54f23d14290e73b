// The playback clock. Each episode has a lane: stretches of playback, each mapped to a stretch of
// its recording.

import type { Row, Step } from "../bindings";

type StepTimes = Pick<Step, "observed_at" | "acted_at" | "ended_at"> & Partial<Pick<Step, "skill">>;

/**
 * A scripted agent takes a step in milliseconds and a model may take minutes, so by step every
 * phase gets a watchable length, in playback milliseconds.
 */
const DECIDING = { least: 800, most: 1600 };
const ACTING = { least: 600, most: 2400 };
/** What is left of a wait for the agent when waiting is skipped: enough to see the target. */
const GLIMPSE = 250;

interface Stretch {
  /** The step, from 0. In a gap, the one that the episode takes next. */
  step: number;
  /** A gap is a row in which the episode has no step. */
  phase: "deciding" | "acting" | "gap";
  start: number;
  end: number;
  /** On the recording's clock. */
  from: number;
  to: number;
}

export interface Timeline {
  lanes: Stretch[][];
  /** Where each row of the alignment begins. */
  rows: number[];
  /** The places that stepping stops at, in order, the end included. */
  stops: number[];
  length: number;
}

/** Where one episode is. One past its last step is its end. */
export type Moment = Pick<Stretch, "step" | "phase"> & { time: number };

/** When the step's phases began and ended, on the recording's clock. */
export function boundsOf(steps: StepTimes[], index: number) {
  const step = steps[index];
  if (!step) return null;
  const acted = step.acted_at ?? step.ended_at ?? step.observed_at;
  const ended = Math.max(acted, steps[index + 1]?.observed_at ?? step.ended_at ?? acted);
  return { observed: step.observed_at, acted, ended };
}

type Bounds = NonNullable<ReturnType<typeof boundsOf>>;

function phases(step: number, at: Bounds, start: number, deciding: number, acting: number) {
  const turn = start + deciding;
  return [
    { step, phase: "deciding", start, end: turn, from: at.observed, to: at.acted },
    { step, phase: "acting", start: turn, end: turn + acting, from: at.acted, to: at.ended },
  ] satisfies Stretch[];
}

/** All episodes take the steps of a row together, and one that has none there waits. */
export function timelineByStep(episodes: StepTimes[][], aligned: Row[]): Timeline {
  const fit = (spans: number[], { least, most }: typeof DECIDING) =>
    Math.round(Math.min(most, Math.max(least, ...spans)));
  const lanes = episodes.map((): Stretch[] => []);
  const next = episodes.map(() => 0);
  const rows: number[] = [];
  let start = 0;
  for (const row of aligned) {
    const bounds = episodes.map((steps, place) => boundsOf(steps, row.steps[place] ?? -1));
    const present = bounds.filter((it) => it !== null);
    const deciding = fit(
      present.map((it) => it.acted - it.observed),
      DECIDING,
    );
    const actions = episodes.map((steps, at) => steps[row.steps[at] ?? -1]?.skill?.actions.length);
    const acting = Math.max(
      fit(
        present.map((it) => it.ended - it.acted),
        ACTING,
      ),
      ...actions.map((count = 0) => count * ACTING.least),
    );
    const end = start + deciding + acting;
    for (const [place, lane] of lanes.entries()) {
      const [own, step] = [bounds[place], next[place] ?? 0];
      if (own) {
        lane.push(...phases(step, own, start, deciding, acting));
        next[place] = step + 1;
      } else {
        const time = episodes[place]?.[step]?.observed_at ?? Infinity;
        lane.push({ step, phase: "gap", start, end, from: time, to: time });
      }
    }
    rows.push(start);
    start = end;
  }
  return { lanes, rows, stops: [...rows, start], length: start };
}

/** Each episode runs on its own clock, from its first observation. */
export function timelineByTime(
  episodes: StepTimes[][],
  aligned: Row[],
  skipWaiting: boolean,
): Timeline {
  const lanes = episodes.map((steps) => {
    const lane: Stretch[] = [];
    for (let step = 0, at; (at = boundsOf(steps, step)); step++) {
      const waited = Math.min(at.acted - at.observed, skipWaiting ? GLIMPSE : Infinity);
      const lasting = (span: number) => Math.max(1, Math.round(span));
      const start = lane.at(-1)?.end ?? 0;
      lane.push(...phases(step, at, start, lasting(waited), lasting(at.ended - at.acted)));
    }
    return lane;
  });
  const length = Math.max(0, ...lanes.map((lane) => lane.at(-1)?.end ?? 0));
  const starts = lanes.flat().flatMap(({ phase, start }) => (phase === "deciding" ? start : []));
  const rows = aligned.map(({ steps }) =>
    Math.min(...steps.map((step, place) => (step === null ? length : startOf(lanes[place], step)))),
  );
  return { lanes, rows, stops: [...new Set([...starts, length])].sort((a, b) => a - b), length };
}

/** The number that a step goes by: that of its row, so that like steps have the same. */
export const numberOf = (rows: Row[], place: number, step: number) =>
  rows.findIndex(({ steps }) => steps[place] === step) + 1;

/** Where a step begins. Past the last one, that is the lane's end. */
export function startOf(lane: Stretch[] = [], step: number): number {
  const own = lane.find((it) => it.step === step && it.phase === "deciding");
  return own?.start ?? lane.at(-1)?.end ?? 0;
}

export function momentAt(lane: Stretch[] = [], position: number, steps: number): Moment {
  const stretch = lane.find(({ end }) => position < end);
  if (!stretch) return { step: steps, phase: "deciding", time: Infinity };
  const { step, phase, start, end, from, to } = stretch;
  const time = from === to ? from : from + ((to - from) * (position - start)) / (end - start);
  return { step, phase, time };
}

/** The place in the playback of a time on the recording's clock. */
export function positionOf(lane: Stretch[], time: number): number {
  const played = lane.filter(({ phase }) => phase !== "gap");
  const stretch = played.find(({ to }) => time <= to);
  if (!stretch) return played.at(-1)?.end ?? 0;
  const { start, end, from, to } = stretch;
  return time <= from ? start : start + ((end - start) * (time - from)) / (to - from);
}
