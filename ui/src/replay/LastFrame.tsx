import { useQuery } from "@tanstack/react-query";
import type { Episode } from "../bindings";
import { messageOf } from "../lib/errors";
import { recordingQuery } from "./queries";
import { RecordedPage } from "./RecordedPage";
import { useSource } from "./source";

/** An episode's current tab as last recorded. It follows an episode that is running. */
export function LastFrame({ episode }: { episode: Episode }) {
  const { data, error } = useQuery(recordingQuery(useSource(), episode));
  return (
    <div className="last-frame">
      {data?.pages.length ? (
        <RecordedPage episode={episode.id} recording={data} tab={data.last_tab} time={Infinity} />
      ) : (
        <p className="recorded-page-problem muted">
          {error ? messageOf(error) : "Opening the page…"}
        </p>
      )}
    </div>
  );
}
