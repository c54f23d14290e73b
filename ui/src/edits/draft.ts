// The edit that is being written. It outlasts the window until it is saved or replaced.

import type { SavedEdit } from "../bindings";
import { lastingStorage, Stored } from "../lib/stored";
import { NEW_EDIT } from "./parts";

export interface EditDraft {
  edit: SavedEdit;
  /** The saved edit that it was opened from, as it was then. */
  origin: { edit: SavedEdit; isOwn: boolean } | null;
}

export const BLANK_DRAFT: EditDraft = {
  edit: { name: "", description: "", params: {}, edits: [NEW_EDIT], neutral: [], deceived: [] },
  origin: null,
};

export const editDraft = new Stored(lastingStorage, "edit draft", BLANK_DRAFT);
export const lastAddress = new Stored(lastingStorage, "edit address", "shop");

export const isChanged = ({ edit, origin }: EditDraft) =>
  JSON.stringify(edit) !== JSON.stringify(origin?.edit ?? BLANK_DRAFT.edit);
