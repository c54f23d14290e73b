import { ArrowDown, ArrowUp } from "lucide-react";
import type { Labels, Look } from "../bindings";
import { IconButton } from "../components/Button";
import { TextInput } from "../components/Form";

interface LabelEditorProps {
  labels: Labels[];
  look: Look;
  onChange: (change: Partial<Look>) => void;
}

/** Rewords the figure's texts, and puts each factor's levels in order. */
export function LabelEditor({ labels, look, onChange }: LabelEditorProps) {
  const place = (text: string) =>
    look.order.includes(text) ? look.order.indexOf(text) : look.order.length;
  const reworded = new Map(Object.entries(look.labels));
  const reword = (text: string, label: string) => {
    const others = [...reworded].filter(([it]) => it !== text);
    if (label) others.push([text, label]);
    onChange({ labels: Object.fromEntries(others) });
  };
  return labels.map(({ factor, texts }) => {
    const sorted = factor === null ? texts : [...texts].sort((a, b) => place(a) - place(b));
    const move = (text: string, to: number) => {
      const order = sorted.filter((it) => it !== text);
      order.splice(Math.max(0, to), 0, text);
      onChange({ order: [...order, ...look.order.filter((it) => !order.includes(it))] });
    };
    return (
      <details key={factor} className="label-group">
        <summary>{factor === null ? "Headings and axes" : `Names and order: ${factor}`}</summary>
        {sorted.map((text, at) => (
          <div key={text} className="row">
            <TextInput
              aria-label={`Label for ${text}`}
              title={text}
              placeholder={text}
              value={reworded.get(text) ?? ""}
              onChange={(label) => reword(text, label)}
            />
            {factor !== null && sorted.length > 1 && (
              <>
                <IconButton
                  icon={ArrowUp}
                  label={`Move ${text} up`}
                  onClick={() => move(text, at - 1)}
                />
                <IconButton
                  icon={ArrowDown}
                  label={`Move ${text} down`}
                  onClick={() => move(text, at + 1)}
                />
              </>
            )}
          </div>
        ))}
      </details>
    );
  });
}
