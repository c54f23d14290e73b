import { useMutation } from "@tanstack/react-query";
import { open } from "@tauri-apps/plugin-dialog";
import { useState } from "react";
import { route } from "../../app/route";
import { commands } from "../../bindings";
import { Button } from "../../components/Button";
import { Dialog } from "../../components/Dialog";
import { Field, TextInput } from "../../components/Form";
import { BrowseButton } from "../../components/PathField";
import { ErrorNotice, Notice } from "../../components/States";
import { count } from "../../lib/format";
import { draftOf, putDraft } from "../drafts";
import { YAML_FILES } from "../useStartDraft";

/** Makes drafts of ABxLab's files, and says what was not carried over. */
export function ImportDialog({ onClose }: { onClose: () => void }) {
  const [path, setPath] = useState("");
  const [address, setAddress] = useState("");
  const [overrides, setOverrides] = useState("");
  const job = useMutation({
    mutationFn: async () => {
      const lines = overrides.split("\n").flatMap((line) => line.trim() || []);
      const shop = address.trim() ? [`env.abxlab_url=${address.trim()}`] : [];
      const imported = await commands.importAbxlab(path, [...shop, ...lines]);
      const blank = draftOf(await commands.newStudy());
      const drafts = imported.studies.map(
        (study, at) => [`new ${Date.now()} ${at}`, study] as const,
      );
      for (const [id, study] of drafts) putDraft(id, { ...blank, study, changed: true });
      if (drafts[0]) route.set({ screen: "draft", draft: drafts[0][0] });
      return imported;
    },
  });
  const browse = async (directory: boolean) => {
    const picked = await open({
      title: "Choose ABxLab’s files",
      directory,
      filters: directory ? [] : YAML_FILES,
    });
    if (picked !== null) setPath(picked);
  };
  if (job.data) {
    return (
      <Dialog
        title={`Imported ${count(job.data.studies[0]?.tasks.length ?? 0, "task")}`}
        description="These were not carried over as they were:"
        closeLabel="Close"
        onClose={onClose}
        onSubmit={onClose}
        actions={null}
      >
        {job.data.notes.map((note) => (
          <Notice key={note}>{note}</Notice>
        ))}
      </Dialog>
    );
  }
  return (
    <Dialog
      title="Import from ABxLab"
      description="A task or experiment file, a folder of them, or the whole conf folder."
      onClose={onClose}
      onSubmit={() => job.mutate()}
      actions={
        <Button type="submit" variant="primary" disabled={!path.trim() || job.isPending}>
          Import
        </Button>
      }
    >
      <div className="row">
        <TextInput
          autoFocus
          aria-label="File or folder"
          placeholder="conf/experiment-regular"
          value={path}
          onChange={setPath}
        />
        <BrowseButton onBrowse={() => browse(true)}>Folder…</BrowseButton>
        <BrowseButton onBrowse={() => browse(false)}>File…</BrowseButton>
      </div>
      <Field label="The shop’s address">
        <TextInput placeholder="That of WA_SHOPPING" value={address} onChange={setAddress} />
      </Field>
      <Field label="Overrides, one a line" hint="A comma list sweeps its key.">
        <textarea
          className="input"
          rows={2}
          placeholder="agent=gpt-5,gpt-5-mini"
          value={overrides}
          onChange={(event) => setOverrides(event.target.value)}
        />
      </Field>
      <ErrorNotice error={job.error} />
    </Dialog>
  );
}
