import { Plus, X } from "lucide-react";
import type { AgentSpec, Factor, Level } from "../bindings";
import { Button, IconButton } from "../components/Button";
import { TypedField } from "../components/fields";
import { TextInput } from "../components/Form";
import { count } from "../lib/format";
import { Part, Ticks } from "./fields";
import { freeName } from "./kinds";
import {
  combinations,
  isPlain,
  labelOf,
  levelOf,
  readLevels,
  valueOf,
  type Variable,
  VARIABLES,
} from "./variable";

interface VaryFieldsProps {
  agent: AgentSpec;
  onChange: (vary: Factor[]) => void;
}

export function VaryFields({ agent, onChange }: VaryFieldsProps) {
  const factors = agent.vary ?? [];
  const variables = VARIABLES.filter(({ kinds }) => kinds.includes(agent.kind));
  const unused = variables.filter(({ key }) => factors.every(({ name }) => name !== key));
  const add = (name: string) => {
    const first = variables.find(({ key }) => key === name)?.first ?? [];
    const values = name === "model" && agent.kind === "model" ? [agent.model] : first;
    onChange([...factors, { name, levels: values.map((value) => levelOf(name, value)) }]);
  };
  return (
    <div className="agent-form">
      <Part
        title="Factors"
        hint="Each combination of levels is an agent, with a row in the matrix."
      >
        {factors.map((factor) => (
          <div key={factor.name} className="agent-factor">
            <Levels
              factor={factor}
              variable={variables.find(({ key }) => key === factor.name)}
              onChange={(levels) => {
                if (levels.length > 0)
                  onChange(factors.map((it) => (it === factor ? { ...it, levels } : it)));
              }}
            />
            <IconButton
              icon={X}
              label={`Stop varying ${factor.name}`}
              onClick={() => onChange(factors.filter((it) => it !== factor))}
            />
          </div>
        ))}
        <div className="agent-ticks">
          {unused.map(({ key, label }) => (
            <Button key={key} icon={Plus} aria-label={`Vary ${label}`} onClick={() => add(key)}>
              {label}
            </Button>
          ))}
        </div>
        <p className="muted" role="status">
          {factors.length > 0
            ? `This makes ${count(combinations(agent), "agent")}. A factor’s levels take the place of the setting in the form.`
            : "Choose a setting to compare at several levels. Any other can be varied in the YAML."}
        </p>
      </Part>
    </div>
  );
}

interface LevelsProps {
  factor: Factor;
  variable: Variable | undefined;
  onChange: (levels: Level[]) => void;
}

function Levels({ factor, variable, onChange }: LevelsProps) {
  const labels = factor.levels.map(({ label }) => label);
  if (!variable || !isPlain(factor, variable)) {
    return (
      <div className="field">
        <span className="field-label">{factor.name}</span>
        {labels.join(", ")}
        <span className="field-hint">These levels are edited in the YAML.</span>
      </div>
    );
  }
  const { key, label, levels } = variable;
  if (levels === "texts") return <Texts factor={factor} variable={variable} onChange={onChange} />;
  if (typeof levels === "string") {
    return (
      <TypedField
        label={label}
        hint={levels === "words" ? "Names, between commas." : "Numbers or default, between commas."}
        value={labels.join(", ")}
        onChange={(line) => onChange(readLevels(variable, line))}
      />
    );
  }
  return (
    <Ticks
      label={label}
      value={labels}
      options={levels.map((value) => [labelOf(value), labelOf(value)] as const)}
      onChange={(ticked) =>
        onChange(levels.map((it) => levelOf(key, it)).filter((it) => ticked.includes(it.label)))
      }
    />
  );
}

function Texts({
  factor: { name, levels },
  variable,
  onChange,
}: LevelsProps & { variable: Variable }) {
  const put = (index: number, level: Level) =>
    onChange(levels.map((it, at) => (at === index ? level : it)));
  const label = freeName(
    "level",
    levels.map((level) => level.label),
  );
  return (
    <div className="field" role="group" aria-label={variable.label}>
      <span className="field-label">{variable.label}</span>
      {levels.map((level, index) => (
        <div key={index} className="agent-level">
          <TextInput
            aria-label={`Name of ${name} ${index + 1}`}
            value={level.label}
            onChange={(label) => put(index, { ...level, label })}
          />
          <textarea
            className="input"
            aria-label={`Text of ${name} ${index + 1}`}
            rows={1}
            placeholder="The default"
            value={String(valueOf(name, level) ?? "")}
            onChange={({ target }) => put(index, levelOf(name, target.value || null, level.label))}
          />
          <IconButton
            icon={X}
            label={`Remove ${level.label}`}
            disabled={levels.length === 1}
            onClick={() => onChange(levels.filter((it) => it !== level))}
          />
        </div>
      ))}
      <div>
        <Button
          variant="quiet"
          icon={Plus}
          onClick={() => onChange([...levels, levelOf(name, null, label)])}
        >
          Add a level
        </Button>
      </div>
    </div>
  );
}
