import type { AgentSpec, SkillOptions } from "../bindings";
import { PickField } from "../components/fields";
import { LibraryField } from "../skills/LibraryField";
import { Part, Ticks } from "./fields";

const USUAL: SkillOptions = {
  unverified: false,
  recovery: false,
  retrieval: "auto",
  reference_only: false,
};
const SWITCHES = [
  ["unverified", "Unverified skills too"],
  ["recovery", "Replace a locator that fails"],
  ["reference_only", "Read them, never call them"],
] as const;

interface SkillFieldsProps {
  agent: AgentSpec;
  set: (change: Partial<AgentSpec>) => void;
}

export function SkillFields({ agent, set }: SkillFieldsProps) {
  const options = agent.skill_options ?? USUAL;
  const isVaried = agent.vary?.some(({ name }) => name === "skills") ?? false;
  const switches = SWITCHES.filter(([key]) => agent.kind === "model" || key === "unverified");
  const change = (part: Partial<SkillOptions>) => {
    const next = { ...options, ...part };
    set({ skill_options: JSON.stringify(next) === JSON.stringify(USUAL) ? undefined : next });
  };
  return (
    <Part title="Skills" hint="Programs that it calls as one action">
      {isVaried ? (
        <p className="muted">Its library is a factor, which the YAML lists.</p>
      ) : (
        <LibraryField
          placeholder="None"
          value={agent.skills ?? ""}
          onChange={(folder) => set({ skills: folder.trim() ? folder : undefined })}
        />
      )}
      {(isVaried || agent.skills) && (
        <>
          <Ticks
            label="Options"
            options={switches}
            value={switches.flatMap(([key]) => (options[key] ? [key] : []))}
            onChange={(on) =>
              change(Object.fromEntries(switches.map(([key]) => [key, on.includes(key)])))
            }
          />
          <PickField<SkillOptions["retrieval"]>
            label="Offered"
            value={options.retrieval}
            options={[
              ["auto", "All of up to eight, else those that bear on the goal"],
              ["model", "Those that bear on the goal"],
              ["all", "All"],
            ]}
            onChange={(retrieval) => change({ retrieval })}
          />
        </>
      )}
    </Part>
  );
}
