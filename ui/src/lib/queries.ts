import { QueryClient } from "@tanstack/react-query";

// Commands are local calls: they work offline, and an error will not pass by asking again.
export const queries = new QueryClient({
  defaultOptions: {
    queries: { retry: false, networkMode: "always", refetchOnWindowFocus: false },
    mutations: { networkMode: "always" },
  },
});

/** Reads again all whose keys begin with one of these, so that no screen waits for its next poll. */
export const readAgain = (...keys: string[]): Promise<unknown> =>
  Promise.all(keys.map((key) => queries.invalidateQueries({ queryKey: [key] })));
