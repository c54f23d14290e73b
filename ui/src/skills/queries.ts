import { useMutation, useQuery } from "@tanstack/react-query";
import { commands, type LearningBrief, type SkillWork } from "../bindings";
import { readAgain } from "../lib/queries";

export function useLibraries() {
  return useQuery({ queryKey: ["libraries"], queryFn: commands.libraries, refetchInterval: 3000 });
}

/** Polled, since a run or an editor may be changing its files. */
export function useLibrary(folder: string) {
  return useQuery({
    queryKey: ["library", folder],
    queryFn: () => commands.viewLibrary(folder),
    refetchInterval: 1500,
  });
}

export function useSkillDefaults() {
  const query = { queryKey: ["skill defaults"], queryFn: commands.skillDefaults };
  const [brief, manual] = useQuery({ ...query, staleTime: Infinity }).data ?? [];
  return { brief, manual };
}

export const refreshSkills = () => readAgain("libraries", "library", "studies");

/** Starts learning, testing or porting. `onBegun` is given the name of its study. */
export function useWork(folder: string, onBegun: (study: string) => void) {
  return useMutation({
    mutationFn: async ([brief, work]: [Partial<LearningBrief>, SkillWork]) => {
      const study = await commands.workOnSkills(folder, brief, work);
      await refreshSkills();
      onBegun(study);
    },
  });
}
