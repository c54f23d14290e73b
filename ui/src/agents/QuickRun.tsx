import { useMutation } from "@tanstack/react-query";
import { Play } from "lucide-react";
import { useState } from "react";
import { refreshRuns } from "../app/queries";
import { showStudy } from "../app/route";
import { type AgentSpec, commands } from "../bindings";
import { Button } from "../components/Button";
import { Dialog } from "../components/Dialog";
import { PickField } from "../components/fields";
import { Field, TextInput } from "../components/Form";
import { ErrorNotice, Notice } from "../components/States";
import { Stored } from "../lib/stored";
import { describe } from "./kinds";
import { useAgents } from "./queries";
import { combinations } from "./variable";

const last = new Stored(sessionStorage, "quick run", { url: "", goal: "", agent: "" });

/** A reference agent knows only the arena, and an MCP client starts its own episodes. */
export const canQuickRun = ({ kind }: AgentSpec) => kind !== "reference" && kind !== "mcp";

export function QuickRun({ agent, onClose }: { agent?: string; onClose: () => void }) {
  const [form, setForm] = useState({ ...last.get(), ...(agent && { agent }) });
  const offered = (useAgents().data?.agents ?? []).filter(({ agent }) => canQuickRun(agent));
  // A preset may cost money, so none is chosen for the user.
  const chosen =
    offered.find(({ agent }) => agent.name === form.agent) ?? offered.find(({ file }) => file);
  const run = useMutation({
    mutationFn: (agent: AgentSpec) => commands.quickRun(form.url.trim(), form.goal.trim(), agent),
    onSuccess: async (study) => {
      last.set(form);
      await refreshRuns();
      onClose();
      showStudy(study, "live");
    },
  });
  const set = (change: Partial<typeof form>) => {
    setForm({ ...form, ...change });
    if (run.isError) run.reset();
  };
  const episodes = chosen ? combinations(chosen.agent) : 1;
  const names = offered.map(({ agent: { name } }) => [name, name] as const);
  return (
    <Dialog
      title="Quick run"
      description="One episode on any site. It is recorded like any other, but nothing scores it."
      onClose={onClose}
      onSubmit={() => chosen && run.mutate(chosen.agent)}
      actions={
        <Button
          type="submit"
          variant="primary"
          icon={Play}
          disabled={!chosen || !form.url.trim() || !form.goal.trim() || run.isPending}
        >
          Run
        </Button>
      }
    >
      <Field label="Address">
        <TextInput
          placeholder="https://example.com"
          value={form.url}
          onChange={(url) => set({ url })}
        />
      </Field>
      <Field label="Goal">
        <TextInput
          placeholder="Find the price of green tea."
          spellCheck
          value={form.goal}
          onChange={(goal) => set({ goal })}
        />
      </Field>
      <PickField
        label="Agent"
        hint={chosen && (chosen.description || describe(chosen.agent))}
        value={chosen?.agent.name ?? ""}
        options={chosen ? names : [["", "Choose an agent"], ...names]}
        onChange={(agent) => set({ agent })}
      />
      {episodes > 1 && (
        <Notice tone="warning">
          This agent varies its settings, so it will play {episodes} episodes.
        </Notice>
      )}
      <ErrorNotice error={run.error} />
    </Dialog>
  );
}
