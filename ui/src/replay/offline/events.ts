// Makes a recording self-contained: it loads nothing from the network and holds no script.
// Nothing in this folder touches the DOM.

import {
  type attributeMutation,
  EventType,
  type eventWithTime,
  type incrementalData,
  IncrementalSource,
  type mutationData,
  NodeType,
  type serializedNodeWithId,
} from "@rrweb/types";
import type { Assets } from "./assets";
import { canvasGap, offlineAttribute } from "./attributes";
import { offlineCss, offlineSheet } from "./css";

/** The attributes of a node or of a mutation. */
type Attributes = Record<string, unknown>;

/** One page's events, parsed from their JSON array and rewritten to use only `assets`. */
export function offlineEvents(json: string, assets: Assets): eventWithTime[] {
  const events = JSON.parse(json) as eventWithTime[];
  const rewriter = new Rewriter(assets);
  for (const event of events) rewriter.event(event);
  return events;
}

/** Mutations name nodes only by id, so this follows the stream and remembers what each one is. */
class Rewriter {
  private base = "";
  private readonly elements = new Map<number, { tag: string; recorded: Attributes }>();
  private readonly textParents = new Map<number, string>();

  constructor(private readonly assets: Assets) {}

  event(event: eventWithTime): void {
    if (event.type === EventType.Meta) this.base = event.data.href;
    else if (event.type === EventType.IncrementalSnapshot) this.change(event.data);
    else if (event.type === EventType.FullSnapshot) {
      this.elements.clear();
      this.textParents.clear();
      this.node(event.data.node, "");
    }
  }

  private css(text: string): string {
    return offlineCss(text, this.base, this.assets);
  }

  private change(data: incrementalData): void {
    switch (data.source) {
      case IncrementalSource.Mutation:
        this.mutation(data);
        break;
      case IncrementalSource.StyleSheetRule:
        for (const added of data.adds ?? []) added.rule = this.css(added.rule);
        data.replace &&= this.css(data.replace);
        data.replaceSync &&= this.css(data.replaceSync);
        break;
      case IncrementalSource.StyleDeclaration:
        if (data.set?.value) data.set.value = this.css(data.set.value);
        break;
      case IncrementalSource.AdoptedStyleSheet:
        for (const added of data.styles?.flatMap(({ rules }) => rules) ?? []) {
          added.rule = this.css(added.rule);
        }
        break;
      case IncrementalSource.Font:
        if (!data.buffer) data.fontSource = this.css(data.fontSource);
        break;
    }
  }

  private mutation({ adds, texts, attributes }: mutationData): void {
    // Elements first: a text may be listed before the element that holds it.
    const isText = ({ node }: (typeof adds)[number]) => node.type === NodeType.Text;
    for (const { node, parentId } of [...adds.filter((a) => !isText(a)), ...adds.filter(isText)]) {
      this.node(node, this.elements.get(parentId)?.tag ?? "");
    }
    for (const text of texts) text.value &&= this.text(text.value, this.textParents.get(text.id));
    for (const change of attributes) this.attributeChange(change);
  }

  private text(text: string, parentTag: string | undefined): string {
    if (parentTag === "script" || parentTag === "noscript") return "";
    return parentTag === "style" ? this.css(text) : text;
  }

  private node(node: serializedNodeWithId, parentTag: string): void {
    if (node.type === NodeType.Text) {
      this.textParents.set(node.id, parentTag);
      node.textContent = this.text(node.textContent, parentTag);
    } else if (node.type === NodeType.Document) {
      for (const child of node.childNodes) this.node(child, "");
    } else if (node.type === NodeType.Element) {
      const tag = node.tagName.toLowerCase();
      const attributes: Attributes = node.attributes;
      this.elements.set(node.id, { tag, recorded: { ...attributes } });
      if (tag === "base" && typeof attributes.href === "string") this.base = attributes.href;
      this.attributes(tag, attributes);
      if (tag === "link") this.inlineSheet(node.id, attributes);
      if (tag === "canvas") this.labelCanvas(node.id, attributes, "");
      for (const child of node.childNodes) this.node(child, tag);
    }
  }

  private attributeChange({ id, attributes }: attributeMutation): void {
    const { tag, recorded } = this.elements.get(id) ?? { tag: "", recorded: {} };
    Object.assign(recorded, attributes);
    const relinked = tag === "link" && ("href" in attributes || "rel" in attributes);
    this.attributes(tag, attributes);
    if (relinked) this.inlineSheet(id, attributes);
    if (tag === "canvas") this.labelCanvas(id, attributes, {});
  }

  private attributes(tag: string, attributes: Attributes): void {
    for (const [name, value] of Object.entries(attributes)) {
      if (typeof value === "string") {
        attributes[name] = offlineAttribute(tag, name, value, this.base, this.assets);
      } else if (name === "style" && value) {
        // A changed style lists properties: a value, a value with its priority, or false.
        const style = value as Record<string, string | [string, string] | false>;
        for (const [property, set] of Object.entries(style)) {
          if (typeof set === "string") style[property] = this.css(set);
          else if (set) set[0] = this.css(set[0]);
        }
      }
    }
  }

  /** The recorder cannot read a sheet from another origin, or one that has not loaded yet. */
  private inlineSheet(id: number, attributes: Attributes): void {
    const { rel, href, disabled } = this.elements.get(id)?.recorded ?? {};
    if (attributes._cssText || typeof rel !== "string" || typeof href !== "string") return;
    if (!/\bstylesheet\b/i.test(rel) || /\balternate\b/i.test(rel) || disabled != null) return;
    const sheet = this.assets.find(href, this.base);
    if (sheet) attributes._cssText = offlineSheet(sheet, this.assets);
  }

  /** `noStyle` is the empty style in the form that applies: text in a node, a list in a change. */
  private labelCanvas(id: number, attributes: Attributes, noStyle: string | object): void {
    const { width, height } = this.elements.get(id)?.recorded ?? {};
    const content = canvasGap(width, height);
    const style = attributes.style === null ? "" : (attributes.style ?? noStyle);
    attributes.style =
      typeof style === "string" ? `${style};content:${content}` : { ...style, content };
  }
}
