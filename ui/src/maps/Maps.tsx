import { Compass, Network } from "lucide-react";
import { type ReactNode, useState } from "react";
import { showStudy } from "../app/route";
import { Badge, ScriptedBadge } from "../components/Badge";
import { Button } from "../components/Button";
import { Empty, Failure, Loading, Spinner } from "../components/States";
import { ExploreDialog } from "./ExploreDialog";
import { useMaps } from "./queries";
import { sizeOf, statusOf } from "./words";
import "./Maps.css";

export function Maps({ heading }: { heading: ReactNode }) {
  const { data: maps, error, refetch } = useMaps();
  const [isAsking, setIsAsking] = useState(false);
  const explore = (
    <Button variant="primary" icon={Compass} onClick={() => setIsAsking(true)}>
      Explore a site
    </Button>
  );
  return (
    <>
      <header className="row screen-header">
        {heading}
        <span className="grow" />
        {maps?.length !== 0 && explore}
      </header>
      {error && <Failure title="The maps cannot be listed" error={error} onRetry={refetch} />}
      {!maps && !error && <Loading>Listing the maps</Loading>}
      {maps?.length === 0 && (
        <Empty icon={Network} title="No site has been mapped yet" actions={explore}>
          A map holds the states that a crawler misses, such as a form with its error or a filled
          cart, and the actions between them. It needs no model.
        </Empty>
      )}
      {Boolean(maps?.length) && (
        <ul className="maps">
          {maps?.map((map) => (
            <li key={map.name}>
              <button className="row" onClick={() => showStudy(map.name, "results")}>
                {map.running ? <Spinner /> : <Network aria-hidden />}
                <strong className="truncate">{map.name}</strong>
                <span className="row grow">
                  <span className="muted truncate">{map.site}</span>
                  {map.condition && <Badge tone="intervention">{map.condition}</Badge>}
                </span>
                {map.agent ? <Badge>{map.agent}</Badge> : <ScriptedBadge />}
                <span className="numeric">{sizeOf(map)}</span>
                <span className="muted">{statusOf(map)}</span>
              </button>
            </li>
          ))}
        </ul>
      )}
      {isAsking && <ExploreDialog onClose={() => setIsAsking(false)} />}
    </>
  );
}
