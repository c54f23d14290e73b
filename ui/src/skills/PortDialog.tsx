import { useQuery } from "@tanstack/react-query";
import { open } from "@tauri-apps/plugin-dialog";
import { useState } from "react";
import { AgentPicker } from "../agents/AgentPicker";
import { showStudy } from "../app/route";
import { type AgentSpec, commands } from "../bindings";
import { Badge } from "../components/Badge";
import { Button } from "../components/Button";
import { Dialog } from "../components/Dialog";
import { Field, LabelledCheckbox, TextInput } from "../components/Form";
import { PathField } from "../components/PathField";
import { ErrorNotice, Spinner, Warnings } from "../components/States";
import { count } from "../lib/format";
import { toggled } from "../lib/lists";
import { useWork } from "./queries";

export function PortDialog({ folder, onClose }: { folder: string; onClose: () => void }) {
  const [python, setPython] = useState("");
  const [ticked, setTicked] = useState<string[]>([]);
  const [writer, setWriter] = useState<AgentSpec | null>(null);
  const [site, setSite] = useState("");
  const { data, error } = useQuery({
    queryKey: ["python library", python],
    queryFn: () => commands.readPythonLibrary(python),
    enabled: python.trim() !== "",
    gcTime: 0,
  });
  const work = useWork(folder, (study) => {
    onClose();
    showStudy(study, "live");
  });
  const pick = async () => {
    const filters = [{ name: "Python", extensions: ["py"] }];
    setPython((await open({ title: "A SkillWeaver library", filters })) ?? python);
  };
  const functions = ticked.filter((name) => data?.functions.some((it) => it.name === name));
  return (
    <Dialog
      title="Port from SkillWeaver"
      description="A model rewrites each Python function as a skill, which is unverified until it has been tested. No Python is run."
      onClose={onClose}
      onSubmit={() =>
        work.mutate([
          { writer, site },
          { kind: "port", python, functions },
        ])
      }
      actions={
        <Button type="submit" variant="primary" disabled={!data || !writer || work.isPending}>
          {work.isPending && <Spinner />}
          {functions.length > 0 ? `Port ${count(functions.length, "function")}` : "Port all"}
        </Button>
      }
    >
      <PathField
        label="Its _code.py, or its prefix"
        placeholder="iter_159/kb_post"
        value={python}
        onChange={setPython}
        onBrowse={pick}
      />
      {data && (
        <ul className="python-functions" aria-label="Functions">
          {data.functions.map(({ name, docstring, uses_selectors }) => (
            <li key={name} title={docstring}>
              <LabelledCheckbox
                label={name}
                checked={ticked.includes(name)}
                onChange={(on) => setTicked(toggled(ticked, [name], on))}
              >
                <span className="mono truncate">{name}</span>
                <span className="muted truncate grow">{docstring.split("\n")[0]}</span>
                {uses_selectors && <Badge title="A port has to find other locators">CSS</Badge>}
              </LabelledCheckbox>
            </li>
          ))}
        </ul>
      )}
      <Warnings of={data?.warnings} />
      <div className="row">
        <AgentPicker
          label="Model"
          kinds={["model"]}
          none="Choose one"
          value={writer}
          onChange={setWriter}
        />
        <Field label="Site to test them on">
          <TextInput placeholder="reddit, or an address" value={site} onChange={setSite} />
        </Field>
      </div>
      <ErrorNotice error={error ?? work.error} />
    </Dialog>
  );
}
