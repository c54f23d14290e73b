import { StickyNote } from "lucide-react";
import type { ReactNode } from "react";
import type { EpisodeRow, SortKey } from "../bindings";
import { Badge, ScriptedBadge } from "../components/Badge";
import { Name } from "../components/Name";
import { Outcome } from "../components/Outcome";
import { dollars, duration } from "../lib/format";

export interface Column {
  title: string;
  sort?: SortKey;
  numeric?: true;
  draw: (row: EpisodeRow) => ReactNode;
}

const MOST_TAGS = 2;

const text = (value: string) => (
  <span className="truncate" title={value}>
    {value}
  </span>
);

function remarks({ episode: { tags, note, answer, error }, excerpt }: EpisodeRow) {
  return (
    <>
      {note && (
        <span className="row muted episode-note" title={note}>
          <StickyNote role="img" aria-label="Has a note" />
        </span>
      )}
      {tags.slice(0, MOST_TAGS).map((tag) => (
        <Badge key={tag}>{tag}</Badge>
      ))}
      {tags.length > MOST_TAGS && <Badge title={tags.join(", ")}>+{tags.length - MOST_TAGS}</Badge>}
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
        <Name>{participant && participant !== agent ? `${agent} · ${participant}` : agent}</Name>
        {scripted && <ScriptedBadge />}
      </>
    ),
  },
  {
    title: "Task",
    sort: "task",
    draw: ({ episode }) => <Name title={`${episode.task}\n${episode.goal}`}>{episode.task}</Name>,
  },
  {
    title: "Condition",
    sort: "condition",
    draw: ({ episode }) => <Name>{episode.condition}</Name>,
  },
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
