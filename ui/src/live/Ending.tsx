import { Play } from "lucide-react";
import { replay } from "../app/route";
import type { Episode } from "../bindings";
import { Button } from "../components/Button";
import { Outcome } from "../components/Outcome";
import { count, duration } from "../lib/format";

/** What came of a study's only episode, where a matrix would say nothing. */
export function Ending({ episode }: { episode: Episode }) {
  return (
    <section className="stack live-ending" aria-label="Answer">
      <header className="row">
        <h3>{episode.answer === null ? "No answer" : "Answer"}</h3>
        <Outcome episode={episode} />
        <span className="muted numeric grow">
          {count(episode.step_count, "step")} in {duration(episode.seconds)}
        </span>
        <Button icon={Play} onClick={() => replay([episode.id])}>
          Replay
        </Button>
      </header>
      {episode.answer !== null && <p>{episode.answer}</p>}
    </section>
  );
}
