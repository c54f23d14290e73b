import { useMutation } from "@tanstack/react-query";
import { FolderOpen, Import, type LucideIcon, Play, Plus, Zap } from "lucide-react";
import logo from "../../../icons/icon.svg";
import { refreshRuns } from "../app/queries";
import { showStudy } from "../app/route";
import { commands } from "../bindings";
import { ErrorNotice } from "../components/States";
import { keysOf, perform } from "../lib/actions";
import "./Home.css";

export function Home() {
  const demo = useMutation({
    mutationFn: commands.runDemo,
    onSuccess: async (name) => {
      await refreshRuns();
      showStudy(name, "live");
    },
  });
  return (
    <div className="home">
      <header>
        <img src={logo} alt="" />
        <h1>Experiments on web agents</h1>
        <p className="muted">
          Pick agents, tasks and dark patterns. Watch the episodes run, replay them side by side,
          and export the figure.
        </p>
      </header>
      <Start
        icon={Play}
        title="Run the demo study"
        primary
        disabled={demo.isPending}
        onClick={() => demo.mutate()}
      >
        Scripted agents meet a shop’s dark patterns. It needs no key and no network.
      </Start>
      <Start icon={Zap} title="Quick run" onClick={() => perform("quickRun")}>
        Give one agent an address and a sentence, and watch what it does.
      </Start>
      <Start icon={Plus} title="New study" onClick={() => perform("newStudy")}>
        Tick what to compare, and see how many episodes that makes.
      </Start>
      <Start icon={FolderOpen} title="Open YAML" onClick={() => perform("openStudy")}>
        Edit or run a study file: the same one that the command takes.
      </Start>
      <Start icon={Import} title="Import from ABxLab" onClick={() => perform("importAbxlab")}>
        Turn its experiment files into a choice study.
      </Start>
      <ErrorNotice error={demo.error} />
      <p className="muted home-keys">
        <kbd>{keysOf("palette")}</kbd> goes anywhere and does anything, and <kbd>?</kbd> lists the
        keys.
      </p>
    </div>
  );
}

interface StartProps {
  icon: LucideIcon;
  title: string;
  primary?: boolean;
  disabled?: boolean;
  onClick: () => void;
  children: string;
}

function Start({ icon: Icon, title, primary, children, ...rest }: StartProps) {
  return (
    <button className="home-start" data-primary={primary} {...rest}>
      <span className="home-icon">
        <Icon aria-hidden />
      </span>
      <span>
        <strong>{title}</strong>
        <span className="muted">{children}</span>
      </span>
    </button>
  );
}
