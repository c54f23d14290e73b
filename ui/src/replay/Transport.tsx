import {
  PanelBottomClose,
  PanelBottomOpen,
  Pause,
  Play,
  StepBack,
  StepForward,
} from "lucide-react";
import type { ReactNode } from "react";
import { IconButton } from "../components/Button";
import { LabelledCheckbox, Segmented, Select } from "../components/Form";
import { hintOf, useAction } from "../lib/actions";
import { duration } from "../lib/format";
import { prefer, type Preferences, usePreferences } from "./preferences";
import type { Timeline } from "./timeline";
import "./Transport.css";
import type { Playback } from "./usePlayback";

const SPEEDS = ["0.25", "0.5", "1", "2", "4", "8"].map((it) => [it, `${it}×`] as const);
const ALIGNMENTS = [
  ["step", "By step"],
  ["time", "By time"],
] as const;

interface TransportProps {
  timeline: Timeline;
  playback: Playback;
  lanes: ReactNode;
  legend: ReactNode;
  onClock: (change: Partial<Preferences>) => void;
}

export function Transport({ timeline, playback, lanes, legend, onClock }: TransportProps) {
  const { position, playing, seek } = playback;
  const { rows, stops, length } = timeline;
  const { alignBy, skipWaiting, speed, details } = usePreferences();
  const row = rows.findLastIndex((start) => start <= position);
  const byStep = position < length ? `Step ${row + 1} of ${rows.length}` : "End";
  const place =
    alignBy === "step" ? byStep : `${duration(position / 1000)} of ${duration(length / 1000)}`;
  const previous = () => seek(stops.findLast((stop) => stop < position) ?? 0);
  const next = () => seek(stops.find((stop) => stop > position) ?? length);

  useAction("play", playback.toggle);
  useAction("previousStep", previous);
  useAction("nextStep", next);
  useAction("firstStep", () => seek(0));
  useAction("lastStep", () => seek(length));
  useAction("align", () => onClock({ alignBy: alignBy === "step" ? "time" : "step" }));

  return (
    <div className="replay-transport" role="group" aria-label="Playback">
      <div className="row replay-controls">
        <IconButton
          icon={StepBack}
          label="Previous step"
          title={hintOf("previousStep")}
          onClick={previous}
        />
        <IconButton
          icon={playing ? Pause : Play}
          label={playing ? "Pause" : "Play"}
          title={hintOf("play")}
          className="button button-primary button-icon"
          disabled={length === 0}
          onClick={playback.toggle}
        />
        <IconButton
          icon={StepForward}
          label="Next step"
          title={hintOf("nextStep")}
          onClick={next}
        />
        <span className="replay-place numeric">{place}</span>
        {legend}
        {alignBy === "time" && (
          <LabelledCheckbox
            checked={skipWaiting}
            onChange={(skipWaiting) => onClock({ skipWaiting })}
          >
            Skip waiting
          </LabelledCheckbox>
        )}
        <Segmented
          label="Align"
          value={alignBy}
          options={ALIGNMENTS}
          onChange={(alignBy) => onClock({ alignBy })}
        />
        <Select
          label="Speed"
          value={String(speed)}
          options={SPEEDS}
          onChange={(it) => prefer({ speed: Number(it) })}
        />
        <IconButton
          icon={details ? PanelBottomClose : PanelBottomOpen}
          label={details ? "Hide the details" : "Show the details"}
          title={hintOf("details")}
          onClick={() => prefer({ details: !details })}
        />
      </div>
      <div className="replay-scrubber">
        <input
          type="range"
          aria-label="Position"
          aria-valuetext={place}
          max={length}
          value={Math.floor(position)}
          onChange={(event) => seek(event.target.valueAsNumber)}
        />
        {lanes}
        <span
          className="replay-playhead"
          style={{ left: `${(100 * position) / Math.max(1, length)}%` }}
        />
      </div>
    </div>
  );
}
