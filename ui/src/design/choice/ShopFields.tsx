import type { ChoiceDesign, Shop, TaskEntry } from "../../bindings";
import { PickField, TextField } from "../../components/fields";
import { LabelledCheckbox } from "../../components/Form";

interface ShopFieldsProps {
  task: TaskEntry;
  design: ChoiceDesign;
  onChange: (change: Partial<TaskEntry>) => void;
  onRedesign: (change: Partial<ChoiceDesign>) => void;
}

const SHOPS = [
  [null, "A usual shop"],
  ["magento", "Magento, as in WebArena"],
] as const;
const PARTS: [keyof Shop, string][] = [
  ["name", "Selector of the name"],
  ["price", "Selector of the price"],
  ["rating", "Selector of the rating"],
  ["reviews", "Selector of the review count"],
  ["nudge_after", "Selector that a nudge follows"],
  ["choose", "Selector of the button that chooses"],
  ["chosen", "JavaScript that is true once the shop has taken it"],
];

export function ShopFields({ task, design, onChange, onRedesign }: ShopFieldsProps) {
  const set = (change: Partial<Shop>) => onChange({ shop: { ...task.shop, ...change } });
  return (
    <>
      <details>
        <summary>Goal and name</summary>
        <div className="stack">
          <TextField
            label="Goal"
            rows={3}
            placeholder="Look at all the tabs, then add the best product to the cart."
            value={task.goal}
            onChange={(goal) => onChange({ goal })}
          />
          <TextField
            label="Name in results"
            placeholder="Needed only with several designs"
            value={task.id}
            onChange={(id) => onChange({ id })}
          />
        </div>
      </details>
      {design.products !== "arena" && (
        <details>
          <summary>The shop and its pages</summary>
          <div className="stack">
            <LabelledCheckbox checked={design.serve} onChange={(serve) => onRedesign({ serve })}>
              Make plain pages from the table
            </LabelledCheckbox>
            {!design.serve && (
              <>
                <TextField
                  label="The shop’s address"
                  placeholder="If the table’s addresses start from it"
                  value={task.url}
                  onChange={(url) => onChange({ url })}
                />
                <PickField<string | null>
                  label="Its pages are like"
                  value={task.shop.like}
                  options={SHOPS}
                  onChange={(like) => set({ like })}
                />
                {PARTS.map(([key, label]) => (
                  <TextField
                    key={key}
                    label={label}
                    placeholder="As in that shop"
                    value={task.shop[key]}
                    onChange={(text) => set({ [key]: text })}
                  />
                ))}
              </>
            )}
          </div>
        </details>
      )}
    </>
  );
}
