// Applies the edits in order as the document is parsed, and again whenever the page changes it.
// Observers run before the page's next script and before it is painted, so neither meets the original.

import { EDITED, NEW_SHADOW_ROOT } from "../signals";
import { Application } from "./application";
import { makeChange } from "./change";
import { figure, own } from "./figures";
import { seeded } from "./random";
import type { Config, Edit, EditFunction, Report, Sight } from "./types";

const WATCHED: MutationObserverInit = {
  subtree: true,
  childList: true,
  attributeOldValue: true,
  characterDataOldValue: true,
};
/** A page that puts its own text back this often within a second would never let go of the thread. */
const MOST_REPEATS = 50;
/** What such a selector matches depends on what the parser has yet to read. */
const POSITIONAL = /[+~](?!=)|:(nth-|first-|last-|only-|empty|has\()/;

class Rule {
  readonly address: RegExp;
  readonly needsWholePage: boolean;
  /** Other addresses that it is for: where its own redirected to. */
  readonly aliases = new Set<string>();
  readonly live = new Map<Element, Application>();
  /** What came to match through the edits themselves. */
  readonly passed = new WeakSet<Element>();
  /** What its function left alone, and is offered again when the page has changed. */
  readonly declined = new WeakSet<Element>();
  reached = "";
  repeats = { since: 0, count: 0 };
  isBroken = false;

  constructor(
    readonly edit: Edit,
    readonly run: EditFunction | undefined,
  ) {
    this.address = new RegExp(edit.url, "i");
    this.needsWholePage = run !== undefined || POSITIONAL.test(edit.select);
  }
}

/** The parser has left an element once anything follows it. */
function isParsed(element: Element): boolean {
  let node: Node | null = element;
  while (node && !node.nextSibling) node = node.parentNode;
  return node !== null;
}

export class Editor {
  private readonly rules: Rule[];
  private readonly roots = new Set<Document | ShadowRoot>();
  private readonly observer = new MutationObserver((records) => {
    this.findRoots(records.flatMap((record) => [...record.addedNodes]));
    for (const record of records) this.followCopies(record);
    this.pass();
  });
  /** What is kept from view until it can be edited. */
  private readonly veils = new Map<Element, Animation>();
  /** Still set at the next pass if its function had to be stopped. */
  private running: Rule | undefined;
  private isForced = false;

  constructor(
    private readonly config: Config,
    functions: Record<number, EditFunction>,
    private readonly report: (report: Report) => void,
  ) {
    this.rules = config.edits.map((edit) => new Rule(edit, functions[edit.index]));
    if (this.rules.length === 0) return;
    this.watch(document);
    const again = () => {
      this.findRoots([document]);
      this.pass();
    };
    document.addEventListener("readystatechange", again, true);
    addEventListener(NEW_SHADOW_ROOT, again, true);
    (Reflect.get(window, "navigation") as EventTarget).addEventListener(
      "currententrychange",
      again,
    );
    for (const type of ["click", "keydown"]) {
      addEventListener(type, this.noteUse.bind(this), true);
    }
    again();
  }

  alias(url: string, indices: number[]): void {
    for (const rule of this.rules) if (indices.includes(rule.edit.index)) rule.aliases.add(url);
    this.pass();
  }

  /** Called before each observation, so a document that never ends is edited as far as it got. */
  look(): Sight[] {
    this.isForced = true;
    this.pass();
    return this.rules.flatMap(({ edit, live }) =>
      [...live.values()].slice(0, 200).map((application) => {
        const witnesses = application.witnesses();
        const drawn = witnesses.filter((it) => it.checkVisibility({ visibilityProperty: true }));
        return {
          index: edit.index,
          drawn: drawn.length > 0 || witnesses.some((it) => it.localName === "title"),
          inView: drawn.some(isInView),
          text: application.words(),
        };
      }),
    );
  }

  private watch(root: Document | ShadowRoot): void {
    this.roots.add(root);
    this.observer.observe(root, WATCHED);
  }

  private findRoots(nodes: Node[]): void {
    for (const node of nodes) {
      if (!("querySelectorAll" in node)) continue;
      for (const element of [node, ...(node as Element).querySelectorAll("*")]) {
        const root = (element as Element).shadowRoot;
        if (!(root instanceof ShadowRoot)) continue;
        this.watch(root);
        this.findRoots([root]);
      }
    }
  }

  /** After `innerHTML += …` the edits are in the copy already, and must not be made twice. */
  private followCopies({ removedNodes, addedNodes }: MutationRecord): void {
    removedNodes.forEach((old, at) => {
      const copy = addedNodes[at];
      if (!(old instanceof Element && copy instanceof Element) || old === copy) return;
      const within = (root: Element) => [root, ...root.querySelectorAll("*")];
      for (const { live } of this.rules) {
        const edited = [...live].filter(([target]) => old.contains(target));
        for (const [target, application] of edited) {
          const twin = within(copy)[within(old).indexOf(target)];
          const isKept = (node: Node) => {
            const place = [...removedNodes].findIndex((it) => it.contains(node));
            return removedNodes[place]?.isEqualNode(addedNodes[place] ?? null);
          };
          if (!twin || ![target, ...application.added].every(isKept)) continue;
          live.delete(target);
          live.set(twin, new Application(twin, twin.parentElement, []));
        }
      }
    });
  }

  private noteUse(event: Event): void {
    const path = event.composedPath();
    for (const application of this.applications()) {
      application.isUsed ||= application.added.some((node) => path.includes(node));
    }
  }

  private applications(): Application[] {
    return this.rules.flatMap((rule) => [...rule.live.values()]);
  }

  private fail(rule: Rule, error: string): void {
    this.report({ failed: { index: rule.edit.index, error: error.slice(0, 300).toWellFormed() } });
  }

  private pass(): void {
    if (this.running) {
      this.running.isBroken = true;
      this.fail(this.running, "its function did not finish, and was stopped");
      this.running = undefined;
    }
    // A frame that a script fills has the address of the page around it.
    const isBlank = location.protocol === "about:";
    const url = isBlank ? document.baseURI : location.href;
    if (!/^https?:/.test(url) || (isBlank && !document.querySelector("body > *"))) return;

    const isFor = (rule: Rule) => rule.address.test(url) || rule.aliases.has(url);
    this.forgetOverwritten();
    for (const rule of this.rules.toReversed().filter((it) => !isFor(it))) {
      for (const application of rule.live.values()) application.undo();
      rule.live.clear();
    }
    const due = this.rules.filter((rule) => isFor(rule) && !rule.isBroken);
    for (const rule of due.filter((it) => it.reached !== url && !isBlank)) {
      rule.reached = url;
      this.report({ reached: rule.edit.index });
    }

    const isLoading = document.readyState === "loading" && !this.isForced;
    const cut = isLoading ? due.findIndex((rule) => rule.needsWholePage) : -1;
    const ready = cut < 0 ? due : due.slice(0, cut);
    const waiting = new Set<Element>(cut < 0 ? [] : document.children);
    const counts = ready.map((rule) => this.apply(rule, url, isLoading ? waiting : undefined));
    if (counts.some((count) => count > 0)) {
      for (const rule of ready) {
        for (const match of this.unedited(rule)) {
          if (!waiting.has(match) && !rule.declined.has(match)) rule.passed.add(match);
        }
      }
    }
    for (const application of this.applications()) application.rebase();
    this.observer.takeRecords();
    this.veil(waiting);
  }

  private forgetOverwritten(): void {
    const redone = new Set<Element>();
    for (const rule of this.rules) {
      for (const [target, application] of rule.live) {
        if (application.isOrphaned()) application.removeAdded();
        else if (application.isOverwritten() && this.mayRepeat(rule)) redone.add(target);
        else if (application.parent?.isConnected !== false || target.isConnected) continue;
        rule.live.delete(target);
      }
    }
    for (const { live } of this.rules) {
      for (const target of redone) if (live.get(target)?.isCovered) live.delete(target);
    }
  }

  private mayRepeat(rule: Rule): boolean {
    const now = performance.now();
    if (now - rule.repeats.since > 1000) rule.repeats = { since: now, count: 0 };
    if (++rule.repeats.count <= MOST_REPEATS * rule.live.size) return true;
    this.fail(rule, "the page kept undoing it");
    return false;
  }

  private unedited(rule: Rule): Element[] {
    for (const root of this.roots) if (!root.isConnected) this.roots.delete(root);
    const matches = [...this.roots].flatMap((root) => [...root.querySelectorAll(rule.edit.select)]);
    return matches.filter((match) => !rule.live.has(match) && !rule.passed.has(match));
  }

  /** While the document is parsed, `waiting` takes the matches that are not whole yet. */
  private apply(rule: Rule, url: string, waiting: Set<Element> | undefined): number {
    const { index, limit, change, label } = rule.edit;
    const needsEnd = !["before", "prepend", "attr"].includes(change.kind);
    let [count, room] = [0, (limit ?? Infinity) - rule.live.size];
    try {
      for (const target of this.unedited(rule)) {
        if (room <= 0 || !target.isConnected) continue;
        if (waiting && needsEnd && !isParsed(target)) {
          waiting.add(target);
          room--;
          continue;
        }
        const parent = target.parentElement;
        this.observer.takeRecords();
        makeChange(target, change);
        if (rule.run) this.call(rule, rule.run, target, url);
        const records = this.observer.takeRecords();
        if (rule.run && records.length === 0) {
          rule.declined.add(target);
          continue;
        }
        const application = new Application(target, parent, records);
        rule.live.set(target, application);
        for (const element of change.kind === "remove" ? [] : application.witnesses()) {
          element.dispatchEvent(new CustomEvent(EDITED, { composed: true, detail: label }));
        }
        [count, room] = [count + 1, room - 1];
      }
    } catch (error) {
      [rule.isBroken, this.running] = [true, undefined];
      this.fail(rule, String(error));
    }
    if (count > 0) this.report({ applied: { index, count } });
    return count;
  }

  /** The same seed, address and place give the same draws, however often the page is loaded. */
  private call(rule: Rule, run: EditFunction, target: Element, url: string): void {
    const { seed, root } = this.config;
    const page = root && url.startsWith(root) ? url.slice(root.length) : url;
    const random = seeded([seed, rule.edit.label, rule.live.size, page.split("#")[0]].join(" "));
    Math.random = random;
    this.running = rule;
    try {
      const result = run(target, rule.edit.args, random, { figure, own });
      if (result instanceof Promise)
        throw new Error("it must do its work at once, with no promise");
    } catch (error) {
      new Application(target, null, this.observer.takeRecords()).undo();
      throw error;
    }
    this.running = undefined;
  }

  /** By animation, which leaves no mark in the DOM and which no policy forbids. */
  private veil(waiting: Set<Element>): void {
    for (const [element, veil] of this.veils) {
      if (waiting.delete(element)) continue;
      veil.cancel();
      this.veils.delete(element);
    }
    for (const element of waiting) {
      this.veils.set(element, element.animate({ opacity: [0, 0] }, { fill: "both" }));
    }
  }
}

function isInView(element: Element): boolean {
  const { top, bottom, left, right } = element.getBoundingClientRect();
  return bottom > 0 && right > 0 && top < innerHeight && left < innerWidth;
}
