import { ListChecks } from "lucide-react";
import { useState } from "react";
import type { PromptReview, TaskEntry, TaskInfo } from "../../bindings";
import { Badge } from "../../components/Badge";
import { Button } from "../../components/Button";
import { count, fileName } from "../../lib/format";
import { replacing } from "../../lib/lists";
import { Choice } from "../Choices";
import type { Editor } from "../drafts";
import { isShipped } from "../tasks";
import { BindingsDialog } from "./BindingsDialog";
import { useReview } from "./useReview";

interface FolderChoiceProps {
  path: string;
  entry: TaskEntry;
  editor: Editor;
  arenaTasks: TaskInfo[];
  /** Sets the study's tasks. */
  tick: (tasks: TaskEntry[]) => void;
}

export function FolderChoice({ path, entry, editor, arenaTasks, tick }: FolderChoiceProps) {
  const { study, dir } = editor.draft;
  const isThis = (task: TaskEntry) => task.prompts === path;
  const tasks = replacing(study.tasks, isThis, entry);
  const folder = { tasks, index: tasks.findIndex(isThis), dir };
  const { data: review, error, refetch } = useReview(folder);
  const [reviewed, setReviewed] = useState<PromptReview>();
  const name = isShipped(entry) ? path : fileName(path);
  const unbound = review?.prompts.filter(({ binding }) => binding === null).length ?? 0;
  return (
    <>
      <Choice
        nested={isShipped(entry)}
        name={name}
        badge={!isShipped(entry) && <Badge title={path}>prompts</Badge>}
        detail={error ? path : review ? describe(review) : ""}
        checked={study.tasks.some(isThis)}
        onChange={(on) => tick(on ? tasks : tasks.filter((task) => !isThis(task)))}
        action={
          !error &&
          review?.prompts[0] && (
            <span className="row folder-actions">
              {unbound > 0 && (
                <Badge tone="warning" title="They run, but their success is not scored">
                  {unbound} unbound
                </Badge>
              )}
              <Button
                variant="quiet"
                icon={ListChecks}
                aria-label={`Review ${name}`}
                onClick={() => void refetch().then(({ data }) => setReviewed(data))}
              >
                Review
              </Button>
            </span>
          )
        }
      />
      {reviewed && (
        <BindingsDialog
          name={name}
          folder={folder}
          review={reviewed}
          arenaTasks={arenaTasks}
          seed={study.seed}
          onClose={() => setReviewed(undefined)}
          onSave={(tasks) => {
            tick(tasks);
            setReviewed(undefined);
          }}
        />
      )}
    </>
  );
}

function describe({ files, lines, outside_lines, prompts }: PromptReview): string {
  const isConfirmed = prompts.length > 0 && prompts.every(({ confirmed }) => confirmed);
  return [
    `${count(lines, "line")} in ${count(files, "file")}`,
    prompts.length > 0 && `${count(prompts.length, "prompt")}${isConfirmed ? " confirmed" : ""}`,
    outside_lines > 0 && `${count(outside_lines, "line")} outside the arena`,
  ]
    .filter(Boolean)
    .join(", ");
}
