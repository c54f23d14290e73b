// Questions about one page's events.

import { EventType, type eventWithTime, IncrementalSource, MouseInteractions } from "@rrweb/types";

/**
 * Adjusts times so that the player can stop after any event. Without this, it could stop between
 * a page's announcement and its snapshot, or apply again what came during a batch of mouse moves.
 */
export function makeSeekable(events: eventWithTime[]): eventWithTime[] {
  let latest = -Infinity;
  let announcement: eventWithTime | undefined;
  const seekable: eventWithTime[] = [];
  for (const event of events) {
    // The order of recording is the truth: clocks of different frames disagree a little.
    latest = event.timestamp = Math.max(latest, event.timestamp);
    if (event.type === EventType.Meta) announcement = event;
    else if (event.type === EventType.FullSnapshot) {
      if (announcement) seekable.push({ ...announcement, timestamp: latest });
      seekable.push(event);
    } else if (event.type === EventType.IncrementalSnapshot && seekable.length > 0) {
      if ("positions" in event.data) for (const at of event.data.positions) at.timeOffset = 0;
      seekable.push(event);
    }
  }
  return seekable;
}

/** The node that an action reached between two times: what it pressed, else what it changed. */
export function actedOn(
  events: eventWithTime[],
  from: number,
  to: number,
): { id: number; time: number } | null {
  let changed = null;
  for (const event of events) {
    if (event.timestamp < from) continue;
    if (event.timestamp > to || event.type !== EventType.IncrementalSnapshot) break;
    const { data, timestamp: time } = event;
    if (data.source === IncrementalSource.Input) changed ??= { id: data.id, time };
    if (data.source === IncrementalSource.MouseInteraction) {
      const pressed = [MouseInteractions.MouseDown, MouseInteractions.Click].includes(data.type);
      if (pressed) return { id: data.id, time };
    }
  }
  return changed;
}
