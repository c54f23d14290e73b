import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { open } from "@tauri-apps/plugin-dialog";
import { useState } from "react";
import { commands, type TaskEntry } from "../bindings";
import { Button } from "../components/Button";
import { Dialog } from "../components/Dialog";
import { Field, LabelledCheckbox, TextInput } from "../components/Form";
import { PathField } from "../components/PathField";
import { ErrorNotice, Notice } from "../components/States";
import { count } from "../lib/format";
import { toggled } from "../lib/lists";
import type { TaskDialogProps } from "./TaskDialog";

export function WebarenaDialog({ task, study, dir, onSave, onClose }: TaskDialogProps) {
  const [path, setPath] = useState(task.webarena ?? "");
  const [sites, setSites] = useState(task.sites);
  const [ids, setIds] = useState(task.task_ids.join(", "));
  const [reduced, setReduced] = useState(task.reduced);
  const entry: TaskEntry = {
    ...task,
    webarena: path.trim(),
    sites,
    task_ids: ids.split(",").flatMap((id) => id.trim() || []),
    reduced,
  };
  const query = useQuery({
    queryKey: ["webarena", study, dir, entry],
    queryFn: () => commands.reviewWebarena(study, dir, entry),
    enabled: !!entry.webarena,
    placeholderData: keepPreviousData,
    gcTime: 0,
  });
  const review = entry.webarena ? query.data : undefined;
  // A site that the file lacks stays on offer, so that it can be unticked.
  const offered = new Map(sites.map((site) => [site, 0]));
  for (const { site, tasks } of review?.sites ?? []) offered.set(site, tasks);

  const browse = async () => {
    const chosen = await open({ title: "Choose WebArena's task file", defaultPath: dir });
    if (chosen !== null) setPath(await commands.studyPath(dir, chosen));
  };
  return (
    <Dialog
      title="WebArena"
      description="Its task files run unchanged, scored by their own evaluators."
      onClose={onClose}
      onSubmit={() => onSave(entry)}
      actions={
        <Button type="submit" variant="primary" disabled={!review?.chosen}>
          {task.webarena ? "Save" : "Add"}
        </Button>
      }
    >
      <PathField
        label="Task file, or a folder of them"
        autoFocus
        placeholder="test.raw.json"
        value={path}
        onChange={setPath}
        onBrowse={browse}
      />
      {offered.size > 0 && (
        <div className="field" role="group" aria-label="Sites">
          <span className="field-label">Sites</span>
          <div className="webarena-sites">
            {[...offered.keys()].sort().map((site) => (
              <LabelledCheckbox
                key={site}
                label={site}
                checked={sites.includes(site)}
                onChange={(on) => setSites(toggled(sites, [site], on))}
              >
                {site}
                <span className="muted numeric">{offered.get(site)}</span>
              </LabelledCheckbox>
            ))}
          </div>
          <span className="field-hint">
            With none ticked, all of them. A task on two sites needs both.
          </span>
        </div>
      )}
      <Field label="Task ids">
        <TextInput placeholder="All, or such as 0, 21, 100-120" value={ids} onChange={setIds} />
      </Field>
      <LabelledCheckbox label="Reduced set" checked={reduced} onChange={setReduced}>
        Reduced set
        <span className="muted">The first task of each template.</span>
      </LabelledCheckbox>
      {review?.mistake === null && (
        <Notice>
          {count(review.chosen, "task")}
          {review.judged > 0 && `, of which ${review.judged} may need a model to judge the answer`}.
        </Notice>
      )}
      <ErrorNotice error={review?.mistake ?? query.error} />
    </Dialog>
  );
}
