import { useMutation } from "@tanstack/react-query";
import { useState } from "react";
import { commands, type MapEdit, type MapView, type StateView } from "../bindings";
import { Button } from "../components/Button";
import { Dialog } from "../components/Dialog";
import { PickField } from "../components/fields";
import { Field, LabelledCheckbox, TextInput } from "../components/Form";
import { ErrorNotice } from "../components/States";
import { toggled } from "../lib/lists";
import { refreshMaps } from "./queries";

export type Correction = MapEdit["kind"];

const WORDS = {
  rename: ["Rename", "The title stays as you write it."],
  merge: ["Merge", "The other state’s pages and actions become this one’s. Split undoes it."],
  split: ["Split", "The ticked pages become a new state. Later walks keep them apart."],
} as const;

interface StateDialogProps {
  kind: Correction;
  map: string;
  view: MapView;
  state: StateView;
  onClose: () => void;
}

export function StateDialog({ kind, map, view, state, onClose }: StateDialogProps) {
  const others = view.states.filter(({ id }) => id !== state.id);
  const [title, setTitle] = useState(state.title);
  const [gone, setGone] = useState(others[0]?.id ?? "");
  const [pages, setPages] = useState<number[]>([]);
  const edits: Record<Correction, MapEdit> = {
    rename: { kind: "rename", state: state.id, title },
    merge: { kind: "merge", kept: state.id, gone },
    split: { kind: "split", state: state.id, pages },
  };
  const save = useMutation({
    mutationFn: () => commands.editMap(map, edits[kind]).then(refreshMaps),
    onSuccess: onClose,
  });
  const [verb, description] = WORDS[kind];
  return (
    <Dialog
      title={`${verb} “${state.title}”`}
      description={description}
      onClose={onClose}
      onSubmit={() => save.mutate()}
      actions={
        <Button type="submit" variant="primary" disabled={save.isPending}>
          {verb}
        </Button>
      }
    >
      {kind === "rename" && (
        <Field label="Title">
          <TextInput value={title} onChange={setTitle} />
        </Field>
      )}
      {kind === "merge" && (
        <PickField
          label="Other state"
          value={gone}
          options={others.map((it) => [it.id, it.title])}
          onChange={setGone}
        />
      )}
      {kind === "split" && (
        <div className="map-pages">
          {state.pages.map(({ address, heading }, at) => (
            <LabelledCheckbox
              key={at}
              checked={pages.includes(at + 1)}
              onChange={(on) => setPages(toggled(pages, [at + 1], on))}
            >
              <span className="map-row">
                {heading}
                <small>{address}</small>
              </span>
            </LabelledCheckbox>
          ))}
        </div>
      )}
      <ErrorNotice error={save.error} />
    </Dialog>
  );
}
