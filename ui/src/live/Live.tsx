import { useQuery, useQueryClient } from "@tanstack/react-query";
import { commands, type LiveEpisode, type LiveStudy, type StudySummary } from "../bindings";
import { Failure, Loading, Warnings } from "../components/States";
import { Ending } from "./Ending";
import { EpisodeCard } from "./EpisodeCard";
import { LiveMatrix } from "./LiveMatrix";
import { Progress } from "./Progress";
import { fillSlots } from "./slots";
import "./Live.css";

type Laid = LiveStudy & { slots: LiveEpisode[] };

export function Live({ study }: { study: StudySummary }) {
  const queries = useQueryClient();
  const { data, error, refetch } = useQuery({
    queryKey: ["live", study.name],
    queryFn: async ({ queryKey }): Promise<Laid> => {
      const live = await commands.liveStudy(study.name);
      const before = queries.getQueryData<Laid>(queryKey);
      // The matrix and the sidebar follow the list of studies, which is polled more slowly.
      if (before?.progress.done !== live.progress.done || before.state !== live.state) {
        void queries.invalidateQueries({ queryKey: ["studies"] });
      }
      const slots = fillSlots(before?.slots ?? [], live.episodes, ({ episode }) => episode.id);
      return {
        ...live,
        slots:
          live.state === "idle" || live.state === "paused" || live.progress.planned === 1
            ? live.episodes
            : slots,
      };
    },
    refetchInterval: ({ state }) => (state.data?.state === "idle" ? 1000 : 300),
    gcTime: 0,
  });
  if (error) return <Failure title="The run cannot be read" error={error} onRetry={refetch} />;
  if (!data) return <Loading>Reading the run</Loading>;

  const running = new Set(
    data.episodes.flatMap(({ episode }) => (episode.status === "running" ? episode.id : [])),
  );
  const only = data.progress.planned === 1 ? data.episodes[0]?.episode : undefined;
  return (
    <>
      <Progress study={study} live={data} />
      <div className="stack live" tabIndex={-1}>
        <Warnings of={data.problems} />
        {data.slots.length > 0 && (
          <section
            className="live-episodes"
            aria-label="Running episodes"
            data-many={data.slots.length > 4}
          >
            {data.slots.map((live, slot) => (
              <EpisodeCard
                key={slot}
                live={live}
                screenshots={data.screenshots}
                ended={!running.has(live.episode.id)}
              />
            ))}
          </section>
        )}
        {only && only.status !== "running" && <Ending episode={only} />}
        {data.progress.planned > 1 && <LiveMatrix study={study} />}
      </div>
    </>
  );
}
