import { memo, useCallback, useState } from "react";
import type { EpisodeDetail, Recording } from "../bindings";
import { Badge } from "../components/Badge";
import { Failure, Loading } from "../components/States";
import { shortAddress } from "../lib/format";
import { patternElements } from "./marks";
import type { PagePlayer } from "./PagePlayer";
import { prefer, usePreferences } from "./preferences";
import { useScreenshot } from "./queries";
import { RecordedPage } from "./RecordedPage";
import {
  centreOn,
  drawHighlights,
  fillCanvases,
  patternHighlights,
  revealedAt,
  screenshotFor,
  tabAt,
  targetArea,
} from "./scene";
import { useSource } from "./source";
import type { Moment } from "./timeline";

interface StageProps extends Moment {
  detail: EpisodeDetail;
  recording: Recording | undefined;
  error: Error | null;
}

/** The page at the current moment or, on request, the step's screenshot. */
export const Stage = memo(function Stage(props: StageProps) {
  const { detail, recording, error, step: index, phase } = props;
  const { steps } = detail;
  const source = useSource();
  const { view, patterns, zoomed } = usePreferences();
  const [canvasNote, setCanvasNote] = useState<string | null>(null);
  const [reveal, setReveal] = useState<{ step: number; time: number }>();
  const isRevealed = reveal?.step === index && phase !== "gap" && props.time < reveal.time;
  const time = isRevealed ? reveal.time : props.time;

  const dress = useCallback(
    async (player: PagePlayer, isStale: () => boolean) => {
      const moment = { step: index, phase, time };
      const highlight = () => {
        const area = targetArea(player, detail, moment);
        const highlights = [
          ...(patterns && recording ? patternHighlights(player, patternElements(recording)) : []),
          ...(area ? [{ kind: "target" as const, area }] : []),
        ];
        drawHighlights(player, highlights);
        const focus = highlights.findLast((it) => it.area)?.area;
        if (zoomed && focus) centreOn(player, focus);
        else if (!zoomed) player.wrapper.parentElement?.scrollTo(0, 0);
      };
      highlight();
      const [screenshot] = await Promise.all([
        screenshotFor(source, player, detail, moment),
        player.loaded(),
      ]);
      if (isStale()) return;
      if (screenshot) fillCanvases(player, screenshot, moment);
      const note = screenshot ? "canvas from the screenshot" : "canvas not recorded";
      setCanvasNote(player.canvases().length > 0 ? note : null);
      highlight();
      const later = revealedAt(player, detail, moment);
      if (later !== null && later > time) setReveal({ step: index, time: later });
    },
    [source, detail, recording, patterns, zoomed, index, phase, time],
  );

  // A step's address is more exact than its page load's, since a page can change it in place.
  const step = steps[index] ?? steps.at(-1);
  const tab = recording ? tabAt(detail, recording, index) : (step?.tab ?? 0);
  const since = step?.observed_at ?? 0;
  const load = recording?.pages.findLast((it) => it.tab === tab && it.time <= time);
  const loaded = load && load.time > since ? load.url : null;
  const later = index < steps.length ? loaded : (detail.final_url ?? loaded);
  const url = (view === "page" ? later : null) ?? step?.url;

  return (
    <div className="replay-stage">
      <div className="replay-address row">
        {steps.some(({ tab }) => tab !== 0) && <span className="replay-tab">Tab {tab}</span>}
        <span className="replay-url truncate grow muted" title={url}>
          {url && shortAddress(url)}
        </span>
        {view === "page" && canvasNote && <Badge>{canvasNote}</Badge>}
        {view === "page" && isRevealed && <Badge>scrolled to the target</Badge>}
        {phase === "gap" && <Badge>{index < steps.length ? "skips this step" : "has ended"}</Badge>}
      </div>
      <div className="replay-screen" onDoubleClick={() => prefer({ zoomed: !zoomed })}>
        {recording ? (
          <RecordedPage
            episode={detail.id}
            recording={recording}
            tab={tab}
            time={time}
            dress={dress}
          />
        ) : error ? (
          <Failure title="The recording could not be read" error={error} />
        ) : (
          <Loading>Reading the recording…</Loading>
        )}
        {view === "screenshot" && (
          <div className="replay-cover">
            {step?.screenshot ? (
              <Screenshot blob={step.screenshot} n={step.n} />
            ) : (
              <p className="recorded-page-problem muted">
                This step has no screenshot. Choose Page to see it from the recording.
              </p>
            )}
          </div>
        )}
      </div>
    </div>
  );
});

function Screenshot({ blob, n }: { blob: string; n: number }) {
  const { data, error, refetch } = useScreenshot(blob);
  if (error)
    return <Failure title="The screenshot could not be read" error={error} onRetry={refetch} />;
  return data ? <img src={data} alt={`The page as observed at step ${n}`} /> : null;
}
