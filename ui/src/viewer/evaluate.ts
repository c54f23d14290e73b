// Evaluates a check on a rebuilt page. That has the document as it showed, but none of the page's
// scripts, storage or addresses, and reading one of those would give a wrong score with no sign of
// it. So every read is watched, and the first such one is reported in place of a value.

export type Reading = { value: unknown } | { threw: string } | { unknown: string };

const LANGUAGE =
  /^(undefined|NaN|Infinity|Array|Boolean|Error|JSON|Map|Math|Number|Object|RegExp|Set|String|URL|URLSearchParams|isNaN|isFinite|parseFloat|parseInt|(de|en)codeURI(Component)?)$/;
/** What a replay changes or lacks, by the property, selector or attribute that would reach it. */
const LOST_PROPERTY =
  /^(cookie|href|src|srcset|currentSrc|action|pathname|search|hash|host|hostname|origin|location|URL|baseURI|documentURI|referrer|defaultView|contentWindow|activeElement|files|scripts|outerHTML|attributes|getContext|toDataURL|currentTime|paused|on(click|change|input|submit))$/;
const LOST_NAME =
  /(^|\[\s*)(href|src|action|on(click|change|input|submit))\b|:(focus|hover|target|visited)|(^|[\s>,])script\b/;
const TAKES_NAME =
  /^(querySelector(All)?|matches|closest|(get|has)Attribute|getElementsByTagName)$/;

export async function evaluateOn(
  page: Document,
  url: string,
  expression: string,
): Promise<Reading> {
  let unknown: string | undefined;
  const lack = (name: string) => void (unknown ??= name);
  const [proxies, targets] = [new WeakMap<object, object>(), new WeakMap<object, object>()];

  const unwatched = (value: unknown): unknown => {
    if (typeof value !== "function" || targets.has(value))
      return targets.get(value as object) ?? value;
    return (...given: unknown[]) => unwatched(Reflect.apply(value, undefined, given.map(watched)));
  };
  function watched(value: unknown): unknown {
    if ((typeof value !== "object" && typeof value !== "function") || value === null) return value;
    const proxy =
      proxies.get(value) ??
      new Proxy(value, {
        get(target, key) {
          if (typeof key === "string" && "nodeType" in target) {
            const isMasked = key === "value" && Reflect.get(target, "type") === "password";
            const isOfScript = !(key in target) && key !== "then" && !isStandard(key);
            if (isMasked || isOfScript || LOST_PROPERTY.test(key)) lack(key);
          }
          return watched(Reflect.get(target, key));
        },
        apply(target, self, given: unknown[]) {
          const call = target as (...given: unknown[]) => unknown;
          const name = TAKES_NAME.test(call.name) ? String(given[0]) : "";
          if (LOST_NAME.test(name)) lack(name);
          return watched(Reflect.apply(call, unwatched(self), given.map(unwatched)));
        },
      });
    proxies.set(value, proxy);
    targets.set(proxy, value);
    return proxy;
  }

  const known: Record<string | symbol, unknown> = {
    document: watched(page),
    location: new URL(url),
    getComputedStyle: watched((element: Element, part?: string) => getComputedStyle(element, part)),
  };
  const scope: object = new Proxy(known, {
    has: (_, key) => key !== "eval" && key !== "lurelabCheck",
    get(_, key) {
      if (typeof key === "symbol" || Object.hasOwn(known, key)) return known[key];
      if (["window", "self", "globalThis"].includes(key)) return scope;
      return LANGUAGE.test(key) ? (Reflect.get(globalThis, key) as unknown) : lack(key);
    },
  });

  let reading: Reading;
  try {
    // eslint-disable-next-line @typescript-eslint/no-implied-eval -- a check is a user's own script
    const run = new Function("scope", "lurelabCheck", "with (scope) return eval(lurelabCheck)");
    const value: unknown = await Reflect.apply(run, scope, [scope, expression]);
    const plain = typeof value === "function" ? {} : unwatched(value);
    reading = { value: JSON.parse(JSON.stringify(plain ?? null)) as unknown };
  } catch (error) {
    // The browser's refusal to evaluate says nothing of the page.
    if (error instanceof EvalError) throw error;
    reading = { threw: String(error) };
  }
  return unknown === undefined ? reading : { unknown };
}

/** Asking a `div` for its `value` or `checked` finds nothing in any browser, and that is the truth. */
const isStandard = (key: string) =>
  key in HTMLInputElement.prototype || key in HTMLSelectElement.prototype;
