import { type ReactNode, useState } from "react";
import type { EpisodeDetail, LogEntry, Recording } from "../../bindings";
import { Button } from "../../components/Button";
import { milliseconds, shortAddress } from "../../lib/format";
import { stepAt } from "../marks";

const PAGE = 200;

type Message = Extract<LogEntry, { kind: "console" }>;
type Request = Extract<LogEntry, { kind: "request" }>;

/** Those of one step, from its observation to the next, or else all. */
export function entriesOf(
  { steps }: EpisodeDetail,
  recording: Recording | undefined,
  step: number | null,
) {
  const from = (step && steps[step]?.observed_at) || 0;
  const to = (step !== null && steps[step + 1]?.observed_at) || Infinity;
  const log = (recording?.log ?? []).filter(({ at }) => from <= at && at < to);
  return {
    messages: log.filter((entry) => entry.kind === "console"),
    requests: log.filter((entry) => entry.kind === "request"),
  };
}

interface LogProps<T> {
  entries: T[];
  detail: EpisodeDetail;
  whole: boolean;
}

export function Console(props: LogProps<Message>) {
  return (
    <Log {...props} none="Nothing was logged" toneOf={({ level }) => level}>
      {({ level, text }) => (
        <>
          {level !== "log" && <strong>{level}</strong>}
          <span className="grow log-text">{text}</span>
        </>
      )}
    </Log>
  );
}

const hasFailed = ({ status, error }: Request) =>
  status === null ? error !== "unfinished" : status >= 400;

export function Network(props: LogProps<Request>) {
  return (
    <Log {...props} none="No request was made" toneOf={(it) => (hasFailed(it) ? "error" : "log")}>
      {(request) => (
        <>
          <span className="log-method">{request.method}</span>
          <span title={request.error ?? undefined}>{request.status ?? request.error}</span>
          <span className="grow truncate" title={request.url}>
            {shortAddress(request.url)}
          </span>
          <span className="muted log-extra">{request.resource.toLowerCase()}</span>
          <span className="muted log-extra log-number">{(request.bytes / 1000).toFixed(1)} kB</span>
          <span className="muted log-number">{milliseconds(request.milliseconds)}</span>
        </>
      )}
    </Log>
  );
}

interface ListProps<T> extends LogProps<T> {
  none: string;
  toneOf: (entry: T) => string;
  children: (entry: T) => ReactNode;
}

function Log<T extends LogEntry>({ entries, detail, whole, none, toneOf, children }: ListProps<T>) {
  const [shown, setShown] = useState(PAGE);
  if (entries.length === 0) {
    const where = whole ? "episode." : "step. Tick “Whole episode” to see the others.";
    return <p className="muted inspector-none">{`${none} in this ${where}`}</p>;
  }
  return (
    <>
      <ol className="log mono">
        {entries.slice(0, shown).map((entry, key) => (
          <li key={key} className="row" data-tone={toneOf(entry)}>
            {whole && (
              <span className="muted log-step" title="Step">
                {stepAt(detail, entry.at) + 1}
              </span>
            )}
            {children(entry)}
          </li>
        ))}
      </ol>
      {entries.length > shown && (
        <Button variant="quiet" onClick={() => setShown(shown + PAGE)}>
          Show more
        </Button>
      )}
    </>
  );
}
