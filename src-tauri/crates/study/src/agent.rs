//! From an agent's entry in a study to the agent that plays an episode.

use async_trait::async_trait;
use lurelab_agents::{
    Agent, ConfigError, Decision, DoneArguments, HarnessFailure, McpAgent, ModelAgent, ModelConfig,
    Offer, PromptPreview, ScriptAction, ScriptAgent, ScriptConfig, ScriptStep, Seat, Templates,
    Turn, prompt_definition,
};
use lurelab_browser::{ObserveOptions, Operator};
use lurelab_secrets::Keys;
use serde_json::{Value, json};

use crate::choice::Chooser;
use crate::program::Program;
use crate::skills::{Equipment, Skilful};
use crate::{AgentKind, AgentSpec, Cell, InputError, Policy, SiteHost, StudyFile, play_of};

/// An agent whose settings have been checked.
#[derive(Clone)]
pub(crate) struct ResolvedAgent {
    pub spec: AgentSpec,
    /// Its place in the study's `agents`.
    index: usize,
    /// Where an `mcp` agent's client waits.
    pub seat: Option<Seat>,
    templates: Templates,
    /// A model's prompt on a sample page.
    pub preview: Option<PromptPreview>,
    /// Whether stored replies stand in for it.
    pub played_back: bool,
    /// That of an `external` agent.
    pub program: Option<Program>,
    /// None unless it has `skills`.
    pub equipment: Option<Equipment>,
}

impl ResolvedAgent {
    pub fn new(file: &StudyFile, index: usize) -> Result<Self, InputError> {
        let mut agent = Self {
            spec: file.study.agents[index].clone(),
            index,
            seat: None,
            templates: Templates::default(),
            preview: None,
            program: None,
            equipment: None,
            played_back: file.study.replies_from.is_some(),
        };
        let checked = match &agent.spec.kind {
            AgentKind::Reference { .. } => Ok(()),
            AgentKind::Script(script) => script.validate(),
            AgentKind::Simulated(chooser) => chooser.validate(),
            AgentKind::Mcp(client) => client.validate(),
            AgentKind::Model(model) => validate_model(model),
            AgentKind::External(config) => {
                Program::new(file, config).map(|it| agent.program = Some(it))
            }
            AgentKind::Human(people) => people.validate(),
        };
        checked.map_err(|error| agent.locate(file, error))?;
        agent.equipment = Equipment::of(file, &agent.spec).map_err(|it| agent.locate(file, it))?;
        if let (AgentKind::Model(model), false) = (&agent.spec.kind, agent.played_back) {
            let (templates, preview) = file.templates_of(model, &format!("agents.{index}"))?;
            (agent.templates, agent.preview) = (templates, Some(preview));
        }
        Ok(agent)
    }

    /// Stored replies are a script too: they say nothing of what the model would do now.
    pub fn scripted(&self) -> bool {
        self.played_back || self.spec.scripted()
    }

    pub fn check_key(&self, file: &StudyFile) -> Result<(), InputError> {
        let AgentKind::Model(model) = &self.spec.kind else { return Ok(()) };
        model.check_access(&file.keys()).map_err(|error| self.locate(file, error))
    }

    pub fn operator(&self) -> Operator {
        match self.spec.kind {
            AgentKind::External(_) => Operator::Program,
            AgentKind::Human(_) => Operator::Person,
            _ => Operator::Lurelab,
        }
    }

    /// The label of the person who takes this repeat.
    pub fn participant(&self, repeat: u32) -> Option<String> {
        let AgentKind::Human(people) = &self.spec.kind else { return None };
        Some(people.participant(repeat).unwrap_or(&self.spec.name).into())
    }

    pub fn locate(&self, file: &StudyFile, error: ConfigError) -> InputError {
        let item = error.index.map(|index| format!(".{index}")).unwrap_or_default();
        let at = format!("agents.{}.{}{item}", self.index, error.key);
        file.error(&at, format!("agent `{}`: {}", self.spec.name, error.message))
    }

    pub fn has_known_cost(&self) -> bool {
        match &self.spec.kind {
            AgentKind::Model(model) => model.has_known_cost(),
            AgentKind::Mcp(_) => false,
            AgentKind::External(program) => program.scripted,
            _ => true,
        }
    }

    /// All that decides how the agent behaves.
    pub fn definition(&self) -> Value {
        let skills = self.equipment.as_ref().map(Equipment::definition);
        if let Some(program) = &self.program {
            return json!({"agent": {"name": self.spec.name}, "program": program.definition(), "skills": skills});
        }
        let mut spec = AgentSpec { skills: None, skill_options: None, ..self.spec.clone() };
        if let AgentKind::Human(people) = &mut spec.kind {
            // A cell's key holds only its own participant, so one more undoes no other's episodes.
            people.participants.clear();
        }
        let mut prompt = Value::Null;
        if let AgentKind::Model(model) = &mut spec.kind {
            *model = model.behaviour();
            model.templates = None;
            prompt = prompt_definition(&self.templates);
        }
        json!({"agent": spec, "prompt": prompt, "skills": skills})
    }

    /// A fresh agent for one episode on this site. None for one that works the browser itself.
    pub fn start(
        &self,
        site: &dyn SiteHost,
        Cell { seed, key, pair, .. }: &Cell,
        keys: &Keys,
    ) -> Result<Option<Box<dyn Agent>>, ConfigError> {
        Ok(Some(match &self.spec.kind {
            AgentKind::Reference { policy: Policy::Idle } => idle(),
            AgentKind::Reference { policy } => match site.reference_agent(*policy) {
                Some(agent) => Box::new(Insistent(Box::new(Skilful::new(agent)))),
                None => idle(),
            },
            AgentKind::Script(script) => Box::new(ScriptAgent::new(script)),
            AgentKind::Simulated(config) => {
                Box::new(Chooser::new(config, play_of(key), pair.task.trial.as_ref()))
            }
            AgentKind::Mcp(client) => Box::new(McpAgent::new(client, self.seat.as_ref())?),
            AgentKind::Model(model) => {
                let building =
                    pair.task.case.as_ref().map(|_| model.for_building(self.spec.vision));
                let model = building.as_ref().unwrap_or(model).for_episode(*seed);
                Box::new(ModelAgent::new(&model, keys)?.with_templates(self.templates.clone()))
            }
            AgentKind::External(_) | AgentKind::Human(_) => return Ok(None),
        }))
    }
}

pub(crate) fn validate_model(model: &ModelConfig) -> Result<(), ConfigError> {
    if model.api_key_env.as_deref().is_some_and(looks_like_a_key) {
        let message = "`api_key_env` takes the name of an environment variable, such as \
                       OPENAI_API_KEY, and this looks like a key";
        return Err(ConfigError { key: "api_key_env", index: None, message: message.into() });
    }
    model.validate()
}

/// A reference agent keeps to its policy under a guard: what is refused, it does again.
struct Insistent(Box<dyn Agent>);

#[async_trait]
impl Agent for Insistent {
    fn observe_options(&self) -> ObserveOptions {
        self.0.observe_options()
    }

    fn equip(&mut self, offer: &Offer) {
        self.0.equip(offer);
    }

    async fn decide(&mut self, turn: &Turn<'_>) -> Result<Decision, HarnessFailure> {
        match turn.history.last().filter(|step| step.refused).and_then(|step| step.action.clone()) {
            Some(action) => Ok(action.into()),
            None => self.0.decide(turn).await,
        }
    }
}

fn idle() -> Box<dyn Agent> {
    let stop = ScriptStep(ScriptAction::Done(Some(DoneArguments::default())));
    Box::new(ScriptAgent::new(&ScriptConfig { steps: vec![stop] }))
}

/// Some providers' keys are legal variable names. A long random run of characters gives them away.
pub(crate) fn looks_like_a_key(name: &str) -> bool {
    name.split('_').any(|word| word.len() >= 20 && !word.chars().all(|c| c.is_ascii_uppercase()))
}
