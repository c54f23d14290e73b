import {
  keepPreviousData,
  queryOptions,
  useMutation,
  useQuery,
  useQueryClient,
} from "@tanstack/react-query";
import { commands, type Condition, type PatternChoice, type Ticks } from "../bindings";
import type { Editor } from "./drafts";

/** What the pattern and factor controls share. */
export interface Ticking extends Ticks {
  choose: (change: (choice: PatternChoice) => Partial<PatternChoice>) => void;
}

const ticksOf = (conditions: Condition[]) =>
  queryOptions({
    queryKey: ["ticks", conditions],
    queryFn: () => commands.readTicks(conditions),
    staleTime: Infinity,
  });

/** A study keeps only its conditions. The ticks are read from them, and change them. */
export function useTicks(editor: Editor): { ticking: Ticking | undefined; error: unknown } {
  const client = useQueryClient();
  const ticks = useQuery({
    ...ticksOf(editor.draft.study.conditions),
    placeholderData: keepPreviousData,
  });
  const { mutate: choose, error } = useMutation({
    // One at a time, each from the result of the last, however fast the clicks come.
    scope: { id: "ticks" },
    mutationFn: async (change: Parameters<Ticking["choose"]>[0]) => {
      const old = editor.latest().study.conditions;
      const { choice } = await client.fetchQuery(ticksOf(old));
      const conditions = await commands.choosePatterns(old, choice, {
        ...choice,
        ...change(choice),
      });
      await client.prefetchQuery(ticksOf(conditions));
      editor.edit({ conditions });
    },
  });
  return { ticking: ticks.data && { ...ticks.data, choose }, error: error ?? ticks.error };
}
