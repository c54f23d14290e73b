import { useQuery } from "@tanstack/react-query";
import { commands } from "../bindings";
import { readAgain } from "../lib/queries";

/** Polled, since the files can be edited outside the window. */
export function useSavedEdits() {
  return useQuery({ queryKey: ["edits"], queryFn: commands.listEdits, refetchInterval: 3000 });
}

export const refreshEdits = () => readAgain("edits");
