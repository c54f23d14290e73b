import { useMutation, useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { commands, type KeyStatus } from "../bindings";
import { Button } from "../components/Button";
import { TextInput } from "../components/Form";
import { ErrorNotice } from "../components/States";
import { readAgain } from "../lib/queries";

interface KeyFieldProps {
  variable: string;
  /** The study's folder, whose `.env` counts too. */
  dir?: string;
}

/** Says where a key or a password is found, and saves one in the keyring. It never reads one. */
export function KeyField({ variable, dir }: KeyFieldProps) {
  const [typed, setTyped] = useState("");
  const status = useQuery({
    queryKey: ["key", variable, dir],
    queryFn: () => commands.keyStatus(variable, dir ?? null),
  });
  const change = useMutation({
    mutationFn: (what: "save" | "forget") =>
      what === "save" ? commands.setKey(variable, typed) : commands.forgetKey(variable),
    onSuccess: () => {
      setTyped("");
      return readAgain("key");
    },
  });
  const canSave = typed.trim() !== "" && !change.isPending;
  return (
    <div className="field" role="group" aria-label={variable}>
      <span className="field-label">{variable}</span>
      {status.data?.keyring_problem === null && (
        <div className="row">
          <TextInput
            type="password"
            aria-label={`Value of ${variable}`}
            placeholder={status.data.source ? "Paste another to replace it" : "Paste it here"}
            value={typed}
            onChange={setTyped}
            onKeyDown={(event) => {
              if (event.key !== "Enter") return;
              // Enter would otherwise submit the form that this field is part of.
              event.preventDefault();
              if (canSave) change.mutate("save");
            }}
          />
          <Button disabled={!canSave} onClick={() => change.mutate("save")}>
            Save in keyring
          </Button>
          {status.data.in_keyring && (
            <Button disabled={change.isPending} onClick={() => change.mutate("forget")}>
              Forget
            </Button>
          )}
        </div>
      )}
      <span className="field-hint" role="status">
        {status.data && describe(status.data)}
      </span>
      <ErrorNotice error={change.error ?? status.error} />
    </div>
  );
}

function describe(status: KeyStatus): string {
  const { variable, source, place, in_keyring, keyring_problem, env_file } = status;
  if (source === null) {
    return keyring_problem === null
      ? "Not set."
      : `Not set, and ${keyring_problem}. Write ${variable}=… in ${env_file}, or set it in the environment.`;
  }
  const overrides = in_keyring && source !== "keyring";
  return `Found in ${place}${overrides ? ", which overrides the keyring" : ""}.`;
}
