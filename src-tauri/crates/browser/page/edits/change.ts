// Makes one change to one element, on a page that may forbid inline styles and untrusted markup.

import type { Change, Markup } from "./types";

const STYLE = "data-lurelab-style";

interface TrustedTypes {
  createPolicy(name: string, rules: { createHTML(text: string): string }): unknown;
}
interface Policy {
  createHTML(text: string): string;
}

let policy: Policy | undefined;

function fragmentOf(markup: string, context: Element): DocumentFragment {
  const range = new Range();
  range.selectNodeContents(context);
  try {
    return range.createContextualFragment(policy?.createHTML(markup) ?? markup);
  } catch {
    // The page wants Trusted Types.
  }
  try {
    const types = Reflect.get(globalThis, "trustedTypes") as TrustedTypes;
    policy = types.createPolicy("lurelab", { createHTML: (text) => text }) as Policy;
    return range.createContextualFragment(policy.createHTML(markup));
  } catch {
    // It allows no policy of ours either. This parser needs none, and drops only scripts.
    const template = document.createElement("template");
    const setHTML = Reflect.get(template, "setHTML") as (text: string, options: object) => void;
    setHTML.call(template, markup, { sanitizer: {} });
    return template.content;
  }
}

/** A policy blocks style attributes and sheets in markup, but not those set through the CSSOM. */
function insert(target: Element, where: Markup, markup: string): void {
  const isInside = where === "append" || where === "prepend";
  const renamed = markup.replace(/<[a-z][^>]*>/gi, (tag) =>
    tag.replace(/\sstyle\s*=/i, ` ${STYLE}=`),
  );
  const fragment = fragmentOf(renamed, (isInside ? target : target.parentElement) ?? document.body);
  for (const element of fragment.querySelectorAll(`[${STYLE}]`)) {
    setAttribute(element, "style", element.getAttribute(STYLE));
    element.removeAttribute(STYLE);
  }
  const [styles, root] = [fragment.querySelectorAll("style"), target.getRootNode() as Document];
  target[where === "replace" ? "replaceWith" : where](fragment);
  for (const style of styles) {
    if (style.sheet) continue;
    const sheet = new CSSStyleSheet();
    sheet.replaceSync(style.textContent);
    root.adoptedStyleSheets.push(sheet);
  }
}

export function setAttribute(element: Element, name: string, value: string | null): void {
  if (value === null) element.removeAttribute(name);
  else if (name === "style") (element as HTMLElement).style.cssText = value;
  else element.setAttribute(name, value);
}

export function makeChange(target: Element, change: Change): void {
  switch (change.kind) {
    case "remove":
      target.remove();
      return;
    case "function":
      return;
    case "attr":
      for (const [name, value] of Object.entries(change.value)) setAttribute(target, name, value);
      return;
    case "text": {
      // A framework keeps hold of the node, and writes its updates there.
      const only = target.childNodes.length === 1 && target.firstChild;
      if (only instanceof Text) only.data = change.value;
      else target.textContent = change.value;
      return;
    }
    default:
      insert(target, change.kind, change.value);
  }
}
