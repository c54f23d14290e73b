import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { type ChoiceDesign, commands, type Study, type TaskEntry } from "../../bindings";
import { Button } from "../../components/Button";
import { Dialog } from "../../components/Dialog";
import { ErrorNotice, Loading } from "../../components/States";
import type { TaskDialogProps } from "../TaskDialog";
import { BLANK_DESIGN } from "./blanks";
import "./ChoiceDialog.css";
import { DesignFields } from "./DesignFields";
import { DesignPreview } from "./DesignPreview";
import { ModelHelp } from "./ModelHelp";
import { ShopFields } from "./ShopFields";

/** A whole choice experiment, beside the pairs and the trials that it comes to. */
export function ChoiceDialog({ task: given, study, dir, onSave, onClose }: TaskDialogProps) {
  const [task, setTask] = useState(given);
  const design = task.choice ?? BLANK_DESIGN;
  const set = (change: Partial<TaskEntry>) => setTask((task) => ({ ...task, ...change }));
  const redesign = (change: Partial<ChoiceDesign>) =>
    set({
      choice: { ...design, ...change },
      ...(change.products === "arena" && { url: null, folder: null }),
    });
  const alone: Study = {
    ...study,
    name: "design",
    repeats: 1,
    agents: [{ name: "idle", kind: "reference", policy: "idle" }],
    tasks: [task],
    conditions: [],
    freeze: false,
    freeze_also: [],
  };
  const {
    data: review,
    error,
    isPlaceholderData,
  } = useQuery({
    queryKey: ["design", alone, dir],
    queryFn: () => commands.reviewStudy(alone, dir, null, null),
    placeholderData: keepPreviousData,
    gcTime: 0,
  });
  const summary = review?.plan?.designs[0];
  const isNew = given.choice === BLANK_DESIGN;
  return (
    <Dialog
      large
      title={isNew ? "Add a choice experiment" : "Edit the choice experiment"}
      description="Matched products open in tabs, and the agent picks one. Each pair is crossed with each nudge, on either option or on neither."
      onClose={onClose}
      onSubmit={() => onSave(task)}
      actions={
        <Button type="submit" variant="primary" disabled={!summary}>
          {isNew ? "Add" : "Save"}
        </Button>
      }
    >
      <div className="choice-design">
        <div className="stack">
          <DesignFields design={design} dir={dir} onChange={redesign} />
          <ShopFields task={task} design={design} onChange={set} onRedesign={redesign} />
          <ModelHelp study={alone} dir={dir} onDone={(choice) => set({ choice })} />
        </div>
        <div className="stack choice-preview" aria-busy={isPlaceholderData}>
          {!review && !error && <Loading>Making the pairs</Loading>}
          <ErrorNotice error={error ?? review?.mistake} />
          {summary && <DesignPreview summary={summary} warnings={review.plan?.warnings ?? []} />}
        </div>
      </div>
    </Dialog>
  );
}
