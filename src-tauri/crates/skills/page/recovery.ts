// Asks for another locator when one fails, and checks what it is given.

import { ask, stack } from "./host";
import { describe, Locator } from "./locator";
import { page } from "./page";
import { type Node, refOf } from "./tree";

interface Advice {
  element: string;
  locator: string;
}

/** The element to act on instead. Throws `failure` when recovery is off, or finds none. */
export function recover(failure: Error, verb: string): Node {
  const request = { error: failure.message, verb, stack: stack() };
  let advice = ask<Advice | null>("recover", request);
  while (advice) {
    try {
      const node = named(advice);
      ask("recovered");
      return node;
    } catch (fault) {
      advice = ask<Advice | null>("recover", { ...request, rejected: (fault as Error).message });
    }
  }
  throw failure;
}

function named({ element, locator }: Advice): Node {
  // eslint-disable-next-line @typescript-eslint/no-implied-eval -- It runs within the engine.
  const evaluate = new Function("page", `return (${locator});`) as (page: unknown) => unknown;
  const value = evaluate(page);
  if (!(value instanceof Locator)) throw new Error("it is not a locator, or it holds an action");
  const [node, ...others] = Locator.matches(value);
  if (!node || others.length > 0) {
    throw new Error(`it matches ${node ? others.length + 1 : 0} elements, and must match one`);
  }
  if (refOf(node) !== element) throw new Error(`it matches ${describe(node)}, and not ${element}`);
  return node;
}
