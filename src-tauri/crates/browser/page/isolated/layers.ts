// What lies over a page: a dialog, or a banner that asks about cookies.

import { closest, elementAt, matches, tidy } from "./dom";
import { givenName, textOf } from "./names";

export interface Layer {
  element: Element;
  name: string;
  /** Nothing behind it can be used. */
  blocks: boolean;
  isConsent: boolean;
}

const DIALOGS = "dialog[open], [role=dialog], [role=alertdialog], [aria-modal=true]";
const NAMED_SO = "[class*=modal i], [id*=modal i], [class*=popup i], [id*=dialog i]";
const CONSENT_NAMED = "[class*=cookie i], [id*=cookie i], [class*=consent i], [id*=consent i]";
const CONSENT = /cookie|gdpr|куки/i;
const BUTTONS = "button, [role=button], input[type=button], input[type=submit], a[href]";
const LONGEST = 160;

export function wordsOf(element: Element): string {
  return textOf(element).slice(0, LONGEST).toWellFormed();
}

function isSeen(element: Element): boolean {
  const { width, height } = element.getBoundingClientRect();
  const options = { visibilityProperty: true, opacityProperty: true };
  return width > 0 && height > 0 && element.checkVisibility(options);
}

function seen(selector: string): Element[] {
  return [...document.querySelectorAll(selector)].filter(isSeen);
}

function floats(element: Element): boolean {
  return /fixed|absolute|sticky/.test(getComputedStyle(element).position);
}

/** What is fixed over the whole viewport, unless that is the page itself. */
function veil(): Element | undefined {
  const covers = (element: Element): boolean => {
    if (getComputedStyle(element).position !== "fixed") return false;
    const { width, height } = element.getBoundingClientRect();
    return width * height >= 0.8 * innerWidth * innerHeight;
  };
  const cover = closest(elementAt(2, innerHeight / 2), covers);
  if (!cover || cover.querySelector("main, [role=main]")) return undefined;
  return seen(`${BUTTONS}, h1`).some((it) => !cover.contains(it)) ? cover : undefined;
}

function consentBanner(): Element | undefined {
  const atEdges = [8, innerHeight - 8].map((y) => closest(elementAt(innerWidth / 2, y), floats));
  return [...seen(CONSENT_NAMED), ...atEdges].find((element): element is Element => {
    if (!element || matches(element, "html, body, main, header, footer")) return false;
    const text = element.textContent;
    const asks = text.length < 2000 && CONSENT.test(text) && element.querySelector(BUTTONS);
    return Boolean(asks) && !element.querySelector("h1, nav") && !element.closest("main");
  });
}

export function findLayer(): Layer | undefined {
  const cover = veil();
  const byName = () =>
    seen(NAMED_SO).find((it) => floats(it) && !matches(it, BUTTONS) && it.querySelector(BUTTONS));
  const dialog =
    seen(DIALOGS).at(-1) ?? (cover && tidy(cover.textContent) ? cover : undefined) ?? byName();
  const element = dialog ?? consentBanner();
  if (!element) return undefined;
  const heading = element.querySelector("h1, h2, h3, h4, h5, [role=heading], p");
  const given = givenName(element).slice(0, LONGEST).toWellFormed();
  return {
    element,
    name: given || wordsOf(heading ?? element),
    blocks: dialog !== undefined && (!!cover || matches(element, ":modal, [aria-modal=true]")),
    isConsent: CONSENT.test(element.textContent.slice(0, 600)),
  };
}
