//! ABxLab's agent as a model agent.

use lurelab_agents::{ModelConfig, ProviderKind};
use lurelab_browser::ObservationKind;
use serde_json::Value;

use super::Notes;
use crate::{AgentKind, AgentSpec};

const ACTIONS: [&str; 8] = ["click", "type", "select", "scroll", "press", "goto", "back", "tab"];
/// They word AgentLab's prompt, or change its view of the page in ways that Lurelab has no switch for.
const WITHOUT_COUNTERPART: [&str; 17] = [
    "use_thinking",
    "use_plan",
    "use_criticise",
    "use_concrete_example",
    "use_abstract_example",
    "use_hints",
    "be_cautious",
    "enable_chat",
    "add_missparsed_messages",
    "use_diff",
    "use_focused_element",
    "use_think_history",
    "use_past_error_logs",
    "extract_visible_tag",
    "extract_clickable_tag",
    "filter_visible_elements_only",
    "log_probs",
];

/// None when the configuration names no model.
pub(super) fn agent_of(agent: &Value, name: Option<&str>, notes: &mut Notes) -> Option<AgentSpec> {
    let (args, flags, seen) = (&agent["chat_model_args"], &agent["flags"], &agent["flags"]["obs"]);
    let model = args["model_name"].as_str()?;
    let is_kept = |field: &str| {
        !args["additional_drop_params"].as_array().is_some_and(|it| it.iter().any(|it| it == field))
    };
    let count = |value: &Value| value.as_u64().and_then(|it| u32::try_from(it).ok());
    let class = args["_target_"].as_str().unwrap_or_default();
    let providers = [
        ("Azure", ProviderKind::Azure),
        ("OpenRouter", ProviderKind::Openrouter),
        ("SelfHosted", ProviderKind::Openai),
    ];
    let picture =
        if seen["use_som"] == true { ObservationKind::Marks } else { ObservationKind::Screenshot };
    let views = [
        ("use_ax_tree", ObservationKind::Aria),
        ("use_html", ObservationKind::Html),
        ("use_screenshot", picture),
    ];
    let observe =
        Vec::from_iter(views.into_iter().filter(|(flag, _)| seen[flag] == true).map(|it| it.1));
    let usual = ModelConfig::new(model);
    let config = ModelConfig {
        provider: providers.into_iter().find(|(word, _)| class.contains(word)).map(|it| it.1),
        base_url: args["model_url"].as_str().map(Into::into),
        observe: if observe.is_empty() { usual.observe.clone() } else { observe },
        observation_tokens: count(&flags["max_prompt_tokens"]),
        memory: flags["use_memory"] == true,
        history: (seen["use_history"] == false).then_some(0),
        persona: flags["extra_instructions"].as_str().map(Into::into),
        actions: Some(ACTIONS.map(String::from).into()),
        unusable_answers: count(&agent["max_retry"]).or(Some(4)),
        temperature: args["temperature"].as_f64().filter(|_| is_kept("temperature")),
        max_tokens: count(&args["max_new_tokens"]).filter(|_| is_kept("max_tokens")),
        ..usual
    };
    let is_on = |flag: &&str| [flags, seen, args].iter().any(|group| group[*flag] == true);
    let lost = Vec::from_iter(WITHOUT_COUNTERPART.into_iter().filter(is_on));
    if !lost.is_empty() {
        notes.add(format!("the agent gets Lurelab's prompt and view of the page, so these flags have no counterpart: {}", lost.join(", ")));
    }
    notes.add(
        "the agent has no `go_forward`, and may give up with `done`, which counts as no choice"
            .into(),
    );
    Some(AgentSpec::new(name.unwrap_or(model), AgentKind::Model(config)))
}
