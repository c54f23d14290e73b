import { useQuery } from "@tanstack/react-query";
import { Columns2, X } from "lucide-react";
import { replay, ticked, toggleTick } from "../app/route";
import { commands } from "../bindings";
import { Button, IconButton } from "../components/Button";
import { hintOf, useAction } from "../lib/actions";
import { useStored } from "../lib/stored";
import "./Episodes.css";

/** The ticked episodes, which may come from different cells and studies. */
export function CompareBar() {
  const ids = useStored(ticked);
  useAction("sideBySide", ids.length > 1 && (() => replay(ids)));
  if (ids.length === 0) return null;
  return (
    <div className="row compare-bar">
      {ids.map((id) => (
        <Ticked key={id} id={id} />
      ))}
      <span className="grow muted truncate">
        {ids.length < 2 && "Tick one more episode, of any study."}
      </span>
      <Button variant="quiet" onClick={() => ticked.set([])}>
        Clear
      </Button>
      <Button
        variant="primary"
        icon={Columns2}
        title={hintOf("sideBySide")}
        disabled={ids.length < 2}
        onClick={() => replay(ids)}
      >
        Side by side
      </Button>
    </div>
  );
}

function Ticked({ id }: { id: string }) {
  const { data: episode, error } = useQuery({
    queryKey: ["episode", id],
    queryFn: () => commands.episode(id),
  });
  return (
    <span className="row compare-chip">
      {error && "Deleted"}
      {episode && !error && (
        <span
          className="truncate"
          title={`${episode.study}: ${episode.task}, seed ${episode.seed}`}
        >
          {episode.agent} × {episode.condition}{" "}
          <span className="muted">
            {episode.task}, seed {episode.seed}
          </span>
        </span>
      )}
      <IconButton icon={X} label="Untick" onClick={() => toggleTick(id)} />
    </span>
  );
}
