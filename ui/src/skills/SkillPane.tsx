import { useMutation } from "@tanstack/react-query";
import { FlaskConical, Trash2 } from "lucide-react";
import { Tabs } from "radix-ui";
import { useState } from "react";
import { commands, type SkillView } from "../bindings";
import { Button, IconButton } from "../components/Button";
import { Dialog } from "../components/Dialog";
import { ErrorNotice } from "../components/States";
import { StandingBadge } from "./badges";
import { refreshSkills } from "./queries";
import { SourceEditor } from "./SourceEditor";
import { TestDialog } from "./TestDialog";
import { TestHistory } from "./TestHistory";
import { Versions } from "./Versions";

interface SkillPaneProps {
  folder: string;
  skill: SkillView;
  onSaved: (name: string) => void;
}

export function SkillPane({ folder, skill, onSaved }: SkillPaneProps) {
  const [tab, setTab] = useState("source");
  const [open, setOpen] = useState<"test" | "remove">();
  const close = () => setOpen(undefined);
  const remove = useMutation({
    mutationFn: () => commands.removeSkill(folder, skill.name).then(refreshSkills),
  });
  const newest = skill.versions.at(-1);
  const tests = skill.versions.flatMap((version) => version.tests);
  return (
    <Tabs.Root className="screen" value={tab} onValueChange={setTab}>
      <header className="row screen-header skill-header">
        <h2 className="truncate mono">{skill.name}</h2>
        <StandingBadge standing={skill.standing} />
        <Tabs.List className="tabs" aria-label="Skill">
          <Tabs.Trigger value="source">Source</Tabs.Trigger>
          <Tabs.Trigger value="versions">
            Versions <small className="numeric">{skill.versions.length}</small>
          </Tabs.Trigger>
          <Tabs.Trigger value="tests">
            Tests <small className="numeric">{tests.length}</small>
          </Tabs.Trigger>
        </Tabs.List>
        <span className="grow" />
        <Button icon={FlaskConical} onClick={() => setOpen("test")}>
          Test…
        </Button>
        <IconButton icon={Trash2} label="Remove this skill" onClick={() => setOpen("remove")} />
      </header>
      {newest && newest.number !== skill.in_use && (
        <p className="muted skill-note">
          Agents get version {skill.in_use} until version {newest.number} has passed a test.
        </p>
      )}
      <Tabs.Content className="screen" value={tab} tabIndex={-1}>
        {tab === "source" && <SourceEditor folder={folder} skill={skill} onSaved={onSaved} />}
        {tab === "versions" && <Versions folder={folder} skill={skill} />}
        {tab === "tests" && <TestHistory skill={skill} />}
      </Tabs.Content>
      {open === "test" && (
        <TestDialog folder={folder} skill={skill} onClose={close} onBegun={() => setTab("tests")} />
      )}
      {open === "remove" && (
        <Dialog
          title={`Remove ${skill.name}`}
          description="Its file goes. Its versions and tests stay in the library’s history folder."
          onClose={close}
          onSubmit={() => remove.mutate()}
          actions={
            <Button type="submit" variant="danger" disabled={remove.isPending}>
              Remove
            </Button>
          }
        >
          <ErrorNotice error={remove.error} />
        </Dialog>
      )}
    </Tabs.Root>
  );
}
