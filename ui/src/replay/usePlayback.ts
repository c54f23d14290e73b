import { useCallback, useEffect, useState } from "react";
import type { Timeline } from "./timeline";

/** A frame that took longer than this, to build a heavy page, must not skip a step. */
const LONGEST_FRAME_MS = 200;

export interface Playback {
  position: number;
  playing: boolean;
  toggle: () => void;
  /** It pauses too. */
  seek: (position: number) => void;
}

export function usePlayback({ length }: Timeline, speed: number, first: () => number): Playback {
  const [{ position, playing }, setState] = useState(() => ({ position: first(), playing: false }));

  useEffect(() => {
    if (!playing) return;
    let previous = performance.now();
    let frame = requestAnimationFrame(function tick() {
      const now = performance.now();
      const elapsed = Math.min(now - previous, LONGEST_FRAME_MS) * speed;
      previous = now;
      setState((state) => {
        if (!state.playing) return state;
        const next = Math.min(length, state.position + elapsed);
        return { position: next, playing: next < length };
      });
      frame = requestAnimationFrame(tick);
    });
    return () => cancelAnimationFrame(frame);
  }, [playing, speed, length]);

  const seek = useCallback((to: number) => setState({ position: to, playing: false }), []);
  const toggle = () =>
    setState((state) => ({
      position: state.position >= length ? 0 : state.position,
      playing: !state.playing,
    }));
  return { position: Math.min(position, length), playing, toggle, seek };
}
