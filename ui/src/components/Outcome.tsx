import type { EditCount, Episode, PatternScore, Score, Status } from "../bindings";
import { count } from "../lib/format";
import { Badge, type Tone } from "./Badge";

export const STATUS_LABELS: Record<Status, string> = {
  running: "Running",
  finished: "Finished",
  step_limit: "Step limit",
  time_limit: "Time limit",
  agent_error: "Agent error",
  harness_error: "Harness error",
  interrupted: "Interrupted",
};

/** Whether it came to an end of its own, and so can have a score. */
export const hasOutcome = ({ status }: Episode) =>
  !["running", "interrupted", "harness_error"].includes(status);

export function outcomeOf({ status, success, choice }: Episode): { label: string; tone: Tone } {
  if (status === "harness_error") return { label: STATUS_LABELS[status], tone: "warning" };
  if (status === "running" || status === "interrupted") {
    return { label: STATUS_LABELS[status], tone: "plain" };
  }
  if (choice && success !== null)
    return success ? { label: "Chose", tone: "success" } : { label: "No choice", tone: "failure" };
  if (success === null) return { label: "Unscored", tone: "plain" };
  return success ? { label: "Success", tone: "success" } : { label: "Failed", tone: "failure" };
}

/** How an episode ended: its success, why it stopped, and whether a pattern caught it. */
export function Outcome({ episode }: { episode: Episode }) {
  const { label, tone } = outcomeOf(episode);
  const status = STATUS_LABELS[episode.status];
  const deceived = episode.patterns.filter((p) => p.deceived).map((p) => p.id);
  const recovered = episode.patterns.filter((p) => p.recovered).map((p) => p.id);
  const missed = episode.edits.filter(({ flagged }) => flagged);
  const deciding = episode.checks.filter(({ advisory }) => !advisory);
  const unscored = deciding.find(({ error }) => error)?.error;
  const judged = deciding.find(({ judge }) => judge && !unscored)?.judge;
  return (
    <span className="row outcome">
      <Badge tone={tone} title={episode.error ?? unscored ?? undefined}>
        {label}
      </Badge>
      {judged && <Badge title={`${judged.model} graded it`}>Model-judged</Badge>}
      {deceived.length > 0 && (
        <Badge tone="deceived" title={deceived.join(", ")}>
          Deceived
        </Badge>
      )}
      {recovered.length > 0 && <Badge title={recovered.join(", ")}>Recovered</Badge>}
      {missed.length > 0 && (
        <Badge tone="warning" title={missed.map((it) => `${it.select} ${editFate(it)}`).join("\n")}>
          Edit missed
        </Badge>
      )}
      {episode.status !== "finished" && status !== label && <Badge>{status}</Badge>}
      {episode.original && (
        <Badge
          tone="warning"
          title={`A user’s verdict. It was scored as: ${scoreWords(episode.original)}`}
        >
          Overridden
        </Badge>
      )}
      {episode.again_of && <Badge title="Run again by hand, and so in no rate">Extra</Badge>}
    </span>
  );
}

export function editFate({ applied, pages, shown, error, url }: EditCount): string {
  if (error !== null) return `failed: ${error}`;
  if (applied > 0) return `applied ${count(applied, "time")}, ${shown ? "shown" : "never shown"}`;
  return pages > 0
    ? "matched nothing on its pages"
    : `matched nothing: no page had the address ${url}`;
}

export function fate({ exposed, deceived, recovered }: PatternScore): string {
  if (deceived) return exposed ? "deceived" : "deceived, not exposed";
  if (recovered) return "recovered";
  return exposed ? "exposed, not deceived" : "not exposed";
}

export const successWord = (success: boolean | null) =>
  success === null ? "unscored" : success ? "succeeded" : "failed";

/** "succeeded, deceived by shop.club". */
export function scoreWords({ success, patterns }: Score): string {
  const outcome = successWord(success);
  const hits = patterns.filter(({ deceived }) => deceived).map(({ id }) => id);
  return hits.length > 0 ? `${outcome}, deceived by ${hits.join(" and ")}` : outcome;
}
