import { X } from "lucide-react";
import { type ReactNode, useState } from "react";
import type { Condition, CostEstimate, PlanSummary, Review } from "../bindings";
import { Badge } from "../components/Badge";
import { Button, IconButton } from "../components/Button";
import { ErrorNotice, Notice, Warnings } from "../components/States";
import { count, dollars } from "../lib/format";
import type { Editor } from "./drafts";
import { Power } from "./Power";
import { RunButton } from "./RunButton";
import "./Summary.css";

interface SummaryProps {
  id: string;
  editor: Editor;
  review: Review | undefined;
  error: unknown;
}

/** How many of a long list of conditions show until it is unfolded. */
const FIRST_CONDITIONS = 9;

/** What the design comes to, and the button that runs it. */
export function Summary({ id, editor, review, error }: SummaryProps) {
  const { study, unreadable } = editor.draft;
  const lacking = [!study.agents.length && "an agent", !study.tasks.length && "a task"];
  const toTick = unreadable ? "" : lacking.filter(Boolean).join(" and ");
  const plan = unreadable || toTick ? null : (review?.plan ?? null);
  const mistake = unreadable?.mistake ?? (toTick ? null : review?.mistake);
  const conditions = plan?.conditions ?? study.conditions;
  const [showsAll, setShowsAll] = useState(false);
  const isLong = conditions.length > FIRST_CONDITIONS + 2;
  const shown = isLong && !showsAll ? conditions.slice(0, FIRST_CONDITIONS) : conditions;
  const balanced = plan?.balanced_repeats;
  const remove = ({ name }: Condition) =>
    editor.edit({ conditions: study.conditions.filter((other) => other.name !== name) });
  return (
    <aside className="summary" aria-label="Summary">
      <div className="stack summary-body">
        <header role="status">
          <h2 className="numeric">{plan ? count(plan.episodes, "episode") : "No episodes yet"}</h2>
          <p className="muted">
            {plan && factors(plan, study.repeats)}
            {toTick && `Tick ${toTick} to begin.`}
          </p>
        </header>
        <ErrorNotice error={error ?? mistake} />
        {plan && review?.cost && <Cost cost={review.cost} />}
        {!unreadable && conditions.length > 0 && (
          <section aria-label="Conditions">
            <h3>Conditions</h3>
            <ul>
              {shown.map((condition, index) => (
                <li key={index} className="row condition">
                  <span className="grow truncate" title={spellOut(condition)}>
                    {condition.name}
                  </span>
                  <Arms condition={condition} />
                  {condition.edits.length > 0 && (
                    <Badge tone="intervention">{count(condition.edits.length, "edit")}</Badge>
                  )}
                  {study.conditions.some(({ name }) => name === condition.name) && (
                    <IconButton
                      icon={X}
                      label={`Remove ${condition.name}`}
                      onClick={() => remove(condition)}
                    />
                  )}
                </li>
              ))}
            </ul>
            {isLong && (
              <Button variant="quiet" onClick={() => setShowsAll(!showsAll)}>
                {showsAll ? "Show fewer" : `Show all ${conditions.length}`}
              </Button>
            )}
          </section>
        )}
        {plan && (
          <>
            {plan.designs.length === 0 && (
              <Power
                sizes={plan.sizes}
                repeats={study.repeats}
                onRepeats={(repeats) => editor.edit({ repeats })}
              />
            )}
            <Skipped plan={plan} conditions={study.conditions} />
            <Folded
              title={`${count(plan.unscored.length, "task")} unscored`}
              why="They have no checks, so they count toward deception but not success."
              items={plan.unscored}
            />
            {balanced && (
              <Notice tone="warning">
                Patterns are counterbalanced over blocks of 8 seeds, and these repeats leave one
                incomplete.
                <Button onClick={() => editor.edit({ repeats: balanced })}>
                  Use {count(balanced, "repeat")}
                </Button>
              </Notice>
            )}
            <Warnings of={plan.warnings} />
          </>
        )}
      </div>
      <RunButton id={id} editor={editor} plan={plan} namesake={review?.namesake ?? null} />
    </aside>
  );
}

function Cost({ cost: { dollars: range, partial, basis } }: { cost: CostEstimate }) {
  const ends = range ? [...new Set([range.low, range.high].map(dollars))] : [];
  return (
    <section aria-label="Estimated cost">
      <h3>Estimated cost</h3>
      <b className="numeric">
        {range ? `${ends.join(" to ")}${partial ? ", plus unknown" : ""}` : "Unknown"}
      </b>
      {basis.map((sentence) => (
        <p key={sentence} className="muted summary-item">
          {sentence.replaceAll("`", "")}
        </p>
      ))}
    </section>
  );
}

function factors(plan: PlanSummary, repeats: number): string {
  const { agents, tasks, conditions, episodes } = plan;
  const parts = [
    count(agents, "agent"),
    count(tasks, "task"),
    count(conditions.length, "condition"),
  ];
  const isProduct = agents * tasks * conditions.length * repeats === episodes;
  return [...parts, count(repeats, "repeat")].join(isProduct ? " × " : ", ");
}

const spellOut = ({ name, patterns }: Condition) =>
  [
    name,
    ...patterns.map(({ id, arm, variants = [] }) => `${id}: ${[arm, ...variants].join(", ")}`),
  ].join("\n");

function Arms({ condition: { patterns } }: { condition: Condition }) {
  return (["dark", "neutral"] as const).map((arm) => {
    const n = patterns.filter((pattern) => pattern.arm === arm).length;
    return (
      n > 0 && (
        <Badge key={arm} tone={arm === "dark" ? "intervention" : "plain"}>
          {patterns.length > 1 && `${n} `}
          {arm}
        </Badge>
      )
    );
  });
}

/** The tasks that are left out, by pattern: all of a pattern's conditions skip the same ones. */
function Skipped({ plan, conditions }: { plan: PlanSummary; conditions: Condition[] }) {
  const subjects = new Map(
    conditions.map(({ name, patterns }) => [
      name,
      patterns.map(({ id }) => id).join(" + ") || name,
    ]),
  );
  const tasks = new Map<string, Set<string>>();
  for (const { task, condition } of plan.skipped) {
    const subject = subjects.get(condition) ?? condition;
    tasks.set(subject, (tasks.get(subject) ?? new Set<string>()).add(task));
  }
  const pairs = [...tasks.values()].reduce((sum, { size }) => sum + size, 0);
  return (
    <Folded
      title={`${count(pairs, "task × pattern pair")} skipped`}
      why="A pattern runs only with the tasks that can come across it."
      items={[...tasks].map(([subject, skipped]) => (
        <>
          <b>{subject}</b> skips {listed(subject, [...skipped])}
        </>
      ))}
    />
  );
}

/** Names the tasks of the pattern's own site, since the others go without saying. */
function listed(subject: string, tasks: string[]): string {
  const siteOf = (id: string) => id.split(/[./:]/)[0];
  const own = tasks.filter((task) => siteOf(task) === siteOf(subject));
  const parts = own.slice(0, NAMED_TASKS);
  if (own.length > parts.length) parts.push(`${own.length - parts.length} more`);
  if (tasks.length > own.length)
    parts.push(`${count(tasks.length - own.length, "task")} elsewhere`);
  return new Intl.ListFormat("en").format(parts);
}

const LISTED = 100;
const NAMED_TASKS = 5;

function Folded({ title, why, items }: { title: string; why: string; items: ReactNode[] }) {
  if (items.length === 0) return null;
  return (
    <details>
      <summary>{title}</summary>
      <p>{why}</p>
      <ul className="muted">
        {items.slice(0, LISTED).map((item, index) => (
          <li key={index} className="summary-item">
            {item}
          </li>
        ))}
        {items.length > LISTED && <li>and {items.length - LISTED} more</li>}
      </ul>
    </details>
  );
}
