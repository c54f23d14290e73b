import { FlaskConical } from "lucide-react";
import type { Arguments, SkillView } from "../bindings";
import { Empty } from "../components/States";
import { dateAndTime } from "../lib/format";
import { OutcomeBadge, ReplayButton } from "./badges";

const spell = (given: Arguments) =>
  Object.entries(given)
    .map(([name, value]) => `${name}: ${JSON.stringify(value)}`)
    .join(", ");

export function TestHistory({ skill }: { skill: SkillView }) {
  const tests = skill.versions.flatMap(({ number, tests }) =>
    tests.map((it) => ({ ...it, number })),
  );
  if (tests.length === 0) {
    return (
      <Empty icon={FlaskConical} title="It has not been tested">
        It is verified once it has run from a fresh start, on arguments that it was not written
        from, and its postcondition has held.
      </Empty>
    );
  }
  return (
    <ol className="skill-rows skill-tests" aria-label="Tests" tabIndex={0}>
      {tests
        .sort((a, b) => b.at - a.at || b.number - a.number)
        .map(({ number, at, outcome, detail, episode, condition, seed, ...test }) => (
          <li key={`${number} ${at}`} className="row">
            <span className="skill-outcome">
              <OutcomeBadge outcome={outcome} />
            </span>
            <div className="grow">
              <p className="mono">{spell(test.arguments) || "No arguments"}</p>
              <p>{detail}</p>
              <p className="muted numeric">
                {[
                  `Version ${number}`,
                  condition,
                  ...(seed === null ? [] : [`seed ${seed}`]),
                  dateAndTime(at),
                ].join(" · ")}
              </p>
            </div>
            <ReplayButton episode={episode} of="this test" />
          </li>
        ))}
    </ol>
  );
}
