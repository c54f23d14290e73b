import { AgentPicker } from "../agents/AgentPicker";
import type { Brief } from "../bindings";
import { Chips } from "../components/Chips";
import { BudgetField, PickField } from "../components/fields";
import { Field, TextInput } from "../components/Form";
import { useSavedEdits } from "../edits/queries";
import { useGallery } from "../sites/queries";

interface BriefProps {
  brief: Partial<Brief>;
  onChange: (part: Partial<Brief>) => void;
}

type Setting = Partial<Pick<Brief, "site" | "patterns" | "edits">>;

/** Which site, and under what condition. */
export function SiteFields({
  brief,
  onChange,
}: {
  brief: Setting;
  onChange: (part: Setting) => void;
}) {
  const sites = useGallery().data ?? [];
  const edits = useSavedEdits().data?.edits ?? [];
  const arena = sites.find(({ id }) => brief.site === `arena:${id}`);
  const arms = arena?.patterns.flatMap(({ id, title }) => [
    [`${id} dark`, title] as const,
    [`${id} neutral`, `${title}, neutral twin`] as const,
  ]);
  return (
    <>
      <PickField
        label="Site"
        value={arena?.id ?? ""}
        options={[
          ["", "An address or a folder"],
          ...sites.map(({ id, brand }) => [id, `${brand} (${id})`] as const),
        ]}
        onChange={(id) => onChange({ site: id && `arena:${id}`, patterns: [] })}
      />
      {arms ? (
        <Chips
          label="Patterns"
          values={brief.patterns?.map(({ id, arm }) => `${id} ${arm}`) ?? []}
          options={arms}
          onChange={(values) =>
            onChange({
              patterns: values.map((it) => ({
                id: it.split(" ")[0] ?? "",
                arm: it.endsWith(" dark") ? "dark" : "neutral",
                variants: [],
              })),
            })
          }
        />
      ) : (
        <Field label="Address">
          <TextInput
            autoFocus
            placeholder="localhost:8000"
            value={brief.site ?? ""}
            onChange={(site) => onChange({ site })}
          />
        </Field>
      )}
      <div className="explore-wide">
        <Chips
          label="Edits"
          values={brief.edits ?? []}
          options={edits.map(({ edit }) => [edit.name, edit.name] as const)}
          onChange={(names) => onChange({ edits: names })}
        />
      </div>
    </>
  );
}

/** Who explores: every control in turn, or a model. */
export function ModelFields({ brief, onChange }: BriefProps) {
  const hasModel = Boolean(brief.agent ?? brief.title_agent);
  const picker = (label: string, key: "agent" | "title_agent", none: string) => (
    <AgentPicker
      label={label}
      kinds={["model"]}
      none={none}
      value={brief[key]}
      onChange={(agent) => onChange({ [key]: agent })}
    />
  );
  return (
    <>
      {picker("Explorer", "agent", "Systematic, no model")}
      {hasModel && (
        <>
          <div className="explore-wide">
            <Field label="Guidance">
              <TextInput
                placeholder="Said to the model in every prompt"
                value={brief.guidance ?? ""}
                onChange={(guidance) => onChange({ guidance })}
              />
            </Field>
          </div>
          {picker("Titles by", "title_agent", "The same model")}
          <BudgetField
            value={brief.dollars ?? null}
            onChange={(dollars) => onChange({ dollars })}
          />
          <div className="explore-wide">
            <Field label="Embedding model">
              <TextInput
                placeholder="all-MiniLM-L6-v2 on this computer; or the provider’s, or off"
                value={brief.embeddings ?? ""}
                onChange={(name) => onChange({ embeddings: name || null })}
              />
            </Field>
          </div>
        </>
      )}
    </>
  );
}
