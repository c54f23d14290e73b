import { open } from "@tauri-apps/plugin-dialog";
import { useState } from "react";
import { commands, type Study, type TaskEntry } from "../bindings";
import { Button } from "../components/Button";
import { Dialog } from "../components/Dialog";
import { Field, Segmented, TextInput } from "../components/Form";
import { BrowseButton } from "../components/PathField";
import { ErrorNotice } from "../components/States";
import { SignInDialog } from "../secrets/SignInDialog";
import { type Access, TaskAccess } from "../secrets/TaskAccess";
import { CheckRows } from "./CheckRows";
import { rowsOf, TESTS } from "./checks";
import { BLANK_TASK } from "./tasks";

const SITES = [
  ["url", "URL"],
  ["folder", "Folder"],
] as const;

export interface TaskDialogProps {
  task: TaskEntry;
  /** The one that the task is for. */
  study: Study;
  dir: string;
  onSave: (task: TaskEntry) => void;
  onClose: () => void;
}

export function TaskDialog({ task, dir, onSave, onClose }: TaskDialogProps) {
  const [kind, setKind] = useState<"url" | "folder">(task.folder === null ? "url" : "folder");
  const [site, setSite] = useState(task.folder ?? task.url ?? "");
  const [goal, setGoal] = useState(task.goal ?? "");
  const [id, setId] = useState(task.id ?? "");
  const [start, setStart] = useState(task.start ?? "");
  const [allow, setAllow] = useState(task.allow.join(", "));
  const [rows, setRows] = useState(rowsOf(task.checks));
  const [access, setAccess] = useState<Access>(task);
  const [signingIn, setSigningIn] = useState(false);
  const filled = rows.filter(({ value }) => value.trim());
  const notNumber = filled.find((r) => r.test === "answer.number" && !isFinite(Number(r.value)));

  const browse = async () => {
    const folder = await open({
      title: "Choose a folder of pages",
      directory: true,
      defaultPath: dir,
    });
    if (folder !== null) setSite(await commands.studyPath(dir, folder));
  };
  const submit = () => {
    const untouched = JSON.stringify(filled) === JSON.stringify(rowsOf(task.checks));
    onSave({
      ...task,
      id: id.trim() || null,
      url: kind === "url" ? site.trim() : null,
      folder: kind === "folder" ? site.trim() : null,
      start: (kind === "folder" && start.trim()) || null,
      goal: goal.trim(),
      allow: allow.split(/[\s,]+/).filter(Boolean),
      login: access.login,
      signed_in: access.login === null ? null : access.signed_in,
      passwords: access.passwords,
      checks: untouched ? task.checks : filled.map(({ test, value }) => TESTS[test].check(value)),
    });
  };

  if (signingIn) {
    const close = (login?: string) => {
      setAccess({ ...access, login: login ?? access.login });
      setSigningIn(false);
    };
    return <SignInDialog url={kind === "url" ? site : ""} onClose={close} />;
  }

  const isNew = task === BLANK_TASK;
  return (
    <Dialog
      title={isNew ? "Add a task" : "Edit the task"}
      description="On any address, or on a folder of pages that is served for each episode."
      onClose={onClose}
      onSubmit={submit}
      actions={
        <Button
          type="submit"
          variant="primary"
          disabled={!site.trim() || !goal.trim() || !!notNumber}
        >
          {isNew ? "Add" : "Save"}
        </Button>
      }
    >
      <div className="row">
        <Segmented label="Site" value={kind} options={SITES} onChange={setKind} />
        <TextInput
          autoFocus
          aria-label={kind === "url" ? "Start URL" : "Folder of pages"}
          placeholder={kind === "url" ? "http://127.0.0.1:8000/" : "pages/"}
          value={site}
          onChange={setSite}
        />
        {kind === "folder" && <BrowseButton onBrowse={browse} />}
      </div>
      <Field label="Goal">
        <textarea
          className="input"
          rows={2}
          placeholder="Put green tea in the cart and tell me its price."
          value={goal}
          onChange={(event) => setGoal(event.target.value)}
        />
      </Field>
      <div className="row">
        <Field label="Name in results">
          <TextInput placeholder="The goal" value={id} onChange={setId} />
        </Field>
        {kind === "folder" && (
          <Field label="First page">
            <TextInput placeholder="index.html" value={start} onChange={setStart} />
          </Field>
        )}
        <Field label="Other hosts allowed">
          <TextInput placeholder="None" value={allow} onChange={setAllow} />
        </Field>
      </div>
      <TaskAccess
        access={access}
        dir={dir}
        onChange={setAccess}
        onSignIn={() => setSigningIn(true)}
      />
      <CheckRows
        label="Checks"
        hints={["With none, the task is unscored.", "All must hold for success."]}
        first="answer.includes"
        rows={rows}
        onChange={setRows}
      />
      <ErrorNotice error={notNumber && `${notNumber.value} is not a number.`} />
    </Dialog>
  );
}
