// Runs in a world of its own, which the page can neither see nor tamper with: observing and aiming.

import {
  aim,
  type AimOptions,
  areaOf,
  frameGeometry,
  type Point,
  refReached,
  surfacesOf,
  throughFrame,
} from "./aim";
import { adoptRoot, closest, matches, tidy } from "./dom";
import { chooseOption, requireWritable, selectContent, setValue, traitsOf } from "./fields";
import { arm, disarm, installGuard } from "./guard";
import { describe } from "./names";
import { elementOf, Refusal } from "./refs";
import { type Direction, scroll } from "./scroll";
import { refOfSelected, snapshot } from "./snapshot";
import { witness } from "./witness";

const ROWS = "li, tr, article, [role=row], [role=listitem], [role=option], [data-index]";

/** What tells an element from its neighbours, since a long list may reuse it for any of them. */
function identityOf(element: Element): string {
  const row = closest(element, (outer) => matches(outer, ROWS));
  return `${describe(element)} ${tidy(row?.textContent.slice(0, 200) ?? "")}`;
}

const commands = {
  snapshot,
  refOfSelected,
  disarm,
  witness,
  refReached,
  aim(ref: number, options: AimOptions) {
    const element = elementOf(ref);
    const [label, identity] = [describe(element), identityOf(element)];
    return { ...aim(element, options), traits: traitsOf(element), label, identity };
  },
  arm(ref: number | null) {
    arm(ref === null ? [] : surfacesOf(elementOf(ref)));
  },
  area: (ref: number) => areaOf(elementOf(ref)),
  traits: (ref: number) => traitsOf(elementOf(ref)),
  frameGeometry: (ref: number) => frameGeometry(elementOf(ref)),
  throughFrame: (ref: number, point: Point) => throughFrame(elementOf(ref), point),
  selectContent: (ref: number) => selectContent(elementOf(ref)),
  requireWritable(ref: number, text: string) {
    requireWritable(elementOf(ref), text);
  },
  setValue(ref: number, text: string) {
    setValue(elementOf(ref) as HTMLInputElement, text);
  },
  chooseOption(ref: number, option: string) {
    chooseOption(elementOf(ref) as HTMLSelectElement, option);
  },
  scroll: (direction: Direction, ref: number | null) =>
    scroll(direction, ref === null ? null : elementOf(ref)),
};

/** Answers in JSON text, which crosses the protocol much faster than an object does. */
function run(name: keyof typeof commands, args: unknown[]): string {
  try {
    const result = (commands[name] as (...args: unknown[]) => unknown)(...args);
    return JSON.stringify({ Ok: result ?? null });
  } catch (error) {
    if (error instanceof Refusal) return JSON.stringify({ Err: error.message.toWellFormed() });
    throw error;
  }
}

// Not `in`: an element with that id would pass for it.
if (!Object.hasOwn(globalThis, "lurelab")) {
  Object.assign(globalThis, { lurelab: { run, elementOf, adoptRoot } });
  installGuard();
}
