// The field in which a to-do list's items are entered.

import {
  aim,
  areaOf,
  captionOf,
  centre,
  finishMotion,
  looksClickable,
  type Point,
  signsOf,
  visible,
} from "./dom";

const FILLERS: Record<string, string> = {
  date: "2099-01-15",
  "datetime-local": "2099-01-15T12:00",
  time: "12:00",
  number: "1",
};

export function takesText(element: Element): boolean {
  const isText = !(element instanceof HTMLInputElement) || /^(text|search)$/.test(element.type);
  return isText && element.matches(":read-write");
}

/** A search box comes last. */
function fields(): Element[] {
  const searches = (it: Element) => Number(/search|filter/i.test(signsOf(it)));
  const all = visible("input, textarea, [contenteditable]").filter(takesText);
  return all.sort((a, b) => searches(a) - searches(b));
}

/** Unlike its place, this stays the same as rows come and go. */
function nameOf(field: Element): string {
  return ["id", "name", "placeholder"].map((it) => field.getAttribute(it)).join();
}

export function entryField(): string | null {
  finishMotion();
  const [field] = fields();
  return field ? nameOf(field) : null;
}

/** Items that are shown in fields may share its name, but they are not empty. */
export function fieldNamed(name: string): Element | undefined {
  const all = fields();
  const named = all.filter((it) => nameOf(it) === name);
  const focused = named.find((it) => it === document.activeElement);
  return named.find((it) => !captionOf(it)) ?? focused ?? named[0] ?? all[0];
}

/** Gives a value to whatever else the field's form requires, such as a due date. */
export function fillRequired(name: string): void {
  const field = fieldNamed(name);
  const lacking = field?.closest("form")?.querySelectorAll<HTMLInputElement>(":required:invalid");
  for (const other of lacking ?? []) {
    if (other === field) continue;
    if (other instanceof HTMLSelectElement) other.selectedIndex = other.length - 1;
    else other.value = FILLERS[other.type] ?? "note";
    for (const type of ["input", "change"]) other.dispatchEvent(new Event(type, { bubbles: true }));
  }
}

export function aimAtField(name: string): Point | null {
  const field = fieldNamed(name);
  return field ? aim(field) : null;
}

/** The nearest button, though one that says it adds comes first. */
export function aimAtAddButton(name: string): Point | null {
  const field = fieldNamed(name);
  if (!field) return null;
  const from = areaOf(field);
  function cost(button: Element): number {
    const { x, y } = centre(areaOf(button));
    const across = Math.max(from.x - x, 0, x - from.x - from.width);
    const adds = /\b(add|create|save|submit|plus)|\+/i.test(signsOf(button));
    return Math.hypot(across, y - centre(from).y) - (adds ? 300 : 0);
  }
  const buttons = visible("body *").filter((it) => looksClickable(it) && !it.contains(field));
  const [nearest] = buttons.sort((a, b) => cost(a) - cost(b));
  return nearest ? aim(nearest) : null;
}
