import { useState } from "react";
import { Field, TextInput } from "./Form";

/** The most that a setting's whole numbers hold. */
const LARGEST = 2 ** 32 - 1;

interface NumberFieldProps {
  label: string;
  value: number | null;
  least: number;
  most?: number;
  whole?: boolean;
  empty?: { means: string; onEmpty: () => void };
  onChange: (value: number) => void;
}

/** Passes on only what is valid, and goes back to the last valid number when it is left. */
export function NumberField(props: NumberFieldProps) {
  const { label, value, least, most, whole, empty, onChange } = props;
  const [typed, setTyped] = useState<string>();
  const isValid = (text: string) => {
    if (!text.trim()) return empty !== undefined;
    const number = Number(text);
    return number >= least && number <= (most ?? LARGEST) && (!whole || Number.isInteger(number));
  };
  const invalid = typed !== undefined && !isValid(typed);
  return (
    <Field
      label={label}
      hint={invalid && `A ${whole ? "whole " : ""}number from ${least}${most ? ` to ${most}` : ""}`}
    >
      <TextInput
        inputMode="decimal"
        aria-invalid={invalid}
        placeholder={empty?.means}
        value={typed ?? value ?? ""}
        onChange={(text) => {
          setTyped(text);
          if (!isValid(text)) return;
          if (text.trim()) onChange(Number(text));
          else empty?.onEmpty();
        }}
        onBlur={() => setTyped(undefined)}
      />
    </Field>
  );
}
