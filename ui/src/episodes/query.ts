import type { EpisodeQuery } from "../bindings";

export const EVERY_EPISODE: EpisodeQuery = {
  attempts: "with_extra",
  search: "",
  agent: null,
  task: null,
  condition: null,
  tag: null,
  outcomes: [],
  ids: null,
  sort: null,
  descending: false,
};
