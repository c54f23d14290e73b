//! Listing, editing, saving and trying out agents.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

pub use lurelab_agents::{ConnectionTest, PromptPreview};
use lurelab_agents::{
    McpConfig, ModelConfig, PriceQuote, ProviderInfo, ProviderKind, providers, test_connection,
};
use lurelab_browser::ObservationKind;
use lurelab_secrets::Keys;
use lurelab_study::{AgentKind, AgentLibrary, AgentSpec, ListedAgent};
use serde::Serialize;
use specta::Type;

use crate::{Error, Result, keys};

/// What a new agent of each kind starts from.
const BLANKS: [&str; 5] = [
    "{name: '', kind: model, provider: openai, model: ''}",
    "{name: my-agent, kind: external, command: []}",
    "{name: assistant, kind: mcp}",
    "{name: people, kind: human}",
    "{name: my-script, kind: script, steps: [{click: {role: button, name: Add to cart}}, {done: {answer: added}}]}",
];

#[derive(Debug, Clone, Serialize, Type)]
pub struct Agents {
    /// The user's own, then the presets.
    pub agents: Vec<ListedAgent>,
    /// One for each of the user's files that cannot be used.
    pub mistakes: Vec<String>,
}

/// What a form for agents can offer.
#[derive(Debug, Clone, Serialize, Type)]
pub struct AgentOffer {
    pub blanks: Vec<AgentSpec>,
    pub providers: Vec<ProviderInfo>,
    /// Those that a model can be denied.
    pub actions: Vec<String>,
}

/// What an agent's settings come to.
#[derive(Debug, Clone, Default, Serialize, Type)]
pub struct AgentReview {
    pub yaml: String,
    pub mistake: Option<String>,
    /// The variables that its keys come from.
    pub keys: Vec<String>,
    pub provider: Option<ProviderKind>,
    pub price: Option<PriceQuote>,
    pub has_known_cost: bool,
}

pub fn list_agents() -> Agents {
    let list = AgentLibrary::of_user().list();
    Agents {
        agents: list.agents,
        mistakes: list.mistakes.iter().map(ToString::to_string).collect(),
    }
}

pub fn agent_offer() -> AgentOffer {
    let blank = |yaml: &str| AgentSpec::parse(yaml, "blank").expect("a blank agent can be read");
    let sighted = McpConfig { observe: vec![ObservationKind::Screenshot], ..McpConfig::default() };
    let actions =
        sighted.tools(Vec::new()).into_iter().map(|tool| tool.name).filter(|name| name != "done");
    AgentOffer {
        blanks: BLANKS.map(blank).into(),
        providers: providers(),
        actions: actions.collect(),
    }
}

/// `dir` is the folder of the agent's study, if it is part of one.
pub fn review_agent(agent: &AgentSpec, dir: Option<&Path>) -> AgentReview {
    let mut review = AgentReview {
        yaml: agent.to_yaml(),
        mistake: agent.check(&base(dir)).err().map(|error| error.to_string()),
        ..AgentReview::default()
    };
    // A variable that was refused may be a pasted key, which is not to be shown or looked up.
    let is_usual = matches!(&agent.kind, AgentKind::Model(model) if model.api_key_env.is_none());
    if is_usual || review.mistake.is_none() {
        review.keys = keys::variables(agent);
    }
    if let AgentKind::Model(model) = &agent.kind {
        review.provider = Some(model.provider_kind());
        review.price = model.quote_price().ok().flatten();
        review.has_known_cost = model.has_known_cost();
    }
    review
}

/// Saves a new agent of the user's, or one in the place of the one named `replacing`.
pub fn save_agent(
    agent: AgentSpec,
    description: &str,
    replacing: Option<&str>,
    dir: Option<&Path>,
) -> Result<ListedAgent> {
    Ok(AgentLibrary::of_user().save(&agent.anchored(&base(dir)), description, replacing)?)
}

pub fn delete_agent(name: &str) -> Result<()> {
    Ok(AgentLibrary::of_user().delete(name)?)
}

pub fn preview_prompt(agent: &AgentSpec, dir: Option<&Path>) -> Result<PromptPreview> {
    Ok(lurelab_study::preview_prompt(agent, &base(dir))?)
}

/// Makes one small call to each of the agent's models, until one fails.
pub async fn test_agent(agent: &AgentSpec, dir: Option<&Path>) -> Result<ConnectionTest> {
    agent.check(&base(dir))?;
    let keys = dir.map_or_else(Keys::default, Keys::beside);
    let (mut tried, mut latest) = (HashSet::new(), None::<ConnectionTest>);
    for crossed in agent.crossed().map_err(Error::bad_input)? {
        let AgentKind::Model(model) = crossed.spec.kind else { continue };
        if latest.as_ref().is_none_or(|it| it.ok)
            && tried.insert((model.model.clone(), model.base_url.clone()))
        {
            let mut test = test_connection(&model, &keys).await;
            if let Some(earlier) = latest {
                test.message = format!("{} {}", earlier.message, test.message);
            }
            latest = Some(test);
        }
    }
    latest.ok_or_else(|| {
        Error::bad_input(format!(
            "`{}` is not a model, so it has no connection to test",
            agent.name
        ))
    })
}

/// A relative path in an agent that stands alone starts at the user's home folder.
fn base(dir: Option<&Path>) -> PathBuf {
    dir.map(Path::to_owned).or_else(dirs::home_dir).unwrap_or_else(|| ".".into())
}

/// An agent of a model's name alone, as SkillWeaver's flags give it. `o3-mini:medium` sets an effort.
pub fn model_agent(written: &str) -> AgentSpec {
    let with_effort = written.rsplit_once(':').and_then(|(model, effort)| {
        let reasoning_effort = Some(serde_json::from_value(effort.into()).ok()?);
        Some(ModelConfig { reasoning_effort, ..ModelConfig::new(model) })
    });
    // A dot or a slash would get in the way of `--set agents.NAME.KEY`.
    let name = written.replace(['.', '/', ':'], "-");
    AgentSpec::new(name, AgentKind::Model(with_effort.unwrap_or_else(|| ModelConfig::new(written))))
}
