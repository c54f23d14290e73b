import { Chips } from "../components/Chips";
import { Correction, Filters, type QueryFieldsProps, same } from "./fields";

/** The query of a figure about choices. Until a field is set, it shows the default. */
export function ChoiceFields({ kind, query, shown, onChange }: QueryFieldsProps) {
  const list = (name: "by" | "across") => query[name] ?? shown.query[name] ?? [];
  const factors = same(shown.factors.map(({ name }) => name));
  const hasColumns = ["choices", "worth", "coefficients"].includes(kind);
  // Agents find their own place, in the rows or else the columns, until the columns are set.
  const without = (name: "by" | "across", taken: string[]) =>
    list(name).filter((it) => !taken.includes(it));
  return (
    <>
      {kind === "choices" && (
        <Chips
          label="Effects"
          values={query.metrics.length ? query.metrics : shown.query.metrics}
          options={shown.metrics.map(({ name, title }) => [name, title])}
          least={1}
          onChange={(metrics) => onChange({ metrics })}
        />
      )}
      <Chips
        label={kind === "curve" ? "A line for each" : "Rows"}
        values={list("by")}
        options={factors}
        onChange={(by) => onChange({ by, across: query.across && without("across", by) })}
      />
      {hasColumns && (
        <Chips
          label="Columns"
          values={list("across")}
          options={factors}
          onChange={(across) => onChange({ across, by: without("by", across) })}
        />
      )}
      {!["decisions", "reasons"].includes(kind) && (
        <Chips
          label="Cluster by (else by pair)"
          values={query.cluster}
          options={factors}
          most={2}
          onChange={(cluster) => onChange({ cluster })}
        />
      )}
      {["choices", "slopes", "coefficients"].includes(kind) && (
        <Correction query={query} onChange={onChange} />
      )}
      <Filters query={query} shown={shown} onChange={onChange} />
    </>
  );
}
