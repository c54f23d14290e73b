import { X } from "lucide-react";
import { useState } from "react";
import { useStudyData } from "../app/queries";
import { move } from "../app/route";
import { commands, type StudySummary, type View } from "../bindings";
import { IconButton } from "../components/Button";
import { Failure, Loading } from "../components/States";
import { CompareBar } from "../episodes/CompareBar";
import { EpisodeTable } from "../episodes/EpisodeTable";
import { EVERY_EPISODE } from "../episodes/query";
import { count } from "../lib/format";
import { usePool } from "./usePool";

/** The episodes behind one mark of a figure. */
export function MarkEpisodes({ study, view, id }: { study: StudySummary; view: View; id: string }) {
  const { names, watched } = usePool(study);
  const read = () => commands.mark(names, view, id);
  const { data, error, refetch } = useStudyData(watched, `mark ${id}`, read, [
    names,
    view.kind,
    view.query,
  ]);
  const [query, setQuery] = useState(EVERY_EPISODE);
  const ids = data === null ? [] : data?.episodes;
  return (
    <section className="results-cell" aria-label="The mark’s episodes">
      <header className="row">
        {data && <h2 className="truncate">{data.name}</h2>}
        <span className="grow muted truncate">
          {ids && count(ids.length, "episode")}
          {ids?.[0] &&
            ". Click one to replay it, or tick two to four, from any marks, for side by side."}
        </span>
        <IconButton icon={X} label="Close" onClick={() => move({ cell: undefined })} />
      </header>
      {error ? (
        <Failure title="The episodes cannot be read" error={error} onRetry={refetch} />
      ) : ids ? (
        <EpisodeTable key={id} study={watched} query={{ ...query, ids }} onSort={setQuery}>
          No episode is behind this mark yet.
        </EpisodeTable>
      ) : (
        <Loading>Reading episodes</Loading>
      )}
      {/* Inside the pane, it takes its room from the list's end and moves no row. */}
      <CompareBar />
    </section>
  );
}
