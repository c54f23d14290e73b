import { useQuery, useQueryClient } from "@tanstack/react-query";
import { commands } from "../bindings";

/** Polled, since the files can be edited outside the window. */
export function useSavedEdits() {
  return useQuery({ queryKey: ["edits"], queryFn: commands.listEdits, refetchInterval: 3000 });
}

export function useRefreshEdits(): () => Promise<void> {
  const queries = useQueryClient();
  return () => queries.invalidateQueries({ queryKey: ["edits"] });
}
