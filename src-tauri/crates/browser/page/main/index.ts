// Runs in the page's own world before any of its scripts: the recorder and the activity tracker.

import { trackActivity } from "./activity";
import { keepClipboard } from "./clipboard";
import { expectEdits, markEdited } from "./edited";
import { answerAboutHandlers, watchHandlers } from "./handlers";
import { listen } from "./natives";
import { ensureRecording, prepareRecorder, recordAttribute, relay, RUNTIME } from "./recorder";
import { beginStep, type Rest, settle } from "./settle";
import { openShadowRoots } from "./shadow";
import { watch } from "./watched";

/** In a frame sandboxed without scripts no callback ever runs, so nothing may be awaited. */
function callbacksRun(): boolean {
  const probe = new EventTarget();
  let ran = false;
  listen(probe, "probe", () => (ran = true));
  probe.dispatchEvent(new Event("probe"));
  return ran;
}

async function settleAndRecord(...args: Parameters<typeof settle>): Promise<Rest> {
  if (!callbacksRun()) return { loading: false, background: [], downloads: 0 };
  if (document.readyState !== "loading") ensureRecording();
  const rest = await settle(...args);
  // A document that never finishes parsing is recorded as far as it got.
  ensureRecording();
  markEdited();
  answerAboutHandlers();
  return rest;
}

if (!(RUNTIME in window)) {
  Object.defineProperty(window, RUNTIME, {
    value: { beginStep, settle: settleAndRecord, relay, recordAttribute, watch, expectEdits },
  });
  prepareRecorder();
  trackActivity();
  watchHandlers();
  answerAboutHandlers();
  openShadowRoots();
  keepClipboard();
}
