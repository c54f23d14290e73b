import type { AgentSpec, OpenedStudy, Reading, Study, TaskEntry } from "../bindings";
import { Stored, useStored } from "../lib/stored";
import type { WrittenStudy } from "./keepWriting";

/** A study being edited. It outlives the window, until it is run or discarded. */
export interface Draft {
  study: Study;
  /** The folder that the study's paths are relative to. */
  dir: string;
  /** The file that Save writes, and what it held when it was last read or written. */
  file: { path: string; text: string } | null;
  /** The YAML as the user wrote it, whose comments and layout are kept. */
  written: WrittenStudy | null;
  /** YAML with a mistake, which stands in for `study` until it is mended. */
  unreadable: { text: string; mistake: string } | null;
  /** Whether it has been edited since it was opened or saved. */
  changed: boolean;
  /** The workspace's study that this edits, as it ran. None for a study that is new to it. */
  origin: Study | null;
  /** The draft's own agents and tasks, which stay on offer when unticked. */
  shelf: { agents: AgentSpec[]; tasks: TaskEntry[] };
  jobs: number | null;
}

const EMPTY_SHELF = { agents: [], tasks: [] };

export function draftOf(opened: OpenedStudy): Draft {
  const { dir, path, text, reading } = opened;
  return {
    study: reading.study,
    dir,
    file: path === null || text === null ? null : { path, text },
    written: null,
    unreadable: null,
    changed: false,
    origin: null,
    shelf: EMPTY_SHELF,
    jobs: null,
    ...(text !== null && asRead(text, reading)),
  };
}

/** The part of a draft that some YAML decides. */
export function asRead(text: string, { study, plain, mistake }: Reading): Partial<Draft> {
  if (mistake !== null) return { unreadable: { text, mistake } };
  return { study, written: { text, plain }, unreadable: null, shelf: EMPTY_SHELF };
}

export function isSameStudy(a: Study | null | undefined, b: Study | null | undefined): boolean {
  return JSON.stringify(a) === JSON.stringify(b);
}

/** Whether the draft of a workspace's study has left the design that ran. */
export function hasDeparted({ study, origin, unreadable }: Draft): boolean {
  return origin !== null && (unreadable !== null || !isSameStudy(study, origin));
}

let drafts: Stored<Record<string, Draft>>;

/** Call before anything is drawn. Each workspace has drafts of its own. */
export function loadDrafts(workspace: string): void {
  drafts = new Stored(localStorage, `drafts of ${workspace}`, {});
}

export const draftIdOf = (study: string) => `study ${study}`;

export function getDraft(id: string): Draft | undefined {
  return drafts.get()[id];
}

export function putDraft(id: string, draft: Draft): void {
  drafts.set({ ...drafts.get(), [id]: draft });
}

export function dropDraft(id: string): void {
  drafts.set(Object.fromEntries(Object.entries(drafts.get()).filter(([other]) => other !== id)));
}

/** For once a draft has become the workspace's study `ran`. */
export function settleDraft(id: string, draft: Draft, ran: Study): void {
  dropDraft(id);
  // A study that has a file stays tied to it, so that Save goes on working.
  if (draft.file === null) dropDraft(draftIdOf(ran.name));
  else {
    const changed = draft.changed || ran.name !== draft.study.name;
    putDraft(draftIdOf(ran.name), { ...draft, study: ran, origin: ran, changed });
  }
}

/** Edits follow their study to its new name. */
export function renameDraft(old: string, name: string): void {
  const draft = getDraft(draftIdOf(old));
  if (!draft?.origin) return;
  dropDraft(draftIdOf(old));
  const [study, origin] = [
    { ...draft.study, name },
    { ...draft.origin, name },
  ];
  putDraft(draftIdOf(name), { ...draft, study, origin, changed: true });
}

export function useDraft(id: string): Draft | undefined {
  return useStored(drafts)[id];
}

/** The drafts of studies that are not yet in the workspace. */
export function useNewDrafts(): [string, Draft][] {
  return Object.entries(useStored(drafts)).filter(([, draft]) => draft.origin === null);
}

/** What each part of the launcher is given. */
export interface Editor {
  draft: Draft;
  /** The draft as it is now, for work that outlasts a redraw. */
  latest: () => Draft;
  update: (change: Partial<Draft>) => void;
  edit: (change: Partial<Study>) => void;
}
