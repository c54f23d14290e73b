import { useMutation } from "@tanstack/react-query";
import { Copy, Trash2, Zap } from "lucide-react";
import { useState } from "react";
import { commands, type ListedAgent } from "../bindings";
import { Badge, ScriptedBadge } from "../components/Badge";
import { Button, IconButton } from "../components/Button";
import { Dialog } from "../components/Dialog";
import { TypedField } from "../components/fields";
import { ErrorNotice, Notice } from "../components/States";
import { readAgain } from "../lib/queries";
import { AgentEditor } from "./AgentEditor";
import { dropEdit, type Edit, putEdit } from "./edits";
import { Part } from "./fields";
import { freeName, isScripted, named } from "./kinds";
import { useReview } from "./queries";
import { canQuickRun, QuickRun } from "./QuickRun";

interface AgentPaneProps {
  id: string;
  edit: Edit;
  /** None for an agent that has never been saved. */
  saved: ListedAgent | undefined;
  changed: boolean;
  taken: string[];
  onAdd: (edit: Edit) => void;
  onShow: (id?: string) => void;
}

export function AgentPane({ id, edit, saved, changed, taken, onAdd, onShow }: AgentPaneProps) {
  const { agent, description, unreadable } = edit;
  const { name } = named(agent);
  const isPreset = saved?.file === null;
  const review = useReview(agent, null).data;
  const [dialog, setDialog] = useState<"delete" | "quick run">();
  // Counts discards, each of which starts the fields afresh.
  const [round, setRound] = useState(0);
  const settle = async (shown?: string) => {
    await readAgain("agents");
    dropEdit(id);
    onShow(shown);
  };
  const save = useMutation({
    mutationFn: () => commands.saveAgent(named(agent), description, saved ? id : null, null),
    onSuccess: ({ agent }) => settle(agent.name),
  });
  const remove = useMutation({
    mutationFn: () => commands.deleteAgent(id),
    onSuccess: () => settle(),
  });
  const change = (next: Partial<Edit>) => {
    putEdit(id, { agent, description, ...next });
    save.reset();
  };
  const discard = () => {
    dropEdit(id);
    save.reset();
    setRound(round + 1);
  };
  const duplicate = () =>
    onAdd({
      agent: { ...agent, name: freeName(name, taken) },
      description: isPreset ? "" : description,
    });
  const mistake = unreadable?.mistake ?? save.error ?? (saved && review?.mistake);

  return (
    <div className="screen">
      <header className="row screen-header agent-header">
        <h2 className="truncate">{name || "Unnamed"}</h2>
        {isPreset && <Badge>preset</Badge>}
        {isScripted(agent) && <ScriptedBadge />}
        <span className="grow" />
        {!changed && canQuickRun(agent) && (
          <Button variant="quiet" icon={Zap} onClick={() => setDialog("quick run")}>
            Quick run
          </Button>
        )}
        {saved && (
          <Button variant={isPreset ? "plain" : "quiet"} icon={Copy} onClick={duplicate}>
            Duplicate
          </Button>
        )}
        {saved?.file && (
          <IconButton icon={Trash2} label="Delete" onClick={() => setDialog("delete")} />
        )}
        {changed && <Button onClick={discard}>Discard</Button>}
        {!isPreset && (
          <Button
            variant="primary"
            disabled={!changed || unreadable !== undefined || save.isPending}
            onClick={() => save.mutate()}
          >
            Save
          </Button>
        )}
      </header>
      <AgentEditor
        key={round}
        draft={edit}
        review={review}
        dir={null}
        fixed={isPreset}
        onChange={change}
        actions={
          <span className="field-hint truncate" title={saved?.file ?? undefined}>
            {isPreset ? "A preset cannot be changed, but a duplicate can." : saved?.file}
          </span>
        }
        naming={
          isPreset ? (
            <Notice>{description}</Notice>
          ) : (
            <Part title="Name" hint="Studies and --agent find it by this.">
              <div className="agent-row">
                <TypedField
                  label="Name"
                  placeholder={name}
                  value={agent.name}
                  onChange={(name) => change({ unreadable, agent: { ...agent, name } })}
                />
                <TypedField
                  label="Description"
                  value={description}
                  onChange={(description) => change({ unreadable, description })}
                />
              </div>
            </Part>
          )
        }
      />
      {mistake && (
        <footer className="agent-mistake">
          <ErrorNotice error={mistake} />
        </footer>
      )}
      {dialog === "quick run" && <QuickRun agent={name} onClose={() => setDialog(undefined)} />}
      {dialog === "delete" && (
        <Dialog
          title={`Delete ${id}?`}
          description="Its file is deleted. Studies that have run keep their own copy, and its key stays."
          onClose={() => setDialog(undefined)}
          onSubmit={() => remove.mutate()}
          actions={
            <Button type="submit" variant="danger" disabled={remove.isPending}>
              Delete
            </Button>
          }
        >
          <ErrorNotice error={remove.error} />
        </Dialog>
      )}
    </div>
  );
}
