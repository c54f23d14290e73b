import { commands, type ResultsExport, type StudySummary } from "../bindings";
import { useSaving } from "../components/ExportForm";
import { usePool } from "./usePool";

export function useExport(study: StudySummary, what: ResultsExport) {
  const { names } = usePool(study);
  return useSaving((to, replace) => commands.exportResults(names, what, to, replace));
}
