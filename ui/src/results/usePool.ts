import { isExperiment, useStudies } from "../app/queries";
import type { StudySummary } from "../bindings";
import { useSettings } from "./settings";

/** A study with those that are pooled with it, as far as they still exist. */
export function usePool(study: StudySummary) {
  const { pool } = useSettings(study.name);
  const others = (useStudies().data ?? []).filter(
    (it) => it.name !== study.name && isExperiment(it),
  );
  const pooled = pool.flatMap((name) => others.filter((other) => other.name === name));
  const sum = (part: "revision" | "updated_at") =>
    pooled.reduce((total, other) => total + other[part], study[part]);
  return {
    names: [study, ...pooled].map(({ name }) => name),
    others: others.map(({ name }) => name),
    /** Stands for the whole pool: it changes whenever one of the studies does. */
    watched: { ...study, revision: sum("revision"), updated_at: sum("updated_at") },
  };
}
