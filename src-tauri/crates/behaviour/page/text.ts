// The text that a person can see.

import { type Area, areaOf, isShown } from "./dom";

function rangeOf(node: Node): Range {
  const range = document.createRange();
  range.selectNodeContents(node);
  return range;
}

export function visibleNodes(): Text[] {
  const nodes: Text[] = [];
  const walker = document.createTreeWalker(document.body ?? document, NodeFilter.SHOW_TEXT);
  while (walker.nextNode()) {
    const node = walker.currentNode as Text;
    const { width, height } = areaOf(rangeOf(node));
    if (width > 0 && height > 0 && node.parentElement && isShown(node.parentElement)) {
      nodes.push(node);
    }
  }
  return nodes;
}

/** Each text node on a line of its own. */
export function visibleText(): string {
  return visibleNodes()
    .map((node) => node.data.trim())
    .filter(Boolean)
    .join("\n");
}

/** Where a pattern matches, ignoring case. A match may span elements, as with a `span` a letter. */
export function areasOf(pattern: string): Area[] {
  const nodes = visibleNodes();
  function place(offset: number, isEnd: boolean): [Text, number] {
    for (const node of nodes) {
      if (offset < node.length + Number(isEnd)) return [node, offset];
      offset -= node.length;
    }
    throw new RangeError("past the end of the text");
  }
  const text = nodes.map((node) => node.data).join("");
  return [...text.matchAll(new RegExp(pattern, "gi"))].map((match) => {
    const range = document.createRange();
    range.setStart(...place(match.index, false));
    range.setEnd(...place(match.index + match[0].length, true));
    return areaOf(range);
  });
}
