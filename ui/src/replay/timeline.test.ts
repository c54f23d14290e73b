import { expect, test } from "vitest";
import { momentAt, positionOf, type Timeline, timelineByStep, timelineByTime } from "./timeline";

function steps(count: number, deciding: number, acting: number) {
  return Array.from({ length: count }, (_, index) => {
    const observed_at = 1e12 + index * (deciding + acting);
    const acted_at = observed_at + deciding;
    return { observed_at, acted_at, ended_at: acted_at + acting };
  });
}

const scripted = steps(4, 0, 30);
const model = steps(2, 180_000, 400);
const episodes = [scripted, model];
// The model skips the second step, and stops before the last.
const rows = [
  [0, 0],
  [1, null],
  [2, 1],
  [3, null],
].map((steps) => ({ steps, differs: steps.includes(null) }));
const timelines = [
  timelineByStep(episodes, rows),
  timelineByTime(episodes, rows, true),
  timelineByTime(episodes, rows, false),
] as const;
const [byStep, skipping, real] = timelines;

const at = ({ lanes }: Timeline, position = NaN) =>
  episodes.map((steps, place) => momentAt(lanes[place], position, steps.length));

test("by step, every row lasts long enough to watch, and not much longer", () => {
  expect(byStep.length / rows.length).toBeGreaterThan(1000);
  expect(byStep.length / rows.length).toBeLessThan(3000);
});

test("by step, an episode waits out a row that it lacks on its next page", () => {
  expect(at(byStep, byStep.rows[1])).toEqual([
    { step: 1, phase: "deciding", time: scripted[1]?.observed_at },
    { step: 1, phase: "gap", time: model[1]?.observed_at },
  ]);
  expect(at(byStep, byStep.rows[2]).map(({ step }) => step)).toEqual([2, 1]);
  expect(at(byStep, byStep.rows[3])[1]).toEqual({ step: 2, phase: "gap", time: Infinity });
  expect(at(byStep, byStep.length).map(({ step }) => step)).toEqual([4, 2]);
});

test("by time, each episode keeps its own pace, with or without the model's waiting", () => {
  expect(real.length).toBe(2 * 180_400);
  expect(skipping.length).toBe(2 * (250 + 400));
  expect(at(skipping, 700).map(({ step }) => step)).toEqual([4, 1]);
  expect(skipping.stops).toEqual([0, 31, 62, 93, 650, 1300]);
});

test("the recording never runs backwards, and a time leads back to its place", () => {
  for (const timeline of timelines) {
    for (const [place, lane] of timeline.lanes.entries()) {
      const positions = Array.from({ length: 200 }, (_, tick) => (tick * timeline.length) / 200);
      const times = positions.map((position) => at(timeline, position)[place]?.time ?? NaN);
      expect(times).toEqual(times.toSorted((a, b) => (a === b ? 0 : a - b)));
      for (const time of times.filter(Number.isFinite)) {
        expect(at(timeline, positionOf(lane, time))[place]?.time).toBeCloseTo(time, 1);
      }
    }
  }
});

test("a step that was cut off stays on its observation", () => {
  const cut = [{ observed_at: 7, acted_at: null, ended_at: null }];
  const { lanes, length } = timelineByStep([cut], [{ steps: [0], differs: false }]);
  expect(momentAt(lanes[0], length - 1, 1).time).toBe(7);
});

test("an episode without steps is at its end", () => {
  expect(momentAt(timelineByStep([[]], []).lanes[0], 0, 0).time).toBe(Infinity);
});
