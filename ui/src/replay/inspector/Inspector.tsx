import { Tabs } from "radix-ui";
import { memo, type ReactNode } from "react";
import type {
  Alignment,
  ComparedEpisode,
  Episode,
  EpisodeDetail,
  Recording,
  Step,
} from "../../bindings";
import { LabelledCheckbox } from "../../components/Form";
import { useAction } from "../../lib/actions";
import { prefer, usePreferences } from "../preferences";
import { numberOf } from "../timeline";
import { Exchange } from "./Exchange";
import "./Inspector.css";
import { Console, entriesOf, Network } from "./Logs";
import { Observation } from "./Observation";
import { Output, Score } from "./Score";

interface InspectorProps {
  episodes: ComparedEpisode[];
  alignment: Alignment;
  recordings: (Recording | undefined)[];
  /** Each episode's step, joined by commas. */
  at: string;
  /** The list of steps, when it has no place of its own. */
  steps: ReactNode;
  notes?: (episode: Episode) => ReactNode;
}

interface Pane {
  place: number;
  detail: EpisodeDetail;
  index: number;
  step: Step | undefined;
  caption: string;
}

interface Tab {
  name: string;
  count?: ReactNode;
  option?: ["onlyDifferences" | "sinceLastStep" | "wholeLog", string];
  /** Whether it is about the whole episode, and not about the current step. */
  whole?: boolean;
  column: (pane: Pane) => ReactNode;
}

/** The details of each episode, in a column under its page. */
export const Inspector = memo(function Inspector(props: InspectorProps) {
  const { episodes, alignment, recordings, notes } = props;
  const preferences = usePreferences();
  const { onlyDifferences, sinceLastStep, wholeLog } = preferences;
  const isOne = episodes.length === 1;
  const indices = props.at.split(",").map(Number);
  const panes = episodes.map(({ detail, captions }, place): Pane => {
    const index = Math.min(indices[place] ?? 0, detail.steps.length - 1);
    const step = detail.steps[index];
    return {
      place,
      detail,
      index,
      step,
      caption: step ? `${numberOf(alignment.rows, place, index)} ${captions[index]}` : "No step",
    };
  });
  const logOf = ({ detail, place, index }: Pane) =>
    entriesOf(detail, recordings[place], wholeLog ? null : index);
  const total = (count: (pane: Pane) => number) => panes.reduce((sum, it) => sum + count(it), 0);
  const checks = total(({ detail }) => detail.checks.length);

  const tabs: (Tab | false | undefined)[] = [
    !isOne && { name: "Steps", column: () => null },
    {
      name: "Observation",
      option: isOne
        ? ["sinceLastStep", "Changes since the step before"]
        : ["onlyDifferences", "Only differences"],
      column: ({ detail, place, index, step }) => {
        const before = sinceLastStep ? detail.steps[index - 1] : undefined;
        const other = isOne ? before : panes[place === 0 ? 1 : 0]?.step;
        return (
          <Observation
            text={step?.observation ?? ""}
            other={other?.observation}
            otherName={isOne ? "the step before" : `episode ${place === 0 ? 2 : 1}`}
            ownFirst={!isOne}
            folded={isOne || onlyDifferences}
          />
        );
      },
    },
    panes.some(({ detail }) => detail.steps.some((it) => it.request ?? it.reply)) && {
      name: "Model",
      column: ({ step }) => <Exchange step={step} />,
    },
    {
      name: "Console",
      count: total((pane) => logOf(pane).messages.length),
      option: ["wholeLog", "Whole episode"],
      whole: wholeLog,
      column: (pane) => (
        <Console entries={logOf(pane).messages} detail={pane.detail} whole={wholeLog} />
      ),
    },
    {
      name: "Network",
      count: total((pane) => logOf(pane).requests.length),
      option: ["wholeLog", "Whole episode"],
      whole: wholeLog,
      column: (pane) => (
        <Network entries={logOf(pane).requests} detail={pane.detail} whole={wholeLog} />
      ),
    },
    {
      name: "Score",
      count:
        checks > 0 &&
        `${total(({ detail }) => detail.checks.filter((it) => it.passed).length)}/${checks}`,
      whole: true,
      column: ({ detail }) => <Score episode={detail} />,
    },
    panes.some(({ detail }) => detail.output) && {
      name: "Output",
      whole: true,
      column: ({ detail }) => <Output output={detail.output} />,
    },
    notes && {
      name: "Notes",
      count: total(
        ({ detail }) => detail.tags.length + Number(!!detail.note) + Number(!!detail.verdict),
      ),
      whole: true,
      column: ({ detail }) => notes(detail),
    },
  ];
  const offered = tabs.filter((tab) => !!tab);
  const key = isOne ? "tabOfOne" : "tabOfSeveral";
  const chosen = Math.max(
    0,
    offered.findIndex(({ name }) => name === preferences[key]),
  );
  const turn = (by: number) => prefer({ [key]: offered.at((chosen + by) % offered.length)?.name });
  useAction("previousTab", () => turn(-1));
  useAction("nextTab", () => turn(1));
  const tab = offered[chosen];
  if (!tab) return null;
  const [option, optionLabel] = tab.option ?? [];

  return (
    <Tabs.Root
      className="inspector"
      value={tab.name}
      onValueChange={(name) => prefer({ [key]: name })}
    >
      <div className="row inspector-bar">
        <Tabs.List className="tabs grow" aria-label="Details">
          {offered.map(({ name, count }) => (
            <Tabs.Trigger key={name} value={name}>
              {name} {!!count && <small className="numeric">{count}</small>}
            </Tabs.Trigger>
          ))}
        </Tabs.List>
        {option && (
          <LabelledCheckbox
            checked={preferences[option]}
            onChange={(on) => prefer({ [option]: on })}
          >
            {optionLabel}
          </LabelledCheckbox>
        )}
      </div>
      <Tabs.Content className="screen" value={tab.name} tabIndex={-1}>
        {tab.name === "Steps" ? (
          props.steps
        ) : (
          <div className="replay-columns inspector-columns">
            {panes.map((pane) => (
              <div key={pane.detail.id} className="inspector-column" tabIndex={0}>
                {!isOne && !tab.whole && (
                  <h3 className="truncate inspector-step">{pane.caption}</h3>
                )}
                {tab.column(pane)}
              </div>
            ))}
          </div>
        )}
      </Tabs.Content>
    </Tabs.Root>
  );
});
