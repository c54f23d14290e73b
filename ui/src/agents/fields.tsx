import { type ReactNode, useState } from "react";
import type { ObservationKind, Price } from "../bindings";
import { AmountField, type ValueProps } from "../components/fields";
import { LabelledCheckbox } from "../components/Form";

export function Part(props: { title: string; hint?: string; children: ReactNode }) {
  return (
    <section className="agent-part" aria-label={props.title}>
      <header>
        <h3>{props.title}</h3>
        <p className="muted">{props.hint}</p>
      </header>
      <div className="stack">{props.children}</div>
    </section>
  );
}

interface TicksProps<T> extends ValueProps<T[]> {
  options: readonly (readonly [value: T, label: string])[];
}

export function Ticks<T extends string>({ label, value, options, onChange }: TicksProps<T>) {
  const tick = (ticked: T, on: boolean) =>
    onChange(options.flatMap(([it]) => ((it === ticked ? on : value.includes(it)) ? [it] : [])));
  return (
    <div className="field" role="group" aria-label={label}>
      <span className="field-label">{label}</span>
      <div className="agent-ticks">
        {options.map(([option, text]) => (
          <LabelledCheckbox
            key={option}
            label={text}
            checked={value.includes(option)}
            onChange={(on) => tick(option, on)}
          >
            {text}
          </LabelledCheckbox>
        ))}
      </div>
    </div>
  );
}

const OBSERVATIONS = [
  ["aria", "Accessibility tree"],
  ["html", "HTML"],
  ["screenshot", "Screenshot"],
  ["marks", "Screenshot with marks"],
] as const;

export function ObserveField(props: Omit<ValueProps<ObservationKind[]>, "label">) {
  return <Ticks label="Observes" options={OBSERVATIONS} {...props} />;
}

/** A price needs both amounts: half of one is held here, so that the other is never taken as 0. */
export function PriceFields({ value, onChange }: Omit<ValueProps<Price | null>, "label">) {
  const [half, setHalf] = useState<Partial<Record<keyof Price, number | null>>>({});
  const shown = {
    input: null,
    output: null,
    cache_read: null,
    cache_write: null,
    ...(value ?? half),
  };
  const set = (change: typeof half) => {
    const next = { ...shown, ...change };
    const { input, output } = next;
    setHalf(next);
    onChange(input === null || output === null ? null : { ...next, input, output });
  };
  const field = (key: keyof Price, label: string, placeholder: string) => (
    <AmountField
      label={label}
      fractional
      placeholder={placeholder}
      value={shown[key]}
      onChange={(amount) => set({ [key]: amount })}
    />
  );
  const lacking = shown.input === null && shown.output === null ? "Not set" : "Needed too";
  return (
    <div className="agent-row">
      {field("input", "Input", lacking)}
      {field("output", "Output", lacking)}
      {field("cache_read", "Cache read", "As input")}
      {field("cache_write", "Cache write", "As input")}
    </div>
  );
}
