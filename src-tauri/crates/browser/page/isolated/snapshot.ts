// One look at this document, as flat lines that the driver joins with those of other frames.

import { reachablePoint } from "./aim";
import { closest, isFrame, parentOf, tidy } from "./dom";
import { buildMarkup } from "./html";
import { locate } from "./locate";
import { countFrom, knownRef, nextRef, refOf } from "./refs";
import { type Control, Survey } from "./survey";
import { buildTree, type TreeNode } from "./tree";

export interface SnapshotRequest {
  firstRef: number;
  /** Say where each line is drawn. */
  boxes: boolean;
  /** Say which elements the pointer can reach without scrolling. */
  reach: boolean;
  html: boolean;
  survey: boolean;
}

/** Left, top, width and height in the viewport. */
type Box = [number, number, number, number];

interface Line {
  depth: number;
  role?: string;
  name: string;
  states?: string[];
  value?: string;
  ref?: number;
  box?: Box;
  reachable?: boolean;
  frame?: boolean;
  control?: Control;
}

function boxOf(element: Element): Box {
  const { x, y, width, height } = element.getBoundingClientRect();
  // An option, or an element with `display: contents`, has no box of its own.
  const parent = width === 0 && height === 0 && x === 0 && y === 0 && parentOf(element);
  return parent ? boxOf(parent) : [x, y, width, height];
}

export function snapshot(request: SnapshotRequest): object {
  countFrom(request.firstRef);
  const tree: Line[] = [];
  const survey = request.survey ? new Survey() : undefined;
  const refs = new Map<Element, number>();
  const place = (line: Line, element: Element): Line => {
    if (request.boxes) line.box = boxOf(element).map(Math.round) as Box;
    if (line.ref !== undefined && isFrame(element)) line.frame = true;
    return line;
  };
  const add = (node: TreeNode, depth: number): void => {
    const line: Line = { depth, role: node.role, name: node.name };
    if (node.states.length > 0) line.states = node.states;
    if (node.value) line.value = node.value.toWellFormed();
    if (node.target) {
      line.ref = refOf(node.target);
      if (survey) line.control = survey.control(node.target);
      if (request.html) refs.set(node.element, line.ref);
      if (request.reach && reachablePoint(node.target)) line.reachable = true;
    }
    tree.push(place(line, node.element));
    for (const child of node.children) add(child, depth + 1);
  };
  for (const node of buildTree()) add(node, 0);
  const html = (request.html ? buildMarkup(refs) : []).map(({ depth, text, ref, element }) =>
    place({ depth, name: text, ref }, element),
  );
  const structure = survey?.structure();
  return { title: tidy(document.title), tree, html, structure, nextRef: nextRef() };
}

/** The ref of the control that a selector names, or that holds what it names. */
export function refOfSelected(selector: string): number | undefined {
  const named = locate(selector);
  const element = named instanceof HTMLLabelElement ? named.control : named;
  const control = closest(element ?? null, (outer) => knownRef(outer) !== undefined);
  return control ? knownRef(control) : undefined;
}
