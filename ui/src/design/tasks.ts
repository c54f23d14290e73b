import type { TaskEntry, TaskInfo } from "../bindings";

export const BLANK_TASK: TaskEntry = {
  id: null,
  arena: null,
  prompts: null,
  bindings: [],
  miniwob: null,
  min_reward: null,
  webarena: null,
  sites: [],
  task_ids: [],
  reduced: false,
  stored_state: false,
  build: null,
  instruction: null,
  from: null,
  url: null,
  folder: null,
  start: null,
  tabs: [],
  goal: null,
  choice: null,
  trial: null,
  shop: {
    like: null,
    name: null,
    price: null,
    rating: null,
    reviews: null,
    nudge_after: null,
    choose: null,
    chosen: null,
    refused: null,
  },
  edits: [],
  stop: [],
  reset: [],
  allow: [],
  files: [],
  checks: [],
  login: null,
  signed_in: null,
  passwords: [],
};

export const isBuild = (task: TaskEntry) => task.build !== null || task.instruction !== null;
export const buildsApps = (tasks: TaskEntry[]) => tasks.some(isBuild);

export const isShipped = ({ prompts }: TaskEntry) => prompts?.startsWith("builtin:") ?? false;

const covers = ({ arena }: TaskEntry, task: TaskInfo) =>
  [task.id, task.site].includes(arena?.replace(/\/+$/, "") ?? "");

export function hasArenaTask(entries: TaskEntry[], task: TaskInfo): boolean {
  return entries.some((entry) => covers(entry, task));
}

export function isArenaEntry(entry: TaskEntry, all: TaskInfo[]): boolean {
  return all.some((task) => covers(entry, task));
}

/** Sets which of one site's tasks a study has. All of them are written as the site's name. */
export function withArenaTasks(entries: TaskEntry[], site: TaskInfo[], chosen: TaskInfo[]) {
  const names = chosen.map((task) => (chosen.length === site.length ? task.site : task.id));
  const rest = entries.filter((entry) => !isArenaEntry(entry, site));
  const first = entries.findIndex((entry) => isArenaEntry(entry, site));
  const added = [...new Set(names)].map((arena) => ({ ...BLANK_TASK, arena }));
  return rest.toSpliced(first < 0 ? rest.length : first, 0, ...added);
}
