import { QueryClient } from "@tanstack/react-query";

// Commands are local calls: they work offline, and an error will not pass by asking again.
export const queries = new QueryClient({
  defaultOptions: {
    queries: { retry: false, networkMode: "always", refetchOnWindowFocus: false },
    mutations: { networkMode: "always" },
  },
});
