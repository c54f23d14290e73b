// The archive that `media/src/archive.rs` packs, as a source for the replay.

import type { Alignment, ComparedEpisode, Recording } from "../bindings";
import { bytesOf } from "../replay/offline/assets";
import type { Source } from "../replay/source";

export interface Archive {
  episodes: ComparedEpisode[];
  recordings: Record<string, Recording>;
  events: Record<string, string[]>;
  blobs: Record<string, string>;
  exchanges: Record<string, string>;
  alignments: Record<string, Alignment>;
}

export async function unpack(base64: string): Promise<Archive> {
  const zipped = new Blob([bytesOf({ base64 })]).stream();
  const text = await new Response(zipped.pipeThrough(new DecompressionStream("gzip"))).text();
  return JSON.parse(text) as Archive;
}

const found = <T>(value: T | undefined) =>
  value === undefined
    ? Promise.reject(new Error("the file does not hold it"))
    : Promise.resolve(value);

export function sourceOf(archive: Archive): Source {
  return {
    compare: async (ids) => ({
      episodes: archive.episodes.filter(({ detail }) => ids.includes(detail.id)),
      alignment: await found(archive.alignments[ids.join()]),
    }),
    recording: (id) => found(archive.recordings[id]),
    pageEvents: (id, { tab, time }) => {
      const at = archive.recordings[id]?.pages.findIndex(
        (it) => it.tab === tab && it.time === time,
      );
      return found(archive.events[id]?.[at ?? -1]);
    },
    blobData: (blob) => found(archive.blobs[blob]),
    exchangeText: (blob) => found(archive.exchanges[blob]),
  };
}
