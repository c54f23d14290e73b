import type { ComponentProps } from "react";
import { complain } from "../lib/complaint";
import { Button } from "./Button";
import { Field, TextInput } from "./Form";

interface BrowseButtonProps {
  /** Opens the system's dialog, and uses what is chosen there. */
  onBrowse: () => Promise<unknown>;
  children?: string;
}

export function BrowseButton({ onBrowse, children = "Browse…" }: BrowseButtonProps) {
  return <Button onClick={() => void onBrowse().catch(complain)}>{children}</Button>;
}

interface PathFieldProps extends ComponentProps<typeof TextInput> {
  label: string;
  onBrowse: BrowseButtonProps["onBrowse"];
}

/** A file or a folder, typed or chosen. */
export function PathField({ label, onBrowse, ...input }: PathFieldProps) {
  return (
    <div className="row path-field">
      <Field label={label}>
        <TextInput {...input} />
      </Field>
      <BrowseButton onBrowse={onBrowse} />
    </div>
  );
}
