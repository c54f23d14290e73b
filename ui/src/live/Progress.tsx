import { ArrowRight, Pause, Play, Square } from "lucide-react";
import { move } from "../app/route";
import type { LiveStudy, StudySummary } from "../bindings";
import { Badge } from "../components/Badge";
import { Button } from "../components/Button";
import { ProgressBar } from "../components/ProgressBar";
import { ErrorNotice } from "../components/States";
import { count, dollars } from "../lib/format";
import { useRunControl } from "../studies/useRunControl";

export function Progress({ study, live }: { study: StudySummary; live: LiveStudy }) {
  const control = useRunControl(study.name);
  const { planned, done, harness_errors: errors } = live.progress;
  const idle = live.state === "idle";
  const complete = idle && done === planned;
  return (
    <section className="stack progress" aria-label="Progress">
      <div className="row">
        <h2>{headline(live)}</h2>
        <span className="muted numeric">
          {done.toLocaleString("en")} of {count(planned, "episode")}
        </span>
        {errors > 0 && (
          <Badge tone="warning" title="Left out of the rates, and tried again on Resume">
            {count(errors, "harness error")}
          </Badge>
        )}
        {live.elsewhere && <Badge>run by another process</Badge>}
        <span className="grow" />
        {(live.dollars > 0 || live.budget !== null) && (
          <span className="muted numeric">
            {live.unpriced && "Over "}
            {dollars(live.dollars)}
            {live.budget !== null && ` of ${dollars(live.budget)}`} spent
          </span>
        )}
        {live.unpriced && live.dollars === 0 && live.budget === null && (
          <span className="muted" title="Give the agent a price to see what the study spends">
            Cost unknown
          </span>
        )}
        {live.state === "running" && (
          <span className="muted numeric">{timeLeft(live.seconds_left)}</span>
        )}
        {complete ? (
          <Button variant="primary" icon={ArrowRight} onClick={() => move({ tab: "results" })}>
            See results
          </Button>
        ) : (
          <>
            {live.state === "running" ? (
              <Button
                icon={Pause}
                title="Start no more episodes. Those under way go on to their end."
                disabled={control.isPending}
                onClick={() => control.mutate("pause")}
              >
                Pause
              </Button>
            ) : (
              <Button
                variant="primary"
                icon={Play}
                disabled={control.isPending || live.state === "stopping"}
                onClick={() => control.mutate("resume")}
              >
                Resume
              </Button>
            )}
            {!idle && (
              <Button
                icon={Square}
                title="Cut the running episodes off. Resume runs them anew."
                disabled={control.isPending || live.state === "stopping"}
                onClick={() => control.mutate("stop")}
              >
                Stop
              </Button>
            )}
          </>
        )}
      </div>
      <ProgressBar
        label="Episodes done"
        total={planned}
        done={done}
        errors={errors}
        running={live.progress.running}
      />
      <ErrorNotice error={control.error} />
    </section>
  );
}

function headline({ state, progress }: LiveStudy): string {
  if (state === "running") return "Running";
  if (state === "stopping") return "Stopping";
  if (state === "paused") {
    return progress.running > 0 ? `Pausing after ${count(progress.running, "episode")}` : "Paused";
  }
  if (progress.done === progress.planned) return "Finished";
  return progress.done + progress.harness_errors === progress.planned ? "Incomplete" : "Stopped";
}

/** Rounded, since an estimate that ticks by the second claims too much. */
function timeLeft(seconds: number | null): string {
  if (seconds === null) return "Estimating the time left";
  if (seconds < 55) return `About ${Math.max(5, Math.ceil(seconds / 5) * 5)} s left`;
  const minutes = Math.round(seconds / 60);
  if (minutes < 60) return `About ${minutes} min left`;
  return `About ${Math.floor(minutes / 60)} h ${minutes % 60} min left`;
}
