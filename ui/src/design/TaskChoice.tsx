import { open } from "@tauri-apps/plugin-dialog";
import { Pencil, Plus } from "lucide-react";
import { useState } from "react";
import {
  type Catalogue,
  commands,
  type SiteInfo,
  type TaskEntry,
  type TaskInfo,
} from "../bindings";
import { CasesDialog } from "../build/CasesDialog";
import { Badge } from "../components/Badge";
import { Button, IconButton } from "../components/Button";
import { complain } from "../lib/complaint";
import { count, fileName } from "../lib/format";
import { replacing, uniqueBy } from "../lib/lists";
import { BLANK_DESIGN } from "./choice/blanks";
import { ChoiceDialog } from "./choice/ChoiceDialog";
import { Choice, Group, Section } from "./Choices";
import type { Editor } from "./drafts";
import { MiniwobDialog } from "./MiniwobDialog";
import { FolderChoice } from "./prompts/FolderChoice";
import { TaskDialog } from "./TaskDialog";
import {
  BLANK_TASK,
  hasArenaTask,
  isArenaEntry,
  isBuild,
  isShipped,
  withArenaTasks,
} from "./tasks";
import { WebarenaDialog } from "./WebarenaDialog";

const keyOf = (task: TaskEntry) => task.prompts ?? (task.trial && task.id) ?? JSON.stringify(task);
const isTrial = (task: TaskEntry) => task.trial !== null;

export function TaskChoice({ editor, catalogue }: { editor: Editor; catalogue: Catalogue }) {
  const { study, shelf, dir } = editor.draft;
  const [editing, setEditing] = useState<TaskEntry>();
  const built = catalogue.prompts.map((prompts) => ({ ...BLANK_TASK, prompts }));
  const offered = uniqueBy([...built, ...shelf.tasks, ...study.tasks], keyOf).filter(
    (task) => !isArenaEntry(task, catalogue.tasks),
  );
  // An import has thousands, which are one experiment.
  const trials = offered.filter(isTrial);
  const shipped = offered.filter(isShipped);
  const tick = (tasks: TaskEntry[], shelved = offered) => {
    editor.update({ shelf: { ...shelf, tasks: shelved } });
    editor.edit({ tasks });
  };
  const put = (task: TaskEntry, old = task) => {
    const isOld = (other: TaskEntry) => keyOf(other) === keyOf(old);
    tick(replacing(study.tasks, isOld, task), replacing(offered, isOld, task));
  };
  const addPrompts = async () => {
    const folder = await open({
      title: "Choose a prompt folder",
      directory: true,
      defaultPath: dir,
    });
    if (folder === null) return;
    const prompts = await commands.studyPath(dir, folder);
    put(offered.find((task) => task.prompts === prompts) ?? { ...BLANK_TASK, prompts });
  };
  const row = (task: TaskEntry) => {
    if (task.prompts !== null) {
      const folder = { path: task.prompts, entry: task, arenaTasks: catalogue.tasks };
      return <FolderChoice key={keyOf(task)} {...folder} editor={editor} tick={tick} />;
    }
    const others = study.tasks.filter((other) => keyOf(other) !== keyOf(task));
    const { name, kind, detail } = describe(task);
    return (
      <Choice
        key={keyOf(task)}
        name={name}
        badge={<Badge>{kind}</Badge>}
        detail={detail}
        checked={others.length < study.tasks.length}
        onChange={(on) => tick(on ? [...others, task] : others)}
        action={
          task.arena === null && (
            <IconButton icon={Pencil} label={`Edit ${name}`} onClick={() => setEditing(task)} />
          )
        }
      />
    );
  };
  const EditDialog = DIALOGS[editing ? dialogFor(editing) : "task"];

  return (
    <Section
      title="Tasks"
      actions={
        <>
          <Button
            variant="quiet"
            icon={Plus}
            onClick={() => setEditing({ ...BLANK_TASK, choice: BLANK_DESIGN })}
          >
            Choice experiment
          </Button>
          <Button variant="quiet" icon={Plus} onClick={() => void addPrompts().catch(complain)}>
            Prompt folder
          </Button>
          <Button variant="quiet" icon={Plus} onClick={() => setEditing(BLANK_TASK)}>
            URL or folder
          </Button>
          <Button
            variant="quiet"
            icon={Plus}
            onClick={() => setEditing({ ...BLANK_TASK, miniwob: "" })}
          >
            MiniWoB++
          </Button>
          <Button
            variant="quiet"
            icon={Plus}
            onClick={() => setEditing({ ...BLANK_TASK, webarena: "" })}
          >
            WebArena
          </Button>
          <Button
            variant="quiet"
            icon={Plus}
            onClick={() => setEditing({ ...BLANK_TASK, build: "" })}
          >
            App
          </Button>
        </>
      }
    >
      <ul>
        {catalogue.sites.map((site) => (
          <ArenaSite
            key={site.id}
            site={site}
            tasks={catalogue.tasks.filter((task) => task.site === site.id)}
            editor={editor}
          />
        ))}
        <Group
          name="shipped"
          badge={<Badge>prompts</Badge>}
          label="Choose shipped folders"
          detail="Everyday wordings, in files that bring their own patterns"
          noun="folder"
          size={shipped.length}
          ticked={uniqueBy(study.tasks.filter(isShipped), keyOf).length}
          onChange={(on) =>
            tick([...study.tasks.filter((task) => !isShipped(task)), ...(on ? shipped : [])])
          }
        >
          {shipped.map(row)}
        </Group>
        {trials.length > 0 && (
          <Choice
            name={count(trials.length, "choice trial")}
            badge={<Badge>choice</Badge>}
            detail="Each is written out in the YAML"
            checked={study.tasks.some(isTrial)}
            onChange={(on) =>
              tick([...study.tasks.filter((task) => !isTrial(task)), ...(on ? trials : [])])
            }
          />
        )}
        {offered.filter((task) => !isShipped(task) && !isTrial(task)).map(row)}
      </ul>
      {editing && (
        <EditDialog
          task={editing}
          study={study}
          dir={dir}
          onClose={() => setEditing(undefined)}
          onSave={(task) => {
            put(task, editing);
            setEditing(undefined);
          }}
        />
      )}
    </Section>
  );
}

function ArenaSite({ site, tasks, editor }: { site: SiteInfo; tasks: TaskInfo[]; editor: Editor }) {
  const entries = editor.draft.study.tasks;
  const chosen = tasks.filter((task) => hasArenaTask(entries, task));
  const choose = (next: TaskInfo[]) => editor.edit({ tasks: withArenaTasks(entries, tasks, next) });
  return (
    <Group
      name={site.id}
      badge={<Badge>arena</Badge>}
      label={`Choose ${site.id} tasks`}
      detail={site.summary}
      noun="task"
      size={tasks.length}
      ticked={chosen.length}
      onChange={(on) => choose(on ? tasks : [])}
    >
      {tasks.map((task) => (
        <Choice
          key={task.id}
          nested
          name={task.id}
          detail={task.summary}
          checked={chosen.includes(task)}
          onChange={(on) => choose(tasks.filter((t) => (t === task ? on : chosen.includes(t))))}
        />
      ))}
    </Group>
  );
}

const DIALOGS = {
  choice: ChoiceDialog,
  webarena: WebarenaDialog,
  build: CasesDialog,
  miniwob: MiniwobDialog,
  task: TaskDialog,
};

function dialogFor(task: TaskEntry): keyof typeof DIALOGS {
  if (task.choice) return "choice";
  if (task.webarena !== null) return "webarena";
  if (isBuild(task)) return "build";
  return task.miniwob === null ? "task" : "miniwob";
}

function describe(task: TaskEntry) {
  if (isBuild(task)) {
    const name = task.build === "all" ? "All five cases" : (task.build ?? task.instruction);
    const detail =
      task.build === null ? "Built in a sandbox" : "Built in a sandbox, and judged by a browser";
    return { name: task.id ?? name ?? "", kind: "build", detail };
  }
  if (task.choice) {
    const { products, nudges } = task.choice;
    return {
      name: task.id ?? "pairs",
      kind: "choice",
      detail: `Products: ${products}. Nudges: ${nudges}`,
    };
  }
  if (task.arena !== null) return { name: task.arena, kind: "arena", detail: "Not in the arena" };
  if (task.miniwob !== null) {
    return { name: task.miniwob, kind: "MiniWoB++", detail: "Scored by the page's own reward" };
  }
  if (task.webarena) {
    const filters = [
      task.sites.length > 0 ? `On ${task.sites.join(", ")}` : "On every site",
      task.reduced && "the reduced set",
      task.task_ids.length > 0 && `ids ${task.task_ids.join(", ")}`,
    ];
    const name = task.id ?? fileName(task.webarena);
    return { name, kind: "WebArena", detail: filters.filter(Boolean).join("; ") };
  }
  return {
    name: task.id ?? task.goal ?? "Unnamed",
    kind: task.folder === null ? "URL" : "folder",
    detail: `${task.folder ?? task.url ?? "No start"}, ${count(task.checks.length, "check")}`,
  };
}
