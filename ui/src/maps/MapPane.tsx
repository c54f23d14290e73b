import { useMemo, useRef, useState } from "react";
import type { Goal, ListedMap, MapView } from "../bindings";
import { TextInput } from "../components/Form";
import { useAction } from "../lib/actions";
import type { Hit } from "./canvas/geometry";
import { MapCanvas } from "./canvas/MapCanvas";
import { replayMoment } from "./EdgeRow";
import { Overview } from "./Overview";
import { usePath } from "./queries";
import { search } from "./search";
import { StatePanel } from "./StatePanel";

const NO_EDGES: number[] = [];

/** The drawing, and beside it the list of states or the one that is chosen. */
export function MapPane({ map, view }: { map: ListedMap; view: MapView }) {
  const [text, setText] = useState("");
  const [chosen, setGoal] = useState<Goal>();
  const box = useRef<HTMLInputElement>(null);
  useAction("search", () => box.current?.select());
  const found = useMemo(() => search(view, text), [view, text]);
  const placeOf = (id: string | undefined) => view.states.findIndex((state) => state.id === id);
  const end = view.edges[chosen?.edge ?? -1]?.to ?? placeOf(chosen?.through?.at(-1));
  // A merge may have taken the chosen state away.
  const [selected, goal] = end < 0 ? [] : [end, chosen];
  const { path, error } = usePath(map, goal);

  const choose = (state: number, extend = false) => {
    const before = extend ? (goal?.through ?? []) : [];
    setGoal({ through: [...before, view.states[state]?.id ?? ""], edge: null });
  };
  const onHit = (hit: Hit | undefined, extend: boolean) => {
    if (!hit) setGoal(undefined);
    else if ("state" in hit) choose(hit.state, extend);
    else replayMoment(view.edges[hit.edge]?.seen ?? null);
  };
  return (
    <div className="map">
      <MapCanvas
        view={view}
        selected={selected}
        path={(goal && path?.edges) ?? NO_EDGES}
        found={goal ? undefined : found}
        onHit={onHit}
      />
      <aside className="map-side" aria-label="States">
        <TextInput
          ref={box}
          type="search"
          aria-label="Search states"
          placeholder="Search titles, addresses, actions"
          value={text}
          onChange={(text) => {
            setText(text);
            setGoal(undefined);
          }}
          onKeyDown={({ key }) => {
            const isMeant = (at: number) =>
              view.states[at]?.title.toLowerCase() === text.trim().toLowerCase();
            const first = [...(found ?? [])].find(isMeant) ?? [...(found ?? [])][0];
            if (key === "Enter" && first !== undefined) choose(first);
          }}
        />
        {selected !== undefined && goal ? (
          <StatePanel
            key={selected}
            map={map}
            view={view}
            at={selected}
            goal={goal}
            path={path}
            pathError={error}
            onGoal={setGoal}
          />
        ) : (
          <Overview map={map} view={view} found={found} onChoose={choose} onGoal={setGoal} />
        )}
      </aside>
    </div>
  );
}
