import { useState } from "react";
import type { Look, Query, Shown, StudySummary } from "../bindings";
import { Button } from "../components/Button";
import { Chips } from "../components/Chips";
import { Field, Segmented, TextInput } from "../components/Form";
import { NumberField } from "../components/NumberField";
import { ChoiceFields } from "./ChoiceFields";
import { LabelEditor } from "./LabelEditor";
import { QueryFields } from "./QueryFields";
import {
  changeSettings,
  isOfChoices,
  OPEN_QUERY,
  type Settings,
  useSettings,
  WIDTHS,
} from "./settings";
import { usePool } from "./usePool";

interface PanelProps {
  study: StudySummary;
  shown: Shown | undefined;
  /** The marks are no longer the same ones. */
  onRegroup: () => void;
}

export function Panel({ study, shown, onRegroup }: PanelProps) {
  const settings = useSettings(study.name);
  const { kind, queries, titles, look } = settings;
  const { names, others } = usePool(study);
  const query = queries[kind] ?? OPEN_QUERY;
  const change = (part: Partial<Settings>) => changeSettings(study.name, part);
  const restyle = (part: Partial<Look>) => change({ look: { ...look, ...part } });
  const regroup = (part: Partial<Settings>) => {
    change(part);
    onRegroup();
  };
  const ask = (next: Query | undefined) => regroup({ queries: { ...queries, [kind]: next } });
  const Fields = isOfChoices(kind) ? ChoiceFields : QueryFields;
  const [isFree, setIsFree] = useState(false);
  const preset = (["single", "double"] as const).find((it) => !isFree && WIDTHS[it] === look.width);

  return (
    <aside className="stack results-panel" aria-label="Figure settings">
      <header className="row">
        <h2 className="grow">Data</h2>
        {queries[kind] && (
          <Button variant="quiet" onClick={() => ask(undefined)}>
            Reset
          </Button>
        )}
      </header>
      {shown && (
        <Fields
          kind={kind}
          query={query}
          shown={shown}
          onChange={(part) => ask({ ...query, ...part })}
        />
      )}
      {others.length > 0 && (
        <Chips
          label="Pool with"
          values={names.slice(1)}
          options={others.map((name) => [name, name])}
          onChange={(pool) => regroup({ pool })}
        />
      )}

      <header className="row">
        <h2>Look</h2>
      </header>
      <Segmented
        label="Width"
        value={preset ?? "other"}
        options={[
          ["single", "One column"],
          ["double", "Two"],
          ["other", "Other"],
        ]}
        onChange={(size) => {
          setIsFree(size === "other");
          if (size !== "other") restyle({ width: WIDTHS[size] });
        }}
      />
      {!preset && (
        <NumberField
          label="Width in points"
          value={look.width}
          least={200}
          most={2000}
          onChange={(width) => restyle({ width })}
        />
      )}
      <Segmented
        label="Palette"
        value={look.palette}
        options={[
          ["colour", "Colour"],
          ["grey", "Grey"],
        ]}
        onChange={(palette) => restyle({ palette })}
      />
      <Field label="Title">
        <TextInput
          value={titles[kind] ?? ""}
          placeholder={shown?.table?.title}
          onChange={(title) => change({ titles: { ...titles, [kind]: title || undefined } })}
        />
      </Field>
      <LabelEditor labels={shown?.labels ?? []} look={look} onChange={restyle} />
    </aside>
  );
}
