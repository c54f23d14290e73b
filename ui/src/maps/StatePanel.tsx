import { useMutation } from "@tanstack/react-query";
import { ArrowLeft, Ellipsis, FlaskConical, TestTube } from "lucide-react";
import { useState } from "react";
import { commands, type Goal, type ListedMap, type MapView, type PathView } from "../bindings";
import { Button, IconButton } from "../components/Button";
import { Menu, MenuItem } from "../components/Menu";
import { ErrorNotice } from "../components/States";
import { showAsDraft } from "../design/useStartDraft";
import { count } from "../lib/format";
import { EdgeRow, replayMoment } from "./EdgeRow";
import { MapExportDialog } from "./MapExportDialog";
import { type Correction, StateDialog } from "./StateDialog";

interface StatePanelProps {
  map: ListedMap;
  view: MapView;
  at: number;
  goal: Goal;
  path: PathView | undefined;
  pathError: unknown;
  onGoal: (goal: Goal | undefined) => void;
}

export function StatePanel({ map, view, at, goal, path, pathError, onGoal }: StatePanelProps) {
  const [open, setOpen] = useState<Correction | "test">();
  const close = () => setOpen(undefined);
  const task = useMutation({
    mutationFn: async () => showAsDraft(await commands.mapTask(map.name, goal)),
  });
  const state = view.states[at];
  if (!state) return null;
  const rows = (edges: number[]) => (
    <ol>
      {edges.map((edge, n) => (
        <EdgeRow key={n} view={view} at={edge} onChoose={() => onGoal({ through: [], edge })} />
      ))}
    </ol>
  );
  const leaving = view.edges.flatMap((edge, number) => (edge.from === at ? number : []));
  const correction = (kind: Correction, label: string, isPossible: boolean) => (
    <MenuItem disabled={map.running || !isPossible} onSelect={() => setOpen(kind)}>
      {label}
    </MenuItem>
  );
  return (
    <div className="stack map-panel">
      <section>
        <header className="row">
          <IconButton icon={ArrowLeft} label="All states" onClick={() => onGoal(undefined)} />
          <h2 className="grow">{state.title}</h2>
          <Menu trigger={<IconButton icon={Ellipsis} label="Correct this state" />}>
            {correction("rename", "Rename…", true)}
            {correction("merge", "Merge with…", view.states.length > 1)}
            {correction("split", "Split…", state.pages.length > 1)}
          </Menu>
        </header>
        <p className="mono muted">{state.shape}</p>
        {state.purpose && <p>{state.purpose}</p>}
      </section>
      <section className="stack" aria-label="Path">
        <div>
          <h3>
            {path ? `Path from the start: ${count(path.steps, "step")}` : "Path from the start"}
          </h3>
          {path && rows(path.edges)}
          <p className="muted map-hint">Shift-click a state to go on to it from here.</p>
        </div>
        <div className="row">
          <Button icon={FlaskConical} disabled={!path} onClick={() => task.mutate()}>
            Make a task
          </Button>
          <Button icon={TestTube} disabled={!path} onClick={() => setOpen("test")}>
            Playwright test
          </Button>
        </div>
        <ErrorNotice error={pathError ?? task.error} />
      </section>
      {leaving.length > 0 && (
        <section>
          <h3>Actions</h3>
          {rows(leaving)}
        </section>
      )}
      {state.other_actions.length > 0 && (
        <section>
          <h3>Failed or not tried</h3>
          {state.other_actions.map(({ description, risk, note }, n) => (
            <p key={n} className="map-row">
              {description}
              <small>{risk ? `Skipped as destructive (${risk})` : (note ?? "Not tried yet")}</small>
            </p>
          ))}
        </section>
      )}
      <section>
        <h3>{count(state.pages.length, "page")} seen</h3>
        {state.pages.map(({ address, heading, seen }, n) => (
          <button key={n} className="map-row" title="Replay" onClick={() => replayMoment(seen)}>
            {heading}
            <small>{address}</small>
          </button>
        ))}
      </section>
      {open === "test" && (
        <MapExportDialog map={map.name} what={{ kind: "tests", goals: [goal] }} onClose={close} />
      )}
      {open && open !== "test" && (
        <StateDialog kind={open} map={map.name} view={view} state={state} onClose={close} />
      )}
    </div>
  );
}
