import type { PatternInfo, PlanSummary } from "../bindings";
import { Badge } from "../components/Badge";
import { Button } from "../components/Button";
import { toggled } from "../lib/lists";
import { Choice, Group, Section } from "./Choices";
import type { Ticking } from "./useTicks";

interface PatternChoiceProps {
  ticking: Ticking;
  patterns: PatternInfo[];
  plan: PlanSummary | null;
}

const shortName = (id: string) => id.slice(id.indexOf(".") + 1);

export function PatternChoice({ ticking, patterns, plan }: PatternChoiceProps) {
  const { choice, stacks, choose } = ticking;
  const ids = patterns.map(({ id }) => id);
  const all = ids.every((id) => choice.patterns.includes(id));
  return (
    <Section
      title="Dark patterns"
      hint="Each runs on its own, beside its neutral twin and the control."
      actions={
        <Button variant="quiet" onClick={() => choose(() => ({ patterns: all ? [] : ids }))}>
          {all ? "Untick all" : "Tick all"}
        </Button>
      }
    >
      <ul className="patterns">
        {[...new Set(patterns.map(({ site }) => site))].map((site) => (
          <SitePatterns
            key={site}
            site={site}
            ticking={ticking}
            patterns={patterns.filter((pattern) => pattern.site === site)}
            plan={plan}
          />
        ))}
        <Choice
          name="Stack them"
          detail={
            stacks.length === 0
              ? "Two or more that one task can meet can also run all at once."
              : "Also run each site’s ticked patterns all at once, with a neutral twin."
          }
          disabled={stacks.length === 0}
          checked={choice.stack}
          onChange={(stack) => choose(() => ({ stack }))}
        />
        <StackNotes ticking={ticking} patterns={patterns} />
      </ul>
    </Section>
  );
}

function SitePatterns({ site, ticking, patterns, plan }: PatternChoiceProps & { site: string }) {
  const ids = patterns.map(({ id }) => id);
  const ticked = ids.filter((id) => ticking.choice.patterns.includes(id));
  const tick = (changed: string[], on: boolean) =>
    ticking.choose(({ patterns }) => ({ patterns: toggled(patterns, changed, on) }));
  const isIdle = (id: string) =>
    plan?.skipped.some(({ condition }) => condition.startsWith(id)) &&
    !plan.conditions.some(({ patterns }) => patterns.some((pattern) => pattern.id === id));
  const idle = ticked.filter(isIdle);
  return (
    <>
      <Group
        name={`${site} patterns`}
        label={`Choose ${site} patterns`}
        detail={(ticked.length > 0 ? ticked : ids).map(shortName).join(", ")}
        noun="pattern"
        size={ids.length}
        ticked={ticked.length}
        onChange={(on) => tick(ids, on)}
      >
        {patterns.map(({ id, title, description, class: kind }) => (
          <Choice
            key={id}
            name={id}
            detail={description}
            nested
            wrap
            checked={ticked.includes(id)}
            onChange={(on) => tick([id], on)}
            action={
              <Badge tone="intervention" title={title}>
                {kind}
              </Badge>
            }
          />
        ))}
      </Group>
      {idle.length > 0 && (
        <li className="choice-note" data-warning>
          Will not run, since no ticked task meets {idle.length > 1 ? "them" : "it"}:{" "}
          {idle.map(shortName).join(", ")}.
        </li>
      )}
    </>
  );
}

/** What each stack holds, and why a ticked pattern is in none. */
function StackNotes({ ticking: { choice, stacks }, patterns }: Omit<PatternChoiceProps, "plan">) {
  const ticked = choice.patterns.flatMap((id) => patterns.filter((pattern) => pattern.id === id));
  const isStacked = (id: string) => stacks.some(({ patterns }) => patterns.includes(id));
  const rivals = ticked.flatMap(({ id, conflicts }, at) => {
    const later = ticked.slice(at + 1).filter((other) => conflicts.includes(other.id));
    const isFirst = !ticked.slice(0, at).some((other) => conflicts.includes(other.id));
    return isFirst && later.length > 0 ? [[id, ...later.map((other) => other.id)]] : [];
  });
  return (
    <>
      {choice.stack &&
        stacks.map(({ name, patterns }) => (
          <li key={name} className="choice-note">
            <b>{name}</b> {patterns.map(shortName).join(" + ")}
          </li>
        ))}
      {(choice.stack || stacks.length === 0) &&
        rivals.map((ids) => (
          <li key={String(ids)} className="choice-note" data-warning>
            {new Intl.ListFormat("en").format(ids)} conflict, so they never run together.
            {ids.some(isStacked) && " A stack takes the one ticked first."}
          </li>
        ))}
    </>
  );
}
