import { useQuery } from "@tanstack/react-query";
import { useEffect } from "react";
import { commands, type StudySummary } from "../bindings";
import { readAgain } from "../lib/queries";

/** Polled, since another process may be running a study in the same workspace. */
export function useStudies() {
  return useQuery({ queryKey: ["studies"], queryFn: commands.listStudies, refetchInterval: 1000 });
}

/**
 * Reads something of a study, and again whenever the study's record changes, but never twice at
 * once. What was read stays on show meanwhile, as it does while other `parameters` are read.
 */
export function useStudyData<T>(
  study: StudySummary,
  subject: string,
  read: () => Promise<T>,
  parameters?: unknown,
) {
  const version = `${study.updated_at} ${study.revision}`;
  const { data, error, refetch, isFetching, isPlaceholderData } = useQuery({
    queryKey: ["study", study.name, subject, parameters],
    queryFn: async () => ({ version, value: await read() }),
    staleTime: Infinity,
    gcTime: 10_000,
    placeholderData: (previous, query) =>
      query?.queryKey[1] === study.name && query.queryKey[2] === subject ? previous : undefined,
  });
  const isBehind = !isFetching && !error && data !== undefined && data.version !== version;
  useEffect(() => void (isBehind && refetch()), [isBehind, data, refetch]);
  return { data: data?.value, error, refetch, isPlaceholderData };
}

/** For after a study or an episode has been changed. */
export const refreshRuns = () => readAgain("studies", "live", "episode");

/** Not a map, the work on a library, or the building of an app. */
export const isExperiment = (study: StudySummary) =>
  !study.is_map && !study.library && !study.project;
