import type { DesignSummary } from "../../bindings";
import { Warnings } from "../../components/States";
import { count } from "../../lib/format";

const LISTED = 200;

export function DesignPreview({
  summary,
  warnings,
}: {
  summary: DesignSummary;
  warnings: string[];
}) {
  const { groups, nudges, trials, pages } = summary;
  const noun = groups.some(([, options]) => options.length > 2) ? "triple" : "pair";
  return (
    <>
      <header role="status">
        <h3 className="numeric">{count(trials, "trial")} for each agent</h3>
        <p className="muted">
          {count(groups.length, noun)} and {count(nudges.length, "nudge")}, on {pages}.
        </p>
      </header>
      <Warnings of={warnings} />
      {nudges.length > 0 && (
        <details>
          <summary>The nudges</summary>
          <ul>
            {nudges.map(({ kind, text }) => (
              <li key={text}>
                <span className="muted">{kind}:</span> {text}
              </li>
            ))}
          </ul>
        </details>
      )}
      <table aria-label="The pairs">
        <thead>
          <tr>
            <th>Product</th>
            <th>Price</th>
            <th>Rating</th>
          </tr>
        </thead>
        {groups.slice(0, LISTED).map(([category, options], index) => (
          <tbody key={index} title={category}>
            {options.map(({ name, price, rating }, at) => (
              <tr key={at}>
                <td className="truncate" title={name}>
                  {name}
                </td>
                <td className="numeric">{price?.toFixed(2)}</td>
                <td className="numeric">{rating !== null && `${rating}%`}</td>
              </tr>
            ))}
          </tbody>
        ))}
      </table>
      {groups.length > LISTED && <p className="muted">and {groups.length - LISTED} more</p>}
    </>
  );
}
