import { StickyNote } from "lucide-react";
import type { ReactNode } from "react";
import type { EpisodeRow, SortKey } from "../bindings";
import { Badge, ScriptedBadge } from "../components/Badge";
import { Outcome } from "../components/Outcome";
import { dollars, duration } from "../lib/format";

export interface Column {
  title: string;
  sort?: SortKey;
  numeric?: true;
  draw: (row: EpisodeRow) => ReactNode;
}

const text = (value: string, title = value) => (
  <span className="truncate" title={title}>
    {value}
  </span>
);

function remarks({ episode: { tags, note, answer, error }, excerpt }: EpisodeRow) {
  return (
    <>
      {tags.map((tag) => (
        <Badge key={tag}>{tag}</Badge>
      ))}
      {note && (
        <span className="row muted episode-note" title={note}>
          <StickyNote role="img" aria-label="Has a note" />
        </span>
      )}
      {excerpt ? (
        <span className="truncate" title={excerpt.before + excerpt.found + excerpt.after}>
          <span className="muted">{excerpt.place}:</span> {excerpt.before}
          <mark>{excerpt.found}</mark>
          {excerpt.after}
        </span>
      ) : (
        text(answer ?? error ?? "")
      )}
    </>
  );
}

export const COLUMNS: Column[] = [
  {
    title: "Agent",
    sort: "agent",
    draw: ({ episode: { agent, participant, scripted } }) => (
      <>
        {text(participant && participant !== agent ? `${agent} · ${participant}` : agent)}
        {scripted && <ScriptedBadge />}
      </>
    ),
  },
  { title: "Task", sort: "task", draw: ({ episode }) => text(episode.task, episode.goal) },
  { title: "Condition", sort: "condition", draw: ({ episode }) => text(episode.condition) },
  { title: "Outcome", sort: "outcome", draw: ({ episode }) => <Outcome episode={episode} /> },
  { title: "Answer and tags", draw: remarks },
  { title: "Seed", sort: "seed", numeric: true, draw: ({ episode }) => episode.seed },
  {
    title: "Steps",
    sort: "steps",
    numeric: true,
    draw: ({ episode: e }) => (e.status === "running" ? "" : e.step_count),
  },
  {
    title: "Time",
    sort: "seconds",
    numeric: true,
    draw: ({ episode: e }) => (e.status === "running" ? "" : duration(e.seconds)),
  },
  {
    title: "Cost",
    sort: "dollars",
    numeric: true,
    draw: ({ episode: e }) =>
      e.scripted || e.status === "running"
        ? ""
        : e.dollars === null
          ? "unknown"
          : dollars(e.dollars),
  },
];
