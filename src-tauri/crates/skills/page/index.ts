// Runs before a skill's source, in QuickJS.

import { ask } from "./host";
import { page } from "./page";

type Callable = (page: unknown, ...given: unknown[]) => Promise<unknown>;

const show = (value: unknown) => (typeof value === "string" ? value : JSON.stringify(value));
const log = (...values: unknown[]) => void ask("print", { text: values.map(show).join(" ") });

/** Takes and gives JSON. A null argument stands for one that is left out. */
async function callWithPage(callable: Callable, given: string): Promise<string> {
  try {
    const values = (JSON.parse(given) as unknown[]).map((it) => it ?? undefined);
    return JSON.stringify({ returned: await callable(page, ...values) });
  } catch (thrown) {
    const isError = thrown instanceof Error;
    const words = isError && thrown.name === "Error" ? thrown.message : String(thrown);
    return JSON.stringify({ thrown: words, stack: isError ? thrown.stack : "" });
  }
}

Object.assign(globalThis, { console: { log, info: log, warn: log, error: log }, callWithPage });
