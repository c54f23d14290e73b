import { keepPreviousData, useMutation, useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { route } from "../app/route";
import { commands } from "../bindings";
import { Button } from "../components/Button";
import { Dialog } from "../components/Dialog";
import { Field, TextInput } from "../components/Form";
import { ErrorNotice, Warnings } from "../components/States";
import { LibraryField } from "./LibraryField";
import { refreshSkills, useLibraries } from "./queries";

export function MakeSkillDialog({ episode, onClose }: { episode: string; onClose: () => void }) {
  const [typed, setTyped] = useState<string>();
  const latest = useLibraries().data?.[0];
  const folder = typed ?? latest ?? "skills";
  const [name, setName] = useState("");
  const { data: made, error } = useQuery({
    queryKey: ["made skill", episode, folder, name],
    queryFn: () => commands.makeSkill(episode, folder, name, false),
    placeholderData: keepPreviousData,
    gcTime: 0,
  });
  const save = useMutation({
    mutationFn: async () => {
      const { skill } = await commands.makeSkill(episode, folder, name, true);
      const library = await commands.openLibrary(folder);
      await refreshSkills();
      onClose();
      route.set({ screen: "skills", library, skill: skill.name });
    },
  });
  return (
    <Dialog
      title="Make a skill"
      description="What was typed, chosen or asked for in this episode becomes parameters. The skill is unverified until it passes a test."
      large
      onClose={onClose}
      onSubmit={() => save.mutate()}
      actions={
        <Button type="submit" variant="primary" disabled={!made || save.isPending}>
          {made?.replaces ? "Save as its next version" : "Save"}
        </Button>
      }
    >
      <div className="make-fields">
        <LibraryField value={folder} onChange={setTyped} />
        <Field label="Name">
          <TextInput placeholder={made?.skill.name} value={name} onChange={setName} />
        </Field>
      </div>
      <pre className="made-source mono" tabIndex={0} role="group" aria-label="Its source">
        {made?.skill.source}
      </pre>
      <Warnings of={made?.notes} />
      <ErrorNotice error={error ?? save.error} />
    </Dialog>
  );
}
