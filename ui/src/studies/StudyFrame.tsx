import { Tabs } from "radix-ui";
import type { ReactNode } from "react";
import { move, type StudyRoute, type Tab } from "../app/route";
import type { StudySummary } from "../bindings";
import { Episodes } from "../episodes/Episodes";
import { ReplayScreen } from "../workbench/ReplayScreen";

interface StudyFrameProps {
  study: StudySummary;
  route: StudyRoute;
  /** The name of the list of tabs. */
  label: string;
  /** The first is shown when the route names none of them. */
  tabs: [Tab, string][];
  /** In the header, before the study's name. */
  lead?: ReactNode;
  actions: ReactNode;
  /** Under the header, on every tab. */
  banner?: ReactNode;
  /** The content of the tab on show, unless that is Episodes. */
  children: ReactNode;
}

/** A study's header and tabs, its episodes, and the replay that opens over them. */
export function StudyFrame(props: StudyFrameProps) {
  const { study, route, label, tabs, lead, actions, banner, children } = props;
  const [tab = "episodes", tabName = "Back"] =
    tabs.find(([it]) => it === route.tab) ?? tabs[0] ?? [];
  return (
    <>
      {/* Stays mounted under a replay, so that coming back finds the same scroll and filters. */}
      <Tabs.Root
        className="screen"
        inert={route.replay !== undefined}
        value={tab}
        onValueChange={(tab) => move({ tab: tab as Tab })}
      >
        <header className="row screen-header">
          {lead}
          <h1 className="truncate">{study.name}</h1>
          <Tabs.List className="tabs" aria-label={label}>
            {tabs.map(([tab, name]) => (
              <Tabs.Trigger key={tab} value={tab}>
                {name}
              </Tabs.Trigger>
            ))}
          </Tabs.List>
          <span className="grow" />
          {actions}
        </header>
        {banner}
        <Tabs.Content className="screen" value={tab} tabIndex={-1}>
          {tab === "episodes" ? <Episodes study={study} route={route} /> : children}
        </Tabs.Content>
      </Tabs.Root>
      {route.replay && <ReplayScreen study={study} ids={route.replay} back={tabName} />}
    </>
  );
}
