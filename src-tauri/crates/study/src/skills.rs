//! An agent's `skills`: the library as it stood when the study was planned.

use std::collections::BTreeSet;
use std::sync::Arc;

use async_trait::async_trait;
use lurelab_agents::{
    Adviser, Agent, ConfigError, Decision, HarnessFailure, Offer, PastStep, ToolSpec, Turn,
};
use lurelab_browser::ObserveOptions;
use lurelab_secrets::Keys;
use lurelab_skills::{Belt, Kit, Kitted, Library, Retrieval, SkillOptions, Testing};
use lurelab_trace::Action;
use serde_json::{Value, json};

use crate::agent::ResolvedAgent;
use crate::plan::list;
use crate::{AgentKind, AgentSpec, Cell, Plan, Study, StudyFile, arena};

#[derive(Clone)]
pub(crate) struct Equipment {
    kit: Arc<Kit>,
    options: SkillOptions,
    testing: Testing,
    /// How many skills the library holds back.
    withheld: usize,
    /// Those on which its skills were written or tested.
    seeds: BTreeSet<u32>,
}

impl Equipment {
    pub fn of(file: &StudyFile, agent: &AgentSpec) -> Result<Option<Self>, ConfigError> {
        let Some(written) = &agent.skills else { return Ok(None) };
        let wrong = |key, message: String| ConfigError { key, index: None, message };
        let mut options = agent.skill_options.unwrap_or_default();
        match agent.kind {
            _ if written.trim().is_empty() => {
                return Err(wrong("skills", "`skills` is empty: give a library's folder".into()));
            }
            AgentKind::Human(_) | AgentKind::Simulated(_) => {
                return Err(wrong("skills", "this kind of agent cannot call `skills`".into()));
            }
            AgentKind::Model(_) => {}
            _ if options.recovery || options.reference_only => {
                let message = "`recovery` and `reference_only` need an agent of `kind: model`";
                return Err(wrong("skill_options", message.into()));
            }
            // A client is told of its tools once, before it knows any goal.
            AgentKind::Mcp(_) => options.retrieval = Retrieval::All,
            _ => {}
        }
        let shelf = Library::open(&file.resolve(written)).and_then(|library| library.read());
        let shelf = shelf.map_err(|error| wrong("skills", error.to_string()))?;
        if let Some(mistake) = shelf.mistakes.first() {
            return Err(wrong("skills", mistake.to_string()));
        }
        let kit = Arc::new(Kit::new(&shelf, options.unverified));
        let withheld = shelf.entries.len() - kit.skills.len();
        Ok(Some(Self { kit, options, testing: Testing::No, withheld, seeds: shelf.seeds() }))
    }

    /// It holds no path, so that a study keeps its keys when it moves.
    pub fn definition(&self) -> Value {
        json!({"kit": self.kit.digest(), "options": self.options})
    }

    pub fn belt(&self, cell: &Cell, keys: &Keys) -> Result<Belt, ConfigError> {
        let adviser = match &cell.agent.spec.kind {
            AgentKind::Model(model) if !cell.agent.played_back => {
                Some(Adviser::new(&model.for_episode(cell.seed), keys)?)
            }
            _ => None,
        };
        let here = cell.pair.task.source.site();
        let fits =
            |it: &&Kitted| it.site.as_ref().is_none_or(|own| arena::may_be_one_site(own, &here));
        let skills = self.kit.skills.iter().filter(|it| self.testing == Testing::Yes || fits(it));
        Ok(Belt::new(skills.cloned().collect(), self.options, adviser, self.testing))
    }
}

impl Plan {
    /// Those of its warnings that are about libraries.
    pub fn skill_warnings(&self) -> Vec<String> {
        warnings(&self.file.study, &self.agents)
    }

    /// All the skills that the agent of this name may be offered.
    pub fn skills_of(&self, agent: &str) -> Vec<ToolSpec> {
        let equipment =
            self.agents.iter().filter(|it| it.spec.name == agent).flat_map(|it| &it.equipment);
        equipment.flat_map(|it| &it.kit.skills).map(|it| it.skill.tool()).collect()
    }
}

impl Cell {
    /// The cell with these skills in place of its agent's own.
    pub fn equipped(mut self, kit: Kit, options: SkillOptions, testing: Testing) -> Self {
        let equipment =
            Equipment { kit: kit.into(), options, testing, withheld: 0, seeds: BTreeSet::new() };
        Arc::make_mut(&mut self.agent).equipment = Some(equipment);
        self
    }
}

pub(crate) fn warnings(study: &Study, agents: &[Arc<ResolvedAgent>]) -> Vec<String> {
    let mut warnings = Vec::new();
    for (agent, it) in agents.iter().filter_map(|it| Some((&it.spec, it.equipment.as_ref()?))) {
        let name = &agent.name;
        warnings.extend(match (it.kit.skills.len(), it.withheld) {
            (0, 0) => Some(format!("the library of `{name}` is empty, so it runs without skills")),
            (_, 0) => None,
            (offered, withheld) => Some(format!(
                "`{name}` gets {offered} of its library's {} skills: the rest are unverified or failing",
                offered + withheld
            )),
        });
        let shared = it.seeds.range(study.seed..study.seed.saturating_add(study.repeats));
        let shared = Vec::from_iter(shared.map(u32::to_string));
        if !shared.is_empty() {
            warnings.push(format!(
                "the skills of `{name}` were learned on seeds that this study runs on too ({}), \
                 which favours them: set another `seed`",
                list(&shared)
            ));
        }
    }
    warnings
}

/// A reference agent calls the skill whose `@goal` is its goal, and trusts it. If that fails, it
/// returns to its start and takes its own route.
pub(crate) struct Skilful {
    route: Box<dyn Agent>,
    call: Option<Action>,
    start: String,
}

impl Skilful {
    pub fn new(route: Box<dyn Agent>) -> Self {
        Self { route, call: None, start: String::new() }
    }
}

#[async_trait]
impl Agent for Skilful {
    fn observe_options(&self) -> ObserveOptions {
        self.route.observe_options()
    }

    fn equip(&mut self, offer: &Offer) {
        self.call.clone_from(&offer.for_goal);
    }

    async fn decide(&mut self, turn: &Turn<'_>) -> Result<Decision, HarnessFailure> {
        if let Some(call) = self.call.take() {
            self.start.clone_from(&turn.observation.url);
            return Ok(call.into());
        }
        match turn.history.last() {
            Some(PastStep { action: Some(Action::Skill { .. }), error, returned, .. }) => {
                Ok(match error {
                    None => Action::Done { answer: returned.clone() }.into(),
                    Some(_) => Action::Goto { url: self.start.clone() }.into(),
                })
            }
            _ => self.route.decide(turn).await,
        }
    }
}
