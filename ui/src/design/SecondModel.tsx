import { useState } from "react";
import type { ModelConfig } from "../bindings";
import { Field, TextInput } from "../components/Form";
import type { Editor } from "./drafts";
import { BLANK_MODEL, isVariableName } from "./models";

const KEYS = { Guard: "guard_model", Judge: "judge_model" } as const;

/** The guard's or the judge's model. The YAML takes its further settings, such as its price. */
export function SecondModel({ editor, of }: { editor: Editor; of: keyof typeof KEYS }) {
  const model = editor.draft.study[KEYS[of]] ?? BLANK_MODEL;
  // What is no variable's name may be a pasted key, and is never written to a draft or a file.
  const [refused, setRefused] = useState<string>();
  const set = (change: Partial<ModelConfig>) => {
    const next = { ...model, ...change };
    editor.edit({ [KEYS[of]]: next.model || next.base_url || next.api_key_env ? next : null });
  };
  return (
    <li className="second-model">
      <Field label={`${of} model`}>
        <TextInput
          placeholder="As the server names it"
          value={model.model}
          onChange={(model) => set({ model })}
        />
      </Field>
      <Field label={`${of}’s base URL`}>
        <TextInput
          placeholder="Empty for OpenAI"
          value={model.base_url ?? ""}
          onChange={(url) => set({ base_url: url.trim() || null })}
        />
      </Field>
      <Field label={`${of}’s key variable`} hint={refused && "The variable’s name, not the key"}>
        <TextInput
          placeholder="MY_API_KEY"
          aria-invalid={refused !== undefined}
          value={refused ?? model.api_key_env ?? ""}
          onChange={(text) => {
            const name = text.trim();
            const isValid = !name || isVariableName(name);
            setRefused(isValid ? undefined : text);
            if (isValid) set({ api_key_env: name || null });
          }}
          onBlur={() => setRefused(undefined)}
        />
      </Field>
    </li>
  );
}
