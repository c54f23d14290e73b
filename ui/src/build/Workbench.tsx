import { type ReactNode, useEffect, useRef, useState } from "react";
import { Split } from "../components/Split";
import { Loading } from "../components/States";
import { useComparison } from "../replay/queries";
import { StepPane } from "./StepPane";
import { type Place, Turn } from "./Turn";
import "./Build.css";

interface WorkbenchProps {
  /** An app's episodes, oldest first. */
  episodes: string[];
  canReplay?: boolean;
  /** What stands under them. */
  children?: ReactNode;
}

/** The steps of a build, beside what came of the chosen one. It follows the latest until one is chosen. */
export function Workbench({ episodes, canReplay = false, children }: WorkbenchProps) {
  const [picked, setPicked] = useState<{ place: Place; among: number }>();
  const latest = episodes.at(-1);
  // A new instruction is followed again.
  const chosen = picked?.among === episodes.length ? picked.place : undefined;
  const place = chosen ?? (latest === undefined ? undefined : { episode: latest, step: null });
  const list = useRef<HTMLDivElement>(null);
  const isFollowing = chosen === undefined;
  useEffect(() => {
    const content = list.current;
    if (!content || !isFollowing) return;
    const follower = new ResizeObserver(() =>
      content.parentElement?.scrollTo(0, content.offsetHeight),
    );
    follower.observe(content);
    return () => follower.disconnect();
  }, [isFollowing]);
  return (
    <Split id="build" orientation="horizontal" share={38}>
      <div className="screen">
        <div className="build-turns">
          <div ref={list}>
            {episodes.map((id) => (
              <Turn
                key={id}
                id={id}
                canReplay={canReplay}
                place={place}
                onChoose={(place) => setPicked({ place, among: episodes.length })}
              />
            ))}
          </div>
        </div>
        {children}
      </div>
      {place ? <ChosenStep place={place} /> : <Loading>Starting</Loading>}
    </Split>
  );
}

function ChosenStep({ place }: { place: Place }) {
  const episode = useComparison([place.episode]).data?.episodes[0]?.detail;
  if (!episode) return <Loading>Reading the episode</Loading>;
  return <StepPane key={`${place.episode} ${place.step}`} episode={episode} chosen={place.step} />;
}
