import {
  keepPreviousData,
  queryOptions,
  useQueries,
  useQuery,
  type UseQueryResult,
} from "@tanstack/react-query";
import type { Episode, Recording } from "../bindings";
import { screenshotUrl, type Source, useSource } from "./source";

const POLL_MS = 1000;
/** Screenshots are large, and quick to read again. */
const KEEP_MS = 10_000;

export function useComparison(ids: string[]) {
  const source = useSource();
  return useQuery({
    queryKey: ["episode", "comparison", ids],
    queryFn: () => source.compare(ids),
    refetchInterval: ({ state }) =>
      state.data?.episodes.some(({ detail }) => detail.status === "running") ? POLL_MS : false,
    gcTime: 0,
  });
}

type Followed = Pick<Episode, "id" | "status">;

export function recordingQuery(source: Source, { id, status }: Followed) {
  const isRunning = status === "running";
  return queryOptions({
    queryKey: ["recording", id, isRunning],
    queryFn: () => source.recording(id),
    refetchInterval: isRunning && POLL_MS,
    staleTime: Infinity,
    gcTime: 0,
  });
}

const combine = (results: UseQueryResult<Recording>[]) => ({
  recordings: results.map(({ data }) => data),
  errors: results.map(({ error }) => error),
});

export function useRecordings(episodes: Followed[]) {
  const source = useSource();
  return useQueries({ queries: episodes.map((it) => recordingQuery(source, it)), combine });
}

export function useScreenshot(blob: string) {
  const source = useSource();
  return useQuery({
    queryKey: ["screenshot", blob],
    queryFn: () => screenshotUrl(source, blob),
    placeholderData: keepPreviousData,
    staleTime: "static",
    gcTime: KEEP_MS,
  });
}
