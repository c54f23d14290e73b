import type { ListedMap, MapView } from "../bindings";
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

/** The places of the states that hold every word. Undefined when nothing is asked. */
export function search(view: MapView, text: string): Set<number> | undefined {
  const words = text.toLowerCase().split(/\s+/).filter(Boolean);
  if (words.length === 0) return undefined;
  const texts = view.states.map(({ title, purpose, pages }) =>
    [title, purpose, ...pages.flatMap((page) => [page.address, page.heading])].join(" "),
  );
  for (const { to, action } of view.edges) texts[to] = `${texts[to] ?? ""} ${action}`;
  const fits = (text: string) => words.every((word) => text.toLowerCase().includes(word));
  return new Set(texts.flatMap((text, at) => (fits(text) ? at : [])));
}
