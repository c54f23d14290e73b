import { Eye } from "lucide-react";
import { Tabs } from "radix-ui";
import { useState } from "react";
import type { EpisodeDetail, Step } from "../bindings";
import { Empty } from "../components/States";
import { Score } from "../replay/inspector/Score";
import { useScreenshot } from "../replay/queries";
import { Files } from "./Files";

type Tab = "page" | "files" | "output" | "checks";

function tabFor(step: Step | undefined): Tab {
  const name = step?.action?.name;
  if (name === "write" || name === "patch") return "files";
  return name && ["run", "serve", "stop", "read", "done"].includes(name) ? "output" : "page";
}

/** What came of one step. With none chosen, of the latest that has acted, and then of the whole. */
export function StepPane({ episode, chosen }: { episode: EpisodeDetail; chosen: number | null }) {
  const { steps, status } = episode;
  const step = steps.findLast((it) => (chosen === null ? it.action : it.n === chosen));
  const isEnding = chosen === null && status !== "running";
  const [picked, setPicked] = useState<Tab>();
  const tab = picked ?? (isEnding ? (episode.error ? "checks" : "page") : tabFor(step));
  const n = step?.n ?? 0;
  // A step's observation shows what the step before it led to.
  const seen = steps.findLast((it) => it.n <= n + 1 && it.work?.saw_page);
  const handedIn = steps.at(-1)?.work?.last_screenshot;
  return (
    <Tabs.Root className="screen" value={tab} onValueChange={(it) => setPicked(it as Tab)}>
      <header className="row screen-header build-pane-header">
        <Tabs.List className="tabs" aria-label="What came of the step">
          <Tabs.Trigger value="page">Page</Tabs.Trigger>
          <Tabs.Trigger value="files">Files</Tabs.Trigger>
          <Tabs.Trigger value="output">Output</Tabs.Trigger>
          <Tabs.Trigger value="checks">Checks</Tabs.Trigger>
        </Tabs.List>
        <span className="grow" />
        <span className="muted">{isEnding ? "At the end" : step && `After step ${n}`}</span>
      </header>
      <Tabs.Content className="screen build-pane" value={tab}>
        {tab === "page" &&
          (isEnding && handedIn ? (
            <div className="stack build-sheet">
              <Screenshot blob={handedIn} />
              <h3>The app as it was handed in</h3>
            </div>
          ) : seen ? (
            <SeenPage step={seen} />
          ) : (
            <Empty icon={Eye} title="The agent has not looked at its page" />
          ))}
        {tab === "files" && <Files episode={episode.id} step={step} />}
        {tab === "output" && <Output step={step} next={steps.find((it) => it.n === n + 1)} />}
        {tab === "checks" && <Score episode={episode} />}
      </Tabs.Content>
    </Tabs.Root>
  );
}

function SeenPage({ step }: { step: Step }) {
  const how = step.work?.saw_picture ? "with this screenshot" : "without the screenshot";
  return (
    <div className="stack build-sheet">
      {step.screenshot !== null && <Screenshot blob={step.screenshot} />}
      <h3>
        What the agent was shown before step {step.n}, {how}
      </h3>
      <pre className="mono">{step.observation}</pre>
    </div>
  );
}

function Screenshot({ blob }: { blob: string }) {
  const { data } = useScreenshot(blob);
  return data && <img src={data} alt="The app’s page" />;
}

function Output({ step, next }: { step: Step | undefined; next: Step | undefined }) {
  const action = step?.action;
  const parts = {
    Thought: step?.reasoning,
    Command: action && "command" in action && action.command,
    Answer: action?.name === "done" && action.answer,
    Error: step?.error,
    Result: step?.result,
    "Shown next": next?.observation,
  };
  return (
    <div className="stack build-sheet">
      {Object.entries(parts).map(
        ([title, text]) =>
          text && (
            <section key={title}>
              <h3>{title}</h3>
              <pre className="mono">{text}</pre>
            </section>
          ),
      )}
    </div>
  );
}
