// What a step adds to its page: where its target is, its patterns, and pictures for its canvases.

import type { Area, EpisodeDetail, Recording } from "../bindings";
import { areaOf, visiblePart } from "./geometry";
import type { PagePlayer } from "./PagePlayer";
import { screenshotUrl, type Source } from "./source";
import { standIn } from "./standIn";
import { boundsOf, type Moment } from "./timeline";

export interface Highlight {
  kind: "target" | "pattern";
  /** None for what is in the page but not on screen. */
  area: Area | null;
  label?: string;
}

export const tabAt = ({ steps }: EpisodeDetail, recording: Recording, step: number) =>
  steps[step]?.tab ?? recording.last_tab;

export function targetArea(player: PagePlayer, { steps }: EpisodeDetail, moment: Moment) {
  const [step, bounds] = [steps[moment.step], boundsOf(steps, moment.step)];
  if (step?.skill && moment.phase === "acting") {
    // A position in the playback leads back to its time only to within rounding.
    const next = step.skill.actions.find(({ ended_at }) => (ended_at ?? Infinity) > moment.time);
    return next && moment.time <= next.acted_at + 1 ? next.target_box : null;
  }
  if (!step || !bounds || moment.phase === "gap" || player.page.time > bounds.acted) return null;
  if (!step.target && !step.target_box) return null;
  // A refused action, a hover or a scroll leaves no event that names its target.
  const reached = step.error || step.action?.name === "click_at" ? null : player.target(bounds);
  return reached ? visiblePart(reached.area, player.size) : step.target_box;
}

export function patternHighlights(player: PagePlayer, named: { id: string; label: string }[]) {
  const page = player.document;
  if (!page) return [];
  const areaIn = (element: Element) => visiblePart(areaOf(element, page), player.size);
  const patterns = named.flatMap(({ id, label }): Highlight[] => {
    const element = page.getElementById(id);
    return element ? [{ kind: "pattern", area: areaIn(element), label }] : [];
  });
  // An edit may have changed a hundred prices, so it is pointed out only where it is on screen.
  const edits = editedElements(page).flatMap((element): Highlight[] => {
    const [area, label] = [areaIn(element), element.getAttribute(EDITED) ?? ""];
    return area ? [{ kind: "pattern", area, label }] : [];
  });
  return [...patterns, ...edits];
}

const EDITED = "data-lurelab-edit";

function editedElements(page: Document): Element[] {
  const frames = [...page.querySelectorAll("iframe")].flatMap((it) => it.contentDocument ?? []);
  return [...page.querySelectorAll(`[${EDITED}]`), ...frames.flatMap(editedElements)];
}

export function drawHighlights({ wrapper, size }: PagePlayer, highlights: Highlight[]): void {
  const layer =
    wrapper.querySelector(".recorded-marks") ??
    wrapper.appendChild(
      Object.assign(document.createElement("div"), { className: "recorded-marks" }),
    );
  const marks = highlights.map(({ kind, area, label }) => {
    const mark = document.createElement("div");
    mark.className = `recorded-mark recorded-${kind}`;
    if (label) mark.dataset.label = area ? label : `${label}: not on screen`;
    if (!area) mark.dataset.hidden = "";
    else {
      const { x, y, width, height } = area;
      // With no room below it, its label goes inside.
      if (y + height > 0.92 * size.height) mark.dataset.low = "";
      mark.style.cssText = `left:${x}px;top:${y}px;width:${width}px;height:${height}px`;
    }
    return mark;
  });
  layer.replaceChildren(...marks);
}

/** Scrolls a page that is larger than its pane to the middle of an area. */
export function centreOn({ wrapper }: PagePlayer, { x, y, width, height }: Area): void {
  const pane = wrapper.parentElement;
  pane?.scrollTo(x + (width - pane.clientWidth) / 2, y + (height - pane.clientHeight) / 2);
}

/** When a target that the agent's view did not hold was scrolled to. */
export function revealedAt(player: PagePlayer, detail: EpisodeDetail, moment: Moment) {
  const [step, bounds] = [detail.steps[moment.step], boundsOf(detail.steps, moment.step)];
  if (!step?.target || step.error || !bounds || moment.phase !== "deciding") return null;
  return targetArea(player, detail, moment) ? null : (player.target(bounds)?.time ?? null);
}

let latest: { blob: string; image: Promise<HTMLImageElement> }[] = [];

function decoded(source: Source, blob: string): Promise<HTMLImageElement> {
  const known = latest.find((it) => it.blob === blob);
  if (known) return known.image;
  const image = screenshotUrl(source, blob).then(async (src) => {
    const image = Object.assign(new Image(), { src });
    await image.decode();
    return image;
  });
  latest = [{ blob, image }, ...latest.slice(0, 7)];
  return image;
}

/** The screenshot of this page that is nearest to the moment, if the page has a canvas. */
export async function screenshotFor(
  source: Source,
  { page, content }: PagePlayer,
  { steps }: EpisodeDetail,
  moment: Moment,
) {
  const own = steps[moment.step] ?? steps.at(-1);
  const step = own && own.observed_at < page.time ? steps[moment.step + 1] : own;
  const handedIn = !step && own?.work?.last_screenshot;
  if (content.hasCanvas && handedIn) return decoded(source, handedIn);
  if (!content.hasCanvas || !step?.screenshot || step.tab !== page.tab) return null;
  return decoded(source, step.screenshot);
}

export function fillCanvases(player: PagePlayer, screenshot: HTMLImageElement, moment: Moment) {
  const page = player.document;
  if (!page) return;
  for (const canvas of player.canvases())
    standIn(canvas, page, screenshot, moment.phase === "acting");
}
