import { useQuery } from "@tanstack/react-query";
import { open } from "@tauri-apps/plugin-dialog";
import { type ChoiceDesign, commands } from "../../bindings";
import { Chips } from "../../components/Chips";
import { AmountField, PickField, TypedField } from "../../components/fields";
import { LabelledCheckbox, Segmented, TextInput } from "../../components/Form";
import { NumberField } from "../../components/NumberField";
import { BrowseButton } from "../../components/PathField";

interface DesignFieldsProps {
  design: ChoiceDesign;
  dir: string;
  onChange: (change: Partial<ChoiceDesign>) => void;
}

const SIZES = [
  [2, "Pairs"],
  [3, "Triples"],
] as const;
const STRATEGIES = [
  ["sequential", "Neighbours by price"],
  ["dynamic", "No product twice"],
  ["random", "At random"],
  ["independent", "One gap at a time"],
] as const;
const CONTROLS = [
  ["each", "One for each nudge"],
  ["once", "One for each order"],
  ["none", "None"],
] as const;

const percent = (share: number) => Math.round(share * 1e4) / 100;

export function DesignFields({ design, dir, onChange }: DesignFieldsProps) {
  const shipped =
    useQuery({ queryKey: ["personas"], queryFn: commands.shippedPersonas }).data ?? {};
  const isNamed = (text: string) => text === "none" || text in shipped;
  const texts = design.personas.map(({ text }) => text);
  const cast = (named: string[], own: string[]) => {
    const persona = (text: string) =>
      design.personas.find((it) => it.text === text) ?? { text, variable: null, sensitivity: null };
    onChange({ personas: [...named, ...own].map(persona) });
  };
  const [named, own] = [texts.filter(isNamed), texts.filter((it) => !isNamed(it))];
  return (
    <>
      <Source
        label="Products"
        value={design.products}
        others={[["arena", "Arena shop"]]}
        dir={dir}
        onChange={(products) => onChange({ products })}
      />
      <Source
        label="Nudges"
        value={design.nudges}
        others={[
          ["shipped", "Shipped ten"],
          ["none", "None"],
        ]}
        dir={dir}
        onChange={(nudges) => onChange({ nudges })}
      />
      <div className="row">
        <PickField<number>
          label="Groups"
          value={design.size}
          options={SIZES}
          onChange={(size) => onChange({ size })}
        />
        <AmountField
          label="How many"
          placeholder="50"
          value={design.pairs}
          onChange={(pairs) => onChange({ pairs })}
        />
      </div>
      <div className="row">
        <PickField
          label="Matching"
          value={design.strategy}
          options={STRATEGIES}
          onChange={(strategy) => onChange({ strategy })}
        />
        <PickField
          label="Controls"
          value={design.controls}
          options={CONTROLS}
          onChange={(controls) => onChange({ controls })}
        />
      </div>
      {design.strategy !== "independent" && (
        <div className="row">
          <NumberField
            label="Largest price gap (%)"
            least={0}
            value={percent(design.max_price_diff)}
            onChange={(gap) => onChange({ max_price_diff: gap / 100 })}
          />
          <NumberField
            label="Largest rating gap (of 100)"
            least={0}
            most={100}
            value={percent(design.max_rating_diff)}
            onChange={(gap) => onChange({ max_rating_diff: gap / 100 })}
          />
        </div>
      )}
      <div className="row choice-ticks">
        <LabelledCheckbox
          checked={design.match_price}
          onChange={(match_price) => onChange({ match_price })}
        >
          Equal prices
        </LabelledCheckbox>
        <LabelledCheckbox
          checked={design.match_reviews}
          onChange={(match_reviews) => onChange({ match_reviews })}
        >
          Equal review counts
        </LabelledCheckbox>
      </div>
      <Chips
        label="Personas"
        values={named}
        options={["none", ...Object.keys(shipped)].map((name) => [name, name])}
        onChange={(next) => cast(next, own)}
      />
      <details open={own.length > 0 || undefined}>
        <summary>Personas of your own</summary>
        <TypedField
          label="A sentence a line"
          rows={2}
          value={own.join("\n")}
          onChange={(text) =>
            cast(
              named,
              text.split("\n").flatMap((line) => line.trim() || []),
            )
          }
        />
      </details>
    </>
  );
}

interface SourceProps {
  label: string;
  value: string;
  /** What can stand in place of a file. */
  others: [string, string][];
  dir: string;
  onChange: (value: string) => void;
}

function Source({ label, value, others, dir, onChange }: SourceProps) {
  const isFile = !others.some(([name]) => name === value);
  const browse = async () => {
    const filters = [{ name: "Tables", extensions: ["csv", "tsv", "txt"] }];
    const file = await open({
      title: `Choose a table of ${label.toLowerCase()}`,
      defaultPath: dir,
      filters,
    });
    if (file !== null) onChange(await commands.studyPath(dir, file));
  };
  return (
    <div className="field" role="group" aria-label={label}>
      <span className="field-label">{label}</span>
      <div className="row">
        <Segmented
          label={`Source of ${label.toLowerCase()}`}
          value={isFile ? "file" : value}
          options={[...others, ["file", "CSV file"]]}
          onChange={(next) => onChange(next === "file" ? "" : next)}
        />
      </div>
      {isFile && (
        <div className="row">
          <TextInput
            aria-label={`${label} file`}
            placeholder={`${label.toLowerCase()}.csv`}
            value={value}
            onChange={onChange}
          />
          <BrowseButton onBrowse={browse} />
        </div>
      )}
    </div>
  );
}
