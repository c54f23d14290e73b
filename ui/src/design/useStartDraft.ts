import { useMutation } from "@tanstack/react-query";
import { open } from "@tauri-apps/plugin-dialog";
import { route } from "../app/route";
import { commands, type OpenedStudy } from "../bindings";
import { draftOf, putDraft, useNewDrafts } from "./drafts";

export const YAML_FILES = [{ name: "Study files", extensions: ["yaml", "yml"] }];

export function showAsDraft(opened: OpenedStudy, id = `new ${Date.now()}`): void {
  putDraft(id, draftOf(opened));
  route.set({ screen: "draft", draft: id });
}

/** Starts a draft, blank or from a file that the user picks, and shows it. */
export function useStartDraft() {
  const drafts = useNewDrafts();
  return useMutation({
    mutationFn: async (from: "blank" | "file") => {
      const path = from === "file" && (await open({ title: "Open a study", filters: YAML_FILES }));
      if (path === null) return;
      const opened = await (path === false ? commands.newStudy() : commands.openStudy(path));
      // Opening again what is open and untouched makes no second copy.
      const same = drafts.find(
        ([, draft]) => !draft.changed && (draft.file?.path ?? null) === opened.path,
      );
      showAsDraft(opened, same?.[0]);
    },
  });
}
