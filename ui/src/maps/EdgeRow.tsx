import { Play } from "lucide-react";
import { replay } from "../app/route";
import type { MapView, Moment } from "../bindings";
import { IconButton } from "../components/Button";
import { complain } from "../lib/complaint";

export function replayMoment(seen: Moment | null): void {
  if (seen) replay([seen.episode], seen.step - 1);
  else complain("This comes from a restored file, and has not been played in this workspace.");
}

/** An action and where it led. Choosing it makes it the end of the path. */
export function EdgeRow({
  view,
  at,
  onChoose,
}: {
  view: MapView;
  at: number;
  onChoose: () => void;
}) {
  const edge = view.edges[at];
  if (!edge) return null;
  const outcome = edge.notice ?? view.states[edge.to]?.title;
  return (
    <li className="row">
      <button className="grow map-row" onClick={onChoose}>
        {edge.action}
        <small>
          → {outcome}
          {!edge.holds && " (it has since led elsewhere)"}
        </small>
      </button>
      <IconButton
        icon={Play}
        label={`Replay: ${edge.action}`}
        onClick={() => replayMoment(edge.seen)}
      />
    </li>
  );
}
