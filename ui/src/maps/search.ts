import type { MapView } from "../bindings";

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
