import { Choice, Section } from "../design/Choices";
import type { Editor } from "../design/drafts";
import { SecondModel } from "../design/SecondModel";
import { buildsApps } from "../design/tasks";

/** For a study that builds apps. The YAML has the sandbox's limits. */
export function SandboxChoice({ editor }: { editor: Editor }) {
  const { tasks, sandbox } = editor.draft.study;
  if (!buildsApps(tasks)) return null;
  return (
    <Section
      title="Sandbox and judge"
      hint="The judge decides only what a case leaves to a model, such as style."
    >
      <ul>
        <Choice
          name="Allow package installs"
          detail="Lets the apps’ commands and pages reach the public web"
          checked={sandbox.installs}
          onChange={(installs) =>
            editor.edit({ sandbox: { ...sandbox, installs, hosts: installs ? sandbox.hosts : [] } })
          }
        />
        <SecondModel editor={editor} of="Judge" />
      </ul>
    </Section>
  );
}
