// The page's world and the driver's isolated one share only the DOM, so they talk through events.

/** Fired on the window by the isolated world, to hear of elements that gained a handler. */
export const ASK_HANDLERS = "lurelab:ask";
/** Fired in answer on each such element, with its `Handler` as the detail. */
export const HAS_HANDLER = "lurelab:handler";

/** Fired on the window by the page's world, just before an event that the page's own script made. */
export const MADE_BY_PAGE = "lurelab:own";
/** Fired there when an outside agent's script sets the address, which is the detail. */
export const AGENT_NAVIGATES = "lurelab:goto";

/** `own` answers for the element itself; `listener` may be there on behalf of its descendants. */
export type Handler = "own" | "listener";

/** Fired by the edits' world on what an edit changed, with the edit's label as the detail. */
export const EDITED = "lurelab:edited";
/** Fired on the window by the page's world when an element has gained a shadow root. */
export const NEW_SHADOW_ROOT = "lurelab:shadow";
/** Fired there on a node that an edit took out, when the page goes to remove it too. */
export const RELEASED = "lurelab:released";
