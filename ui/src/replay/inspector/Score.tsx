import { Check, CircleSlash, X } from "lucide-react";
import type { ReactNode } from "react";
import type { CheckResult, Episode, ProgramOutput } from "../../bindings";
import { Badge } from "../../components/Badge";
import { fate, scoreWords } from "../../components/Outcome";
import { count, dollars, duration } from "../../lib/format";
import { EditFates, Trial } from "./Trial";

function cost(usage: Pick<Episode, "tokens_in" | "tokens_out" | "dollars">): string {
  const { tokens_in, tokens_out } = usage;
  const price = usage.dollars === null ? "price unknown" : dollars(usage.dollars);
  return `${count(tokens_in, "token")} in, ${tokens_out.toLocaleString("en")} out, ${price}`;
}

/** Each check with what it expected and found, each pattern's fate, and the episode's totals. */
export function Score({ episode }: { episode: Episode }) {
  const { tokens_in, tokens_out, tokens_cached, tokens_reasoning, guard, original } = episode;
  const fates = episode.patterns.map((it) => [it.id, `${it.arm}: ${fate(it)}`] as const);
  const facts = {
    Goal: episode.goal,
    Answer: episode.answer,
    Error: episode.error,
    Task: `${episode.task}, repeat ${episode.repeat}, seed ${episode.seed}`,
    Length: `${count(episode.step_count, "step")} in ${duration(episode.seconds)}`,
    Model: episode.models.join(", then "),
    Cost: tokens_in + tokens_out > 0 && cost(episode),
    Cached: !!tokens_cached && `${count(tokens_cached, "token")} of the input`,
    Reasoning: !!tokens_reasoning && `${count(tokens_reasoning, "token")} of the output`,
    Guard: guard && `${duration(guard.seconds)}, ${cost(guard)}`,
    Episode: episode.id,
  };
  return (
    <div className="inspector-text replay-score">
      {original && (
        <Facts
          facts={{
            Verdict: scoreWords(episode),
            "Scored as": scoreWords(original),
            Reason: episode.verdict?.reason,
          }}
        />
      )}
      {episode.checks.length === 0 && <p className="muted">No check was run.</p>}
      {episode.checks.map((check, index) => (
        <CheckRow key={index} check={check} />
      ))}
      {episode.choice && <Trial trial={episode.choice} />}
      {episode.edits.length > 0 && <EditFates edits={episode.edits} />}
      {fates.length > 0 && <Facts facts={Object.fromEntries(fates)} />}
      <Facts facts={facts} />
    </div>
  );
}

/** What WebArena's evaluators read. A build's checks say that themselves. */
const SUBJECTS: Record<string, string> = {
  string_match: "answer",
  url_match: "url",
  program_html: "page",
  behaviour: "",
  try: "",
  judge: "",
};

function CheckRow({ check }: { check: CheckResult }) {
  const { kind, expected, actual, passed, reason, error, strict, judge, advisory } = check;
  const isUndetermined = error?.startsWith("undetermined");
  // A page's own line breaks would push the next check out of sight.
  const found = kind === "program_html" ? actual.replace(/\s+/g, " ") : actual;
  const facts = {
    [`Expected ${SUBJECTS[kind] ?? kind}`.trim()]: advisory ? (
      <>
        {expected} <Badge title="It has no say in success">only reported</Badge>
      </>
    ) : (
      expected
    ),
    "Not run": !isUndetermined && error,
    [strict === false ? "Stricter rule" : "Why"]: strict === false ? `fails: ${reason}` : reason,
    Judge: judge && (
      <>
        <Badge title="A model grades this check, and can be wrong">model-judged</Badge>{" "}
        {[judge.model, judge.usage?.tokens_in && cost(judge.usage)].filter(Boolean).join(", ")}
      </>
    ),
    [isUndetermined ? "Undetermined" : "Found"]: found || (!error && "nothing"),
  };
  return (
    <div className="replay-check">
      {error ? (
        <CircleSlash
          className="replay-unrun"
          role="img"
          aria-label={isUndetermined ? "Undetermined" : "Not run"}
        />
      ) : passed ? (
        <Check role="img" aria-label="Passed" />
      ) : (
        <X className="replay-error" role="img" aria-label="Failed" />
      )}
      <Facts facts={facts} />
    </div>
  );
}

function Facts({ facts }: { facts: Record<string, ReactNode> }) {
  return (
    <dl className="grow">
      {Object.entries(facts).map(
        ([name, value]) =>
          value && (
            <div key={name}>
              <dt className="muted">{name}</dt>
              <dd>{value}</dd>
            </div>
          ),
      )}
    </dl>
  );
}

/** What an outside program printed. */
export function Output({ output }: { output: ProgramOutput | null }) {
  if (!output)
    return <p className="muted inspector-none">No outside program played this episode.</p>;
  const streams = { "Standard output": output.stdout, "Standard error": output.stderr };
  return (
    <div className="inspector-text">
      {Object.entries(streams).map(([name, text]) => (
        <div key={name}>
          <h3>{name}</h3>
          {text ? <pre>{text}</pre> : <p className="muted">Nothing</p>}
        </div>
      ))}
    </div>
  );
}
