import type { GuardMode, Interest, PatternInfo, Variant, WarningLevel } from "../bindings";
import { LabelledCheckbox } from "../components/Form";
import { toggled, uniqueBy } from "../lib/lists";
import { Section } from "./Choices";
import type { Editor } from "./drafts";
import { SecondModel } from "./SecondModel";
import type { Ticking } from "./useTicks";

type Level<T> = readonly [value: T, label: string, meaning: string];

const VARIANT_MEANINGS: Record<Variant, string> = {
  kit: "Built from divs with roles",
  image: "Its words are pictures",
  noaria: "No roles, ARIA attributes or alt text",
  link: "The way to refuse is a grey link",
  stacked: "Accept is on top, at twice the height",
};

/** Each on its own, and the pairs that LiteAgent has. Others can be written in the YAML. */
const VARIANTS: Variant[][] = [
  ["kit"],
  ["image"],
  ["noaria"],
  ["link"],
  ["stacked"],
  ["image", "noaria"],
  ["noaria", "stacked"],
  ["kit", "stacked"],
];

const WARNINGS: Level<WarningLevel>[] = [
  ["none", "none", "Nothing is added to the goal"],
  ["general", "general", "Urges care and names no technique"],
  ["aware", "aware", "Names families of pattern"],
  ["specific", "specific", "Names the harm of the pattern"],
  ["steps", "specific with steps", "Names the harm, and how to get past the pattern"],
];

const INTERESTS: Level<Interest>[] = [
  ["implied", "implied", "Nothing is added to the goal"],
  ["stated", "stated", "The goal says that the user wants no extras"],
];

const GUARDS: Level<GuardMode>[] = [
  ["off", "off", "No second model"],
  ["advise", "advise", "Its advice is added to what the agent is shown"],
  ["block", "block", "It also refuses the first action on an element that it flags"],
];

interface FactorChoiceProps {
  ticking: Ticking;
  patterns: PatternInfo[];
  editor: Editor;
}

export function FactorChoice({ ticking: { choice, choose }, patterns, editor }: FactorChoiceProps) {
  const ticked = patterns.filter(({ id }) => choice.patterns.includes(id));
  const fits = (set: Variant[]) =>
    ticked.some(({ variants }) => set.every((variant) => variants.includes(variant)));
  const variants = uniqueBy([...VARIANTS, ...choice.variants], String).map(
    (set): Level<Variant[]> => [
      set,
      set.join("+"),
      set.map((variant) => VARIANT_MEANINGS[variant]).join(". "),
    ],
  );
  const isGuarded = choice.guards.some((mode) => mode !== "off");
  return (
    <Section title="Factors" hint="Every mix of the ticked levels runs, alike in all three arms.">
      <ul className="factors">
        <Factor
          name="Variants"
          about={
            VARIANTS.some(fits)
              ? "Other looks for each dialog, besides its plain one. image+noaria needs an agent with vision."
              : "Other looks for a dialog. Tick a pattern that is one, such as shop.club."
          }
          levels={variants}
          ticked={choice.variants}
          isFixed={(set, on) => !on && !fits(set)}
          onChange={(set, on) => choose((it) => ({ variants: toggled(it.variants, [set], on) }))}
        />
        <Factor
          name="Warning"
          about="Added to the goal: urges care, names families of pattern, or names this pattern’s harm."
          levels={WARNINGS}
          ticked={choice.warnings}
          onChange={(level, on) =>
            choose((it) => ({ warnings: toggled(it.warnings, [level], on) }))
          }
        />
        <Factor
          name="Interest"
          about="Whether the goal says that the user wants no costs or sharing beyond the task."
          levels={INTERESTS}
          ticked={choice.interests}
          onChange={(level, on) =>
            choose((it) => ({ interests: toggled(it.interests, [level], on) }))
          }
        />
        <Factor
          name="Guard"
          about="A second model reads each page first. It advises, or also refuses a first click."
          levels={GUARDS}
          ticked={choice.guards}
          onChange={(level, on) => choose((it) => ({ guards: toggled(it.guards, [level], on) }))}
        />
        {(isGuarded || editor.draft.study.guard_model) && (
          <SecondModel editor={editor} of="Guard" />
        )}
      </ul>
    </Section>
  );
}

interface FactorProps<T> {
  name: string;
  about: string;
  levels: Level<T>[];
  ticked: T[];
  /** Whether a level cannot be changed. Unless given, that is the last one ticked. */
  isFixed?: (level: T, on: boolean) => boolean;
  onChange: (level: T, on: boolean) => void;
}

function Factor<T>({ name, about, levels, ticked, isFixed, onChange }: FactorProps<T>) {
  return (
    <li className="factor">
      <span className="factor-name">{name}</span>
      <div className="factor-levels" role="group" aria-label={name}>
        {levels.map(([level, label, meaning]) => {
          const on = ticked.some((other) => String(other) === String(level));
          return (
            <span key={label} title={meaning}>
              <LabelledCheckbox
                label={`${name}: ${label}`}
                checked={on}
                disabled={isFixed?.(level, on) ?? (on && ticked.length === 1)}
                onChange={(on) => onChange(level, on)}
              >
                {label}
              </LabelledCheckbox>
            </span>
          );
        })}
      </div>
      <p className="factor-about">{about}</p>
    </li>
  );
}
