import { useQuery } from "@tanstack/react-query";
import { MousePointerClick, X } from "lucide-react";
import { useState } from "react";
import { useStudyData } from "../app/queries";
import { move, type StudyRoute } from "../app/route";
import { commands, type StudySummary } from "../bindings";
import { IconButton } from "../components/Button";
import { Failure, Loading, Notice } from "../components/States";
import { CompareBar } from "../episodes/CompareBar";
import { EpisodeTable } from "../episodes/EpisodeTable";
import { EVERY_EPISODE } from "../episodes/query";
import { count } from "../lib/format";
import { Figure } from "./Figure";
import "./Results.css";

export function Results({ study, route }: { study: StudySummary; route: StudyRoute }) {
  const changes = useStudyData(study, "model changes", () => commands.modelChanges(study.name));
  return (
    <>
      <div className="results-figure" tabIndex={-1}>
        {changes.data?.map((change) => (
          <Notice key={change} tone="warning">
            {change}
          </Notice>
        ))}
        <Figure study={study} selected={route.cell} onSelect={(cell) => move({ cell })} />
      </div>
      {route.cell === undefined ? (
        <>
          <p className="row muted results-hint">
            <MousePointerClick aria-hidden />
            <span className="grow">Choose a cell to see its episodes and replay them.</span>
            {study.progress.done < study.progress.planned && (
              <span className="numeric">
                So far {study.progress.done} of {count(study.progress.planned, "episode")}
              </span>
            )}
          </p>
          <CompareBar />
        </>
      ) : (
        <CellEpisodes study={study} cell={route.cell} />
      )}
    </>
  );
}

function CellEpisodes({ study, cell }: { study: StudySummary; cell: string }) {
  const {
    data: ids,
    error,
    refetch,
  } = useStudyData(study, `cell ${cell}`, () => commands.cellEpisodes(study.name, cell));
  const [query, setQuery] = useState(EVERY_EPISODE);
  const first = useQuery({
    queryKey: ["episode", ids?.[0]],
    queryFn: () => (ids?.[0] ? commands.episode(ids[0]) : null),
  }).data;
  return (
    <section className="results-cell" aria-label="The cell’s episodes">
      <header className="row">
        {first && (
          <h2 className="truncate">
            {first.agent} × {first.condition}
          </h2>
        )}
        <span className="grow muted truncate">
          {ids && count(ids.length, "episode")}
          {first &&
            ". Click one to replay it, or tick two to four, from any cells, for side by side."}
        </span>
        <IconButton icon={X} label="Close" onClick={() => move({ cell: undefined })} />
      </header>
      {error ? (
        <Failure title="The episodes cannot be read" error={error} onRetry={refetch} />
      ) : ids ? (
        <EpisodeTable key={cell} study={study} query={{ ...query, ids }} onSort={setQuery}>
          None of this cell’s episodes has run yet.
        </EpisodeTable>
      ) : (
        <Loading>Reading episodes</Loading>
      )}
      {/* Inside the pane, it takes its room from the list's end and moves no row. */}
      <CompareBar />
    </section>
  );
}
