import { useMutation, useQuery } from "@tanstack/react-query";
import { ArrowLeft, ChevronDown, Columns2, Download, Ellipsis } from "lucide-react";
import { useCallback, useEffect, useRef, useState } from "react";
import { refreshRuns } from "../app/queries";
import { MOST_COMPARED, replay, replayRow } from "../app/route";
import { commands, type Episode, type StudySummary } from "../bindings";
import { FilesDialog } from "../build/FilesDialog";
import { Button, IconButton } from "../components/Button";
import { Dialog } from "../components/Dialog";
import { Keys, Menu, MenuHeading, MenuItem } from "../components/Menu";
import { Outcome } from "../components/Outcome";
import { ErrorNotice } from "../components/States";
import { hintOf, useAction } from "../lib/actions";
import { complain } from "../lib/complaint";
import { useComparison } from "../replay/queries";
import { Replay } from "../replay/Replay";
import { MakeSkillDialog } from "../skills/MakeSkillDialog";
import { MediaDialog } from "./MediaDialog";
import { Notes } from "./Notes";

const close = () => replay(undefined);
const notes = (episode: Episode) => <Notes episode={episode} />;

interface ReplayScreenProps {
  study: Pick<StudySummary, "name">;
  ids: string[];
  /** The name of the tab that lies under it. */
  back: string;
}

/** The replay, with all that the window adds to it. */
export function ReplayScreen({ study, ids, back }: ReplayScreenProps) {
  const [opener] = useState(document.activeElement);
  const layer = useRef<HTMLElement>(null);
  useEffect(() => () => void (opener instanceof HTMLElement && opener.focus()), [opener]);
  // Else the keys would go on to what lies under it.
  useEffect(() => layer.current?.focus(), [ids]);
  const [exporting, setExporting] = useState(false);
  const [again, setAgain] = useState<string>();
  const [madeFrom, setMadeFrom] = useState<string>();
  const [filesOf, setFilesOf] = useState<string>();
  const builds = useComparison(ids).data?.episodes.some(({ detail }) => detail.steps[0]?.work);
  useAction("closeReplay", close);
  useAction("export", () => setExporting(true));
  useAction("again", () => setAgain(ids[0]));

  const menu = useCallback(
    ({ id, success, status }: Episode) => (
      <Menu trigger={<IconButton icon={Ellipsis} label="More for this episode" />}>
        <MenuItem onSelect={() => setAgain(id)}>Run again…</MenuItem>
        {builds ? (
          <MenuItem onSelect={() => setFilesOf(id)}>Show the app’s files…</MenuItem>
        ) : (
          <MenuItem disabled={!(success ?? status === "finished")} onSelect={() => setMadeFrom(id)}>
            Make a skill…
          </MenuItem>
        )}
        <MenuItem onSelect={() => void navigator.clipboard.writeText(id).catch(complain)}>
          Copy its id
        </MenuItem>
        {ids.length > 1 && (
          <>
            <MenuItem onSelect={() => replay([id])}>Replay it alone</MenuItem>
            <MenuItem onSelect={() => replay(ids.filter((it) => it !== id))}>Take it out</MenuItem>
          </>
        )}
      </Menu>
    ),
    [ids, builds],
  );
  return (
    <section ref={layer} className="screen replay-layer" aria-label="Replay" tabIndex={-1}>
      <Replay
        ids={ids}
        row={replayRow.get() ?? undefined}
        onRest={replayRow.set}
        menu={menu}
        notes={notes}
        title={
          <>
            <Button variant="quiet" icon={ArrowLeft} title={hintOf("closeReplay")} onClick={close}>
              {back}
            </Button>
            <h1>{ids.length > 1 ? "Side by side" : "Replay"}</h1>
            <span className="muted truncate">{study.name}</span>
          </>
        }
        actions={
          <>
            <Compare ids={ids} />
            <Button icon={Download} title={hintOf("export")} onClick={() => setExporting(true)}>
              Export
            </Button>
          </>
        }
      />
      {exporting && (
        <MediaDialog study={study.name} ids={ids} onClose={() => setExporting(false)} />
      )}
      {madeFrom && <MakeSkillDialog episode={madeFrom} onClose={() => setMadeFrom(undefined)} />}
      {filesOf && <FilesDialog episode={filesOf} onClose={() => setFilesOf(undefined)} />}
      {again && <AgainDialog id={again} onClose={() => setAgain(undefined)} />}
    </section>
  );
}

/** Offers the first episode's twins. */
function Compare({ ids }: { ids: string[] }) {
  const [first = ""] = ids;
  const twins = useQuery({
    queryKey: ["episode", "twins", first],
    queryFn: () => commands.twins(first),
  }).data;
  const add = (id: string) => replay([...ids.slice(0, MOST_COMPARED - 1), id]);
  const { control = null, no_control = null, all = [] } = twins ?? {};
  const withControl = control !== null && !ids.includes(control) && (() => add(control));
  useAction(
    "control",
    withControl ||
      (no_control !== null && (() => complain(`There is no twin to compare with: ${no_control}.`))),
  );
  const others = all.filter(({ id }) => !ids.includes(id));
  return (
    <>
      {withControl && ids.length === 1 && (
        <Button icon={Columns2} onClick={withControl}>
          Compare with control <Keys id="control" />
        </Button>
      )}
      <Menu
        trigger={
          <Button>
            Add twin <ChevronDown aria-hidden />
          </Button>
        }
      >
        <MenuHeading>
          {others.length > 0
            ? "Of the same task and repeat"
            : "No other episode has its task and repeat. Tick any episodes in the table to compare them."}
        </MenuHeading>
        {others.map((twin) => (
          <MenuItem key={twin.id} onSelect={() => add(twin.id)}>
            <span className="grow truncate">
              {twin.agent} × {twin.condition}
            </span>
            <Outcome episode={twin} />
          </MenuItem>
        ))}
      </Menu>
    </>
  );
}

function AgainDialog({ id, onClose }: { id: string; onClose: () => void }) {
  const run = useMutation({
    mutationFn: () => commands.runAgain(id),
    onSuccess: (extra) => {
      onClose();
      replay([id, extra]);
      void refreshRuns();
    },
  });
  return (
    <Dialog
      title="Run this episode again"
      description="The same agent gets the same task, condition and seed, and the new episode opens beside this one. It counts in no rate. An agent that has a model calls it again, at its usual cost."
      onClose={onClose}
      onSubmit={() => run.mutate()}
      actions={
        <Button type="submit" variant="primary" disabled={run.isPending}>
          {run.isPending ? "Starting…" : "Run again"}
        </Button>
      }
    >
      <ErrorNotice error={run.error} />
    </Dialog>
  );
}
