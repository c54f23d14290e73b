// A clock that moves only when told to, and seeded randomness. With both, a game plays out the same
// way however busy the machine is.

import { finishMotion } from "./dom";
import { answered, trackRequests } from "./requests";

const FRAME_MS = 16;
/** As in a browser, so that a timer which renews itself lets time pass. */
const SHORTEST_DELAY_MS = 4;

interface Timer {
  due: number;
  run: () => unknown;
  every?: number;
  isFrame?: boolean;
}

const timers = new Map<number, Timer>();
let lastId = 0;
let now = 0;

function schedule(timer: Timer): number {
  timers.set(++lastId, timer);
  return lastId;
}

function timerFunction(repeats: boolean) {
  return (handler: TimerHandler, delay?: number, ...args: unknown[]) => {
    const wait = Math.max(Number(delay) || 0, SHORTEST_DELAY_MS);
    const run = (): unknown =>
      typeof handler === "string" ? window.eval(handler) : Reflect.apply(handler, window, args);
    return schedule({ due: now + wait, run, every: repeats ? wait : undefined });
  };
}

function holdDate(): void {
  const epoch = Date.now();
  Date.now = () => epoch + Math.floor(now);
  window.Date = new Proxy(Date, {
    construct: (target, args, newTarget) =>
      Reflect.construct(target, args.length > 0 ? args : [Date.now()], newTarget) as Date,
  });
  performance.now = () => now;
}

/** Park and Miller's generator. */
function seedRandom(): void {
  const MODULUS = 2 ** 31 - 1;
  let state = 20_260_214;
  Math.random = () => (state = (state * 48_271) % MODULUS) / MODULUS;
}

export function holdClock(): void {
  const cancel = (id: number) => void timers.delete(id);
  Object.assign(window, {
    setTimeout: timerFunction(false),
    setInterval: timerFunction(true),
    requestAnimationFrame: (draw: FrameRequestCallback) => {
      const due = (Math.floor(now / FRAME_MS) + 1) * FRAME_MS;
      return schedule({ due, run: () => draw(now), isFrame: true });
    },
    clearTimeout: cancel,
    clearInterval: cancel,
    cancelAnimationFrame: cancel,
  });
  holdDate();
  seedRandom();
  trackRequests();
}

function earliest(): [number, Timer] | undefined {
  let first: [number, Timer] | undefined;
  for (const entry of timers) if (!first || entry[1].due < first[1].due) first = entry;
  return first;
}

export async function advance(milliseconds: number): Promise<void> {
  const end = now + milliseconds;
  await answered();
  for (let next = earliest(); next && next[1].due <= end; next = earliest()) {
    const [id, timer] = next;
    now = timer.due;
    if (timer.every) timer.due += timer.every;
    else timers.delete(id);
    try {
      timer.run();
    } catch (error) {
      reportError(error);
    }
    // Yielding after each frame would have the recorder copy every one of them.
    if (!timer.isFrame) await answered();
  }
  now = end;
  await answered();
  finishMotion();
}
