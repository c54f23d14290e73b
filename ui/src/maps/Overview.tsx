import { useQuery } from "@tanstack/react-query";
import { commands, type Goal, type ListedMap, type MapView } from "../bindings";
import { Badge, ScriptedBadge } from "../components/Badge";
import { Notice, Spinner, Warnings } from "../components/States";
import { dollars } from "../lib/format";
import { EpisodeCard } from "../live/EpisodeCard";
import { sizeOf, statusOf } from "./words";
import "../live/Live.css";

interface OverviewProps {
  map: ListedMap;
  view: MapView;
  found: Set<number> | undefined;
  onChoose: (state: number) => void;
  onGoal: (goal: Goal) => void;
}

/** How far the map has got, the walk under way, and every state. */
export function Overview({ map, view, found, onChoose, onGoal }: OverviewProps) {
  const live = useQuery({
    queryKey: ["live", map.name],
    queryFn: () => commands.liveStudy(map.name),
    refetchInterval: map.running ? 400 : 2000,
    gcTime: 0,
  }).data;
  const walk = map.running ? live?.episodes[0] : undefined;
  const facts = [
    sizeOf(map),
    map.untried && `${map.untried} left to try`,
    map.skipped && `${map.skipped} skipped as destructive`,
    live?.dollars && `${dollars(live.dollars)} spent`,
  ];
  const states = [...view.states.entries()].filter(([at]) => !found || found.has(at));
  return (
    <div className="stack map-panel">
      {!found && (
        <>
          <section aria-label="Progress">
            <h2 className="row">
              {map.running && <Spinner />}
              <span className="grow">{statusOf(map)}</span>
              {map.agent ? <Badge>{map.agent}</Badge> : <ScriptedBadge />}
            </h2>
            <p className="muted numeric">{facts.filter(Boolean).join(" · ")}</p>
            <p className="muted">{[map.site, map.condition].filter(Boolean).join(", with ")}</p>
          </section>
          {map.ending === "failed" && <Warnings of={live?.problems} />}
          {map.running && (
            <div className="map-walk">
              {walk && <EpisodeCard live={walk} screenshots ended={false} />}
            </div>
          )}
          {view.notes.map((note) => (
            <Notice key={note}>{note}</Notice>
          ))}
          {view.cases.length > 0 && (
            <section>
              <h3>Test cases suggested by {view.cases[0]?.by}</h3>
              {view.cases.map(({ title, expects, goal }) => (
                <button key={goal.edge} className="map-row" onClick={() => onGoal(goal)}>
                  {title}
                  <small>{expects}</small>
                </button>
              ))}
            </section>
          )}
        </>
      )}
      <section className="map-states">
        <h3 className="row">
          <span className="grow">
            {found ? `${found.size} of ${view.states.length} states` : "States"}
          </span>
          Steps
        </h3>
        {states.map(([at, { id, title, kind, steps }]) => (
          <button key={id} className="row map-row" title={title} onClick={() => onChoose(at)}>
            <span className="map-kind" data-kind={kind} />
            <span className="grow truncate">{title}</span>
            <span className="muted numeric">{steps ?? "–"}</span>
          </button>
        ))}
      </section>
    </div>
  );
}
