import { open } from "@tauri-apps/plugin-dialog";
import { useId } from "react";
import { Button } from "../components/Button";
import { Field, TextInput } from "../components/Form";
import { useLibraries } from "./queries";
import "./Skills.css";

interface LibraryFieldProps {
  value: string;
  placeholder?: string;
  onChange: (folder: string) => void;
}

/** A library's folder: typed, picked, or one that this workspace knows. */
export function LibraryField({ value, placeholder, onChange }: LibraryFieldProps) {
  const [known, id] = [useLibraries().data ?? [], useId()];
  const pick = async () => {
    const folder = await open({ title: "A library of skills", directory: true });
    if (folder !== null) onChange(folder);
  };
  return (
    <div className="row library-field">
      <Field label="Library">
        <TextInput list={id} value={value} placeholder={placeholder} onChange={onChange} />
      </Field>
      <datalist id={id}>
        {known.map((folder) => (
          <option key={folder} value={folder} />
        ))}
      </datalist>
      <Button onClick={() => void pick()}>Browse…</Button>
    </div>
  );
}
