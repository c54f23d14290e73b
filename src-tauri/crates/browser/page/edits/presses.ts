// Tells the driver when a control that puts a product in the cart is pressed.

import type { Report } from "./types";

const CONTROLS = "button, a, input[type=submit], input[type=button], [role=button]";
const WORDS = /\badd\b.{0,30}\b(cart|basket|bag|trolley)\b/i;

function addsToCart(control: Element): boolean {
  const names = [control.textContent, control.getAttribute("value"), control.ariaLabel];
  return names.some((name) => WORDS.test(name?.replace(/\s+/g, " ") ?? ""));
}

/** Without a selector, the page's own is the first that is drawn after its main heading. */
function isOwn(control: Element): boolean {
  const heading = document.querySelector("h1");
  const follows = (it: Element) =>
    !heading || Boolean(heading.compareDocumentPosition(it) & Node.DOCUMENT_POSITION_FOLLOWING);
  const all = [...document.querySelectorAll(CONTROLS)].filter(
    (it) => addsToCart(it) && it.checkVisibility(),
  );
  return control === (all.find(follows) ?? all[0]);
}

export function watchPresses(choose: string, report: (report: Report) => void): void {
  const onClick = (event: Event) => {
    const path = event.composedPath().filter((node) => node instanceof Element);
    const named = choose !== "" && path.some((element) => element.matches(choose));
    const control = path.find((element) => element.matches(CONTROLS) && addsToCart(element));
    if (!named && !control) return;
    const own = named || (choose === "" && control !== undefined && isOwn(control));
    report({ pressed: { url: location.href, own } });
  };
  // On the document, so that a click which the driver swallows on the window never counts.
  document.addEventListener("click", onClick, true);
}
