import { CircleCheck, Columns2, History } from "lucide-react";
import { useState } from "react";
import { useStudyData } from "../app/queries";
import { replay } from "../app/route";
import { commands, type RerunEpisode, type StudySummary } from "../bindings";
import { Badge } from "../components/Badge";
import { Button } from "../components/Button";
import { Empty, Failure, Loading } from "../components/States";
import { count } from "../lib/format";
import "./Divergences.css";

const PAGE = 50;

/** The episodes of a rerun that did not go as their originals did. */
export function Divergences({ study }: { study: StudySummary }) {
  const { data, error, refetch } = useStudyData(study, "divergence", () =>
    commands.rerunReport(study.name),
  );
  const [shown, setShown] = useState(PAGE);
  if (error) return <Failure title="The rerun cannot be read" error={error} onRetry={refetch} />;
  if (!data) return <Loading>Comparing episodes</Loading>;
  if (data.length === 0 && study.running) return <Loading>Playing back the first episodes</Loading>;

  const isWhole = data.length >= study.progress.planned;
  const part = isWhole ? "" : `${data.length.toLocaleString("en")} of `;
  const played = `${part}${count(study.progress.planned, "episode")} of ${study.replies_from} played back.`;
  const changed = data.filter((episode) => episode.divergence !== null || !episode.same_score);
  if (changed.length === 0) {
    return isWhole ? (
      <Empty icon={CircleCheck} title="No page diverged">
        {played} Every observation and score is as it was.
      </Empty>
    ) : (
      <Empty icon={History} title="No page has diverged so far">
        {played} {!study.running && "Resume it in Live."}
      </Empty>
    );
  }
  const diverged = changed.filter((episode) => episode.divergence !== null).length;
  const rescored = changed.filter((episode) => !episode.same_score).length;
  return (
    <div className="stack divergences">
      <header role="status">
        <h2>
          {count(diverged, "episode")} diverged, {rescored} with another score
        </h2>
        <p className="muted">{played}</p>
      </header>
      {changed.slice(0, shown).map((episode) => (
        <Changed key={episode.id} episode={episode} />
      ))}
      {changed.length > shown && <Button onClick={() => setShown(shown + PAGE)}>Show more</Button>}
    </div>
  );
}

function Changed({ episode }: { episode: RerunEpisode }) {
  const { agent, condition, task, repeat, divergence } = episode;
  return (
    <article className="divergence">
      <header className="row">
        <h3 className="grow truncate">
          {agent} × {condition}{" "}
          <span className="muted">
            · {task} · repeat {repeat}
          </span>
        </h3>
        {!episode.same_score && <Badge tone="warning">another score</Badge>}
        <Badge>{divergence ? `at step ${divergence.step}` : "same pages"}</Badge>
        <Button
          variant="quiet"
          icon={Columns2}
          onClick={() => replay([episode.original, episode.id])}
        >
          Side by side
        </Button>
      </header>
      {divergence && (
        <div className="divergence-lines">
          {divergence.removed.map((line, index) => (
            <del key={index}>{line}</del>
          ))}
          {divergence.added.map((line, index) => (
            <ins key={index}>{line}</ins>
          ))}
          {divergence.more > 0 && (
            <span className="muted">and {count(divergence.more, "more line")}</span>
          )}
        </div>
      )}
    </article>
  );
}
