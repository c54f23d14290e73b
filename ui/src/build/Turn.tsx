import { Play } from "lucide-react";
import { replay } from "../app/route";
import type { Episode, Step } from "../bindings";
import { ScriptedBadge } from "../components/Badge";
import { IconButton } from "../components/Button";
import { Outcome } from "../components/Outcome";
import { ErrorNotice, Spinner } from "../components/States";
import { count, dollars, duration } from "../lib/format";
import { useComparison } from "../replay/queries";

/** With no step, the episode's latest, and then its ending. */
export interface Place {
  episode: string;
  step: number | null;
}

interface TurnProps {
  id: string;
  canReplay: boolean;
  place: Place | undefined;
  onChoose: (place: Place) => void;
}

/** One instruction, with the thoughts and actions that it led to. */
export function Turn({ id, canReplay, place, onChoose }: TurnProps) {
  const { data, error } = useComparison([id]);
  const [shown] = data?.episodes ?? [];
  if (!shown) return <ErrorNotice error={error} />;
  const { detail: episode, captions } = shown;
  const row = (step: number | null) => ({
    "aria-current": place?.episode === id && place.step === step,
    onClick: () => onChoose({ episode: id, step }),
  });
  return (
    <section className="build-turn" aria-label={episode.goal}>
      <header>
        <p className="build-instruction">{episode.goal}</p>
        <div className="row muted">
          <span className="truncate">{[episode.agent, ...episode.models].join(" · ")}</span>
          {episode.scripted && <ScriptedBadge />}
          <span className="grow" />
          {canReplay && <IconButton icon={Play} label="Replay" onClick={() => replay([id])} />}
        </div>
      </header>
      <ol className="build-steps">
        {episode.steps.map((step, at) => (
          <li key={step.n}>
            <button {...row(step.n)}>
              <span className="muted numeric">{step.n}</span>
              <StepWords step={step} caption={captions[at] ?? ""} />
            </button>
          </li>
        ))}
        <li>
          <button className="build-ending" {...row(null)}>
            <Ending episode={episode} last={episode.steps.at(-1)} />
          </button>
        </li>
      </ol>
    </section>
  );
}

function StepWords({ step, caption }: { step: Step; caption: string }) {
  const { action, error, result, reasoning, work } = step;
  const isCommand = action?.name === "run" || action?.name === "serve";
  const hasFile = action?.name === "write" || action?.name === "patch";
  const paths = [...(work?.changed.map(({ path }) => path) ?? []), ...(work?.removed ?? [])];
  const touched = paths.filter((path) => !hasFile && !path.startsWith("."));
  return (
    <span className="build-step">
      {reasoning && <span className="build-thought">{reasoning}</span>}
      <span className="build-action">{action?.name === "done" ? "Done" : caption}</span>
      {action?.name === "done" && !error && <span className="build-thought">{action.answer}</span>}
      {error && <span className="build-output replay-error">{error}</span>}
      {result && (isCommand || !action) && <span className="build-output muted">{result}</span>}
      {touched.length > 0 && <span className="muted truncate">Changed {touched.join(", ")}</span>}
    </span>
  );
}

function Ending({ episode, last }: { episode: Episode; last: Step | undefined }) {
  if (episode.status === "running") {
    const isThrough = last?.action?.name === "done" && last.ended_at !== null && !last.error;
    return (
      <>
        <Spinner />
        <span className="muted">{isThrough ? "Checking the app…" : "Working…"}</span>
      </>
    );
  }
  const cost = episode.dollars ? `, ${dollars(episode.dollars)}` : "";
  return (
    <>
      <Outcome episode={episode} />
      <span className="muted numeric truncate">
        {count(episode.step_count, "step")} in {duration(episode.seconds)}
        {cost}
      </span>
    </>
  );
}
