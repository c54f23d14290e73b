import { useState } from "react";
import { AgentPicker } from "../agents/AgentPicker";
import { showStudy } from "../app/route";
import type { AgentSpec, SkillView } from "../bindings";
import { Button } from "../components/Button";
import { Dialog } from "../components/Dialog";
import { Field, LabelledCheckbox, TextInput } from "../components/Form";
import { ErrorNotice, Spinner } from "../components/States";
import { SavedLoginField } from "../secrets/SavedLoginField";
import { useWork } from "./queries";

interface TestDialogProps {
  folder: string;
  /** None tests them all. */
  skill: SkillView | undefined;
  onClose: () => void;
  onBegun?: () => void;
}

export function TestDialog({ folder, skill, onClose, onBegun }: TestDialogProps) {
  const newest = skill?.versions.at(-1);
  const [typed, setTyped] = useState<Record<string, string>>({});
  const [site, setSite] = useState("");
  const [login, setLogin] = useState<string | null>(null);
  const [agent, setAgent] = useState<AgentSpec | null>(null);
  const [mends, setMends] = useState(true);
  const work = useWork(folder, (study) => {
    onClose();
    if (onBegun) onBegun();
    else showStudy(study, "live");
  });
  const given = Object.entries(typed).filter(([, text]) => text !== "");
  const mend = mends && agent !== null;
  const start = () =>
    work.mutate([
      { site, agent, saved_login: login, recovery: mend },
      {
        kind: "test",
        skills: skill ? [skill.name] : [],
        arguments: given.length > 0 ? [Object.fromEntries(given)] : [],
        mend,
      },
    ]);
  return (
    <Dialog
      title={skill ? `Test ${skill.name}, version ${newest?.number}` : "Test every skill"}
      description="It runs from a fresh start, and changes data on the site. Arguments that you leave out come from one of the arena’s tasks, or else from the model."
      onClose={onClose}
      onSubmit={start}
      actions={
        <Button type="submit" variant="primary" disabled={work.isPending}>
          {work.isPending && <Spinner />}
          Test
        </Button>
      }
    >
      {newest?.skill.parameters.map(({ name, kind, description, ...parameter }) => (
        <Field key={name} label={name} hint={description}>
          <TextInput
            placeholder={parameter.default === null ? kind : JSON.stringify(parameter.default)}
            value={typed[name] ?? ""}
            onChange={(text) => setTyped({ ...typed, [name]: text })}
          />
        </Field>
      ))}
      <div className="row">
        <Field label="Site">
          <TextInput
            placeholder={
              newest ? (newest.origin.site ?? "shop, or an address") : "Where each was learned"
            }
            value={site}
            onChange={setSite}
          />
        </Field>
        <AgentPicker
          label="Model"
          kinds={["model"]}
          none="None"
          value={agent}
          onChange={setAgent}
        />
      </div>
      <SavedLoginField
        value={login}
        none={site ? "None" : "As when it was learned"}
        onChange={setLogin}
      />
      {agent && (
        <LabelledCheckbox checked={mends} onChange={setMends}>
          Have it mend a skill that fails
        </LabelledCheckbox>
      )}
      <ErrorNotice error={work.error} />
    </Dialog>
  );
}
