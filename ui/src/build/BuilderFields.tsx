import { Part } from "../agents/fields";
import type { AgentSpec, Builder } from "../bindings";
import { PickField } from "../components/fields";

const BUILDERS = [
  ["reflect", "reflect: looks at its page, and uses it"],
  ["react", "react: writes and runs, and never looks"],
  ["simple", "simple: one reply"],
] as const;

interface BuilderProps {
  agent: Pick<AgentSpec, "builder" | "vision">;
  set: (change: Pick<AgentSpec, "builder" | "vision">) => void;
}

export function BuilderFields({ agent, set }: BuilderProps) {
  const builder = agent.builder ?? "reflect";
  return (
    <>
      <PickField<Builder>
        label="Type of builder"
        value={builder}
        options={BUILDERS}
        onChange={(type) => set({ builder: type === "reflect" ? undefined : type })}
      />
      {builder === "reflect" && (
        <PickField<boolean | undefined>
          label="Screenshots"
          value={agent.vision ?? undefined}
          options={[
            [undefined, "If the model is known to see"],
            [true, "Yes"],
            [false, "No, the text alone"],
          ]}
          onChange={(vision) => set({ vision })}
        />
      )}
    </>
  );
}

/** The same, in the editor of agents. */
export function BuilderPart(props: BuilderProps & { agent: Pick<AgentSpec, "skills"> }) {
  const hint = props.agent.skills
    ? "An agent with skills cannot build an app"
    : "On a task that is to build an app";
  return (
    <Part title="Building" hint={hint}>
      <div className="agent-row">
        <BuilderFields {...props} />
      </div>
    </Part>
  );
}
