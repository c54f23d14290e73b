import { ChevronDown, ChevronUp } from "lucide-react";
import { type ReactNode, useState } from "react";
import { Button } from "../components/Button";
import { Checkbox } from "../components/Form";
import { count } from "../lib/format";

interface SectionProps {
  title: string;
  hint?: string;
  actions?: ReactNode;
  children: ReactNode;
}

export function Section({ title, hint, actions, children }: SectionProps) {
  return (
    <section className="choices" aria-label={title}>
      <header className="row">
        <h2>{title}</h2>
        <span className="grow muted truncate">{hint}</span>
        {actions}
      </header>
      {children}
    </section>
  );
}

interface ChoiceProps {
  name: string;
  badge?: ReactNode;
  detail: string;
  checked: boolean | "indeterminate";
  disabled?: boolean;
  nested?: boolean;
  /** Whether a long detail takes more lines, instead of being cut. */
  wrap?: boolean;
  onChange: (checked: boolean) => void;
  action?: ReactNode;
}

export function Choice({ name, badge, detail, nested, wrap, action, ...box }: ChoiceProps) {
  return (
    <li className="row choice" data-nested={nested}>
      <label className="row grow">
        <Checkbox label={name} {...box} />
        <span className="row choice-name">
          <span className="truncate" title={name}>
            {name}
          </span>
          {badge}
        </span>
        <span className={`choice-detail ${wrap ? "" : "truncate"}`} title={detail}>
          {detail}
        </span>
      </label>
      {action}
    </li>
  );
}

interface GroupProps {
  name: string;
  badge?: ReactNode;
  /** The name of the button that unfolds it. */
  label: string;
  detail: string;
  /** What its rows are. */
  noun: string;
  size: number;
  ticked: number;
  onChange: (all: boolean) => void;
  children: ReactNode;
}

/** One row that ticks several, and unfolds to show them. */
export function Group({
  name,
  badge,
  label,
  detail,
  noun,
  size,
  ticked,
  onChange,
  children,
}: GroupProps) {
  const some = ticked > 0 && ticked < size;
  const amount = `${some ? `${ticked} of ` : ""}${count(size, noun)}`;
  const [unfolded, setUnfolded] = useState(some);
  return (
    <>
      <Choice
        name={name}
        badge={badge}
        detail={detail}
        checked={some ? "indeterminate" : ticked > 0}
        onChange={onChange}
        action={
          <Button
            variant="quiet"
            aria-label={`${label}: ${amount}`}
            aria-expanded={unfolded}
            onClick={() => setUnfolded(!unfolded)}
          >
            <span className="numeric">{amount}</span>
            {unfolded ? <ChevronUp aria-hidden /> : <ChevronDown aria-hidden />}
          </Button>
        }
      />
      {unfolded && children}
    </>
  );
}
