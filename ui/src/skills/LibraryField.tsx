import { open } from "@tauri-apps/plugin-dialog";
import { useId } from "react";
import { PathField } from "../components/PathField";
import { useLibraries } from "./queries";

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
    <>
      <PathField
        label="Library"
        list={id}
        value={value}
        placeholder={placeholder}
        onChange={onChange}
        onBrowse={pick}
      />
      <datalist id={id}>
        {known.map((folder) => (
          <option key={folder} value={folder} />
        ))}
      </datalist>
    </>
  );
}
