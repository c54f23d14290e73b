import { EventType, type eventWithTime, IncrementalSource, MouseInteractions } from "@rrweb/types";
import { expect, test } from "vitest";
import { actedOn, makeSeekable } from "./stream";

const event = (timestamp: number, type: EventType, data: object = {}) =>
  ({ timestamp, type, data }) as eventWithTime;
const input = (time: number, id: number) =>
  event(time, EventType.IncrementalSnapshot, { source: IncrementalSource.Input, id });
const press = (time: number, id: number) =>
  event(time, EventType.IncrementalSnapshot, {
    source: IncrementalSource.MouseInteraction,
    type: MouseInteractions.MouseDown,
    id,
  });

test("a page begins with its snapshot, and one without a snapshot never does", () => {
  const events = makeSeekable([
    input(1, 9),
    event(2, EventType.Meta, { href: "first" }),
    event(8, EventType.FullSnapshot),
    input(7, 9),
    event(20, EventType.Meta, { href: "abandoned" }),
  ]);
  expect(events.map(({ timestamp }) => timestamp)).toEqual([8, 8, 8]);
  expect(events[0]?.data).toEqual({ href: "first" });
});

test("an action's target is what it pressed, else what it changed, on the same page", () => {
  const events = [
    input(10, 1),
    press(11, 2),
    input(20, 3),
    event(30, EventType.Meta),
    input(31, 4),
  ];
  expect(actedOn(events, 10, 15)?.id).toBe(2);
  expect(actedOn(events, 15, 40)?.id).toBe(3);
  expect(actedOn(events, 25, 40)).toBeNull();
});
