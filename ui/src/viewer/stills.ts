// One recorded page at a time, filling a blank tab, for `api/src/stills.rs` to picture or to check.

import type { Area, Step } from "../bindings";
import { RecordingPlayer } from "../replay/RecordingPlayer";
import { fillCanvases, screenshotFor, tabAt, targetArea } from "../replay/scene";
import { boundsOf } from "../replay/timeline";
import { sourceOf, unpack } from "./archive";
import { evaluateOn, type Reading } from "./evaluate";

const POLICY =
  "default-src 'none'; script-src 'unsafe-eval'; style-src 'unsafe-inline' data: blob:; img-src data: blob:; font-src data: blob:";

let opened: Awaited<ReturnType<typeof load>> | undefined;

export function prepare(style: string): void {
  const policy = { httpEquiv: "Content-Security-Policy", content: POLICY };
  document.head.append(
    Object.assign(document.createElement("meta"), policy),
    Object.assign(document.createElement("style"), { textContent: style }),
  );
  document.body.className = "recorded-page stills";
}

async function load(packed: string) {
  const archive = await unpack(packed);
  const detail = archive.episodes[0]?.detail;
  const recording = detail && archive.recordings[detail.id];
  if (!detail || !recording) throw new Error("the archive is empty");
  const source = sourceOf(archive);
  return {
    detail,
    recording,
    source,
    player: new RecordingPlayer(source, detail.id, document.body),
  };
}

export async function open(packed: string): Promise<void> {
  opened?.player.destroy();
  opened = await load(packed);
}

const painted = () =>
  new Promise((drawn) => requestAnimationFrame(() => requestAnimationFrame(drawn)));

async function pageAt(step: number, time: number) {
  if (!opened) throw new Error("no archive is open");
  const { detail, recording, player } = opened;
  const shown = await player.show(recording, tabAt(detail, recording, step), time);
  await shown?.loaded();
  return { ...opened, shown };
}

/** What a builder's step wrote or ran, which its page does not show. */
function workOf({ action, result }: Step): string | null {
  if (action?.name === "write") return action.content;
  if (action?.name === "patch") return action.new;
  if (action?.name === "run" || action?.name === "serve")
    return `$ ${action.command}\n${result ?? ""}`;
  return null;
}

/** Shows a step, or past the last one the end, and says where its target is. */
export async function show(step: number): Promise<Area | null> {
  const own = opened?.detail.steps[step];
  const work = own ? workOf(own) : null;
  document.querySelector(".stills-work")?.remove();
  if (work !== null) {
    const sheet = { className: "stills-work", textContent: work };
    document.body.append(Object.assign(document.createElement("pre"), sheet));
    await painted();
    return null;
  }
  const bounds = boundsOf(opened?.detail.steps ?? [], step);
  const moment = { step, phase: "deciding" as const, time: bounds?.observed ?? Infinity };
  const { shown, source, detail } = await pageAt(step, moment.time);
  if (!shown) return null;
  const screenshot = await screenshotFor(source, shown, detail, moment);
  if (screenshot) fillCanvases(shown, screenshot, moment);
  const reached = bounds && shown.target(bounds);
  // A target that had to be scrolled to is shown where it was pressed.
  if (reached && !targetArea(shown, detail, moment)) shown.seek(reached.time);
  for (const animation of shown.document?.getAnimations() ?? []) {
    if (animation.effect?.getComputedTiming().endTime !== Infinity) animation.finish();
  }
  await painted();
  return targetArea(shown, detail, moment);
}

/** Evaluates a `page` check on the episode's last page. */
export async function evaluate(expression: string): Promise<Reading | null> {
  const { shown, detail } = await pageAt(Infinity, Infinity);
  const page = shown?.document;
  return page ? evaluateOn(page, detail.final_url ?? shown.page.url, expression) : null;
}
