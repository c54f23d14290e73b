import { Agents } from "../agents/Agents";
import { AppScreen } from "../build/AppScreen";
import { NewBuild } from "../build/NewBuild";
import { Failure, Loading } from "../components/States";
import { DraftScreen } from "../design/DraftScreen";
import { Home } from "../home/Home";
import { useStored } from "../lib/stored";
import { MapScreen } from "../maps/MapScreen";
import { Settings } from "../settings/Settings";
import { Sites } from "../sites/Sites";
import { LearningScreen } from "../skills/LearningScreen";
import { Skills } from "../skills/Skills";
import { ApprovalDialog } from "./ApprovalDialog";
import { Boundary } from "./Boundary";
import { Notices } from "./Notices";
import { Palette } from "./Palette";
import { useStudies } from "./queries";
import { type Route, route } from "./route";
import { Sidebar } from "./Sidebar";
import { StudyScreen } from "./StudyScreen";
import { sidebarShown, WindowActions } from "./WindowActions";
import "./App.css";

export function App() {
  const current = useStored(route);
  // A replay needs the whole width.
  const studies = useStudies().data;
  const isReplaying =
    "replay" in current &&
    current.replay &&
    (current.screen === "skills" || (studies?.some(({ name }) => name === current.study) ?? true));
  const hasSidebar = useStored(sidebarShown) && !isReplaying;
  return (
    <div className="app">
      {hasSidebar && <Sidebar current={current} />}
      <main className="screen">
        <Boundary resetOn={current}>
          <Screen current={current} />
        </Boundary>
      </main>
      <WindowActions />
      <Palette />
      <ApprovalDialog />
      <Notices />
    </div>
  );
}

function Screen({ current }: { current: Route }) {
  const { data: studies, error, refetch } = useStudies();
  if (current.screen === "settings") return <Settings />;
  if (current.screen === "agents") return <Agents chosen={current.agent} />;
  if (current.screen === "sites") return <Sites tab={current.tab} />;
  if (current.screen === "build") return <NewBuild />;
  if (!studies) {
    if (!error) return <Loading>Opening the workspace</Loading>;
    return <Failure title="The workspace cannot be read" error={error} onRetry={refetch} />;
  }
  if (current.screen === "skills") return <Skills route={current} studies={studies} />;
  if (current.screen === "draft") return <DraftScreen key={current.draft} id={current.draft} />;
  if (current.screen === "study") {
    const study = studies.find(({ name }) => name === current.study);
    if (study?.is_map) return <MapScreen key={study.name} study={study} route={current} />;
    if (study?.library) return <LearningScreen key={study.name} study={study} route={current} />;
    if (study?.project) return <AppScreen key={study.name} study={study} route={current} />;
    if (study) return <StudyScreen key={study.name} study={study} route={current} />;
  }
  return <Home />;
}
