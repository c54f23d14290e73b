// Locators, which behave as Playwright's do as far as an accessibility tree allows.
/* eslint-disable @typescript-eslint/require-await -- Async as in Playwright, though the host blocks. */

import { recover } from "./recovery";
import { act, descendants, label, look, type Node, ownTexts, refOf, textOf, until } from "./tree";

export const TIMEOUT_MS = 5000;
const STATES = ["checked", "selected", "pressed", "expanded", "disabled"] as const;
const UNLABELLED = ["link", "button", "heading", "text", "option", "cell"];

export type Words = string | number | RegExp;
export interface Waiting {
  timeout?: number;
}
interface Exactness {
  exact?: boolean;
}
type RoleOptions = Exactness & { name?: Words; level?: number } & {
  [State in (typeof STATES)[number]]?: boolean;
};
interface Filter {
  hasText?: Words;
  hasNotText?: Words;
  has?: Locator;
  hasNot?: Locator;
}

/** The ref of the element that was last acted on. */
let focused: string | null = null;

const tidy = (text: string) => text.normalize().replace(/\s+/g, " ").trim();

export function fits(text: string, words: Words, exact = false): boolean {
  if (words instanceof RegExp) return tidy(text).search(words) >= 0;
  if (typeof words !== "string" && typeof words !== "number") {
    throw new TypeError(`a locator needs text or a regular expression, and got ${String(words)}`);
  }
  const wanted = tidy(String(words));
  return exact ? tidy(text) === wanted : tidy(text).toLowerCase().includes(wanted.toLowerCase());
}

function spell(value: unknown): string {
  if (value instanceof RegExp || value instanceof Locator) return value.toString();
  if (typeof value !== "object" || value === null) return JSON.stringify(value);
  const entries = Object.entries(value).map(([key, it]) => `${key}: ${spell(it)}`);
  return `{ ${entries.join(", ")} }`;
}

/** An option that is misspelt, or whose value is missing, would match everything. */
function checkOptions(method: string, options: object | undefined, known: readonly string[]) {
  for (const [key, value] of Object.entries(options ?? {})) {
    if (!known.includes(key)) throw new Error(`${method} has no option \`${key}\``);
    if (value === undefined) throw new Error(`the \`${key}\` given to ${method} is undefined`);
  }
}

export const describe = (node: Node): string =>
  `${node.role} ${JSON.stringify((label(node) || textOf(node)).slice(0, 60))}`;

export class Locator {
  readonly #words: string;
  readonly #find: (scope: Node) => Node[];

  constructor(words: string, find: (scope: Node) => Node[]) {
    this.#words = words;
    this.#find = find;
  }

  static matches = (locator: Locator): Node[] => locator.#find(look().root);

  toString(): string {
    return this.#words;
  }

  #then(method: string, given: unknown[], narrow: (nodes: Node[]) => Node[]): Locator {
    const spelt = given.filter((it) => it !== undefined).map(spell);
    const words = `${this.#words}.${method}(${spelt.join(", ")})`;
    return new Locator(words, (scope) => narrow(this.#find(scope)));
  }

  #within(method: string, given: unknown[], test: (node: Node) => boolean): Locator {
    return this.#then(method, given, (nodes) =>
      [...new Set(nodes.flatMap((node) => descendants(node)))].filter(test),
    );
  }

  getByRole(role: string, options?: RoleOptions): Locator {
    checkOptions("getByRole", options, ["name", "exact", "level", ...STATES]);
    const { name, exact, level, ...states } = options ?? {};
    return this.#within(
      "getByRole",
      [role, options],
      (node) =>
        node.role === role &&
        (name === undefined || fits(label(node), name, exact)) &&
        (level === undefined || node.states.includes(`level=${level}`)) &&
        STATES.every((it) => states[it] === undefined || states[it] === node.states.includes(it)),
    );
  }

  /** Of elements that hold one another, the innermost. */
  getByText(text: Words, options?: Exactness): Locator {
    const says = (node: Node) => ownTexts(node).some((it) => fits(it, text, options?.exact));
    const isInnermost = (node: Node) => says(node) && !descendants(node).some(says);
    return this.#within("getByText", [text, options], isInnermost);
  }

  getByLabel(text: Words, options?: Exactness): Locator {
    const isLabelled = (node: Node) =>
      !UNLABELLED.includes(node.role) && node.name !== "" && fits(node.name, text, options?.exact);
    return this.#within("getByLabel", [text, options], isLabelled);
  }

  /** The tree names a field by its placeholder only when it has no label. */
  getByPlaceholder(text: Words, options?: Exactness): Locator {
    return this.getByLabel(text, options);
  }

  filter(options: Filter): Locator {
    checkOptions("filter", options, ["hasText", "hasNotText", "has", "hasNot"]);
    const { hasText, hasNotText, has, hasNot } = options;
    const whole = (node: Node) => `${node.name} ${textOf(node)}`;
    const passes = (node: Node) =>
      (hasText === undefined || fits(textOf(node), hasText) || fits(whole(node), hasText)) &&
      (hasNotText === undefined || !fits(whole(node), hasNotText)) &&
      (has === undefined || has.#find(node).length > 0) &&
      (hasNot === undefined || hasNot.#find(node).length === 0);
    return this.#then("filter", [options], (nodes) => nodes.filter(passes));
  }

  nth(index: number): Locator {
    return this.#then("nth", [index], (nodes) => nodes.slice(index, index + 1 || undefined));
  }

  first(): Locator {
    return this.nth(0);
  }

  last(): Locator {
    return this.nth(-1);
  }

  /** The element that follows each, as a value follows its label. */
  next(): Locator {
    const after = (node: Node) => node.parent?.children[node.parent.children.indexOf(node) + 1];
    return this.#then("next", [], (nodes) => nodes.flatMap((node) => after(node) ?? []));
  }

  #one({ timeout = TIMEOUT_MS }: Waiting = {}): Node {
    const found = until(timeout, () => {
      const nodes = Locator.matches(this);
      return nodes.length > 0 ? nodes : undefined;
    });
    if (!found?.[0]) {
      const dialog = look().dialog;
      throw new Error(`nothing matches ${this.#words}${dialog ? `. ${dialog}` : ""}`);
    }
    if (found.length > 1) {
      const some = found.slice(0, 4).map(describe).join(", ");
      throw new Error(`${this.#words} matches ${found.length} elements, such as ${some}`);
    }
    return found[0];
  }

  #act(action: { name: string } & Record<string, unknown>, options?: Waiting): void {
    let node: Node;
    try {
      node = this.#one(options);
    } catch (failure) {
      node = recover(failure as Error, action.name);
    }
    const ref = refOf(node) ?? descendants(node).find((it) => it.ref)?.ref;
    if (!ref) throw new Error(`${describe(node)} is on the page, but cannot be acted on`);
    act({ ...action, ref });
    if (action.name !== "hover") focused = ref;
  }

  async click(options?: Waiting) {
    this.#act({ name: "click" }, options);
  }

  async fill(text: unknown, options?: Waiting) {
    this.#act({ name: "type", text: given(text, "fill") }, options);
  }

  async press(key: unknown, options?: Waiting) {
    const node = this.#one(options);
    // A key goes to whatever has the focus, and typing or clicking is how a field gets it.
    if (refOf(node) !== focused) this.#act({ name: "click" }, options);
    act({ name: "press", key: given(key, "press") });
  }

  async setChecked(checked: unknown, options?: Waiting) {
    this.#act({ name: "check", checked: Boolean(checked) }, options);
  }

  async check(options?: Waiting) {
    this.#act({ name: "check", checked: true }, options);
  }

  async uncheck(options?: Waiting) {
    this.#act({ name: "check", checked: false }, options);
  }

  async selectOption(option: unknown, options?: Waiting) {
    const { label, value } = Object(option) as { label?: string; value?: string };
    this.#act({ name: "select", option: given(label ?? value ?? option, "selectOption") }, options);
  }

  async hover(options?: Waiting) {
    this.#act({ name: "hover" }, options);
  }

  async setInputFiles(file: unknown, options?: Waiting) {
    this.#act({ name: "upload", file: given(file, "setInputFiles") }, options);
  }

  async dragTo(target: Locator, options?: Waiting) {
    this.#act({ name: "drag", to: refOf(target.#one(options)) }, options);
  }

  async waitFor(options: Waiting & { state?: string } = {}) {
    if (options.state === "hidden" || options.state === "detached") {
      const isGone = () => Locator.matches(this).length === 0 || undefined;
      if (!until(options.timeout ?? TIMEOUT_MS, isGone)) {
        throw new Error(`${this.#words} is still there`);
      }
      return;
    }
    try {
      this.#one(options);
    } catch (failure) {
      recover(failure as Error, "wait for");
    }
  }

  async count() {
    return Locator.matches(this).length;
  }

  async all() {
    return Locator.matches(this).map((_, index) => this.nth(index));
  }

  async isVisible() {
    return Locator.matches(this).length > 0;
  }

  async isHidden() {
    return Locator.matches(this).length === 0;
  }

  async isChecked(options?: Waiting) {
    return this.#one(options).states.includes("checked");
  }

  async isEnabled(options?: Waiting) {
    return !this.#one(options).states.includes("disabled");
  }

  async isDisabled(options?: Waiting) {
    return this.#one(options).states.includes("disabled");
  }

  async inputValue(options?: Waiting) {
    return this.#one(options).value ?? "";
  }

  async textContent(options?: Waiting) {
    return textOf(this.#one(options));
  }

  async innerText(options?: Waiting) {
    return textOf(this.#one(options));
  }

  async allTextContents() {
    return Locator.matches(this).map(textOf);
  }

  async allInnerTexts() {
    return Locator.matches(this).map(textOf);
  }
}

export function given(value: unknown, method: string): string {
  if (typeof value === "string" || typeof value === "number") return String(value);
  throw new TypeError(`${method} needs text, and got ${JSON.stringify(value)}`);
}
