import { useMutation, useQuery } from "@tanstack/react-query";
import { refreshRuns } from "../app/queries";
import { showStudy } from "../app/route";
import { type BuildBrief, commands, type ProjectFile } from "../bindings";

export function useBuildDefaults() {
  return useQuery({ queryKey: ["build defaults"], queryFn: commands.buildDefaults, gcTime: 0 });
}

export function useStartBuild() {
  return useMutation({
    mutationFn: async (brief: BuildBrief) => {
      const study = await commands.startBuild(brief);
      await refreshRuns();
      showStudy(study, "live");
    },
  });
}

/** The empty text for a file that does not exist, and null for one that cannot be shown. */
export function useFileText(file: ProjectFile | null) {
  return useQuery({
    queryKey: ["file text", file?.blob, file === null],
    queryFn: () => (file ? commands.fileText(file) : ""),
    staleTime: Infinity,
    gcTime: 10_000,
  });
}
