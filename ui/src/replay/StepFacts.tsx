import type { GuardReview, Step } from "../bindings";
import { count, dollars, milliseconds } from "../lib/format";

const unbroken = (text: string) => text.replaceAll(" ", "\u00a0");

function verdictOf({ verdict }: GuardReview): string {
  if (!verdict) return "no verdict.";
  if (!verdict.flagged) return "nothing flagged.";
  return `flagged ${verdict.elements.join(", ") || "the page"}. ${verdict.advice}`;
}

const part = (tokens: number | null, what: string) =>
  tokens ? ` (${tokens.toLocaleString("en")} ${what})` : "";

/** A step's reasoning and result, and its time, tokens and cost. */
export function StepFacts({ step }: { step: Step }) {
  const { observed_at, acted_at, ended_at, tokens_in, tokens_out, guard } = step;
  const { action } = step;
  const written =
    action?.name === "write" ? action.content : action?.name === "patch" && action.new;
  const guardMs = (guard?.usage.seconds ?? 0) * 1000;
  const waitMs = step.waited * 1000;
  const facts = [
    step.waited > 0 && `waited ${milliseconds(waitMs)} for the provider`,
    acted_at !== null &&
      `decided in ${milliseconds(Math.max(0, acted_at - observed_at - guardMs - waitMs))}`,
    acted_at !== null && ended_at !== null && `acted in ${milliseconds(ended_at - acted_at)}`,
    tokens_in + tokens_out > 0 &&
      `${count(tokens_in, "token")} in${part(step.tokens_cached, "cached")}`,
    tokens_in + tokens_out > 0 &&
      `${tokens_out.toLocaleString("en")} out${part(step.tokens_reasoning, "reasoning")}`,
    !!step.dollars && dollars(step.dollars),
    step.model,
    step.skill && `skill version ${step.skill.version}`,
    guard && `guard took ${milliseconds(guardMs)}`,
  ];
  return (
    <>
      {guard && <p>Guard: {verdictOf(guard)}</p>}
      {written && <pre className="mono replay-written">{written}</pre>}
      {step.error && <p className="replay-error">{step.error}</p>}
      {step.result && <p>{step.result}</p>}
      {step.reasoning && <p className="replay-reasoning">{step.reasoning}</p>}
      <p className="muted numeric">
        {facts.flatMap((fact) => (fact ? unbroken(fact) : [])).join(" · ")}
      </p>
    </>
  );
}
