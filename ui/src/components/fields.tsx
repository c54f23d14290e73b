// Labelled fields, for values that are not plain text.

import { useState } from "react";
import { joinWords, splitWords } from "../lib/words";
import { Field, Select, TextInput } from "./Form";
import { NumberField } from "./NumberField";

export interface ValueProps<T> {
  label: string;
  value: T;
  /** What the field means when it is left empty, or an example. */
  placeholder?: string;
  hint?: string;
  onChange: (value: T) => void;
}

interface TypedProps extends ValueProps<string> {
  rows?: number;
}

/** Shows what is typed until it is left, however the value is tidied meanwhile. */
export function TypedField({ label, value, placeholder, hint, rows, onChange }: TypedProps) {
  const [typed, setTyped] = useState<string>();
  const shared = { value: typed ?? value, placeholder, onBlur: () => setTyped(undefined) };
  const type = (text: string) => {
    setTyped(text);
    onChange(text);
  };
  return (
    <Field label={label} hint={hint}>
      {rows ? (
        <textarea
          className="input"
          rows={rows}
          onChange={(e) => type(e.target.value)}
          {...shared}
        />
      ) : (
        <TextInput onChange={type} {...shared} />
      )}
    </Field>
  );
}

export function TextField(props: ValueProps<string | null> & { rows?: number }) {
  const { value, onChange } = props;
  return (
    <TypedField {...props} value={value ?? ""} onChange={(text) => onChange(text.trim() || null)} />
  );
}

export function WordsField(props: ValueProps<string[]>) {
  const { value, onChange } = props;
  return (
    <TypedField {...props} value={joinWords(value)} onChange={(it) => onChange(splitWords(it))} />
  );
}

type AmountProps = ValueProps<number | null> & { least?: number; fractional?: boolean };

export function AmountField({
  label,
  value,
  placeholder,
  least,
  fractional,
  onChange,
}: AmountProps) {
  return (
    <NumberField
      label={label}
      value={value}
      least={least ?? (fractional ? 0 : 1)}
      whole={!fractional}
      empty={{ means: placeholder ?? "Default", onEmpty: () => onChange(null) }}
      onChange={onChange}
    />
  );
}

interface PickProps<T> extends Omit<ValueProps<T>, "placeholder"> {
  options: readonly (readonly [value: T, label: string])[];
}

/** A labelled list. Its values need not be text. */
export function PickField<T>({ label, hint, value, options, onChange }: PickProps<T>) {
  return (
    <Field label={label} hint={hint}>
      <Select
        label={label}
        value={String(value)}
        options={options.map(([option, text]) => [String(option), text] as const)}
        onChange={(picked) => {
          const option = options.find(([option]) => String(option) === picked);
          if (option) onChange(option[0]);
        }}
      />
    </Field>
  );
}

export function BudgetField(props: Pick<ValueProps<number | null>, "value" | "onChange">) {
  return (
    <AmountField
      label="Budget in dollars"
      placeholder="No limit"
      least={0.01}
      fractional
      {...props}
    />
  );
}
