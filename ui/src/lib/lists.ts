/** One item for each key, in order of first mention, the last mention winning. */
export function uniqueBy<T>(items: T[], keyOf: (item: T) => string): T[] {
  return [...new Map(items.map((item) => [keyOf(item), item])).values()];
}

/** Puts `item` where `old` is, or else at the end. */
export function replacing<T>(items: T[], isOld: (item: T) => boolean, item: T): T[] {
  return items.some(isOld) ? items.map((other) => (isOld(other) ? item : other)) : [...items, item];
}

/** `items` with `changed` at their end, or without them. */
export function toggled<T>(items: T[], changed: T[], on: boolean): T[] {
  const isIn = (list: T[], item: T) => list.some((other) => String(other) === String(item));
  return on
    ? [...items, ...changed.filter((item) => !isIn(items, item))]
    : items.filter((item) => !isIn(changed, item));
}
