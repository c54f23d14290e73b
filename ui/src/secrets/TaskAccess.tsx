import { useState } from "react";
import type { TaskEntry } from "../bindings";
import { Button } from "../components/Button";
import { PickField } from "../components/fields";
import { Field, TextInput } from "../components/Form";
import { KeyField } from "./KeyField";
import { useLogins } from "./useLogins";

export type Access = Pick<TaskEntry, "login" | "signed_in" | "passwords">;

interface TaskAccessProps {
  access: Access;
  dir: string;
  onChange: (access: Access) => void;
  onSignIn: () => void;
}

/** The part of a task's form that gets the agent into its site. */
export function TaskAccess({ access, dir, onChange, onSignIn }: TaskAccessProps) {
  const { login, signed_in, passwords } = access;
  const [written] = useState(passwords);
  const [typed, setTyped] = useState(passwords.map(({ name }) => name).join(", "));
  const saved = useLogins().data?.map(({ name }) => name) ?? [];
  const options = [...new Set([...saved, login ?? ""])].filter(Boolean);
  const namePasswords = (text: string) => {
    setTyped(text);
    const names = [...new Set(text.split(/[\s,]+/).filter(Boolean))];
    const entryOf = (name: string) =>
      written.find((it) => it.name === name) ?? { name, value: null };
    onChange({ ...access, passwords: names.map(entryOf) });
  };
  const example = passwords[0]?.name ?? "NAME";
  return (
    <>
      <div className="row">
        <PickField
          label="Start from a login"
          value={login ?? ""}
          options={[["", "None"], ...options.map((name) => [name, name] as const)]}
          onChange={(name) => onChange({ ...access, login: name || null })}
        />
        <Button style={{ alignSelf: "end" }} onClick={onSignIn}>
          Sign in…
        </Button>
        <Field label="Passwords, by variable">
          <TextInput placeholder="None" value={typed} onChange={namePasswords} />
        </Field>
      </div>
      {login !== null && (
        <Field
          label="Signed in when"
          hint="JavaScript for the start page. Left empty, a sign-in page there pauses the study."
        >
          <TextInput
            placeholder="document.querySelector('.account')"
            value={signed_in ?? ""}
            onChange={(check) => onChange({ ...access, signed_in: check || null })}
          />
        </Field>
      )}
      {passwords.length > 0 && (
        <p className="field-hint">
          Write <code>{`{{${example}}}`}</code> in the goal. The agent gets the password, and the
          record keeps its name.
        </p>
      )}
      {passwords.map(
        ({ name, value }, index) =>
          value === null && <KeyField key={index} variable={name} dir={dir} />,
      )}
    </>
  );
}
