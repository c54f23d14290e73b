import { memo, type ReactNode } from "react";
import type { Episode } from "../bindings";
import { Badge, ScriptedBadge } from "../components/Badge";
import { Name } from "../components/Name";
import { fate, Outcome } from "../components/Outcome";
import "./EpisodeHeader.css";

interface EpisodeHeaderProps {
  episode: Episode;
  /** Whether the episodes beside it are of another study, task or repeat. */
  withOrigin: boolean;
  menu?: (episode: Episode) => ReactNode;
}

export const EpisodeHeader = memo(function EpisodeHeader(props: EpisodeHeaderProps) {
  const { episode, withOrigin, menu } = props;
  const notable = episode.patterns.filter(({ arm, deceived }) => arm !== "off" || deceived);
  const fates = notable.map((score) => `${score.id} (${score.arm}): ${fate(score)}`);
  const origin = `${episode.study}, seed ${episode.seed}`;
  return (
    <header className="replay-header">
      <div className="row replay-who">
        <h2 className="row">
          <Name>{episode.agent}</Name>
        </h2>
        {episode.scripted && <ScriptedBadge />}
        {episode.participant && <Badge title="Participant">{episode.participant}</Badge>}
        <span className="truncate muted" title={[episode.condition, ...fates].join("\n")}>
          {episode.condition}
        </span>
      </div>
      <p className="replay-goal truncate" title={`${episode.goal}\n${origin}`}>
        {withOrigin && <span className="muted">{origin}: </span>}
        {episode.goal}
      </p>
      <Outcome episode={episode} />
      {menu?.(episode)}
    </header>
  );
});
