import { useQuery } from "@tanstack/react-query";
import { route } from "../app/route";
import {
  commands,
  type Ending,
  type Iteration,
  type Learning,
  type StudySummary,
} from "../bindings";
import { ScriptedBadge } from "../components/Badge";
import { ProgressBar } from "../components/ProgressBar";
import { Spinner, Warnings } from "../components/States";
import { count, dollars } from "../lib/format";
import { EpisodeCard } from "../live/EpisodeCard";
import "../live/Live.css";
import { OutcomeBadge, ReplayButton } from "./badges";
import { useLibrary } from "./queries";
import "./Skills.css";

const ENDINGS: Record<Ending, string> = {
  done: "Finished",
  stopped: "Stopped",
  budget: "Stopped at the budget",
  failed: "Failed",
};

export function LearningProgress({ study, learning }: { study: StudySummary; learning: Learning }) {
  const { iterations, target, ending, brief } = learning;
  const library = study.library ?? "";
  const skills = useLibrary(library).data?.skills ?? [];
  const live = useQuery({
    queryKey: ["live", study.name, "learning"],
    queryFn: () => commands.liveStudy(study.name),
    refetchInterval: study.running ? 400 : 1500,
    gcTime: 0,
  }).data;
  const done = iterations.filter(({ outcome }) => outcome !== null).length;
  const verified = skills.filter(({ standing }) => standing === "verified").length;
  const running = live?.episodes.filter(({ episode }) => episode.status === "running") ?? [];
  return (
    <>
      <section className="stack progress" aria-label="Progress">
        <div className="row">
          <h2>{study.running ? "Running" : ENDINGS[ending ?? "stopped"]}</h2>
          <span className="muted numeric">
            {done} of {count(target, "iteration")}
          </span>
          {brief.agent?.kind === "reference" && <ScriptedBadge />}
          <span className="grow" />
          {live && live.dollars > 0 && (
            <span className="muted numeric">
              {dollars(live.dollars)}
              {brief.dollars !== null && ` of ${dollars(brief.dollars)}`} spent
            </span>
          )}
          <span className="muted numeric">
            {count(skills.length, "skill")}, {verified} verified
          </span>
        </div>
        <ProgressBar label="Iterations done" total={target} done={done} />
      </section>
      <div className="stack live" tabIndex={0} role="group" aria-label="Iterations">
        <Warnings of={live?.problems} />
        {study.running && (
          <section className="live-episodes learning-episodes" aria-label="Running episodes">
            {running.map((it) => (
              <EpisodeCard key={it.episode.id} live={it} screenshots ended={false} />
            ))}
          </section>
        )}
        <ol className="skill-rows iterations">
          {iterations
            .filter(({ outcome }) => study.running || outcome !== null)
            .toReversed()
            .map((iteration) => (
              <IterationRow key={iteration.number} iteration={iteration} library={library} />
            ))}
        </ol>
      </div>
    </>
  );
}

function IterationRow({ iteration, library }: { iteration: Iteration; library: string }) {
  const { number, kind, subject, steps, skills, outcome } = iteration;
  return (
    <li className="row">
      <span className="muted numeric iteration-kind">
        {number} · {kind}
      </span>
      <div className="grow">
        <p className="iteration-subject">{subject || (outcome ? "No task" : "Choosing a task…")}</p>
        {steps.map(({ text, episode }, at) => (
          <div key={at} className="row iteration-step">
            <span className="muted">{text}</span>
            {episode && (
              <ReplayButton episode={episode} of={`part ${at + 1} of iteration ${number}`} />
            )}
          </div>
        ))}
      </div>
      {skills.map((skill) => (
        <button
          key={skill}
          className="mono iteration-skill"
          onClick={() => route.set({ screen: "skills", library, skill })}
        >
          {skill}
        </button>
      ))}
      <span className="skill-outcome">
        {outcome ? <OutcomeBadge outcome={outcome} /> : <Spinner />}
      </span>
    </li>
  );
}
