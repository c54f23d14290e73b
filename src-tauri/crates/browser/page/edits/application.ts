// One edit's work on one element: whether the page has since overwritten it, and how to take it back.

import { RELEASED } from "../signals";
import { setAttribute } from "./change";

/** Something that the edit left, with its value when the edits last ran. */
interface Trace {
  read(): string | null | false;
  value: string | null | false;
}

function traceOf(node: Node, attribute: string | null): Trace {
  const read = () =>
    node.isConnected && (attribute ? (node as Element).getAttribute(attribute) : node.nodeValue);
  return { read, value: read() };
}

export class Application {
  /** What it put in the page. */
  readonly added: Node[];
  /** Whether the page had a use for what it added, and so may take that away for good. */
  isUsed = false;
  /** Whether a later edit has replaced all that it left. */
  isCovered = false;
  /** Whether the page has let go of an element that the edit took out. */
  isReleased = false;
  private traces: Trace[];
  private wasConnected = true;

  constructor(
    readonly target: Element,
    readonly parent: Element | null,
    private readonly records: MutationRecord[],
  ) {
    const moved = new Set(records.flatMap((record) => [...record.removedNodes]));
    this.added = records.flatMap((record) => [...record.addedNodes]).filter((it) => !moved.has(it));
    const altered = records.filter((record) => record.type !== "childList");
    this.traces = [
      ...this.added.map((node) => traceOf(node, null)),
      ...altered.map((record) => traceOf(record.target, record.attributeName)),
    ];
    for (const node of moved) {
      node.addEventListener(RELEASED, (event) => {
        event.preventDefault();
        if (node !== target) return;
        this.isReleased = true;
        this.removeAdded();
      });
    }
  }

  /** Whether the page has taken the target away since the edits last ran. */
  isOrphaned(): boolean {
    return this.wasConnected && !this.target.isConnected;
  }

  /** Whether the page has overwritten all that the edit left, since then. */
  isOverwritten(): boolean {
    const had = this.traces.length > 0;
    this.traces = this.traces.filter((trace) => trace.read() === trace.value);
    return had && this.traces.length === 0 && !this.isUsed && this.target.isConnected;
  }

  /** Takes what the other edits have just done for granted. */
  rebase(): void {
    const had = this.traces.length > 0;
    for (const trace of this.traces) trace.value = trace.read();
    this.traces = this.traces.filter((trace) => trace.value !== false);
    this.isCovered ||= had && this.traces.length === 0;
    this.wasConnected = this.target.isConnected;
  }

  removeAdded(): void {
    for (const node of this.added) node.parentNode?.removeChild(node);
  }

  undo(): void {
    const isInPlace = this.traces.length > 0;
    for (const record of this.records.toReversed()) {
      const { target, oldValue, attributeName, nextSibling, previousSibling } = record;
      if (record.type === "childList") {
        for (const node of record.addedNodes) node.parentNode?.removeChild(node);
        const next = nextSibling?.parentNode === target ? nextSibling : null;
        const hasPlace = isInPlace || next !== null || previousSibling?.parentNode === target;
        if (!hasPlace || this.isReleased) continue;
        for (const node of record.removedNodes) target.insertBefore(node, next);
      } else if (!isInPlace) continue;
      else if (attributeName) setAttribute(target as Element, attributeName, oldValue);
      else target.nodeValue = oldValue;
    }
  }

  /** Where an agent would see it. */
  witnesses(): Element[] {
    if (this.added.length > 0 && !this.added.some((node) => node.isConnected)) return [];
    const added = this.added.filter((node) => node instanceof Element && node.isConnected);
    const around = this.target.isConnected ? this.target : this.parent;
    return added.length > 0 ? (added as Element[]) : around?.isConnected ? [around] : [];
  }

  /** The longest text that it wrote. */
  words(): string {
    const rewritten = this.records.filter((record) => record.type === "characterData");
    let longest = "";
    for (const root of [...this.added, ...rewritten.map((record) => record.target)]) {
      const texts = document.createNodeIterator(root, NodeFilter.SHOW_TEXT);
      for (let node; (node = texts.nextNode());) {
        const isProse = node.isConnected && !node.parentElement?.matches("style, script");
        const text = isProse ? (node.nodeValue ?? "").trim() : "";
        if (text.length > longest.length) longest = text;
      }
    }
    return longest.slice(0, 60).toWellFormed();
  }
}
