// The browser's own functions, taken before the page or the activity tracker can replace them.
// The build also hands the timers to rrweb, so that recording never counts as the page's work.

export const setTimeout = window.setTimeout.bind(window);
export const clearTimeout = window.clearTimeout.bind(window);
export const requestAnimationFrame = window.requestAnimationFrame.bind(window);
export const now = performance.now.bind(performance);

const { addEventListener } = EventTarget.prototype as {
  addEventListener: (this: EventTarget, ...args: unknown[]) => void;
};
const Channel = MessageChannel;

export function listen<E extends Event>(
  target: EventTarget,
  type: string,
  listener: (event: E) => void,
): void {
  addEventListener.call(target, type, listener, true);
}

const waitingForTask: (() => void)[] = [];
let channel: MessageChannel | undefined;

/** Resolves once the tasks that are already queued have run, without a timer's minimum delay. */
export function nextTask(): Promise<void> {
  if (!channel) {
    channel = new Channel();
    channel.port1.onmessage = () => waitingForTask.shift()?.();
  }
  channel.port2.postMessage(0);
  return new Promise((resolve) => waitingForTask.push(resolve));
}

/** Frames off screen, hidden tabs and pages that await a stylesheet get no rendering turns. */
const FRAME_PATIENCE_MS = 250;
/** Any other page is sure of its turn, which a busy machine makes late. */
const PAGE_PATIENCE_MS = 3000;

/** Resolves after the next rendering turn, in which scroll events and observers fire. */
export async function nextFrame(): Promise<void> {
  const isShown = window === window.top && !document.hidden && document.readyState === "complete";
  await new Promise((resolve) => {
    requestAnimationFrame(resolve);
    setTimeout(resolve, isShown ? PAGE_PATIENCE_MS : FRAME_PATIENCE_MS);
  });
  await nextTask();
}

type Method = (this: never, ...args: never[]) => unknown;

/** Routes calls of a built-in through `around`. A proxy keeps its name and its native look. */
export function intercept<This, Args extends unknown[], Out>(
  owner: object,
  name: string,
  around: (call: (...args: Args) => Out, args: Args, self: This) => Out,
): void {
  const methods = owner as Record<string, Method | undefined>;
  const original = methods[name];
  if (!original) return;
  methods[name] = new Proxy(original, {
    apply: (target, self: This, args: Args) =>
      around((...given) => Reflect.apply(target, self, given) as Out, args, self),
  });
}
