import { keepPreviousData, useQuery, useQueryClient } from "@tanstack/react-query";
import { useEffect } from "react";
import { commands, type Goal, type ListedMap } from "../bindings";

/** Polled, since another process may be exploring. */
export function useMaps() {
  return useQuery({ queryKey: ["maps"], queryFn: commands.listMaps, refetchInterval: 700 });
}

/** Read again whenever the map changes, but never twice at once. */
export function useMapView({ name, revision }: ListedMap) {
  const { data, error, refetch, isFetching } = useQuery({
    queryKey: ["map", name],
    queryFn: async () => ({ revision, view: await commands.showMap(name) }),
    staleTime: Infinity,
    gcTime: 0,
  });
  const isBehind = !isFetching && !error && data !== undefined && data.revision !== revision;
  useEffect(() => void (isBehind && refetch()), [isBehind, data, refetch]);
  return { view: data?.view, error, refetch };
}

export function usePath(map: ListedMap, goal: Goal | undefined) {
  const { data, error } = useQuery({
    queryKey: ["map path", map.name, map.running || map.revision, goal],
    queryFn: () => (goal ? commands.mapPath(map.name, goal) : null),
    placeholderData: keepPreviousData,
    gcTime: 0,
  });
  return { path: data ?? undefined, error };
}

export function useRefreshMaps(): () => Promise<unknown> {
  const queries = useQueryClient();
  return () =>
    Promise.all(["maps", "studies"].map((key) => queries.invalidateQueries({ queryKey: [key] })));
}
