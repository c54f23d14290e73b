import type { SkillRun } from "../bindings";

interface SkillActionsProps {
  run: SkillRun;
  captions: string[];
  /** Is given the moment before the action, on the recording's clock. */
  onChoose: (time: number) => void;
}

/** What a skill did within its one step. */
export function SkillActions({ run, captions, onChoose }: SkillActionsProps) {
  if (run.actions.length + run.recoveries.length === 0) return null;
  return (
    <ol className="skill-actions" aria-label="The skill’s actions">
      {run.actions.map(({ from, error, acted_at }, at) => (
        <li key={at}>
          <button
            type="button"
            className="row"
            tabIndex={-1}
            title={error ?? `${from.skill}.js, line ${from.line}`}
            onClick={() => onChoose(acted_at)}
          >
            <span className={error ? "grow replay-error" : "grow"}>{captions[at]}</span>
            <small className="numeric">line {from.line}</small>
          </button>
        </li>
      ))}
      {run.recoveries.map(({ at, error, locator }) => (
        <li key={`${at.skill} ${at.line}`}>
          <p className="muted" title={error}>
            Line {at.line} of {at.skill} failed.{" "}
            {locator ? (
              <>
                The model put in <code>{locator}</code>
              </>
            ) : (
              "The model found nothing else."
            )}
          </p>
        </li>
      ))}
    </ol>
  );
}
