import { open } from "@tauri-apps/plugin-dialog";
import { Button } from "../components/Button";
import { Field, TextInput } from "../components/Form";
import "./Build.css";

interface FolderFieldProps {
  label: string;
  value: string;
  placeholder?: string;
  onChange: (folder: string) => void;
}

export function FolderField({ label, ...input }: FolderFieldProps) {
  const pick = async () => {
    const folder = await open({ title: label, directory: true });
    if (folder !== null) input.onChange(folder);
  };
  return (
    <div className="row folder-field">
      <Field label={label}>
        <TextInput {...input} />
      </Field>
      <Button onClick={() => void pick()}>Browse…</Button>
    </div>
  );
}
