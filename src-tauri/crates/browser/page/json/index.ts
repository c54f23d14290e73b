// Runs an edit's function on a JSON value, in the driver's embedded engine.

import { seeded } from "../edits/random";

type JsonFunction = (value: unknown, args: unknown, random: () => number) => unknown;

/** The function may return the new value, or change the one that it is given. */
function editJson(run: JsonFunction, value: string, args: string, key: string): string {
  const [given, random] = [JSON.parse(value) as unknown, seeded(key)];
  Math.random = random;
  const returned = run(given, JSON.parse(args), random);
  return JSON.stringify(returned === undefined ? given : returned);
}

Object.assign(globalThis, { editJson });
