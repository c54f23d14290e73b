import { Play } from "lucide-react";
import { replay } from "../app/route";
import type { IterationOutcome, Standing, TestOutcome } from "../bindings";
import { Badge, type Tone } from "../components/Badge";
import { IconButton } from "../components/Button";

const STANDINGS: Record<Standing, [Tone, string]> = {
  verified: ["success", "It ran from a fresh start on new arguments, and its postcondition held"],
  unverified: ["plain", "Agents get it only on request"],
  stale: ["warning", "A skill that it calls has changed since its test"],
  failing: ["failure", "It failed its latest test, so no agent gets it"],
};

export function StandingBadge({ standing }: { standing: Standing }) {
  const [tone, meaning] = STANDINGS[standing];
  return (
    <Badge tone={tone} title={meaning}>
      {standing}
    </Badge>
  );
}

const OUTCOMES: Record<IterationOutcome | TestOutcome, [Tone, string]> = {
  written: ["strong", "new skill"],
  verified: ["success", "verified"],
  mended: ["strong", "mended"],
  failed: ["failure", "failed"],
  nothing: ["plain", "no change"],
  error: ["warning", "harness error"],
  passed: ["success", "passed"],
  inconclusive: ["plain", "inconclusive"],
};

export function OutcomeBadge({ outcome }: { outcome: IterationOutcome | TestOutcome }) {
  const [tone, text] = OUTCOMES[outcome];
  return <Badge tone={tone}>{text}</Badge>;
}

export function ReplayButton({ episode, of }: { episode: string; of: string }) {
  return <IconButton icon={Play} label={`Replay ${of}`} onClick={() => replay([episode])} />;
}
