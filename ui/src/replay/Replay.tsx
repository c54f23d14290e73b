import { Highlighter, Split as Fork, ZoomIn, ZoomOut } from "lucide-react";
import {
  type MouseEvent,
  type ReactNode,
  useCallback,
  useEffect,
  useEffectEvent,
  useMemo,
} from "react";
import type { Comparison, Episode } from "../bindings";
import { Button, IconButton } from "../components/Button";
import { Segmented } from "../components/Form";
import { Keys } from "../components/Menu";
import { hasOutcome } from "../components/Outcome";
import { Split } from "../components/Split";
import { Failure, Loading } from "../components/States";
import { hintOf, useAction } from "../lib/actions";
import { EpisodeHeader } from "./EpisodeHeader";
import { Inspector } from "./inspector/Inspector";
import { Lanes, Legend } from "./Lanes";
import { marksOf } from "./marks";
import { prefer, type Preferences, usePreferences } from "./preferences";
import { useComparison, useRecordings } from "./queries";
import "./Replay.css";
import { Stage } from "./Stage";
import { StepList } from "./StepList";
import { momentAt, positionOf, startOf, timelineByStep, timelineByTime } from "./timeline";
import { Transport } from "./Transport";
import { usePlayback } from "./usePlayback";

const VIEWS = [
  ["page", "Page"],
  ["screenshot", "Screenshot"],
] as const;

/** The window and a shared file each put their own things around the one replay. */
interface ReplayProps {
  ids: string[];
  /** The row to open at, in place of the first divergence or the first error. */
  row?: number;
  /** Is told where the replay rests. */
  onRest?: (row: number) => void;
  title: ReactNode;
  actions?: ReactNode;
  menu?: (episode: Episode) => ReactNode;
  notes?: (episode: Episode) => ReactNode;
}

/** Plays up to four episodes side by side under one transport. It opens where they part. */
export function Replay(props: ReplayProps) {
  const { data, error, refetch } = useComparison(props.ids);
  if (data) return <Panes key={props.ids.join()} comparison={data} {...props} />;
  return (
    <div className="replay">
      <header className="row screen-header">{props.title}</header>
      {error ? (
        <Failure title="The episode could not be read" error={error} onRetry={refetch} />
      ) : (
        <Loading>Opening the replay…</Loading>
      )}
    </div>
  );
}

function timelineOf({ episodes, alignment }: Comparison, alignBy: string, skipWaiting: boolean) {
  const steps = episodes.map(({ detail }) => detail.steps);
  if (alignBy === "time") return timelineByTime(steps, alignment.rows, skipWaiting);
  return timelineByStep(steps, alignment.rows);
}

/** A tab or a switch that was clicked would keep the arrows and Space from the transport. */
function releaseKeys({ target, detail }: MouseEvent) {
  const button = target instanceof Element && target.closest<HTMLElement>(".replay button");
  if (button && detail > 0 && !button.ariaHasPopup) button.blur();
}

function Panes({ comparison, ...props }: ReplayProps & { comparison: Comparison }) {
  const { episodes, alignment } = comparison;
  const { parting, rows } = alignment;
  const preferences = usePreferences();
  const { alignBy, skipWaiting, speed, view, patterns, zoomed } = preferences;
  const details = useMemo(() => episodes.map(({ detail }) => detail), [episodes]);
  const { recordings, errors } = useRecordings(details);
  const marks = useMemo(
    () => details.map((detail, place) => marksOf(detail, recordings[place])),
    [details, recordings],
  );
  const timeline = useMemo(
    () => timelineOf(comparison, alignBy, skipWaiting),
    [comparison, alignBy, skipWaiting],
  );
  const startOfRow = (row: number) => timeline.rows[row] ?? timeline.length;
  const playback = usePlayback(timeline, speed, () => {
    const failed = details.length === 1 ? details[0]?.steps.findIndex((it) => it.error) : 0;
    // Builds part at their first line of code, and are told apart by what they come to.
    const ending = details[0]?.steps[0]?.work ? rows.length : undefined;
    return startOfRow(props.row ?? ending ?? parting?.row ?? Math.max(0, failed ?? 0));
  });
  const { position, playing, seek } = playback;

  const moments = details.map(({ steps }, at) =>
    momentAt(timeline.lanes[at], position, steps.length),
  );
  const sharedRow =
    position < timeline.length ? timeline.rows.findLastIndex((it) => it <= position) : rows.length;
  const current = moments.map(({ step }, place) => {
    if (alignBy === "step") return sharedRow;
    const own = rows.findIndex(({ steps }) => steps[place] === step);
    return own < 0 ? rows.length : own;
  });
  const row = Math.min(...current);
  const rest = useEffectEvent(() => props.onRest?.(row));
  useEffect(() => void (playing || rest()), [playing, row]);

  const choose = useCallback(
    (row: number, place: number, step: number | null, time?: number) => {
      const lane = timeline.lanes[place] ?? [];
      if (time !== undefined) seek(positionOf(lane, time));
      else seek(step === null ? (timeline.rows[row] ?? 0) : startOf(lane, step));
    },
    [seek, timeline],
  );
  const changeClock = (change: Partial<Preferences>) => {
    const next = { ...preferences, ...change };
    const { rows, length } = timelineOf(comparison, next.alignBy, next.skipWaiting);
    prefer(change);
    seek(rows[row] ?? length);
  };
  // Only by step are the episodes at one row together.
  const toRow = (row: number) => {
    prefer({ alignBy: "step" });
    seek(timelineOf(comparison, "step", skipWaiting).rows[row] ?? 0);
  };
  const toParting = parting && (() => toRow(parting.row));
  const zoom = () => prefer({ zoomed: !zoomed });
  const hasEdits = details.some(({ edits }) => edits.length > 0);
  const hasPatterns =
    hasEdits || recordings.some((it) => it?.log.some(({ kind }) => kind === "pattern"));
  const differing = rows.flatMap(({ differs }, at) => (differs ? at : []));
  useAction("divergence", toParting);
  useAction(
    "nextDifference",
    differing.length > 0 && (() => toRow(differing.find((it) => it > row) ?? differing[0] ?? 0)),
  );
  useAction("screenshot", () => prefer({ view: view === "page" ? "screenshot" : "page" }));
  useAction("zoom", zoom);
  useAction("details", () => prefer({ details: !preferences.details }));
  useAction("patterns", hasPatterns && (() => prefer({ patterns: !patterns })));

  const isOne = details.length === 1;
  const isCutShort = !details.every(hasOutcome);
  const withOrigin = new Set(details.map(({ study, seed }) => `${seed} ${study}`)).size > 1;
  const steps = (
    <StepList
      episodes={episodes}
      alignment={alignment}
      marks={marks}
      current={current.join()}
      onChoose={choose}
    />
  );
  const stage = (
    <>
      <div className="replay-columns replay-panes" data-zoomed={zoomed}>
        {details.map((detail, place) => (
          <section
            key={detail.id}
            className="replay-pane"
            aria-label={`Episode ${place + 1}: ${detail.agent}, ${detail.condition}`}
          >
            <EpisodeHeader episode={detail} withOrigin={withOrigin} menu={props.menu} />
            {moments[place] && (
              <Stage
                detail={detail}
                recording={recordings[place]}
                error={errors[place] ?? null}
                {...moments[place]}
              />
            )}
          </section>
        ))}
      </div>
      <Transport
        timeline={timeline}
        playback={playback}
        lanes={
          <Lanes
            episodes={episodes}
            alignment={alignment}
            timeline={timeline}
            marks={marks}
            onSeek={seek}
          />
        }
        legend={<Legend marks={marks} />}
        onClock={changeClock}
      />
    </>
  );
  const body = preferences.details ? (
    <Split id={isOne ? "replay-one" : "replay-several"} orientation="vertical" share={72}>
      {stage}
      <Inspector
        episodes={episodes}
        alignment={alignment}
        recordings={recordings}
        at={moments.map(({ step }) => step).join()}
        steps={isOne ? null : steps}
        notes={props.notes}
      />
    </Split>
  ) : (
    stage
  );

  return (
    <div className="replay" data-panes={details.length} onClick={releaseKeys}>
      <header className="row screen-header">
        {props.title}
        <span className="grow" />
        {toParting ? (
          <Button icon={Fork} title={hintOf("divergence")} onClick={toParting}>
            {parting.by === "action" ? "First divergence" : "Pages first differ"}: step{" "}
            {parting.row + 1}
            <Keys id="divergence" />
          </Button>
        ) : (
          !isOne && (
            <span className="muted truncate">
              They see and do the same {isCutShort ? "as far as all got" : "throughout"}.
            </span>
          )
        )}
        {hasPatterns && (
          <Button
            variant="quiet"
            icon={Highlighter}
            aria-pressed={patterns}
            title={hintOf("patterns")}
            onClick={() => prefer({ patterns: !patterns })}
          >
            {hasEdits ? "Edits" : "Patterns"}
          </Button>
        )}
        <IconButton
          icon={zoomed ? ZoomOut : ZoomIn}
          label={zoomed ? "Whole page" : "Actual size"}
          title={hintOf("zoom")}
          onClick={zoom}
        />
        <Segmented
          label="View"
          value={view}
          options={VIEWS}
          onChange={(view) => prefer({ view })}
        />
        {props.actions}
      </header>
      {isOne ? (
        <Split id="replay-steps" orientation="horizontal" share={28}>
          {steps}
          {body}
        </Split>
      ) : (
        body
      )}
    </div>
  );
}
