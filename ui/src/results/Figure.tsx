import { type KeyboardEvent, useEffect, useLayoutEffect, useRef } from "react";
import { loadFigureFonts } from "./fonts";
import { nearest } from "./nearest";
import "./Figure.css";

/** Pixels for each unit of the drawing, at which its smallest text reads well on a screen. */
const ZOOM = 1.2;

interface FigureProps {
  svg: string;
  selected?: string;
  onSelect: (cell: string) => void;
}

const cellsOf = (root: Element | null) => [
  ...(root?.querySelectorAll<SVGGElement>("g[data-cell]") ?? []),
];

/** The cell's background takes the focus, so that its label need not repeat the cell's text. */
const buttonOf = (cell: SVGGElement | undefined) => cell?.querySelector<SVGElement>(".cell");

const cellAt = (target: EventTarget | null) =>
  target instanceof Element ? target.closest<SVGGElement>("g[data-cell]") : null;

/** The SVG that is exported, with its marks made into buttons. */
export function Figure({ svg, selected, onSelect }: FigureProps) {
  const paper = useRef<HTMLDivElement>(null);

  useEffect(loadFigureFonts, []);

  useLayoutEffect(() => {
    const root = paper.current;
    if (!root) return;
    const focused = root.contains(document.activeElement) ? cellAt(document.activeElement) : null;
    const drawing = new DOMParser().parseFromString(svg, "image/svg+xml").documentElement;
    // As an image, its cells would be hidden from a screen reader.
    drawing.setAttribute("role", "group");
    root.style.width = `${ZOOM * Number(drawing.getAttribute("viewBox")?.split(" ")[2])}px`;
    root.replaceChildren(drawing);
    const cells = cellsOf(root);
    for (const cell of cells) {
      cell.setAttribute("role", "group");
      buttonOf(cell)?.setAttribute("role", "button");
      buttonOf(cell)?.setAttribute("aria-label", cell.ariaLabel ?? "");
      buttonOf(cell)?.setAttribute("tabindex", "-1");
    }
    buttonOf(cells.find((cell) => cell.dataset.cell === focused?.dataset.cell))?.focus();
  }, [svg]);

  useEffect(() => {
    const cells = cellsOf(paper.current);
    const tabStop = cells.find((cell) => cell.dataset.cell === selected) ?? cells[0];
    for (const cell of cells) {
      buttonOf(cell)?.setAttribute("aria-pressed", String(cell.dataset.cell === selected));
      buttonOf(cell)?.setAttribute("tabindex", cell === tabStop ? "0" : "-1");
    }
  }, [svg, selected]);

  useEffect(() => {
    const cell = cellsOf(paper.current).find((cell) => cell.dataset.cell === selected);
    cell?.scrollIntoView({ block: "nearest" });
  }, [selected]);

  const select = (target: EventTarget) => {
    const cell = cellAt(target) ?? undefined;
    buttonOf(cell)?.focus();
    if (cell?.dataset.cell !== undefined) onSelect(cell.dataset.cell);
  };

  const onKeyDown = (event: KeyboardEvent) => {
    const cell = cellAt(event.target);
    if (!cell) return;
    if (event.key === "Enter" || event.key === " ") select(cell);
    else if (event.key.startsWith("Arrow")) {
      const boxOf = (cell: Element) => cell.getBoundingClientRect();
      buttonOf(nearest(cell, cellsOf(paper.current), event.key, boxOf))?.focus();
    } else return;
    event.preventDefault();
  };

  return (
    <div
      ref={paper}
      className="figure"
      onClick={(event) => select(event.target)}
      onKeyDown={onKeyDown}
    />
  );
}
