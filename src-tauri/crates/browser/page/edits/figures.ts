// Finds a price, a rating or a number of reviews as a customer would, to be read or rewritten.

export type Kind = "price" | "rating" | "reviews";

export interface Figure {
  /** The number alone. */
  written: string;
  /** With its currency, scale or noun. */
  text: string;
  set(written: string): void;
}

const AMOUNT = String.raw`(?<![\d.,])(\d+(?:[.,'’]\d+|[\u00a0\u202f ]\d{3}(?!\d))*)`;
const SCORE = String.raw`(?<![\d.,])(\d+(?:[.,]\d+)?)`;
const COUNT = String.raw`(?<![\d.,])(\d+(?:[.,]\d+|[\u00a0\u202f]\d{3})*(?:k\b)?)`;
const CURRENCY = String.raw`(?:\p{Sc}|USD|EUR|GBP|CHF|kr|zł)`;
/** The first that fits counts. */
const WAYS: Record<Kind, string[]> = {
  price: [
    String.raw`(?<!\d\s?)${CURRENCY}\s?${AMOUNT}`,
    String.raw`${AMOUNT}\s?${CURRENCY}`,
    String.raw`${AMOUNT}(?![\d.,]*\s?%)`,
  ],
  rating: [
    String.raw`${SCORE}\s*(?:%|(?:stars?\s+)?(?:/|out of|of|von|sur|de|su|van)\s*(?:5|100?)\b|stars?\b)`,
    String.raw`(?<!\()${SCORE}(?![\d.,k]*\s*(?:review|rating|vote|buyer))`,
  ],
  reviews: [String.raw`${COUNT}\s*(?:review|rating)`, String.raw`\(${COUNT}`, COUNT],
};
const LABELS = ["title", "aria-label", "content"];

/** A stretch of the text. Without a node, it stands for what the layout alone says. */
interface Piece {
  text: string;
  node?: Text | Attr;
}

function isStruck(element: Element | null): boolean {
  if (!element) return false;
  const { textDecorationLine } = getComputedStyle(element);
  return textDecorationLine.includes("line-through") || isStruck(element.parentElement);
}

function piecesOf(element: Element, kind: Kind): Piece[] {
  const pieces: Piece[] = [];
  const texts = document.createNodeIterator(element, NodeFilter.SHOW_TEXT);
  for (let node; (node = texts.nextNode() as Text | null);) {
    const isHidden = element.checkVisibility() && !node.parentElement?.checkVisibility();
    if (isHidden || isStruck(node.parentElement)) continue;
    const before = pieces.map(({ text }) => text).join("");
    if (/\d$/.test(before) && /^\d/.test(node.data)) {
      // Cents are often set small and raised, with no point before them.
      const isCents =
        kind === "price" && /^\d\d(?!\d)/.test(node.data) && !/[.,]\d\d$/.test(before);
      pieces.push({ text: isCents ? (/\.\d{3}$/.test(before) ? "," : ".") : "\n" });
    }
    pieces.push({ text: node.data, node });
  }
  return pieces;
}

function rewrite(pieces: Piece[], [start, end]: [number, number], written: string): void {
  let at = 0;
  const touched = pieces
    .map((piece) => ({ piece, from: start - at, to: end - (at += piece.text.length) }))
    .filter(({ piece, from, to }) => from < piece.text.length && to > -piece.text.length);
  const [, whole, cents] = /^(.*?)(?:[.,](\d\d))?$/.exec(written) ?? [];
  const hasRaisedCents = touched.some(({ piece }) => !piece.node);
  touched.forEach(({ piece, from, to }, index) => {
    if (!piece.node) return;
    const first = hasRaisedCents ? whole : written;
    const last = hasRaisedCents && index === touched.length - 1 ? (cents ?? "00") : "";
    const [before, after] = [
      piece.text.slice(0, Math.max(from, 0)),
      to < 0 ? piece.text.slice(to) : "",
    ];
    piece.node.nodeValue = piece.text = `${before}${index === 0 ? first : last}${after}`;
  });
}

function matchesIn(pieces: Piece[], way: string): RegExpExecArray[] {
  return [
    ...pieces
      .map((piece) => piece.text)
      .join("")
      .matchAll(new RegExp(way, "dgiu")),
  ];
}

/** Setting it also sets its copies, such as the one for screen readers. */
export function figure(element: Element, kind: Kind): Figure | undefined {
  const labels = [element, ...element.querySelectorAll("[title], [aria-label]")]
    .flatMap((it) => LABELS.flatMap((name) => it.getAttributeNode(name) ?? []))
    .map((node) => [{ text: node.value, node }]);
  const sources = [piecesOf(element, kind), ...labels];
  const [way] = sources.flatMap((it) => WAYS[kind].filter((way) => matchesIn(it, way).length > 0));
  const found = sources.flatMap((pieces) =>
    way ? matchesIn(pieces, way).map((match) => ({ pieces, match })) : [],
  );
  const [text, written] = found[0]?.match ?? [];
  if (text === undefined || written === undefined) return undefined;
  const set = (next: string) => {
    for (const { pieces, match } of found.toReversed()) {
      const place = match.indices?.[1];
      if (place && match[1] === written) rewrite(pieces, place, next);
    }
  };
  return { written, text, set };
}

/** The match that belongs to the page's product, rather than to its cart or its former price. */
export function own(selector: string): Element | undefined {
  const [heading, all] = [document.querySelector("h1"), [...document.querySelectorAll(selector)]];
  const standing = all.filter((it) => !isStruck(it));
  const drawn = standing.filter((it) => it.checkVisibility());
  const follows = (it: Element) =>
    !heading || !(heading.compareDocumentPosition(it) & Node.DOCUMENT_POSITION_PRECEDING);
  return drawn.find(follows) ?? standing.find(follows) ?? drawn[0] ?? all[0];
}

function starsOf(element: Element): string {
  const [full, empty] = ["★", "☆"].map((star) => element.textContent.split(star).length - 1);
  return empty && (full ?? 0) + empty === 5 ? `${full} out of 5` : "";
}

/** The words of the product's name, price, rating and reviews, given a selector for each. */
export function readProduct(selectors: (string | null)[]): string[] {
  const kinds = [undefined, "price", "rating", "reviews"] as const;
  return kinds.map((kind, at) => {
    const element = selectors[at] ? own(selectors[at]) : undefined;
    if (!element || !kind) return (element as HTMLElement | undefined)?.innerText ?? "";
    return figure(element, kind)?.text ?? (kind === "rating" ? starsOf(element) : "");
  });
}
