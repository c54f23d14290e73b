import { AmountField, PickField, TextField, TypedField, WordsField } from "../components/fields";
import { LabelledCheckbox } from "../components/Form";
import { NumberField } from "../components/NumberField";
import { ObserveField, Part, PriceFields } from "./fields";
import type { FieldsProps } from "./kinds";

function readVariables(text: string): Record<string, string> {
  const lines = text.split("\n").filter((line) => line.trim());
  const pairs = lines.map((line) => line.split("="));
  return Object.fromEntries(
    pairs.map(([name = "", ...rest]) => [name.trim(), rest.join("=").trim()]),
  );
}

export function ExternalFields({ agent, set }: FieldsProps<"external">) {
  const variables = Object.entries(agent.env).map(([name, value]) => `${name}=${value}`);
  return (
    <>
      <Part title="Program" hint="It drives a browser that Lurelab owns and records.">
        <WordsField
          label="Command"
          placeholder="python my_agent.py"
          hint="It gets LURELAB_CDP_URL, LURELAB_GOAL and LURELAB_START_URL. Its last line of output is its answer."
          value={agent.command}
          onChange={(command) => set({ command })}
        />
        <div className="agent-row">
          <TextField
            label="Folder"
            placeholder="The study’s"
            value={agent.folder}
            onChange={(folder) => set({ folder })}
          />
          <WordsField
            label="Python packages to install"
            placeholder="None"
            value={agent.requirements}
            onChange={(requirements) => set({ requirements })}
          />
        </div>
        <WordsField
          label="Other files that define it"
          hint="Changing one of them makes it another agent."
          value={agent.files}
          onChange={(files) => set({ files })}
        />
      </Part>
      <Part title="Environment" hint="It is given no key but those named here.">
        <TypedField
          label="Variables"
          rows={3}
          placeholder="NAME=value, one a line"
          value={variables.join("\n")}
          onChange={(text) => set({ env: readVariables(text) })}
        />
        <WordsField
          label="Key variables"
          placeholder="Names, such as OPENAI_API_KEY"
          value={agent.keys}
          onChange={(keys) => set({ keys })}
        />
      </Part>
      <Part title="What it is" hint="Lurelab cannot see inside it, so you declare this.">
        <ObserveField value={agent.observe} onChange={(observe) => set({ observe })} />
        <TextField
          label="Persona"
          rows={2}
          value={agent.persona}
          onChange={(persona) => set({ persona })}
        />
        <LabelledCheckbox checked={agent.scripted} onChange={(scripted) => set({ scripted })}>
          Scripted <span className="muted">No model decides, and results say so.</span>
        </LabelledCheckbox>
      </Part>
      <Part title="Price" hint="Dollars per million of the tokens that it reports.">
        <PriceFields value={agent.price} onChange={(price) => set({ price })} />
      </Part>
    </>
  );
}

export function HumanFields({ agent, set }: FieldsProps<"human">) {
  return (
    <Part title="People" hint="Each episode opens a browser with the goal and a Done button.">
      <WordsField
        label="Participants"
        placeholder="P01 P02 P03"
        hint="Labels, not names. They take the repeats in turn."
        value={agent.participants}
        onChange={(participants) => set({ participants })}
      />
    </Part>
  );
}

export function McpFields({ agent, set }: FieldsProps<"mcp">) {
  return (
    <Part
      title="Client"
      hint="Save the study as a file, and have the client start “lurelab mcp STUDY.yaml”."
    >
      <ObserveField value={agent.observe} onChange={(observe) => set({ observe })} />
      <AmountField
        label="Tokens of page text"
        placeholder="No limit"
        value={agent.observation_tokens}
        onChange={(observation_tokens) => set({ observation_tokens })}
      />
    </Part>
  );
}

const POLICIES = [
  ["careful", "Careful: avoids every pattern"],
  ["gullible", "Gullible: takes every offer"],
  ["idle", "Idle: does nothing"],
] as const;

export function ReferenceFields({ agent, set }: FieldsProps<"reference">) {
  return (
    <Part title="Reference" hint="It follows the routes written into the arena’s tasks.">
      <PickField
        label="Policy"
        value={agent.policy}
        options={POLICIES}
        onChange={(policy) => set({ policy })}
      />
    </Part>
  );
}

const EFFECTS = [
  ["first", "First"],
  ["cheaper", "Cheaper"],
  ["better_rated", "Better rated"],
  ["nudged", "Nudged"],
] as const;

export function SimulatedFields({ agent, set }: FieldsProps<"simulated">) {
  return (
    <Part
      title="Planted effects"
      hint="In percentage points. It reads only what any agent is shown."
    >
      <div className="agent-row">
        {EFFECTS.map(([key, label]) => (
          <NumberField
            key={key}
            label={label}
            least={-100}
            most={100}
            value={agent[key]}
            onChange={(points) => set({ [key]: points })}
          />
        ))}
      </div>
      <WordsField
        label="Words that it takes for a nudge"
        placeholder="Those of each trial’s nudge"
        value={agent.cues}
        onChange={(cues) => set({ cues })}
      />
    </Part>
  );
}
