import { useMutation } from "@tanstack/react-query";
import { Ellipsis } from "lucide-react";
import { useState } from "react";
import { refreshRuns } from "../app/queries";
import { route, ticked } from "../app/route";
import { commands, type StudySummary } from "../bindings";
import { Button, IconButton } from "../components/Button";
import { Dialog } from "../components/Dialog";
import { Field, TextInput } from "../components/Form";
import { ActionItem, Menu } from "../components/Menu";
import { ErrorNotice } from "../components/States";
import { draftIdOf, dropDraft, renameDraft } from "../design/drafts";
import { showAsDraft } from "../design/useStartDraft";
import { useAction } from "../lib/actions";
import { complain } from "../lib/complaint";
import { count } from "../lib/format";
import { renameSettings } from "../results/settings";
import { ExportArchiveDialog } from "./ArchiveDialogs";
import { RescoreDialog } from "./RescoreDialog";
import { useRunControl } from "./useRunControl";

/** What is done to a study as a whole. */
export function StudyMenu({ study }: { study: StudySummary }) {
  const { name, running, paused, progress } = study;
  const [open, setOpen] = useState<"rescore" | "archive" | "rename" | "delete" | null>(null);
  const close = () => setOpen(null);
  const run = useRunControl(name);
  const control = (what: "pause" | "resume" | "stop") => () =>
    run.mutate(what, { onError: complain });
  useAction("pause", running && !paused && control("pause"));
  useAction("resume", (running ? paused : progress.done < progress.planned) && control("resume"));
  useAction("stop", running && control("stop"));
  useAction("rescore", !running && progress.done > 0 && (() => setOpen("rescore")));
  useAction("archive", () => setOpen("archive"));
  useAction("rename", !running && (() => setOpen("rename")));
  useAction("delete", !running && (() => setOpen("delete")));
  useAction("duplicate", () => commands.duplicateStudy(name).then(showAsDraft).catch(complain));
  return (
    <>
      <Menu trigger={<IconButton icon={Ellipsis} label="More" />}>
        <ActionItem id="rescore" />
        <ActionItem id="duplicate" />
        <ActionItem id="archive" />
        <ActionItem id="rename" />
        <ActionItem id="delete" />
      </Menu>
      {open === "rescore" && <RescoreDialog name={name} onClose={close} />}
      {open === "archive" && <ExportArchiveDialog study={name} onClose={close} />}
      {open === "rename" && <RenameDialog study={study} onClose={close} />}
      {open === "delete" && <DeleteDialog study={study} onClose={close} />}
    </>
  );
}

export function RenameDialog({ study, onClose }: { study: StudySummary; onClose: () => void }) {
  const old = study.name;
  const [name, setName] = useState(old);
  const rename = useMutation({
    mutationFn: async () => {
      const [renamed, current] = [await commands.renameStudy(old, name), route.get()];
      renameDraft(old, renamed);
      renameSettings(old, renamed);
      await refreshRuns();
      if (current.screen === "study") route.set({ ...current, study: renamed });
    },
  });
  return (
    <Dialog
      title={`Rename the ${study.is_map ? "map" : "study"}`}
      description={`Its episodes go with it.${study.is_map || study.library ? "" : " If it has a file, change the name there too: under the old one, the file starts a new study."}`}
      onClose={onClose}
      onSubmit={() => rename.mutate()}
      actions={
        <Button type="submit" variant="primary" disabled={name.trim() === old || rename.isPending}>
          Rename
        </Button>
      }
    >
      <Field label="Name">
        <TextInput value={name} onChange={setName} />
      </Field>
      <ErrorNotice error={rename.error} />
    </Dialog>
  );
}

export function DeleteDialog({ study, onClose }: { study: StudySummary; onClose: () => void }) {
  const remove = useMutation({
    mutationFn: async () => {
      await commands.deleteStudy(study.name);
      dropDraft(draftIdOf(study.name));
      renameSettings(study.name);
      ticked.set([]);
      route.set({ screen: "home" });
      await refreshRuns();
    },
  });
  return (
    <Dialog
      title={`Delete “${study.name}”?`}
      description={`Its ${count(study.progress.done, "finished episode")} and every other attempt go for good, with their replays, tags and notes. ${study.is_map ? "So does the map." : study.library ? "The library’s skills stay." : study.project ? "The app’s folder stays." : "A study file stays."}`}
      onClose={onClose}
      onSubmit={() => remove.mutate()}
      actions={
        <Button type="submit" variant="danger" disabled={remove.isPending}>
          Delete for good
        </Button>
      }
    >
      <ErrorNotice error={remove.error} />
    </Dialog>
  );
}
