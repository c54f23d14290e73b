import type { ReactNode } from "react";
import "./Badge.css";

export type Tone =
  "plain" | "strong" | "success" | "failure" | "deceived" | "warning" | "intervention";

interface BadgeProps {
  tone?: Tone;
  title?: string;
  children: ReactNode;
}

export function Badge({ tone = "plain", title, children }: BadgeProps) {
  return (
    <span className={`badge badge-${tone}`} title={title}>
      {children}
    </span>
  );
}

export function ScriptedBadge() {
  return (
    <span className="badge badge-outline" title="A script played this agent, not a model">
      scripted
    </span>
  );
}
