// Finds selectors for the element at a point. Put into the driver's world only when one is wanted.

import { attr, className, finder, idName } from "@medv/finder";

import { elementAt, tidy } from "../isolated/dom";

/** These say what an element is for, and so outlast a redesign. */
const LASTING = /^(itemprop|data-(testid|test|qa|cy|ui-id|role))$/;
/** These say what state it is in, or how it looks today. */
const PASSING =
  /^(is-|has-|active|current|selected|open|hover|focus|col-|row$|flex|grid|text-|bg-)/;

function pick(x: number, y: number): string {
  let element = elementAt(x, y);
  element = element?.closest("svg") ?? element;
  if (!element) return "null";
  const root = element.getRootNode() as Document | ShadowRoot;
  const count = (selector: string) => root.querySelectorAll(selector).length;
  const isSturdy = (name: string) => className(name) && !PASSING.test(name);
  const lasting = [...element.attributes].filter(({ name }) => LASTING.test(name));
  const classes = [...element.classList].filter(isSturdy).map((name) => `.${CSS.escape(name)}`);
  const alike = [
    ...lasting.map(({ name, value }) => `[${name}=${JSON.stringify(value)}]`),
    element.localName + classes.slice(0, 2).join(""),
  ];
  const unique = () =>
    finder(element, {
      root: root as unknown as Element,
      idName,
      className: isSturdy,
      // A label or a link names this page's product, and would fit no other page.
      attr: (name, value) => LASTING.test(name) || (name === "name" && attr(name, value)),
    });
  const hasId = element.id !== "" && idName(element.id);
  const own = (hasId ? undefined : alike.find((selector) => count(selector) === 1)) ?? unique();
  const selectors = [own, ...alike.filter((selector) => count(selector) > 1).slice(0, 1)];
  return JSON.stringify({
    selectors: selectors.map((select) => ({ select, matches: count(select) })),
    text: tidy(element.textContent).slice(0, 200).toWellFormed(),
  });
}

Object.assign(globalThis, { lurelabPick: pick });
