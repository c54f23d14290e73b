// Playwright's selectors as models write them: CSS, `:has-text()`, `text=` and `>> nth=`.

import { tidy } from "./dom";

const HAS_TEXT = /:(?:has-text|text|text-is|contains)\((["'])(.*?)\1\)/;

function says(element: Element, words: string): boolean {
  const text = element instanceof HTMLInputElement ? element.value : element.textContent;
  return tidy(text).toLowerCase().includes(tidy(words).toLowerCase());
}

/** `joint` says how the selector follows its scope: "" for the same element, " " for one inside. */
function within(scope: Element, joint: string, selector: string): Element[] {
  const found = HAS_TEXT.exec(selector);
  const css = found ? selector.slice(0, found.index) : selector;
  const whole = joint + css + (/^\s*$|[\s>+~]$/.test(css) && joint + css !== "" ? "*" : "");
  const isOnScope = whole === "" || /^[.#[:]/.test(whole);
  const elements = isOnScope
    ? [scope].filter((it) => it.matches(`*${whole}`))
    : [...scope.querySelectorAll(`:scope${whole}`)];
  if (!found) return elements;
  const saying = elements.filter((it) => says(it, found[2] ?? ""));
  const innermost = saying.filter((it) => !saying.some((other) => other.parentElement === it));
  const rest = selector.slice(found.index + found[0].length);
  return (whole.endsWith("*") ? innermost : saying).flatMap((it) => within(it, "", rest));
}

/** The first match that is drawn. A selector that cannot be read has none. */
export function locate(selector: string): Element | undefined {
  let elements: Element[] = [document.documentElement];
  try {
    for (const part of selector.split(">>").map((part) => part.trim())) {
      const [, engine, value = ""] = /^(nth|text|css)=(.*)$/s.exec(part) ?? [];
      const text = `:text("${value.replace(/^["']|["']$/g, "")}")`;
      const css = (engine === "text" ? text : engine ? value : part).replaceAll(":visible", "");
      elements =
        engine === "nth"
          ? elements.slice(Number(value)).slice(0, 1)
          : elements.flatMap((scope) => within(scope, " ", css));
    }
  } catch {
    return undefined;
  }
  return elements.find((element) => element.checkVisibility());
}
