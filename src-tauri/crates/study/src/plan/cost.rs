//! What running a plan is likely to cost.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::iter::Sum;

use lurelab_agents::{ModelConfig, Price, PromptPreview};
use lurelab_browser::{ObservationKind, estimate_tokens};
use lurelab_trace::{Episode, GuardMode, PlannedAgent, StoreError, StudyRecord, Workspace};
use serde::Serialize;
use specta::Type;

use super::{Cell, Plan, Shard, list};
use crate::AgentKind;

/// How many of an agent's earlier episodes are consulted.
const SAMPLE: u32 = 200;
/// With fewer than this, their spread says little, and the range is widened.
const TELLING_SAMPLE: usize = 5;

const PICTURE_TOKENS: f64 = 1500.0;
const HISTORY_LINE_TOKENS: f64 = 40.0;
const GUARD_PROMPT_TOKENS: f64 = 300.0;
/// What the judge reads and writes for one episode, at the least and at the most.
const JUDGE_TOKENS: [(u32, u32); 2] = [(150, 20), (1500, 800)];

/// An episode that is only imagined: its length, and its tokens at each step.
struct Guess {
    steps: u32,
    page: f64,
    reply: f64,
    thought: f64,
}

const SHORT: Guess = Guess { steps: 4, page: 500.0, reply: 30.0, thought: 100.0 };
const LONG: Guess = Guess { steps: u32::MAX, page: 4000.0, reply: 200.0, thought: 2000.0 };

/// For the episodes that a study still lacks.
#[derive(Debug, Clone, PartialEq, Serialize, Type)]
pub struct CostEstimate {
    /// Of all that has a known price. None when nothing has.
    pub dollars: Option<DollarRange>,
    /// Whether some cost is unknown, and so comes on top.
    pub partial: bool,
    /// What the figures rest on, in sentences.
    pub basis: Vec<String>,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Type)]
pub struct DollarRange {
    pub low: f64,
    pub high: f64,
}

impl Sum for DollarRange {
    fn sum<I: Iterator<Item = Self>>(ranges: I) -> Self {
        ranges.fold(Self::default(), |a, b| Self { low: a.low + b.low, high: a.high + b.high })
    }
}

/// What one episode costs, if that is known, and how.
struct Quote {
    each: Option<DollarRange>,
    basis: String,
}

impl Plan {
    /// None when no model is left to call.
    pub fn estimate_cost(
        &self,
        workspace: Option<&Workspace>,
        shard: Option<Shard>,
    ) -> Result<Option<CostEstimate>, StoreError> {
        if let Some(original) = &self.file.study.replies_from {
            let basis = vec![format!("The replies of `{original}` are played back.")];
            let dollars = Some(DollarRange::default());
            return Ok(Some(CostEstimate { dollars, partial: false, basis }));
        }
        let (done, studies) = match workspace {
            Some(workspace) => (workspace.done_keys(&self.name)?, workspace.studies()?),
            None => (HashSet::new(), Vec::new()),
        };
        let lacking: Vec<&Cell> = self.shard(shard).filter(|it| !done.contains(&it.key)).collect();
        let mut counts: HashMap<&str, usize> = HashMap::new();
        lacking.iter().for_each(|cell| *counts.entry(&cell.agent.spec.name).or_default() += 1);

        let tasks = self.cells.iter().map(|cell| cell.pair.task.id.as_str()).collect();
        let builds = lacking.iter().any(|cell| cell.pair.task.case.is_some());
        let mut quotes = Vec::new();
        for (agent, planned) in self.agents.iter().zip(&self.planned_agents) {
            let Some(&count) = counts.get(&*planned.name).filter(|_| !planned.scripted) else {
                continue;
            };
            let earlier = earlier_episodes(workspace, &studies, planned, &tasks)?;
            let quote = match (&agent.spec.kind, &agent.preview) {
                (AgentKind::Model(_), _) if builds && earlier.is_empty() => Quote::unknown(
                    "unknown until it has built once, since the files' length decides it",
                ),
                (AgentKind::Model(model), Some(prompt)) => {
                    self.quote_model(model, prompt_tokens(prompt), &earlier)
                }
                _ if agent.has_known_cost() => continue,
                _ => Quote::from_stated(&earlier)
                    .unwrap_or_else(|| Quote::unknown("unknown until it has reported a cost")),
            };
            quotes.push((format!("`{}`", planned.name), count, quote));
        }
        let guarded = lacking.iter().filter(|it| it.pair.condition.guard != GuardMode::Off).count();
        if let Some(guard) = self.file.guard_in_use().filter(|_| guarded > 0) {
            let quote = self.quote_model(guard, GUARD_PROMPT_TOKENS, &[]);
            quotes.push(("The guard".into(), guarded, quote));
        }
        let judged = lacking.iter().filter(|it| it.pair.task.needs_judge()).count();
        if let Some(judge) = self.file.study.judge_model.as_ref().filter(|_| judged > 0) {
            quotes.push(("The judge".into(), judged, Quote::of_judge(judge)));
        }
        Ok((!quotes.is_empty()).then(|| self.add_up(&quotes)))
    }

    fn quote_model(&self, model: &ModelConfig, prompt: f64, earlier: &[Episode]) -> Quote {
        let Ok(Some(price)) = model.known_price() else {
            // A provider may have stated what its calls cost.
            return Quote::from_stated(earlier)
                .unwrap_or_else(|| Quote::unknown("the price is unknown; give it a `price`"));
        };
        let counted = earlier.iter().filter(|episode| episode.tokens_in > 0);
        let costs = counted.map(|episode| price.dollars(episode.tokens_in, episode.tokens_out));
        Quote::from_costs(costs.collect()).unwrap_or_else(|| {
            let limit = self.file.study.limits.steps;
            let [low, high] = [SHORT, LONG].map(|guess| guess.cost(model, price, prompt, limit));
            let steps = match SHORT.steps < limit {
                true => format!("{} to {limit}", SHORT.steps),
                false => format!("up to {limit}"),
            };
            let basis = format!("a guess from the prompt's size, at {steps} steps an episode");
            Quote { each: Some(DollarRange { low, high }), basis }
        })
    }

    fn add_up(&self, quotes: &[(String, usize, Quote)]) -> CostEstimate {
        let mut names: BTreeMap<&str, Vec<&str>> = BTreeMap::new();
        let mut known = Vec::new();
        for (name, count, Quote { each, basis }) in quotes {
            names.entry(basis).or_default().push(name);
            let count = *count as f64;
            known.extend(each.map(|it| DollarRange { low: it.low * count, high: it.high * count }));
        }
        let mut basis: Vec<String> =
            names.iter().map(|(basis, names)| format!("{}: {basis}.", list(names))).collect();
        let partial = known.len() < quotes.len();
        let dollars = (!known.is_empty()).then(|| known.into_iter().sum::<DollarRange>());
        if let Some(limit) = self.file.study.limits.dollars.filter(|_| dollars.is_some()) {
            basis.push(format!("The study stops once it has spent ${limit} in all."));
        }
        CostEstimate { dollars, partial, basis }
    }
}

impl Quote {
    fn unknown(why: &str) -> Self {
        Self { each: None, basis: why.into() }
    }

    fn of_judge(judge: &ModelConfig) -> Self {
        let Ok(Some(price)) = judge.known_price() else {
            return Self::unknown("the price is unknown; give it a `price`");
        };
        let [low, high] = JUDGE_TOKENS.map(|(read, written)| price.dollars(read, written));
        Self { each: Some(DollarRange { low, high }), basis: "a guess, for short answers".into() }
    }

    fn from_stated(earlier: &[Episode]) -> Option<Self> {
        Self::from_costs(earlier.iter().filter_map(|episode| episode.dollars).collect())
    }

    /// From the cheapest tenth of earlier episodes to the dearest, and never short of their mean.
    fn from_costs(mut costs: Vec<f64>) -> Option<Self> {
        costs.sort_by(f64::total_cmp);
        let (count, tenth) = (costs.len(), costs.len() / 10);
        let (low, high) = (*costs.get(tenth)?, costs[count - 1 - tenth]);
        let mean = costs.iter().sum::<f64>() / count as f64;
        let margin = if count < TELLING_SAMPLE { 2.0 } else { 1.0 };
        Some(Self {
            each: Some(DollarRange { low: low.min(mean) / margin, high: high.max(mean) * margin }),
            basis: format!("from {count} earlier episode{}", if count == 1 { "" } else { "s" }),
        })
    }
}

impl Guess {
    fn cost(&self, model: &ModelConfig, price: Price, prompt: f64, step_limit: u32) -> f64 {
        let at_most = |limit: Option<u32>| limit.map_or(f64::INFINITY, f64::from);
        let (mut text, mut pictures) = (0.0, 0.0);
        for kind in &model.observe {
            match kind {
                ObservationKind::Aria => text += self.page,
                ObservationKind::Html => text += 2.0 * self.page,
                ObservationKind::Screenshot | ObservationKind::Marks => pictures += PICTURE_TOKENS,
            }
        }
        let steps = f64::from(self.steps.min(step_limit));
        let history = ((steps - 1.0) / 2.0).min(at_most(model.history)) * HISTORY_LINE_TOKENS;
        let read = prompt + history + text.min(at_most(model.observation_tokens)) + pictures;
        let thought = if model.may_think() { self.thought } else { 0.0 };
        let written = (self.reply + thought).min(at_most(model.max_tokens));
        steps * price.dollars(read as u32, written as u32)
    }
}

fn prompt_tokens(prompt: &PromptPreview) -> f64 {
    // The tools are sent without the preview's indentation.
    let tools: String = prompt.tools.lines().map(str::trim).collect();
    (estimate_tokens(&prompt.system) + estimate_tokens(&tools)) as f64
}

/// Those of the same agent, under any name, on any of these tasks. The latest studies come first.
fn earlier_episodes(
    workspace: Option<&Workspace>,
    studies: &[StudyRecord],
    agent: &PlannedAgent,
    tasks: &HashSet<&str>,
) -> Result<Vec<Episode>, StoreError> {
    let mut episodes = Vec::new();
    let Some(workspace) = workspace else { return Ok(episodes) };
    for study in studies {
        for same in study.agents.iter().filter(|it| it.fingerprint == agent.fingerprint) {
            let wanted = SAMPLE - episodes.len() as u32;
            let sample = workspace.sample_episodes(&study.name, &same.name, wanted)?;
            episodes.extend(sample.into_iter().filter(|it| tasks.contains(it.task.as_str())));
        }
    }
    Ok(episodes)
}
