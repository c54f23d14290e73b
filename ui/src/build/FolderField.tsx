import { open } from "@tauri-apps/plugin-dialog";
import { PathField } from "../components/PathField";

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
  return <PathField label={label} onBrowse={pick} {...input} />;
}
