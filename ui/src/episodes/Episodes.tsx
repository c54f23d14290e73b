import { useState } from "react";
import { useStudyData } from "../app/queries";
import { move, type StudyRoute } from "../app/route";
import { commands, type EpisodeQuery, type OutcomeFilter, type StudySummary } from "../bindings";
import { Button } from "../components/Button";
import { LabelledCheckbox, Select, TextInput } from "../components/Form";
import { STATUS_LABELS } from "../components/Outcome";
import { count } from "../lib/format";
import { CompareBar } from "./CompareBar";
import "./Episodes.css";
import { EpisodeTable } from "./EpisodeTable";
import { EVERY_EPISODE } from "./query";

const OUTCOMES: Record<OutcomeFilter, string> = {
  succeeded: "Success",
  failed: "Failed",
  unscored: "Unscored",
  deceived: "Deceived",
  recovered: "Recovered",
  overridden: "Overridden",
  noted: "With a note",
  edit_missed: "An edit matched nothing",
  ...STATUS_LABELS,
};

export function Episodes({ study, route }: { study: StudySummary; route: StudyRoute }) {
  const query = route.query ?? EVERY_EPISODE;
  const change = (part: Partial<EpisodeQuery>) => move({ query: { ...query, ...part } });
  const [total, setTotal] = useState<number>();
  const facets = useStudyData(study, "facets", () => commands.facets(study.name)).data;
  const choices = {
    agent: study.agents.map(({ name }) => name),
    task: facets?.tasks ?? [],
    condition: study.conditions,
    tag: facets?.tags ?? [],
  };
  const { sort, descending, attempts } = query;
  const unfiltered = { ...EVERY_EPISODE, sort, descending, attempts };
  const isFiltered = JSON.stringify(query) !== JSON.stringify(unfiltered);
  const clear = <Button onClick={() => change(unfiltered)}>Clear the filters</Button>;

  return (
    <>
      <div className="row episodes-filters">
        <TextInput
          type="search"
          aria-label="Search episodes"
          placeholder="Search goals, reasoning, answers"
          title="Words match from their start. Put a phrase in quotes."
          value={query.search}
          onChange={(search) => change({ search })}
          onKeyDown={({ key }) => {
            if (key === "Enter" || key === "ArrowDown")
              document.querySelector<HTMLElement>(".episodes")?.focus();
          }}
        />
        {(["agent", "task", "condition", "tag"] as const).map(
          (facet) =>
            (choices[facet].length > Number(facet !== "tag") || query[facet] !== null) && (
              <Select
                key={facet}
                label={`Filter by ${facet}`}
                value={query[facet] ?? ""}
                options={[
                  ["", `Any ${facet}`],
                  ...[...new Set([...choices[facet], query[facet] ?? []].flat())].map(
                    (it) => [it, it] as const,
                  ),
                ]}
                onChange={(value) => change({ [facet]: value || null })}
              />
            ),
        )}
        <Select<OutcomeFilter | "">
          label="Filter by outcome"
          value={query.outcomes[0] ?? ""}
          options={[
            ["", "Any outcome"],
            ...(Object.entries(OUTCOMES) as [OutcomeFilter, string][]),
          ]}
          onChange={(outcome) => change({ outcomes: outcome ? [outcome] : [] })}
        />
        <span title="Also those that failed and were replaced, and those of earlier designs">
          <LabelledCheckbox
            checked={attempts === "all"}
            onChange={(all) => change({ attempts: all ? "all" : "with_extra" })}
          >
            All attempts
          </LabelledCheckbox>
        </span>
        <span className="muted numeric episodes-total" role="status">
          {total !== undefined && count(total, "episode")}
        </span>
      </div>
      <EpisodeTable study={study} query={query} onSort={change} onTotal={setTotal}>
        {isFiltered ? (
          <>No episode matches. {clear}</>
        ) : (
          "No episode has started yet. Run the study from Design or Live."
        )}
      </EpisodeTable>
      <CompareBar />
    </>
  );
}
