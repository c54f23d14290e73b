import {
  AppWindow,
  Bot,
  type LucideIcon,
  FlaskConical,
  FolderOpen,
  Globe,
  Hammer,
  Network,
  Pause,
  PencilLine,
  Plus,
  Search,
  Settings,
  Sparkles,
  Zap,
} from "lucide-react";
import type { ReactNode } from "react";
import logo from "../../../icons/icon.svg";
import type { StudySummary } from "../bindings";
import { IconButton } from "../components/Button";
import { Keys } from "../components/Menu";
import { Spinner } from "../components/States";
import { useNewDrafts } from "../design/drafts";
import { perform } from "../lib/actions";
import { fileName } from "../lib/format";
import { isExperiment, useStudies } from "./queries";
import { type Route, route, showStudy } from "./route";

export function Sidebar({ current }: { current: Route }) {
  const all = useStudies().data;
  const studies = all?.filter(isExperiment);
  const learnings = all?.filter((study) => study.library) ?? [];
  const isOnSkills =
    current.screen === "skills" ||
    learnings.some(({ name }) => current.screen === "study" && current.study === name);
  const drafts = useNewDrafts();
  return (
    <nav className="sidebar" aria-label="Lurelab">
      <button className="row brand" onClick={() => route.set({ screen: "home" })}>
        <img src={logo} alt="" />
        Lurelab
      </button>
      <div className="row sidebar-heading">
        <h2 className="grow">Studies</h2>
        <IconButton icon={FolderOpen} label="Open YAML" onClick={() => perform("openStudy")} />
        <IconButton icon={Plus} label="New study" onClick={() => perform("newStudy")} />
      </div>
      <div className="sidebar-list">
        {drafts.map(([id, draft]) => (
          <Item
            key={id}
            current={current.screen === "draft" && current.draft === id}
            onClick={() => route.set({ screen: "draft", draft: id })}
          >
            <PencilLine aria-hidden />
            <span className="grow truncate">{draft.study.name || "Unnamed"}</span>
            <small>draft</small>
          </Item>
        ))}
        {studies?.map((study) => (
          <StudyItem
            key={study.name}
            study={study}
            current={current.screen === "study" && current.study === study.name}
          />
        ))}
        {studies?.length === 0 && drafts.length === 0 && <p>No studies yet</p>}
        <Group
          title="Maps"
          icon={Network}
          studies={all?.filter((it) => it.is_map)}
          current={current}
        />
        <Group
          title="Apps"
          icon={AppWindow}
          studies={all?.filter((it) => it.project)}
          current={current}
        />
      </div>
      <Item current={false} onClick={() => perform("palette")}>
        <Search aria-hidden />
        Go to or do…
        <Keys id="palette" />
      </Item>
      <Item current={false} onClick={() => perform("quickRun")}>
        <Zap aria-hidden />
        Quick run
      </Item>
      <Item current={current.screen === "agents"} onClick={() => route.set({ screen: "agents" })}>
        <Bot aria-hidden />
        Agents
      </Item>
      <Item current={current.screen === "sites"} onClick={() => route.set({ screen: "sites" })}>
        <Globe aria-hidden />
        Sites
      </Item>
      <Item current={isOnSkills} onClick={() => route.set({ screen: "skills" })}>
        {learnings.some(({ running }) => running) ? <Spinner /> : <Sparkles aria-hidden />}
        Skills
      </Item>
      <Item current={current.screen === "build"} onClick={() => route.set({ screen: "build" })}>
        <Hammer aria-hidden />
        Build
      </Item>
      <Item
        current={current.screen === "settings"}
        onClick={() => route.set({ screen: "settings" })}
      >
        <Settings aria-hidden />
        Settings
      </Item>
    </nav>
  );
}

interface GroupProps {
  title: string;
  icon: LucideIcon;
  studies: StudySummary[] | undefined;
  current: Route;
}

function Group({ title, icon: Icon, studies, current }: GroupProps) {
  if (!studies?.length) return null;
  return (
    <>
      <div className="row sidebar-heading sidebar-maps">
        <h2>{title}</h2>
      </div>
      {studies.map(({ name, running, project }) => (
        <Item
          key={name}
          current={current.screen === "study" && current.study === name}
          onClick={() => showStudy(name, "results")}
        >
          {running ? <Spinner /> : <Icon aria-hidden />}
          <span className="grow truncate" title={project ?? name}>
            {project ? fileName(project) : name}
          </span>
        </Item>
      ))}
    </>
  );
}

function StudyItem({ study, current }: { study: StudySummary; current: boolean }) {
  const { name, running } = study;
  const { done, planned: total } = study.progress;
  const complete = done === total && !running;
  return (
    <Item current={current} onClick={() => showStudy(name, complete ? "results" : "live")}>
      {study.paused ? <Pause aria-hidden /> : running ? <Spinner /> : <FlaskConical aria-hidden />}
      <span className="grow truncate" title={name}>
        {name}
      </span>
      <small className="numeric">
        {complete ? total.toLocaleString("en") : `${done}/${total}`}
      </small>
    </Item>
  );
}

function Item(props: { current: boolean; onClick: () => void; children: ReactNode }) {
  return (
    <button className="row sidebar-item" aria-current={props.current} onClick={props.onClick}>
      {props.children}
    </button>
  );
}
