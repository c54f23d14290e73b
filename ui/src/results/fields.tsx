// The fields that every kind of query shares.

import type { FigureKind, Query, Shown } from "../bindings";
import { Chips } from "../components/Chips";
import { PickField } from "../components/fields";

export interface QueryFieldsProps {
  kind: FigureKind;
  /** As the user has set it. */
  query: Query;
  shown: Shown;
  onChange: (change: Partial<Query>) => void;
}

export const same = (names: string[]) => names.map((name) => [name, name] as const);

export function Correction({ query, onChange }: Pick<QueryFieldsProps, "query" | "onChange">) {
  return (
    <PickField<Query["correction"]>
      label="Correction"
      value={query.correction}
      options={[
        ["holm", "Holm"],
        ["bh", "Benjamini–Hochberg"],
      ]}
      onChange={(correction) => onChange({ correction })}
    />
  );
}

export function Filters({ query, shown, onChange }: Omit<QueryFieldsProps, "kind">) {
  const filters = shown.factors.flatMap(({ name, levels }) =>
    levels.length > 1
      ? levels.map((level) => [`${name}=${level}`, `${name}: ${level}`] as const)
      : [],
  );
  const filter = (values: string[]) => {
    const only: Query["only"] = {};
    for (const [name = "", ...level] of values.map((value) => value.split("=")))
      only[name] = [...(only[name] ?? []), level.join("=")];
    onChange({ only });
  };
  const values = Object.entries(query.only).flatMap(([name, levels = []]) =>
    levels.map((level) => `${name}=${level}`),
  );
  return (
    filters.length > 0 && <Chips label="Only" values={values} options={filters} onChange={filter} />
  );
}
