// How a page is built, and what its controls lead to: what a site's map is made from.

import { closest, eachChild, holds, matches, parentOf, styleIfDrawn, tidy } from "./dom";
import { findLayer, type Layer, wordsOf } from "./layers";
import { INVALID_FIELD, type Message, messageIn, saysEmpty } from "./messages";

export interface Structure {
  /** Each kind of element in the content, with the kind that holds it. */
  parts: string[];
  /** The names of its fields and columns. */
  keys: string[];
  heading: string;
  tab?: string;
  layer?: Omit<Layer, "element">;
  error?: string;
  notice?: string;
  empty?: string;
  busy: boolean;
}

export interface Control {
  tag: string;
  /** The kinds of its nearest ancestors and itself, which the rows of a list share. */
  path: string;
  href?: string;
  kind?: string;
  /** What its markup, and not its words, says that it does. */
  marks: string;
  /** The HTTP method that it stands for, as frameworks write it. */
  method?: string;
  /** Whatever the markup says of a field's meaning. */
  hints?: string;
  min?: string;
  group?: string;
  form?: number;
  action?: string;
  posts?: boolean;
  submits?: boolean;
  inFrame: boolean;
  inMenus: boolean;
  inLayer: boolean;
}

const MAIN = "main, [role=main]";
const MENUS = "nav, aside, [role=navigation], [role=banner], [role=contentinfo]";
const FIELDS = "input, select, textarea";
/** They come and go with the words, not with the template. */
const WORDING = /^(a|b|i|u|s|em|strong|small|mark|br|wbr|sub|sup|code|option|optgroup)$/;
/** Classes that tell an element's state, or that a build made up. */
const PASSING = /\d|^(is-|has-|css-|sc-|active|current|selected|open|hover|focus|odd|even)/;

function kindOf(element: Element): string {
  const name = [...element.classList].find((name) => !PASSING.test(name));
  return name ? `${element.localName}.${name}` : element.localName;
}

/** An empty holder, such as the one kept ready for a message, is none. */
function isPart(element: Element, kind: string): boolean {
  const isHollow = element.childElementCount === 0 && !element.textContent.trim();
  return !WORDING.test(kind) && !(isHollow && matches(element, "p, div, span, ul, ol, tbody"));
}

function marksOf(element: Element): string {
  const own = ["title", "id", "class", "data-action"].map((name) => element.getAttribute(name));
  const icon = element.querySelector("i, svg, img")?.getAttribute("class");
  return [...own, icon].filter(Boolean).join(" ").slice(0, 200).toWellFormed();
}

function isMenu(element: Element): boolean {
  if (matches(element, MENUS)) return true;
  return matches(element, "header, footer") && !element.closest("article, section, main, form");
}

export class Survey {
  private readonly layer = findLayer();
  private readonly main = [...document.querySelectorAll(MAIN)].find((it) => it.checkVisibility());
  private readonly forms: Element[] = [];

  structure(): Structure {
    const [parts, keys] = [new Set<string>(), new Set<string>()];
    const messages: Message[] = [];
    const headings: Element[] = [];
    let tab: string | undefined;
    let empty: string | undefined;
    let busy = false;
    const content = (this.layer?.blocks ? this.layer.element : this.main) ?? document.body;
    const visit = (element: Element, holder: string, counts: boolean): void => {
      const style = styleIfDrawn(element);
      if (!style || style.visibility !== "visible") return;
      if (element === this.layer?.element && this.layer.isConsent && !this.layer.blocks) return;
      const message = messageIn(element, style);
      if (message) messages.push(message);
      busy ||= matches(element, "[aria-busy=true], [role=progressbar]:not([aria-valuenow])");
      const isContent = element === content || (counts && !message && !isMenu(element));
      const kind = kindOf(element);
      if (isContent) {
        if (isPart(element, kind) && element !== content) parts.add(`${holder}>${kind}`);
        if (matches(element, "h1, h2, h3, [role=heading]")) headings.push(element);
        if (matches(element, "[role=tab][aria-selected=true]")) tab ??= wordsOf(element);
        if (!empty && saysEmpty(element)) empty = wordsOf(element);
        if (matches(element, "thead th")) keys.add(wordsOf(element).replace(/\d/g, ""));
        if (matches(element, FIELDS)) {
          const name = element.getAttribute("name") ?? element.id;
          keys.add(/^[a-z_]+/i.exec(name)?.[0] ?? element.localName);
        }
      }
      if (element.localName === "svg") return;
      eachChild(element, (child) => {
        if (child instanceof Element) visit(child, kind, isContent);
      });
    };
    const body = document.body as Element | null;
    if (body) visit(this.layer?.blocks ? content : body, "", false);
    const heading = headings.find((it) => it.localName === "h1") ?? headings[0];
    const text = tidy(body?.textContent.slice(0, 200) ?? "");
    const errors = messages.filter((it) => it.isError);
    const { layer } = this;
    return {
      parts: [...parts].map((part) => part.toWellFormed()),
      keys: [...keys].filter(Boolean),
      heading: heading ? wordsOf(heading) : "",
      tab,
      layer: layer && { name: layer.name, blocks: layer.blocks, isConsent: layer.isConsent },
      error: (errors.find((it) => it.text !== INVALID_FIELD) ?? errors[0])?.text,
      notice: messages.find((it) => !it.isError)?.text,
      empty,
      busy: busy || /^(loading|please wait)\b.{0,20}$/i.test(heading ? wordsOf(heading) : text),
    };
  }

  control(element: Element): Control {
    const parent = parentOf(element);
    const lineage = [parent && parentOf(parent), parent, element];
    const control: Control = {
      tag: element.localName,
      path: lineage.map((it) => (it ? kindOf(it) : "")).join(">"),
      marks: marksOf(element),
      method: element.getAttribute("data-method") ?? undefined,
      inFrame: window !== window.top,
      inMenus: this.main ? !holds(this.main, element) : closest(element, isMenu) !== null,
      inLayer: this.layer !== undefined && holds(this.layer.element, element),
    };
    if (element.hasAttribute("hx-delete")) control.method = "delete";
    if (element instanceof HTMLAnchorElement || element instanceof HTMLAreaElement) {
      const isInert = /^(#|javascript:.*)?$/i.test(element.getAttribute("href") ?? "");
      if (!isInert) control.href = element.href;
      if (element.hasAttribute("download")) control.kind = "download";
    }
    if (!matches(element, `${FIELDS}, button`)) return control;
    const field = element as HTMLInputElement;
    const hints = ["name", "id", "autocomplete", "inputmode", "placeholder"];
    control.kind = field.type;
    control.group = field.name;
    control.hints = hints.map((name) => field.getAttribute(name) ?? "").join(" ");
    control.min = field.getAttribute("min") ?? undefined;
    const { form } = field;
    if (form) {
      if (!this.forms.includes(form)) this.forms.push(form);
      // Not the properties, which a field named `action` or `method` would replace.
      const own = (name: string) =>
        field.getAttribute(`form${name}`) ?? Element.prototype.getAttribute.call(form, name);
      control.method ??= form.querySelector<HTMLInputElement>("[name=_method]")?.value;
      control.form = this.forms.indexOf(form);
      control.action = own("action") ?? undefined;
      control.posts = own("method")?.toLowerCase() === "post";
      control.submits = field.type === "submit" || field.type === "image";
    }
    return control;
  }
}
