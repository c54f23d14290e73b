import { X } from "lucide-react";
import { IconButton } from "./Button";
import "./Chips.css";
import { Select } from "./Form";

interface ChipsProps {
  label: string;
  values: string[];
  options: (readonly [value: string, label: string])[];
  /** How many must stay, and how many there may be. */
  least?: number;
  most?: number;
  onChange: (values: string[]) => void;
}

/** Several choices from a list, in the order in which they were made. */
export function Chips({ label, values, options, least = 0, most, onChange }: ChipsProps) {
  const left = options.filter(([value]) => !values.includes(value));
  const textOf = (value: string) => options.find(([it]) => it === value)?.[1] ?? value;
  return (
    <div className="field" role="group" aria-label={label}>
      <span className="field-label">{label}</span>
      <div className="chips">
        {values.map((value) => (
          <span key={value} className="row chip">
            <span className="truncate" title={textOf(value)}>
              {textOf(value)}
            </span>
            {values.length > least && (
              <IconButton
                icon={X}
                label={`Remove ${textOf(value)}`}
                onClick={() => onChange(values.filter((it) => it !== value))}
              />
            )}
          </span>
        ))}
        {left.length > 0 && values.length < (most ?? Infinity) && (
          <Select
            label={`Add to ${label}`}
            value=""
            options={[["", "Add"], ...left]}
            onChange={(value) => onChange([...values, value])}
          />
        )}
      </div>
    </div>
  );
}
