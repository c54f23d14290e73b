import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { commands, type Goal, type ListedMap } from "../bindings";
import { readAgain } from "../lib/queries";

/** Polled, since another process may be exploring. */
export function useMaps() {
  return useQuery({ queryKey: ["maps"], queryFn: commands.listMaps, refetchInterval: 700 });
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

export const refreshMaps = () => readAgain("maps", "studies");
