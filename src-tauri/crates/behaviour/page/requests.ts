// Lets the held clock wait for the server, which still runs in real time.

const realTimeout = window.setTimeout.bind(window);
/** A request that takes longer is taken for a long poll, and no longer waited for. */
const PATIENCE_MS = 2000;

const underWay = new Set<Promise<unknown>>();

function track(request: Promise<unknown>): void {
  const patience = new Promise((resolve) => realTimeout(resolve, PATIENCE_MS));
  const forget = () => underWay.delete(ended);
  const ended: Promise<unknown> = Promise.race([request, patience]).then(forget, forget);
  underWay.add(ended);
}

/** Tells `observe` of each call of a built-in method. */
function watchCalls<This>(
  owner: This & object,
  name: string,
  observe: (call: { self: This; args: unknown[]; result: unknown }) => void,
): void {
  const original = Reflect.get(owner, name) as (...args: unknown[]) => unknown;
  const watched = new Proxy(original, {
    apply(target, self: This, args: unknown[]) {
      const result = Reflect.apply(target, self, args);
      observe({ self, args, result });
      return result;
    },
  });
  Reflect.set(owner, name, watched);
}

export function trackRequests(): void {
  const trackResult = ({ result }: { result: unknown }) => track(result as Promise<unknown>);
  watchCalls(window, "fetch", trackResult);
  watchCalls(Response.prototype, "json", trackResult);
  watchCalls(Response.prototype, "text", trackResult);
  watchCalls(XMLHttpRequest.prototype, "send", ({ self }) => {
    if (self.readyState === XMLHttpRequest.DONE) return;
    track(new Promise((resolve) => self.addEventListener("loadend", resolve)));
  });
}

/** Resolves once promise chains have run on, and a short chain of requests has been answered. */
export async function answered(): Promise<void> {
  for (let link = 0; link < 6; link++) {
    for (let turn = 0; turn < 12; turn++) await Promise.resolve();
    if (underWay.size === 0) return;
    await Promise.all(underWay);
  }
}
