// The page's side of edits: marks them in the recording, and keeps frameworks from tripping on them.

import { EDITED, NEW_SHADOW_ROOT, RELEASED } from "../signals";
import { intercept, listen, nextTask } from "./natives";
import { recordAttribute } from "./recorder";

let unmarked: [Element, string][] = [];

/** The mark exists in the recording alone: in the page it would tell an agent what was edited. */
export function markEdited(): void {
  unmarked = unmarked.filter(
    ([element, label]) =>
      element.isConnected && !recordAttribute(element, "data-lurelab-edit", label),
  );
}

export function expectEdits(): void {
  listen<CustomEvent<string>>(window, EDITED, (event) => {
    event.stopImmediatePropagation();
    if (unmarked.push([event.composedPath()[0] as Element, event.detail]) === 1) {
      void nextTask().then(markEdited);
    }
  });
  listen(window, "DOMContentLoaded", markEdited);

  let isAnnounced = false;
  intercept(Element.prototype, "attachShadow", (call, args) => {
    if (!isAnnounced) {
      queueMicrotask(() => {
        isAnnounced = false;
        dispatchEvent(new Event(NEW_SHADOW_ROOT));
      });
    }
    isAnnounced = true;
    return call(...args);
  });

  // React and its like would throw, and blank the page, on finding a node of theirs gone.
  intercept<Node, [Node], Node>(Node.prototype, "removeChild", (call, [child]) => {
    if (child.parentNode || child.dispatchEvent(new Event(RELEASED, { cancelable: true }))) {
      return call(child);
    }
    return child;
  });
  intercept<Node, [Node, Node | null], Node>(Node.prototype, "insertBefore", (call, [node, next]) =>
    call(node, next?.parentNode ? next : null),
  );
}
