import { useStudyData } from "../app/queries";
import { commands, type FigureKind, type StudySummary } from "../bindings";
import { useSettings, viewOf } from "./settings";
import { usePool } from "./usePool";

/** One kind of figure, as the user has set it up for this study. */
export function useShown(study: StudySummary, kind: FigureKind) {
  const { names, watched } = usePool(study);
  const view = viewOf(useSettings(study.name), kind);
  const read = () => commands.showView(names, view);
  const { data, error, refetch } = useStudyData(watched, `figure ${kind}`, read, [names, view]);
  return { view, shown: data, error, refetch };
}
