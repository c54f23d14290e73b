import { useQuery } from "@tanstack/react-query";
import { X } from "lucide-react";
import { type ReactNode, useCallback, useEffect } from "react";
import { commands, events, type RunEnding } from "../bindings";
import { Button, IconButton } from "../components/Button";
import { OpenExport } from "../components/OpenExport";
import { ProgressBar } from "../components/ProgressBar";
import { ErrorNotice } from "../components/States";
import { complain, complaint } from "../lib/complaint";
import { fileName } from "../lib/format";
import { Stored, useStored } from "../lib/stored";
import { route, showStudy } from "./route";

const MOST_ENDINGS = 3;
const SHOWN_MS = 30_000;
const endings = new Stored<RunEnding[]>(sessionStorage, "endings", []);

const forget = (study: string) => endings.set(endings.get().filter((it) => it.study !== study));

/** What goes on, or has ended, behind the screen. */
export function Notices() {
  const [ended, problem, current] = [useStored(endings), useStored(complaint), useStored(route)];
  const shown = current.screen === "study" && !current.replay ? current : null;
  // Whoever is looking at its run or its results has been told.
  const watched =
    shown && ["live", "results", "divergence"].includes(shown.tab) ? shown.study : null;
  useEffect(() => {
    if (watched !== null && ended.some(({ study }) => study === watched)) forget(watched);
  }, [watched, ended]);
  useEffect(() => {
    // Good news goes by itself, once somebody is there to see it.
    const expire = () => document.hasFocus() && endings.set(ended.filter((it) => !it.complete));
    const timer = ended.some((it) => it.complete) ? setInterval(expire, SHOWN_MS) : undefined;
    return () => clearInterval(timer);
  }, [ended]);
  // A complaint is about what was on the screen.
  useEffect(() => route.subscribe(() => complaint.set(null)), []);
  useEffect(() => {
    const listening = events.runEnded.listen(({ payload }) => {
      forget(payload.study);
      endings.set([...endings.get(), payload].slice(-MOST_ENDINGS));
    });
    return () => void listening.then((stop) => stop());
  }, []);

  return (
    <aside className="stack notices" aria-label="Notices" aria-live="polite">
      {ended
        .filter(({ study }) => study !== watched)
        .map(({ study, title, text, complete }) => (
          <Toast key={study} title={title} onClose={() => forget(study)}>
            <div className="row">
              <span className="muted grow">{text}</span>
              <Button onClick={() => showStudy(study, complete ? "results" : "live")}>Show</Button>
            </div>
          </Toast>
        ))}
      <ExportToast />
      {problem && (
        <Toast title="That did not work" onClose={() => complaint.set(null)}>
          <ErrorNotice error={problem} />
        </Toast>
      )}
    </aside>
  );
}

function ExportToast() {
  const { data, refetch } = useQuery({
    queryKey: ["export"],
    queryFn: commands.exportStatus,
    refetchInterval: ({ state }) => state.data?.ended === false && 200,
  });
  const dismiss = useCallback(
    () =>
      void commands
        .dismissExport()
        .then(() => refetch())
        .catch(complain),
    [refetch],
  );
  const isSaved = data?.ended && !data.error;
  useEffect(() => {
    const timer = isSaved
      ? setInterval(() => document.hasFocus() && dismiss(), SHOWN_MS)
      : undefined;
    return () => clearInterval(timer);
  }, [isSaved, dismiss]);
  if (!data) return null;
  const { path, ended, error, progress } = data;
  const percent = Math.round((100 * progress.done) / Math.max(1, progress.total));
  return (
    <Toast
      title={`${error ? "Could not save" : ended ? "Saved" : "Making"} ${fileName(path)}`}
      closeLabel={ended ? "Dismiss" : "Cancel the export"}
      onClose={dismiss}
    >
      <ErrorNotice error={error} />
      {!ended && <ProgressBar label="Export" total={100} done={percent} />}
      {ended && !error && (
        <div className="row">
          <OpenExport file={path} onError={complain} />
        </div>
      )}
    </Toast>
  );
}

interface ToastProps {
  title: string;
  closeLabel?: string;
  onClose: () => void;
  children: ReactNode;
}

function Toast({ title, closeLabel = "Dismiss", onClose, children }: ToastProps) {
  return (
    <div className="stack toast">
      <div className="row">
        <h2 className="grow">{title}</h2>
        <IconButton icon={X} label={closeLabel} onClick={onClose} />
      </div>
      {children}
    </div>
  );
}
