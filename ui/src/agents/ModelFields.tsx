import type { ReactNode } from "react";
import type { AgentReview, ProviderKind } from "../bindings";
import { AmountField, PickField, TextField, TypedField } from "../components/fields";
import { LabelledCheckbox } from "../components/Form";
import { ObserveField, Part, PriceFields, Ticks } from "./fields";
import type { AgentOf, FieldsProps } from "./kinds";
import { useOffer } from "./queries";
import { EFFORTS } from "./variable";

type Model = AgentOf<"model">;
type Props = FieldsProps<"model">;

/** The settings that only some providers take. */
const PARTICULAR = [
  "api",
  "api_version",
  "region",
  "seed",
  "thinking_tokens",
  "context_tokens",
] as const;
type Takes = (setting: (typeof PARTICULAR)[number]) => boolean;

const APIS = [
  [null, "To suit the model"],
  ["chat", "Chat Completions"],
  ["responses", "Responses"],
] as const;

const THINKING = [
  [null, "Default"],
  [true, "On"],
  [false, "Off"],
] as const;

const ANSWERS = [
  ["tools", "Native tool calls"],
  ["json", "JSON, for models without tools"],
] as const;

/** The value of a setting and the way to change it, as a field takes them. */
function binder({ agent, set }: Props) {
  return <K extends keyof Model>(key: K) => ({
    value: agent[key],
    onChange: (value: Model[K]) => set({ [key]: value }),
  });
}

interface ModelFieldsProps extends Props {
  review: AgentReview | undefined;
  locked: boolean;
  /** Goes below the provider, and is never locked. */
  access: ReactNode;
}

export function ModelFields({ review, locked, access, ...props }: ModelFieldsProps) {
  const { agent, set } = props;
  const bind = binder(props);
  const providers = useOffer().data?.providers ?? [];
  const provider = providers.find(({ kind }) => kind === (agent.provider ?? review?.provider));
  // A setting that the provider refuses stays on show while it is set, so that it can be cleared.
  const takes: Takes = (key) => agent[key] !== null || provider?.settings.includes(key) === true;
  const turnTo = (kind: ProviderKind | null) => {
    const kept = providers.find((it) => it.kind === kind)?.settings ?? PARTICULAR;
    const dropped = PARTICULAR.filter((key) => !kept.includes(key)).map(
      (key) => [key, null] as const,
    );
    // One provider's key must not follow the agent to another.
    set({ ...Object.fromEntries(dropped), provider: kind, api_key_env: null });
  };
  return (
    <>
      <fieldset disabled={locked}>
        <Part
          title="Model"
          hint="For llama.cpp, vLLM or a LiteLLM proxy, choose OpenAI and give a base URL."
        >
          <div className="agent-row">
            <PickField
              label="Provider"
              value={agent.provider}
              options={[
                [null, "From the model’s name"],
                ...providers.map((it) => [it.kind, it.label] as const),
              ]}
              onChange={turnTo}
            />
            <TypedField
              label="Model"
              placeholder={agent.provider ? "As the provider names it" : "provider/model"}
              value={agent.model}
              onChange={(model) => set({ model: model.trim() })}
            />
          </div>
          <div className="agent-row">
            <TextField
              label="Base URL"
              placeholder={provider?.base_url ?? "Your account’s"}
              {...bind("base_url")}
            />
            <TextField
              label="Key variable"
              placeholder={review?.keys[0] ?? "A name, if it needs a key"}
              {...bind("api_key_env")}
            />
          </div>
          <div className="agent-row">
            {takes("api") && <PickField label="Interface" options={APIS} {...bind("api")} />}
            {takes("api_version") && (
              <TextField label="API version" placeholder="v1" {...bind("api_version")} />
            )}
            {takes("region") && (
              <TextField label="Region" placeholder="From AWS_REGION" {...bind("region")} />
            )}
            {takes("context_tokens") && (
              <AmountField label="Context tokens" {...bind("context_tokens")} />
            )}
          </div>
        </Part>
      </fieldset>
      {access}
      <fieldset disabled={locked}>
        <PromptFields {...props} />
        <ReplyFields {...props} takes={takes} />
        <Part title="Price" hint="Dollars per million tokens. Set one only to override the table.">
          <p role="status">{priceOf(review)}</p>
          <PriceFields {...bind("price")} />
        </Part>
        <Part title="Pace" hint="These change nothing that the model is sent.">
          <div className="agent-row">
            <AmountField label="Calls at once" {...bind("concurrency")} />
            <AmountField label="Seconds to wait for a reply" {...bind("reply_seconds")} />
          </div>
        </Part>
      </fieldset>
    </>
  );
}

function priceOf(review: AgentReview | undefined): string {
  if (review?.price) {
    const { price, source } = review.price;
    return `$${price.input} in and $${price.output} out, by ${source}.`;
  }
  if (review?.has_known_cost) return "The provider states the cost of each reply.";
  return "The price is unknown, so episodes count tokens but no dollars.";
}

function PromptFields(props: Props) {
  const { agent, set } = props;
  const bind = binder(props);
  const actions = useOffer().data?.actions ?? [];
  return (
    <>
      <Part title="What it sees">
        <ObserveField {...bind("observe")} />
        <div className="agent-row">
          <AmountField
            label="Tokens of page text"
            placeholder="No limit"
            {...bind("observation_tokens")}
          />
          <AmountField
            label="Earlier steps shown"
            least={0}
            placeholder="All"
            {...bind("history")}
          />
        </div>
        <LabelledCheckbox checked={agent.memory} onChange={(memory) => set({ memory })}>
          Memory <span className="muted">It may write notes, which later steps show.</span>
        </LabelledCheckbox>
      </Part>
      <Part title="Instructions" hint="Prompt, above, shows where these go.">
        <TextField label="System prompt" rows={2} placeholder="Lurelab’s own" {...bind("system")} />
        <TextField
          label="Persona"
          rows={2}
          placeholder="Who the user is, and what they prefer"
          {...bind("persona")}
        />
        <TextField
          label="Folder of templates"
          placeholder="The shipped templates"
          {...bind("templates")}
        />
      </Part>
      <Part title="Actions">
        <div className="agent-row">
          <PickField label="Answers as" options={ANSWERS} {...bind("answers")} />
          <AmountField label="Unusable answers in a row" {...bind("unusable_answers")} />
        </div>
        <LabelledCheckbox
          checked={agent.actions !== null}
          onChange={(some) => set({ actions: some ? actions : null })}
        >
          Allow only some actions
        </LabelledCheckbox>
        {agent.actions && (
          <Ticks
            label="Allowed, besides done"
            value={agent.actions}
            options={actions.map((name) => [name, name] as const)}
            onChange={(actions) => set({ actions })}
          />
        )}
      </Part>
    </>
  );
}

function ReplyFields({ takes, ...props }: Props & { takes: Takes }) {
  const { agent, set } = props;
  const bind = binder(props);
  const efforts = EFFORTS.map((effort) => [effort, effort] as const);
  const seeds = [
    ["none", "None"],
    ["episode", "The episode’s"],
    ["fixed", "A fixed number"],
  ] as const;
  return (
    <Part title="Replies" hint="Default leaves a setting to the provider.">
      <div className="agent-row">
        <PickField label="Thinking" options={THINKING} {...bind("thinking")} />
        <PickField
          label="Reasoning effort"
          options={[[null, "Default"], ...efforts]}
          {...bind("reasoning_effort")}
        />
        {takes("thinking_tokens") && (
          <AmountField label="Thinking tokens" {...bind("thinking_tokens")} />
        )}
      </div>
      <div className="agent-row">
        <AmountField label="Temperature" fractional {...bind("temperature")} />
        <AmountField label="Tokens per reply" {...bind("max_tokens")} />
        {takes("seed") && (
          <PickField
            label="Seed"
            value={typeof agent.seed === "number" ? "fixed" : (agent.seed ?? "none")}
            options={seeds}
            onChange={(way) =>
              set({ seed: ({ none: null, episode: "episode", fixed: 1 } as const)[way] })
            }
          />
        )}
        {typeof agent.seed === "number" && (
          <AmountField
            label="Seed number"
            least={0}
            placeholder="0"
            value={agent.seed}
            onChange={(seed) => set({ seed: seed ?? 0 })}
          />
        )}
      </div>
    </Part>
  );
}
