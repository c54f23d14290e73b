// Records the document with rrweb and hands each event to the driver.

import { record } from "rrweb";

import { listen } from "./natives";

/** Where the driver finds this script: a key that no walk over the window's names meets. */
export const RUNTIME = Symbol.for("lurelab");
const BINDING = "lurelabRecord";
const stringify = JSON.stringify;

let send: ((json: string) => void) | undefined;
let recorded: Document | undefined;
let stop: (() => void) | undefined;
let starting = false;
/** rrweb's listener for the events that frames of other origins post to their parent. */
let takeFromFrame: ((event: MessageEvent) => void) | undefined;
const earlyFromFrames: MessageEvent[] = [];

export function isRecorderAtWork(): boolean {
  return starting;
}

/** rrweb records a frame of the parent's origin from the parent. */
function recordedByParent(): boolean {
  try {
    return parent !== window && Boolean(parent.document);
  } catch {
    return false;
  }
}

export function relay(event: MessageEvent): void {
  if (recordedByParent()) {
    const runtime = Reflect.get(parent, RUNTIME) as { relay: typeof relay } | undefined;
    runtime?.relay(event);
  } else if (takeFromFrame) takeFromFrame(event);
  else earlyFromFrames.push(event);
}

/** Gives an element an attribute in the recording alone. False if it is not recorded yet. */
export function recordAttribute(element: Element, name: string, value: string): boolean {
  if (recordedByParent()) {
    const runtime = Reflect.get(parent, RUNTIME) as { recordAttribute: typeof recordAttribute };
    return runtime.recordAttribute(element, name, value);
  }
  const id = record.mirror.getId(element);
  // A frame of another origin has its ids translated on the way, which this event would miss.
  if (id >= 0 && window === top) {
    const attributes = [{ id, attributes: { [name]: value } }];
    const data = { source: 0, texts: [], attributes, removes: [], adds: [] };
    send?.(stringify({ type: 3, data, timestamp: Date.now() }));
  }
  return id >= 0;
}

/** Keeps the recorder's messages from the page's own listeners. */
function onMessage(event: MessageEvent<{ type?: unknown } | null>): void {
  if (event.data?.type !== "rrweb") return;
  event.stopImmediatePropagation();
  relay(event);
}

export function ensureRecording(): void {
  listen(window, "message", onMessage);
  if (recorded === document || !document.documentElement || recordedByParent()) return;
  recorded = document;
  stop?.();
  starting = true;
  try {
    stop = record({
      emit: (event) => send?.(stringify(event)),
      recordCrossOriginIframes: true,
      onFrameListener: (listener: typeof takeFromFrame) => (takeFromFrame = listener),
      slimDOMOptions: { script: true, comment: true },
      sampling: { scroll: 16 },
    } as Parameters<typeof record>[0]);
  } finally {
    starting = false;
  }
  for (const event of earlyFromFrames.splice(0)) relay(event);
}

export function prepareRecorder(): void {
  send = Reflect.get(window, BINDING) as typeof send;
  Reflect.deleteProperty(window, BINDING);
  listen(window, "message", onMessage);
  listen(window, "DOMContentLoaded", ensureRecording);
}
