import { keepPreviousData, useMutation, useQuery } from "@tanstack/react-query";
import { FlaskConical, Hammer } from "lucide-react";
import { useState } from "react";
import { AgentPicker } from "../agents/AgentPicker";
import { type AgentSpec, type BuildDefaults, commands } from "../bindings";
import { Button } from "../components/Button";
import { BudgetField } from "../components/fields";
import { Field, LabelledCheckbox } from "../components/Form";
import { NumberField } from "../components/NumberField";
import { ErrorNotice, Failure, Loading, Notice, Spinner } from "../components/States";
import { showAsDraft } from "../design/useStartDraft";
import { complain } from "../lib/complaint";
import { BuilderFields } from "./BuilderFields";
import { FolderField } from "./FolderField";
import { useBuildDefaults, useStartBuild } from "./queries";
import "./Build.css";

export function NewBuild() {
  const { data, error, refetch } = useBuildDefaults();
  const study = useMutation({
    mutationFn: async () => showAsDraft(await commands.casesStudy()),
    onError: complain,
  });
  return (
    <div className="screen">
      <header className="row screen-header">
        <h1 className="grow">Build</h1>
        <Button icon={FlaskConical} onClick={() => study.mutate()}>
          Compare agents on the cases
        </Button>
      </header>
      {data ? (
        <BuildForm defaults={data} />
      ) : error ? (
        <Failure title="A build cannot be set up" error={error} onRetry={refetch} />
      ) : (
        <Loading>Looking for a sandbox</Loading>
      )}
    </div>
  );
}

function BuildForm({ defaults }: { defaults: BuildDefaults }) {
  const [instruction, setInstruction] = useState("");
  const [agent, setAgent] = useState<AgentSpec | null>(null);
  const [manner, setManner] = useState<Pick<AgentSpec, "builder" | "vision">>({});
  const [folder, setFolder] = useState(defaults.folder);
  const [steps, setSteps] = useState(defaults.steps);
  const [dollars, setDollars] = useState<number | null>(null);
  const [installs, setInstalls] = useState(false);
  // Agreeing to change one folder's files says nothing of another's.
  const [agreedFor, setAgreedFor] = useState<string>();
  const hasFiles = useQuery({
    queryKey: ["folder has files", folder],
    queryFn: () => commands.folderHasFiles(folder),
    placeholderData: keepPreviousData,
    gcTime: 0,
  }).data;
  const start = useStartBuild();
  const shipped = defaults.cases.find((it) => it.case.instruction === instruction.trim());
  const continues = agreedFor === folder;
  const isReady = agent && instruction.trim() && folder.trim() && (continues || !hasFiles);
  const submit = () => {
    if (!isReady) return;
    const rest = { folder, continues, steps, dollars, judge: null, set: [], dir: "" };
    const sandbox = { ...defaults.sandbox, installs };
    const task = { instruction, case: shipped?.name ?? null };
    start.mutate({ ...task, agent: { ...agent, ...manner }, sandbox, ...rest });
  };
  return (
    <div className="new-build">
      <form
        className="stack"
        onSubmit={(event) => {
          event.preventDefault();
          submit();
        }}
      >
        <header>
          <h2>Have an agent build a web app</h2>
          <p className="muted">It writes the files, runs them, looks at the page and mends it.</p>
        </header>
        <Field label="Instruction">
          <textarea
            className="input"
            rows={4}
            autoFocus
            placeholder="A timer that counts down from five minutes"
            value={instruction}
            onChange={(event) => setInstruction(event.target.value)}
          />
        </Field>
        <div className="row build-cases" role="group" aria-label="Cases">
          <span className="muted">Or a case, which a browser then judges:</span>
          {defaults.cases.map((it) => (
            <button
              key={it.name}
              type="button"
              aria-pressed={it === shipped}
              onClick={() => setInstruction(it.case.instruction)}
            >
              {it.name}
            </button>
          ))}
        </div>
        <div className="build-fields">
          <AgentPicker
            label="Agent"
            kinds={["model", "script"]}
            none="Choose one"
            value={agent}
            onChange={(agent) => {
              setAgent(agent);
              setManner({ builder: agent?.builder ?? manner.builder, vision: agent?.vision });
            }}
          />
          <NumberField label="Most steps" value={steps} least={1} whole onChange={setSteps} />
          <BudgetField value={dollars} onChange={setDollars} />
          <BuilderFields agent={manner} set={(change) => setManner({ ...manner, ...change })} />
        </div>
        <FolderField label="The app’s folder" value={folder} onChange={setFolder} />
        {hasFiles && (
          <Notice tone="warning">
            <LabelledCheckbox
              checked={continues}
              onChange={(on) => setAgreedFor(on ? folder : undefined)}
            >
              This folder is not empty. Let the agent read and change its files
            </LabelledCheckbox>
          </Notice>
        )}
        <LabelledCheckbox checked={installs} onChange={setInstalls}>
          Allow package installs, which lets the app reach the public web
        </LabelledCheckbox>
        {defaults.unconfined !== null && (
          <Notice tone="warning">
            {`There is no sandbox (${defaults.unconfined}), so each command will wait for your approval.`}
          </Notice>
        )}
        <ErrorNotice error={start.error} />
        <footer className="row">
          <span className="grow muted">
            {defaults.unconfined === null &&
              "Its code runs in a sandbox that holds only this folder, and none of your keys."}
          </span>
          <Button
            type="submit"
            variant="primary"
            icon={start.isPending ? undefined : Hammer}
            disabled={!isReady || start.isPending}
          >
            {start.isPending && <Spinner />}
            Start building
          </Button>
        </footer>
      </form>
    </div>
  );
}
