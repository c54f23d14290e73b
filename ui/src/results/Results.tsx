import { ChartNoAxesColumn, MousePointerClick, SlidersHorizontal } from "lucide-react";
import { useEffect } from "react";
import { move, type StudyRoute } from "../app/route";
import type { FigureKind, StudySummary } from "../bindings";
import { Button } from "../components/Button";
import { Segmented, Select } from "../components/Form";
import { Empty, Failure, Loading, Warnings } from "../components/States";
import { CompareBar } from "../episodes/CompareBar";
import { count } from "../lib/format";
import { useStored } from "../lib/stored";
import { Figure } from "./Figure";
import { MarkEpisodes } from "./MarkEpisodes";
import { NumberTable } from "./NumberTable";
import { Panel } from "./Panel";
import { ReadReasons } from "./ReadReasons";
import "./Results.css";
import {
  changeSettings,
  isOfChoices,
  KINDS,
  panelIsOpen,
  preferKind,
  useSettings,
} from "./settings";
import { useShown } from "./useShown";

export function Results({ study, route }: { study: StudySummary; route: StudyRoute }) {
  const [settings, hasPanel] = [useSettings(study.name), useStored(panelIsOpen)];
  const { kind, asTable } = settings;
  const { view, shown, error, refetch } = useShown(study, kind);
  const marks = { selected: route.cell, onSelect: (cell: string) => move({ cell }) };
  const deselect = () => move({ cell: undefined });
  const hasTrials = shown?.has_trials ?? isOfChoices(kind);
  const special: Record<string, boolean | undefined> = {
    skills: shown?.compares_skills ?? false,
    cases: shown?.has_published_cases ?? false,
  };
  const kinds = Object.entries(KINDS).filter(
    ([it]) => it === kind || (special[it] ?? (hasTrials || !isOfChoices(it))),
  );
  const preferred = hasTrials
    ? "choices"
    : (["skills", "cases"] as const).find((it) => special[it]);
  useEffect(() => preferred && preferKind(study.name, preferred), [preferred, study.name]);

  const content = () => {
    if (error)
      return <Failure title="The results cannot be read" error={error} onRetry={refetch} />;
    if (!shown) return <Loading>Drawing the figure</Loading>;
    if (asTable && shown.table) return <NumberTable table={shown.table} {...marks} />;
    if (shown.svg !== null) return <Figure svg={shown.svg} {...marks} />;
    return (
      <Empty icon={ChartNoAxesColumn} title="This cannot be drawn">
        <span role="alert">{sentence(shown.mistake ?? "")}</span>
      </Empty>
    );
  };

  return (
    <>
      <div className="row results-bar">
        <Select
          label="Figure"
          value={kind}
          options={kinds as [FigureKind, string][]}
          onChange={(kind) => {
            changeSettings(study.name, { kind });
            deselect();
          }}
        />
        <Segmented
          label="Show as"
          value={asTable ? "table" : "figure"}
          options={[
            ["figure", "Figure"],
            ["table", "Table"],
          ]}
          onChange={(form) => changeSettings(study.name, { asTable: form === "table" })}
        />
        {kind === "reasons" && <ReadReasons study={study.name} />}
        <span className="row grow muted">
          <MousePointerClick aria-hidden />
          <span className="truncate">Choose a {asTable ? "row" : "mark"} to see its episodes.</span>
        </span>
        {study.progress.done < study.progress.planned && (
          <span className="muted numeric">
            So far {study.progress.done} of {count(study.progress.planned, "episode")}
          </span>
        )}
        <Button
          variant="quiet"
          icon={SlidersHorizontal}
          aria-expanded={hasPanel}
          onClick={() => panelIsOpen.set(!hasPanel)}
        >
          Customise
        </Button>
      </div>
      <div className="results-body">
        <div className="results-figure" tabIndex={-1}>
          <Warnings of={shown?.warnings} />
          {content()}
        </div>
        {hasPanel && <Panel study={study} shown={shown} onRegroup={deselect} />}
      </div>
      {route.cell === undefined ? (
        <CompareBar />
      ) : (
        <MarkEpisodes study={study} view={view} id={route.cell} />
      )}
    </>
  );
}

const sentence = (message: string) =>
  `${message.replace(/^[a-z]/, (first) => first.toUpperCase()).replaceAll("`", "")}.`;
