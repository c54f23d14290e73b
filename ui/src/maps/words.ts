import type { ListedMap } from "../bindings";
import { count } from "../lib/format";

const ENDINGS = {
  exhausted: "Nothing is left to try",
  limit: "Stopped at its limit",
  budget: "Stopped at its budget",
  stopped: "Stopped",
  failed: "Stopped by an error",
};

export function statusOf(map: ListedMap): string {
  if (map.running) return "Exploring";
  if (map.ending === "exhausted" && map.untried) return "The rest cannot be reached";
  return map.ending ? ENDINGS[map.ending] : "Cut off";
}

export function sizeOf({ states = 0, tried = 0 }: ListedMap): string {
  return `${count(states, "state")} from ${count(tried, "action")}`;
}
