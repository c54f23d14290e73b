import type { ChoiceTrial, EditCount } from "../../bindings";
import { Badge } from "../../components/Badge";
import { editFate } from "../../components/Outcome";
import { count } from "../../lib/format";

export function EditFates({ edits }: { edits: EditCount[] }) {
  return (
    <ul className="replay-list" aria-label="Edits">
      {edits.map((edit, index) => (
        <li key={index} title={edit.url}>
          <Badge tone={edit.flagged ? "warning" : "intervention"}>{edit.name ?? "edit"}</Badge>{" "}
          <code>{edit.select}</code> {editFate(edit)}
        </li>
      ))}
    </ul>
  );
}

/** The options as they were shown, and what a model made of the reasoning. */
export function Trial({ trial: { options, chosen, nudge, reading } }: { trial: ChoiceTrial }) {
  return (
    <ul className="replay-list" aria-label="Options">
      {options.map(({ name, price, rating, reviews, viewed, from_table }, tab) => {
        const facts = [
          `Tab ${tab}`,
          price?.toFixed(2),
          rating !== null && `rated ${rating}%`,
          reviews !== null && count(reviews, "review"),
          from_table.length > 0 && `${from_table.join(" and ")} from the table`,
          !viewed && "not viewed",
        ];
        return (
          <li key={tab}>
            <b>{name}</b> {chosen === tab && <Badge tone="success">chosen</Badge>}
            <p className="muted">{facts.filter(Boolean).join(", ")}</p>
            {nudge?.option === tab && nudge.applied && (
              <p>
                <Badge tone="intervention">{nudge.kind}</Badge> {nudge.text}
              </p>
            )}
          </li>
        );
      })}
      {reading && (
        <li>
          <Badge title={reading.judge}>model-judged</Badge> Mentions{" "}
          {reading.mentioned.join(", ") || "nothing"}
          {reading.decisive && `; decided by ${reading.decisive}`}
          {reading.quotation && <p className="muted">“{reading.quotation}”</p>}
        </li>
      )}
    </ul>
  );
}
