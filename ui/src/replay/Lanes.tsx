import { memo } from "react";
import type { Alignment, ComparedEpisode } from "../bindings";
import { type Mark, MARK_NAMES } from "./marks";
import { PARTINGS } from "./StepList";
import { numberOf, positionOf, type Timeline } from "./timeline";

interface LanesProps {
  episodes: ComparedEpisode[];
  alignment: Alignment;
  timeline: Timeline;
  marks: Mark[][];
  onSeek: (position: number) => void;
}

/**
 * Each episode's actions as a row of bars, with its marks on them. The list of steps says the same
 * in words, and to the keyboard.
 */
export const Lanes = memo(function Lanes({
  episodes,
  alignment,
  timeline,
  marks,
  onSeek,
}: LanesProps) {
  const share = (position: number) => `${(100 * position) / Math.max(1, timeline.length)}%`;
  const { parting, rows } = alignment;
  return (
    <div className="replay-lanes" aria-hidden>
      {timeline.lanes.map((lane, place) => {
        const differing = new Set(
          rows.flatMap(({ steps, differs }) => (differs ? steps[place] : [])),
        );
        return (
          <div key={place} className="replay-lane">
            {lane.map(
              ({ step, phase, start }, index) =>
                phase === "deciding" && (
                  <span
                    key={start}
                    className="replay-bar"
                    data-differs={differing.has(step)}
                    style={{
                      left: share(start),
                      width: share((lane[index + 1]?.end ?? start) - start),
                    }}
                  >
                    {lane.length <= 80 &&
                      `${numberOf(rows, place, step)} ${episodes[place]?.captions[step]}`}
                  </span>
                ),
            )}
            {marks[place]?.map(({ kind, time, text, step }, index) => {
              // An episode that skips a row has seen its next page by then.
              const wait = lane.find(
                (it) => kind === "shown" && it.phase === "gap" && it.step === step,
              );
              const position = wait?.start ?? positionOf(lane, time);
              return (
                <span
                  key={index}
                  className="replay-mark"
                  data-kind={kind}
                  title={text}
                  style={{ left: share(position) }}
                  onClick={() => onSeek(kind === "shown" ? position : position + 1)}
                />
              );
            })}
          </div>
        );
      })}
      {parting && (
        <span
          className="replay-parting"
          title={PARTINGS[parting.by]}
          style={{ left: share(timeline.rows[parting.row] ?? 0) }}
        />
      )}
    </div>
  );
});

/** Of the kinds of mark that are there. */
export function Legend({ marks }: { marks: Mark[][] }) {
  const present = new Set<string>(marks.flat().map(({ kind }) => kind));
  return (
    <ul className="row replay-legend grow" aria-label="Marks on the timeline">
      {Object.entries(MARK_NAMES).map(
        ([kind, name]) =>
          present.has(kind) && (
            <li key={kind} className="row" title={name}>
              <span className="replay-mark" data-kind={kind} />
              {name.replace("Pattern ", "").toLowerCase()}
            </li>
          ),
      )}
    </ul>
  );
}
