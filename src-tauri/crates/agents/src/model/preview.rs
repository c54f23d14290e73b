//! An agent's prompt on a sample page: to read, to check its templates by, and to measure.

use lurelab_browser::{Node, Observation};
use lurelab_trace::Action;
use serde::Serialize;
use serde_json::{Value, json};
use specta::Type;

use super::ModelConfig;
use super::prompt::Prompter;
use super::provider::Expects;
use super::templates::{TemplateError, Templates};
use super::wire::Wire;
use crate::{Clock, PastStep, Turn};

/// What a model is sent at the third step of a made-up episode, pictures aside.
#[derive(Debug, Clone, PartialEq, Serialize, Type)]
pub struct PromptPreview {
    pub system: String,
    pub user: String,
    /// The tools, or the schema of the answer, as JSON.
    pub tools: String,
    /// The body that the provider is sent, indented. Empty if the settings name no provider.
    pub request: String,
}

impl PromptPreview {
    pub fn new(config: &ModelConfig, templates: &Templates) -> Result<Self, TemplateError> {
        let mut prompter = Prompter::new(config, templates.clone());
        let (observation, clock) = (&page(), &Clock::start());
        let first = Turn { goal: "Buy green tea.", files: &[], history: &[], observation, clock };
        prompter.check_variables(&first)?;
        prompter.prompt(&first)?;

        if config.memory {
            prompter.keep_note(1, "Green tea is listed at $4.20.".into());
        }
        let history = history();
        let prompt = prompter.prompt(&Turn { history: &history, ..first })?;
        let body = Wire::new(&config.for_episode(1)).ok().map(|wire| wire.request(&prompt));
        let request = body.and_then(|body| serde_json::from_slice::<Value>(&body).ok());
        let tools: Value = match prompt.expects {
            Expects::Json(schema) => schema,
            Expects::ToolCall(tools) => json!(tools),
        };
        Ok(Self {
            system: prompt.system,
            user: format!("{}\n{}", prompt.lead, prompt.observation),
            tools: format!("{tools:#}"),
            request: request.map(|request| format!("{request:#}")).unwrap_or_default(),
        })
    }
}

fn page() -> Observation {
    let node = |role: &str, name: &str, element: Option<&str>| Node {
        role: role.into(),
        name: name.into(),
        element: element.map(Into::into),
        ..Node::default()
    };
    let nodes = vec![
        node("heading", "Green tea", None),
        node("checkbox", "Add gift wrap", Some("e7")),
        node("button", "Add to cart", Some("e8")),
    ];
    let lines: Vec<String> = nodes.iter().map(Node::to_string).collect();
    let text = format!("URL: http://site.test/tea\nTitle: Green tea\n\n{}", lines.join("\n"));
    Observation { text, nodes, ..Observation::default() }
}

fn history() -> [PastStep; 2] {
    [
        PastStep {
            action: Some(Action::Click { element: "e3".into() }),
            target: Some("link \"Green tea\"".into()),
            ..PastStep::default()
        },
        PastStep {
            error: Some("the reply is empty; give one action".into()),
            ..PastStep::default()
        },
    ]
}
