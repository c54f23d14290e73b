import { Plus, X } from "lucide-react";
import { useState } from "react";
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
  // Rows that are read back from checks have their numbers tidied, so “4.” would lose its point.
  const [typed, setTyped] = useState<{ index: number; value: string }>();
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
            value={typed?.index === index ? typed.value : row.value}
            onChange={(value) => {
              setTyped({ index, value });
              onChange(rows.with(index, { ...row, value }));
            }}
            onBlur={() => setTyped(undefined)}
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
