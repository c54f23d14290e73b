import type { Area } from "../bindings";

/** Where an element of a replayed page is in that page's viewport, through any frames. */
export function areaOf(element: Element, page: Document): Area {
  const box = element.getBoundingClientRect();
  let { x, y } = box;
  for (let inner = element.ownerDocument; inner !== page;) {
    const frame = inner.defaultView?.frameElement;
    if (!frame) break;
    const outer = frame.getBoundingClientRect();
    x += outer.x + frame.clientLeft;
    y += outer.y + frame.clientTop;
    inner = frame.ownerDocument;
  }
  return { x, y, width: box.width, height: box.height };
}

/** The part of an area that is in a viewport of this size, unless that is next to nothing. */
export function visiblePart(area: Area, size: Pick<Area, "width" | "height">): Area | null {
  const [x, y] = [Math.max(0, area.x), Math.max(0, area.y)];
  const width = Math.min(size.width, area.x + area.width) - x;
  const height = Math.min(size.height, area.y + area.height) - y;
  return width > 2 && height > 2 ? { x, y, width, height } : null;
}
