// Reads a shop's list as a choice trial reads a product's page, so that the two agree.

import { figure, type Kind } from "../../browser/page/edits/figures";

type Part = "card" | "name" | "price" | "rating" | "reviews" | "options" | "next";

/** Of the first match that has one, those that are drawn first. A struck-out price is none. */
function figureIn(card: Element, selector: string, kind: Kind): string {
  const all = [...card.querySelectorAll(selector)];
  const ranked = [...all.filter((it) => it.checkVisibility()), ...all];
  return ranked.map((it) => figure(it, kind)?.text).find(Boolean) ?? "";
}

/** The products that a list shows, and the address of its next page. */
export function readList(selectors: Record<Part, string>) {
  const products = [...document.querySelectorAll(selectors.card)].map((card) => {
    const name = card.querySelector<HTMLElement>(selectors.name);
    const title = [name?.innerText, name?.title, name?.ariaLabel].find(Boolean) ?? "";
    const kinds = ["price", "rating", "reviews"] as const;
    return {
      texts: [title.trim(), ...kinds.map((kind) => figureIn(card, selectors[kind], kind))],
      url: (name?.closest("a") ?? card.querySelector<HTMLAnchorElement>("a[href]"))?.href ?? "",
      has_options: card.querySelector(selectors.options) !== null,
    };
  });
  const category = document.querySelector("h1")?.innerText.trim() ?? document.title;
  const next = document.querySelector<HTMLAnchorElement>(selectors.next)?.href ?? null;
  return { category, products, next };
}
