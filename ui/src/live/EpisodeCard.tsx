import { Globe } from "lucide-react";
import { memo } from "react";
import { replay } from "../app/route";
import type { LiveEpisode, Step } from "../bindings";
import { Badge, ScriptedBadge } from "../components/Badge";
import { LastFrame } from "../replay/LastFrame";
import { useScreenshot } from "../replay/queries";

interface EpisodeCardProps {
  live: LiveEpisode;
  ended: boolean;
  screenshots: boolean;
}

export const EpisodeCard = memo(function EpisodeCard({
  live,
  ended,
  screenshots,
}: EpisodeCardProps) {
  const { episode, steps, captions, screenshot } = live;
  return (
    <article className="live-card" data-ended={ended}>
      <div className="live-page">
        <Globe aria-hidden />
        {screenshot !== null && <Screenshot blob={screenshot} />}
        {!screenshots && <LastFrame key={episode.id} episode={episode} />}
        <button
          aria-label={`Replay ${episode.agent} on ${episode.task}`}
          title={ended ? "Replay" : "Replay so far"}
          onClick={() => replay([episode.id])}
        />
      </div>
      <div className="live-text">
        <header className="row">
          <h3 className="truncate">{episode.agent}</h3>
          {episode.scripted && <ScriptedBadge />}
          <span className="grow" />
          {episode.again_of && <Badge>extra</Badge>}
          {ended && <Badge>ended</Badge>}
        </header>
        <p className="truncate">{episode.condition}</p>
        <p className="muted truncate" title={episode.goal}>
          {episode.goal}
        </p>
        <ol className="live-steps">
          {steps.length === 0 && <li className="muted">Opening the page…</li>}
          {steps.map((step, index) => (
            <li key={step.n} className="row" data-failed={step.error !== null}>
              <span className="numeric">{step.n}</span>
              <span className="truncate" title={step.error ?? waitOf(step) ?? undefined}>
                {waitOf(step) ?? captions[index]}
              </span>
            </li>
          ))}
        </ol>
      </div>
    </article>
  );
});

/** Until a step's agent has decided, its result says what it is waiting for. */
const waitOf = (step: Step) =>
  step.acted_at === null && step.ended_at === null ? step.result : null;

function Screenshot({ blob }: { blob: string }) {
  const { data } = useScreenshot(blob);
  return data && <img src={data} decoding="async" alt="The page as the agent saw it" />;
}
