import { useMutation, useQuery } from "@tanstack/react-query";
import { open } from "@tauri-apps/plugin-dialog";
import { RefreshCw } from "lucide-react";
import { type ReactNode, useState } from "react";
import { ticked } from "../app/route";
import { theme } from "../app/theme";
import { commands, type FindingState } from "../bindings";
import { Badge, type Tone } from "../components/Badge";
import { Button } from "../components/Button";
import { Segmented, TextInput } from "../components/Form";
import { BrowseButton } from "../components/PathField";
import { ErrorNotice, Spinner } from "../components/States";
import { readAgain } from "../lib/queries";
import { useStored } from "../lib/stored";
import { Logins } from "../secrets/Logins";
import { Upkeep } from "./Upkeep";
import "./Settings.css";

const THEMES = [
  ["system", "System"],
  ["light", "Light"],
  ["dark", "Dark"],
] as const;

export function Settings() {
  const workspace = useQuery({ queryKey: ["workspace"], queryFn: commands.workspaceFolder });
  const settings = useQuery({ queryKey: ["settings"], queryFn: commands.loadSettings });
  return (
    <>
      <header className="row screen-header">
        <h1>Settings</h1>
      </header>
      <div className="settings">
        <Setting
          title="Workspace"
          about="The folder of studies and episodes. One opened here lasts until the window closes; --workspace or LURELAB_WORKSPACE sets it at the start."
        >
          <PathForm
            label="Workspace folder"
            verb="Open"
            folder
            current={workspace.data ?? ""}
            apply={async (folder) => {
              await commands.openWorkspace(folder);
              // Nothing that was read from the old workspace may linger.
              ticked.set([]);
              location.reload();
            }}
          />
        </Setting>
        <Setting
          title="Upkeep"
          about="Deleting a study leaves its recordings on the disk until their space is freed."
        >
          <Upkeep />
        </Setting>
        <Setting
          title="Browser"
          about="The Chromium that episodes run in. LURELAB_CHROMIUM overrides it."
        >
          <PathForm
            label="Browser program"
            verb="Save"
            placeholder="Look in the usual places"
            current={settings.data?.chromium ?? ""}
            apply={async (chromium) => {
              await commands.saveSettings({ ...settings.data, chromium });
              await settings.refetch();
              void readAgain("doctor");
            }}
          />
          <ErrorNotice error={settings.error} />
        </Setting>
        <Setting
          title="Logins"
          about="Sign in to a site once, and any task can start from there. Logins are kept in your account, never in a workspace."
        >
          <Logins />
        </Setting>
        <Setting title="Theme" about="Figures and recorded pages keep their own colours.">
          <Segmented label="Theme" value={useStored(theme)} options={THEMES} onChange={theme.set} />
        </Setting>
        <Setting title="Doctor" about="What is installed, what is missing, and how to get it.">
          <Doctor />
        </Setting>
      </div>
    </>
  );
}

function Setting(props: { title: string; about: string; children: ReactNode }) {
  return (
    <section className="setting" aria-label={props.title}>
      <header>
        <h2>{props.title}</h2>
        <p className="muted">{props.about}</p>
      </header>
      <div className="stack">{props.children}</div>
    </section>
  );
}

interface PathFormProps {
  label: string;
  verb: string;
  current: string;
  placeholder?: string;
  folder?: boolean;
  apply: (path: string) => Promise<void>;
}

function PathForm({ label, verb, current, placeholder, folder, apply }: PathFormProps) {
  const [typed, setTyped] = useState<string>();
  const change = useMutation({ mutationFn: apply, onSuccess: () => setTyped(undefined) });
  const path = typed ?? current;
  const browse = async () => {
    const chosen = await open({ title: label, directory: folder });
    if (chosen === null) return;
    setTyped(chosen);
    change.mutate(chosen);
  };
  return (
    <>
      <form
        className="row"
        onSubmit={(event) => {
          event.preventDefault();
          change.mutate(path);
        }}
      >
        <TextInput aria-label={label} placeholder={placeholder} value={path} onChange={setTyped} />
        <BrowseButton onBrowse={browse} />
        <Button type="submit" disabled={path === current || change.isPending}>
          {verb}
        </Button>
      </form>
      <ErrorNotice error={change.error} />
    </>
  );
}

const STATES: Record<FindingState, [string, Tone]> = {
  ready: ["Ready", "success"],
  absent: ["Absent", "plain"],
  problem: ["Problem", "failure"],
};

function Doctor() {
  const doctor = useQuery({ queryKey: ["doctor"], queryFn: commands.doctor });
  return (
    <>
      <ErrorNotice error={doctor.error} />
      {doctor.data && (
        <ul className="findings">
          {doctor.data.map(({ subject, state, detail }) => (
            <li key={subject}>
              <h3>{subject}</h3>
              <p className="muted">{detail}</p>
              <Badge tone={STATES[state][1]}>{STATES[state][0]}</Badge>
            </li>
          ))}
        </ul>
      )}
      <div className="row">
        <Button icon={RefreshCw} disabled={doctor.isFetching} onClick={() => void doctor.refetch()}>
          Check again
        </Button>
        {doctor.isFetching && (
          <span className="row muted" role="status">
            <Spinner /> Starting the browser
          </span>
        )}
      </div>
    </>
  );
}
