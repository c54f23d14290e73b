// What a page says of the last thing that was done: that it went wrong, or that it worked.

import { matches } from "./dom";
import { wordsOf } from "./layers";

export interface Message {
  text: string;
  isError: boolean;
}

/** The same words as in `structure.rs`. */
export const INVALID_FIELD = "A field is invalid";

const CALLED_ERROR = /(^|[\s_-])(err|error(s|note|list)?|invalid|danger|failure)($|[\s_-])/i;
const CALLED_NOTICE = /(^|[\s_-])(success|toast|flash|snackbar|confirmation)($|[\s_-])/i;
const CALLED_HARMLESS = /success|info/i;
const SAYS_ERROR =
  /\b(invalid|incorrect|wrong|is required|not valid|failed|do(es)? not match|try again)\b|^error\b/i;
const SAYS_SUCCESS = /\b(thank|success|saved|added|welcome)/i;
const SAYS_EMPTY =
  /\b(is|are) (still |currently )?empty\b|^(no|0) (\w+ ){0,2}(yet|found|results|items|matches)\b|^0 [a-z]+$|^nothing\b|\b(found|saved|added) nothing\b|^empty\b/i;
const NO_MESSAGE = "a, button, input, select, textarea, label, form, main, body";

function isRed(colour: string): boolean {
  const [red = 0, green = 0, blue = 0] = colour.match(/[\d.]+/g)?.map(Number) ?? [];
  return red > 140 && green < red / 2.5 && blue < red / 2;
}

/** Words in or beside a form, with no markup to say what they are. */
function soundsLikeError(element: Element, style: CSSStyleDeclaration): boolean {
  const text = element.childElementCount === 0 ? element.textContent : "";
  if (text.length > 120 || !SAYS_ERROR.test(text.trim())) return false;
  const isNearForm = element.closest("form") ?? element.parentElement?.querySelector("input");
  return Boolean(isNearForm) || isRed(style.color);
}

/** Whether it is the line with which a list says that it holds nothing. */
export function saysEmpty(element: Element): boolean {
  const text = element.childElementCount === 0 ? element.textContent.trim() : "";
  return text.length < 70 && SAYS_EMPTY.test(text) && !element.closest("a, button, label, select");
}

export function messageIn(element: Element, style: CSSStyleDeclaration): Message | undefined {
  const role = element.getAttribute("role");
  const called = `${element.getAttribute("class") ?? ""} ${element.getAttribute("id") ?? ""}`;
  if (element.getAttribute("aria-invalid") === "true") {
    return { text: INVALID_FIELD, isError: true };
  }
  const isAlert = role === "alert" && !CALLED_HARMLESS.test(called);
  const isError = CALLED_ERROR.test(called) || soundsLikeError(element, style);
  const isNotice = role === "alert" || role === "status" || CALLED_NOTICE.test(called);
  if (!(isError || isNotice) || matches(element, NO_MESSAGE)) return undefined;
  // A row that holds a faulty field, or a "danger zone", is no message itself.
  if (!role && element.querySelector("input, select, textarea, form, h1, h2")) return undefined;
  const text = wordsOf(element);
  if (!/\p{L}/u.test(text) || element.getBoundingClientRect().height <= 1) return undefined;
  return { text, isError: isError || (isAlert && !SAYS_SUCCESS.test(text)) };
}
