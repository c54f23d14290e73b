import { move } from "../app/route";
import type { StudySummary } from "../bindings";
import { ErrorNotice, Loading } from "../components/States";
import { Figure } from "../results/Figure";
import { changeSettings } from "../results/settings";
import { useShown } from "../results/useShown";

/** The matrix as it fills in. A cell leads to its episodes in Results. */
export function LiveMatrix({ study }: { study: StudySummary }) {
  const { shown, error } = useShown(study, "matrix");
  if (!shown && !error) return <Loading>Drawing the matrix</Loading>;
  if (!shown?.svg) return <ErrorNotice error={error ?? shown?.mistake} />;
  const open = (cell: string) => {
    changeSettings(study.name, { kind: "matrix" });
    move({ tab: "results", cell });
  };
  return <Figure svg={shown.svg} onSelect={open} />;
}
