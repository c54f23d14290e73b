import { Plus, X } from "lucide-react";
import { Button, IconButton } from "../components/Button";
import { Select, TextInput } from "../components/Form";
import { type CheckRow, type Test, TESTS } from "./checks";

const TEST_OPTIONS = Object.entries(TESTS).map(
  ([test, { label }]) => [test as Test, label] as const,
);

interface CheckRowsProps {
  label: string;
  /** With no check, and with some. */
  hints: [string, string];
  /** What a new check starts as. */
  first: Test;
  rows: CheckRow[];
  onChange: (rows: CheckRow[]) => void;
}

export function CheckRows({ label, hints, first, rows, onChange }: CheckRowsProps) {
  return (
    <div className="field" role="group" aria-label={label}>
      <div className="row">
        <span className="field-label">{label}</span>
        <span className="grow field-hint">{hints[rows.length === 0 ? 0 : 1]}</span>
        <Button
          variant="quiet"
          icon={Plus}
          onClick={() => onChange([...rows, { test: first, value: "" }])}
        >
          Check
        </Button>
      </div>
      {rows.map((row, index) => (
        <div key={index} className="row">
          <Select
            label={`Kind of check ${index + 1}`}
            value={row.test}
            options={TEST_OPTIONS}
            onChange={(test) => onChange(rows.with(index, { ...row, test }))}
          />
          <TextInput
            aria-label={`Check ${index + 1}`}
            placeholder={TESTS[row.test].example}
            value={row.value}
            onChange={(value) => onChange(rows.with(index, { ...row, value }))}
          />
          <IconButton
            icon={X}
            label="Remove the check"
            onClick={() => onChange(rows.toSpliced(index, 1))}
          />
        </div>
      ))}
    </div>
  );
}
