import "@rrweb/replay/dist/style.css";
import { useEffect, useLayoutEffect, useRef, useState } from "react";
import type { Recording } from "../bindings";
import { messageOf } from "../lib/errors";
import type { PagePlayer } from "./PagePlayer";
import "./RecordedPage.css";
import { RecordingPlayer } from "./RecordingPlayer";
import { useSource } from "./source";

interface RecordedPageProps {
  episode: string;
  recording: Recording;
  tab: number;
  /** On the recording's clock. Infinity is its end. */
  time: number;
  /** Adds to the page once it shows. It should give up when `isStale` says so. */
  dress?: (player: PagePlayer, isStale: () => boolean) => Promise<void>;
}

/** A recorded page at one moment, filling its parent. */
export function RecordedPage({ episode, recording, tab, time, dress }: RecordedPageProps) {
  const source = useSource();
  const root = useRef<HTMLDivElement>(null);
  const player = useRef<RecordingPlayer>(null);
  const [problem, setProblem] = useState<string | null>(null);

  useLayoutEffect(() => {
    if (!root.current) return;
    const created = new RecordingPlayer(source, episode, root.current);
    player.current = created;
    return () => created.destroy();
  }, [source, episode]);

  useEffect(() => {
    let isStale = false;
    const show = async () => {
      const shown = await player.current?.show(recording, tab, time);
      if (shown === undefined) return;
      setProblem(shown ? null : "No page was recorded here.");
      if (shown) await dress?.(shown, () => isStale);
    };
    show().catch((error: unknown) => {
      if (!isStale) setProblem(`This part of the recording cannot be shown: ${messageOf(error)}`);
    });
    return () => void (isStale = true);
  }, [source, episode, recording, tab, time, dress]);

  return (
    <>
      <div className="recorded-page" ref={root} />
      {problem && <p className="recorded-page-problem muted">{problem}</p>}
    </>
  );
}
