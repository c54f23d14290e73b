import { useMutation, useQuery, useQueryClient } from "@tanstack/react-query";
import { commands, type LearningBrief, type SkillWork } from "../bindings";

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

export function useRefreshSkills(): () => Promise<unknown> {
  const queries = useQueryClient();
  return () =>
    Promise.all(
      ["libraries", "library", "studies"].map((key) =>
        queries.invalidateQueries({ queryKey: [key] }),
      ),
    );
}

/** Starts learning, testing or porting. `onBegun` is given the name of its study. */
export function useWork(folder: string, onBegun: (study: string) => void) {
  const refresh = useRefreshSkills();
  return useMutation({
    mutationFn: async ([brief, work]: [Partial<LearningBrief>, SkillWork]) => {
      const study = await commands.workOnSkills(folder, brief, work);
      await refresh();
      onBegun(study);
    },
  });
}
