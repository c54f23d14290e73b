import type { Family, FigureKind } from "../bindings";
import { Chips } from "../components/Chips";
import { PickField } from "../components/fields";
import { Correction, Filters, type QueryFieldsProps, same } from "./fields";

/** What is measured, and by what. Until a field is set, it shows the default. */
export function QueryFields({ kind, query, shown, onChange }: QueryFieldsProps) {
  const is = (...kinds: FigureKind[]) => kinds.includes(kind);
  const list = (name: "by" | "across" | "fixed") => query[name] ?? shown.query[name] ?? [];
  const metrics = query.metrics.length ? query.metrics : shown.query.metrics;
  const between = query.between ?? shown.query.between ?? "";
  const factors = shown.factors.map(({ name }) => name);
  const hasColumns = is("heatmap", "bars", "forest", "outcomes");
  const measures = shown.metrics
    .filter(({ per_episode }) => per_episode || !is("forest", "regression"))
    .map(({ name, title }) => [name, title] as const);
  const metric = (label: string, at: number) => (
    <PickField
      label={label}
      value={metrics[at] ?? ""}
      options={measures}
      onChange={(name) => onChange({ metrics: Object.assign([...metrics], { [at]: name }) })}
    />
  );
  // A factor has one place, so putting it somewhere takes it from where it was.
  const place = (name: "by" | "across", values: string[]) => {
    const [by, across] = [list("by"), list("across")].map((it) =>
      it.filter((factor) => !values.includes(factor)),
    );
    onChange({ by, ...(hasColumns && { across }), [name]: values });
  };
  const groupable = same(factors.filter((name) => !is("forest") || name !== between));
  const single = list("by").filter((term) => factors.includes(term));
  const products = single.flatMap((first, at) =>
    single.slice(at + 1).map((second) => `${first}:${second}`),
  );

  return (
    <>
      {is("heatmap", "forest", "regression") && metric("Metric", 0)}
      {is("susceptibility", "cost") && (
        <div className="row">
          {metric("Across", 0)}
          {metric("Up", 1)}
        </div>
      )}
      {is("bars") && (
        <Chips
          label="Metrics"
          values={metrics}
          options={measures}
          least={1}
          onChange={(metrics) => onChange({ metrics })}
        />
      )}
      {is("forest") && (
        <>
          <PickField
            label="Compare"
            value={between}
            options={same(shown.factors.filter(({ pairs }) => pairs).map(({ name }) => name))}
            onChange={(between) => onChange({ between, against: null, by: null, across: null })}
          />
          <PickField
            label="Against"
            value={query.against ?? shown.query.against ?? ""}
            options={[
              ["", between === "arm" ? "neutral, else off" : "each other"],
              ...same(shown.factors.find(({ name }) => name === between)?.levels ?? []),
            ]}
            onChange={(against) => onChange({ against: against || null })}
          />
          <Correction query={query} onChange={onChange} />
        </>
      )}
      {is("skills") && <Correction query={query} onChange={onChange} />}
      {is("regression") ? (
        <>
          <PickField<Family>
            label="Model"
            value={query.family}
            options={[
              ["linear", "Linear"],
              ["logistic", "Logistic"],
            ]}
            onChange={(family) => onChange({ family })}
          />
          <Chips
            label="Terms"
            values={list("by")}
            options={[
              ...same(factors),
              ...products.map((it) => [it, it.replace(":", " × ")] as const),
            ]}
            onChange={(by) => onChange({ by })}
          />
          <Chips
            label="Fixed effects"
            values={list("fixed")}
            options={same(factors)}
            onChange={(fixed) => onChange({ fixed })}
          />
          <Chips
            label="Errors clustered by"
            values={query.cluster.length ? query.cluster : shown.query.cluster}
            options={same(factors)}
            least={1}
            most={2}
            onChange={(cluster) => onChange({ cluster })}
          />
        </>
      ) : (
        !is("matrix", "skills", "cases") && (
          <Chips
            label={hasColumns ? "Rows" : "A point for each"}
            values={list("by")}
            options={groupable}
            onChange={(values) => place("by", values)}
          />
        )
      )}
      {hasColumns && (
        <Chips
          label="Columns"
          values={list("across")}
          options={groupable}
          onChange={(values) => place("across", values)}
        />
      )}
      <Filters query={query} shown={shown} onChange={onChange} />
    </>
  );
}
