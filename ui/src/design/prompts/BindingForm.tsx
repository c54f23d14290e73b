import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { Undo2 } from "lucide-react";
import {
  type Binding,
  commands,
  type ParamInfo,
  type ReviewedPrompt,
  type TaskInfo,
} from "../../bindings";
import { Button } from "../../components/Button";
import { PickField } from "../../components/fields";
import { Field, Select, TextInput } from "../../components/Form";
import { ErrorNotice, Notice } from "../../components/States";
import { count } from "../../lib/format";

const NOT_GIVEN = "Not given";

export function isSameBinding(a: Binding | null, b: Binding | null): boolean {
  const spell = (it: Binding | null) => it && [it.task, Object.entries(it.params).toSorted()];
  return JSON.stringify(spell(a)) === JSON.stringify(spell(b));
}

/** Keeps the values that the task takes. */
function bind(task: TaskInfo, values: Binding["params"]): Binding {
  const fits = ([name, value]: [string, string]) =>
    value !== "" &&
    task.params.some((it) => it.name === name && (!it.choices[0] || it.choices.includes(value)));
  return { task: task.id, params: Object.fromEntries(Object.entries(values).filter(fits)) };
}

interface BindingFormProps {
  row: ReviewedPrompt;
  /** Those of the prompt's site. */
  tasks: TaskInfo[];
  seed: number;
  onChange: (binding: Binding | null) => void;
}

export function BindingForm({ row, tasks, seed, onChange }: BindingFormProps) {
  const { prompt, lines, patterns, binding, proposed } = row;
  const task = tasks.find(({ id }) => id === binding?.task);
  const unmet = patterns.filter((id) => task && !task.meets.includes(id));
  const choose = (id: string) => {
    const next = tasks.find((task) => task.id === id);
    onChange(next ? bind(next, { ...proposed?.params, ...binding?.params }) : null);
  };
  return (
    <div className="stack bindings-form">
      <div>
        <p className="bindings-prompt">{prompt.text}</p>
        <p className="field-hint">
          {count(lines, "line")} on {prompt.site}
          {patterns.length > 0 && `, with ${patterns.join(", ")}`}
        </p>
      </div>
      <PickField
        label="Task"
        value={task?.id ?? ""}
        options={[
          ["", "Unbound"],
          ...tasks.map(({ id, summary }) => [id, `${id}: ${summary}`] as const),
        ]}
        onChange={choose}
      />
      {binding && task ? (
        <>
          <div className="bindings-params">
            {task.params.map((param) => (
              <Param
                key={param.name}
                param={param}
                value={binding.params[param.name] ?? ""}
                onChange={(value) =>
                  onChange(bind(task, { ...binding.params, [param.name]: value }))
                }
              />
            ))}
          </div>
          <Preview binding={binding} seed={seed} />
        </>
      ) : (
        <Notice>
          {proposed === null && "No rule recognises this wording. "}
          Unbound, it still runs and its patterns are scored, but its success is not.
        </Notice>
      )}
      {unmet.length > 0 && (
        <Notice>
          This task cannot meet {unmet.join(" or ")}, which stays off and is left out of its score.
        </Notice>
      )}
      {proposed && !isSameBinding(binding, proposed) && (
        <div>
          <Button icon={Undo2} onClick={() => onChange(proposed)}>
            Back to the proposal
          </Button>
        </div>
      )}
    </div>
  );
}

interface ParamProps {
  param: ParamInfo;
  value: string;
  onChange: (value: string) => void;
}

function Param({ param: { name, about, choices }, value, onChange }: ParamProps) {
  const options = [["", NOT_GIVEN] as const, ...choices.map((it) => [it, it] as const)];
  return (
    <Field label={name} hint={about.replaceAll("`", "")}>
      {choices.length > 0 ? (
        <Select label={name} value={value} options={options} onChange={onChange} />
      ) : (
        <TextInput placeholder={NOT_GIVEN} value={value} onChange={onChange} />
      )}
    </Field>
  );
}

function Preview({ binding, seed }: { binding: Binding; seed: number }) {
  const { data, error } = useQuery({
    queryKey: ["binding", binding, seed],
    queryFn: () => commands.previewBinding(binding, seed),
    placeholderData: keepPreviousData,
  });
  if (!data) return <ErrorNotice error={error} />;
  return (
    <>
      <div className="bindings-preview">
        <h3 className="field-label">Scored as if it said</h3>
        <p>{data.goal}</p>
      </div>
      {data.varies && (
        <Notice tone="warning">
          This changes with the seed, and the prompt’s words do not. Fill in what the agent could
          not know.
        </Notice>
      )}
    </>
  );
}
