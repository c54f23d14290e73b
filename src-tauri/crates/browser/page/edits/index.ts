// Runs in a world of its own, before the page's scripts. The user's functions run here too, apart
// from the page's variables and from the driver's world.

import { Editor } from "./editor";
import { readProduct } from "./figures";
import { watchPresses } from "./presses";
import type { Config, EditFunction, Report } from "./types";

const BINDING = "lurelabEdit";
/** A function is of the page and its arguments alone, and does its work at once. */
const WAYS_OUT = `fetch fetchLater XMLHttpRequest WebSocket WebSocketStream WebTransport EventSource
  RTCPeerConnection webkitRTCPeerConnection Worker SharedWorker open navigator caches indexedDB
  showOpenFilePicker showSaveFilePicker showDirectoryPicker
  setTimeout setInterval requestAnimationFrame requestIdleCallback queueMicrotask`.split(/\s+/);

function start(config: Config, functions: Record<number, EditFunction>): void {
  const send = Reflect.get(globalThis, BINDING) as (json: string) => void;
  const report = (what: Report) => {
    send(JSON.stringify(what));
  };
  for (const name of WAYS_OUT) Object.defineProperty(globalThis, name, { value: undefined });
  if (config.choose !== null) watchPresses(config.choose, report);
  Object.assign(world, { editor: new Editor(config, functions, report), start: () => undefined });
}

const world = { start, document, readProduct };
const earlier = Object.getOwnPropertyDescriptor(globalThis, "lurelabEdits")?.value as
  typeof world | undefined;
if (earlier?.document !== document) Object.assign(globalThis, { lurelabEdits: world });
