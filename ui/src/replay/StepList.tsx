import { CircleAlert, Flag } from "lucide-react";
import { memo, type ReactNode, useEffect, useRef } from "react";
import type { Alignment, ComparedEpisode } from "../bindings";
import { Badge, type Tone } from "../components/Badge";
import { outcomeOf } from "../components/Outcome";
import { isOfPattern, type Mark } from "./marks";
import { SkillActions } from "./SkillActions";
import { StepFacts } from "./StepFacts";
import "./StepList.css";

export const PARTINGS = { action: "first divergence", page: "pages first differ" };
const TONES: Partial<Record<Mark["kind"], Tone>> = { took_hold: "deceived", undone: "success" };

interface StepListProps {
  episodes: ComparedEpisode[];
  alignment: Alignment;
  marks: Mark[][];
  /** Each episode's row, joined by commas. Past the last row is the end. */
  current: string;
  /** `step` is the episode's own, or null in a gap. `time` is that of an action within it. */
  onChoose: (row: number, episode: number, step: number | null, time?: number) => void;
}

/** The steps of all the episodes, lined up in columns. */
export const StepList = memo(function StepList(props: StepListProps) {
  const { episodes, alignment, marks, onChoose, current: chosen } = props;
  const { rows, parting } = alignment;
  const current = chosen.split(",").map(Number);
  const ends = episodes.map(({ detail }) => detail.steps.length);
  const nextOf = (row: number, place: number) =>
    rows.find(({ steps }, at) => at >= row && steps[place] !== null)?.steps[place];
  const list = useRef<HTMLOListElement>(null);
  useEffect(() => {
    const row = list.current?.querySelector("[aria-current]")?.parentElement;
    row?.scrollIntoView({ block: "nearest" });
  }, [chosen]);

  return (
    <ol ref={list} className="replay-steps" aria-label="Steps" tabIndex={0}>
      {[...rows, { steps: ends, differs: false }].map(({ steps, differs }, row) => (
        <li key={row} className="replay-columns" data-differs={differs}>
          {episodes.map((episode, place) => (
            <Cell
              key={episode.detail.id}
              episode={episode}
              marks={marks[place]}
              at={[row, place, steps[place] ?? null, nextOf(row, place)].join()}
              isArrival={row === 0 || rows[row - 1]?.steps[place] !== null}
              isCurrent={current[place] === row}
              parting={
                row === parting?.row &&
                place === steps.findIndex((it) => it !== null) &&
                PARTINGS[parting.by]
              }
              onChoose={onChoose}
            />
          ))}
        </li>
      ))}
    </ol>
  );
});

interface CellProps extends Pick<StepListProps, "onChoose"> {
  episode: ComparedEpisode;
  marks: Mark[] | undefined;
  /** The row, the episode's place, its step and the one that it takes next, as text so that an unchanged cell is not drawn again. */
  at: string;
  /** Whether this is the first row in which the episode is on the page of that next step. */
  isArrival: boolean;
  isCurrent: boolean;
  parting: string | false;
}

const Cell = memo(function Cell({
  episode,
  marks = [],
  at,
  isArrival,
  isCurrent,
  parting,
  onChoose,
}: CellProps) {
  const [row = 0, place = 0, index = null, next] = at
    .split(",")
    .map((it) => (it ? Number(it) : undefined));
  const { detail, captions, skill_captions } = episode;
  const step = index === null ? undefined : detail.steps[index];
  const running = detail.status === "running";
  const isEnd = index === detail.steps.length;

  let caption = next === undefined ? "Has ended" : `Skips this. Next: ${captions[next]}`;
  let details: ReactNode = null;
  if (step) {
    const wasCut = step.ended_at === null && !step.action && !running;
    caption = wasCut ? "Ended before the agent decided" : (captions[index ?? 0] ?? "");
    details = <StepFacts step={step} />;
  } else if (isEnd) {
    const fate = detail.patterns.some(({ deceived }) => deceived) ? ", deceived" : "";
    caption = running ? "Still running" : `End: ${outcomeOf(detail).label.toLowerCase()}${fate}`;
    details = detail.error && <p className="replay-error">{detail.error}</p>;
  }
  return (
    <div
      className="replay-step"
      data-gap={index === null}
      aria-current={isCurrent ? "step" : undefined}
    >
      <button
        type="button"
        className="replay-step-button"
        tabIndex={-1}
        title={caption}
        onClick={() => onChoose(row, place, index)}
      >
        <span className="replay-step-mark numeric">
          {isEnd ? <Flag aria-hidden /> : step && row + 1}
        </span>
        <span className="replay-step-line">
          <span className="replay-step-action">{caption}</span>
          {step?.error && <CircleAlert className="replay-error" role="img" aria-label="Error" />}
          {step?.guard?.verdict?.flagged && (
            <Badge tone="warning" title={step.guard.verdict.advice}>
              {step.guard.refused ? "refused" : "flagged"}
            </Badge>
          )}
          {marks
            .filter(isOfPattern)
            .filter(({ kind, step }) =>
              kind === "shown" ? isArrival && step === (next ?? index) : step === index,
            )
            .map(({ kind, text }, key) => (
              <Badge key={key} tone={TONES[kind] ?? "intervention"}>
                {text}
              </Badge>
            ))}
          {parting && <Badge tone="strong">{parting}</Badge>}
        </span>
      </button>
      {step?.skill && (
        <SkillActions
          run={step.skill}
          captions={skill_captions[index ?? 0] ?? []}
          onChoose={(time) => onChoose(row, place, index, time)}
        />
      )}
      {isCurrent && details && <div className="replay-step-details">{details}</div>}
    </div>
  );
});
