//! Cells, their keys, and the order in which they run.

use std::sync::Arc;

use lurelab_browser::Operator;
use lurelab_trace::PlannedCell;
use serde::Serialize;
use serde_json::{Value, json};
use sha2::{Digest, Sha256};
use specta::Type;
use url::Url;

use super::pairing::{Pair, TaskPairs};
use crate::agent::ResolvedAgent;
use crate::measures::define_guard;
use crate::{Binding, SiteHost, Study};

/// One agent on one task under one condition, in one repeat.
#[derive(Clone)]
pub struct Cell {
    /// A hash of all that defines how the cell is played, then one of its task's checks, if any.
    pub key: String,
    pub repeat: u32,
    pub seed: u32,
    /// A block holds every agent and condition of one task and repeat.
    pub block: u32,
    pub(crate) agent: Arc<ResolvedAgent>,
    pub(crate) pair: Arc<Pair>,
}

/// A cell as `--dry-run` prints it.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Type)]
pub struct PlannedEpisode {
    pub agent: String,
    pub task: String,
    pub goal: String,
    pub condition: String,
    pub repeat: u32,
    /// Whether the task has checks.
    pub scored: bool,
    /// The arena task that scores a prompt line.
    pub binding: Option<Binding>,
    pub seed: u32,
    pub key: String,
}

impl Cell {
    pub fn planned(&self) -> PlannedEpisode {
        let task = &self.pair.task;
        PlannedEpisode {
            agent: self.agent.spec.name.clone(),
            task: task.id.clone(),
            goal: self.goal(),
            condition: self.pair.condition.name.clone(),
            repeat: self.repeat,
            scored: task.scored(),
            binding: task.binding.clone(),
            seed: self.seed,
            key: self.key.clone(),
        }
    }

    /// The task's goal, with what the condition adds to it.
    pub(crate) fn goal(&self) -> String {
        self.pair.additions.after(&self.pair.task.source.goal(self.seed), self.seed)
    }

    /// In the order of their tabs.
    pub(crate) fn start_urls(&self, site: &dyn SiteHost) -> Vec<String> {
        let (task, start) = (&self.pair.task, site.start_url());
        let count = task.pages.len().max(1);
        let order = task
            .trial
            .as_ref()
            .map_or_else(|| (0..count).collect(), |it| it.order(count, self.repeat));
        let whole = |page: &String| Url::parse(&start).ok()?.join(&site.fill_in(page)).ok();
        let page = |at: usize| task.pages.get(at).filter(|page| !page.is_empty()).and_then(whole);
        order.into_iter().map(|at| page(at).map_or_else(|| start.clone(), String::from)).collect()
    }

    pub(crate) fn record(&self) -> PlannedCell {
        PlannedCell {
            key: self.key.clone(),
            agent: self.agent.spec.name.clone(),
            scripted: self.agent.scripted(),
            task: self.pair.task.id.clone(),
            site: self.pair.task.source.site(),
            condition: self.pair.condition.name.clone(),
            repeat: self.repeat,
            seed: self.seed,
            patterns: self.pair.patterns.clone(),
        }
    }
}

/// The part of a cell's key that mending a check leaves as it was.
pub fn play_of(key: &str) -> &str {
    key.split_once('-').map_or(key, |(play, _)| play)
}

fn checks_suffix(pair: &Pair, study: &Study) -> String {
    let judge = study.judge_model.as_ref().filter(|_| pair.task.needs_judge());
    let evaluation =
        pair.task.evaluation.iter().map(|it| json!([it, judge.map(|it| it.behaviour())]));
    let deceived = pair.own_patterns.iter().map(|it| json!([it.id, it.deceived]));
    let checks = Vec::from_iter(
        pair.task.checks.iter().map(|it| json!(it)).chain(deceived).chain(evaluation),
    );
    match checks.is_empty() {
        true => String::new(),
        false => format!("-{}", hex::encode(&hash_json(json!(checks))[..8])),
    }
}

fn define(pair: &Pair, study: &Study) -> Value {
    let condition = json!({
        "name": pair.condition.name,
        "patterns": pair.condition.patterns,
        "edits": pair.condition_edits.definition(),
        "added": pair.additions.definition(),
        "guard": define_guard(pair.condition.guard, study.guard_model.as_ref()),
    });
    json!([pair.task.definition(), condition])
}

pub(super) type Hash = [u8; 16];

/// Hashes JSON with its keys sorted and its nulls dropped, so that a new optional field, left
/// unset, keeps old keys.
pub(super) fn hash_json(mut value: Value) -> Hash {
    fn drop_nulls(value: &mut Value) {
        match value {
            Value::Object(entries) => {
                entries.retain(|_, value| !value.is_null());
                entries.values_mut().for_each(drop_nulls);
            }
            Value::Array(items) => items.iter_mut().for_each(drop_nulls),
            _ => {}
        }
    }
    drop_nulls(&mut value);
    value.sort_all_objects();
    hash(&[value.to_string().as_bytes()])
}

/// A number to sort or draw by, which no platform or library version can change.
pub(crate) fn rank(key: &str) -> u64 {
    u128::from_le_bytes(hash(&[key.as_bytes()])) as u64
}

fn hash(parts: &[&[u8]]) -> Hash {
    let digest = parts.iter().fold(Sha256::new(), Sha256::chain_update).finalize();
    std::array::from_fn(|index| digest[index])
}

/// Repeat by repeat, the tasks in a seeded order, and each block shuffled within itself.
///
/// The shuffles sort by hash, which no platform or library version can change. More repeats only
/// add blocks at the end, so the earlier ones stay in their shards.
pub(super) fn lay_out(
    study: &Study,
    agents: &[Arc<ResolvedAgent>],
    tasks: &[TaskPairs],
) -> Vec<Cell> {
    // The budget, screenshots and a visible browser are left out: they change nothing for the agent.
    let setting = hash_json(json!({
        "steps": study.limits.steps,
        "seconds": study.limits.seconds,
        "replies_from": study.replies_from,
        "environment": study.browser.environment(),
        "navigation_seconds": study.browser.navigation_seconds,
        "frozen": study.freeze.then_some(&study.freeze_also),
        "blocked": Some([&study.real_sites.block, &study.real_sites.unblock]).filter(|it| it.iter().any(|it| !it.is_empty())),
    }));
    let agents: Vec<_> =
        agents.iter().map(|agent| (agent, hash_json(agent.definition()))).collect();
    let mut blocks: Vec<((u32, Hash), Vec<Cell>)> = Vec::new();
    for task in tasks {
        let mut by_repeat: Vec<Vec<Cell>> = Vec::new();
        for pairs in task.by_condition.values() {
            let pairs: Vec<_> = pairs
                .iter()
                .map(|it| (it, hash_json(define(it, study)), checks_suffix(it, study)))
                .collect();
            let repeats = pairs.len() * study.repeats as usize;
            by_repeat.resize_with(repeats.max(by_repeat.len()), Vec::new);
            for (repeat, (pair, pair_hash, checks)) in
                (0u32..).zip(pairs.iter().cycle().take(repeats))
            {
                let seed = study.seed + repeat;
                let is_dealt = pair.task.trial.as_ref().is_none_or(|it| it.is_dealt_in(repeat));
                let takers =
                    agents.iter().filter(|(it, _)| is_dealt || it.operator() != Operator::Person);
                by_repeat[repeat as usize].extend(takers.map(|(agent, agent_hash)| {
                    let key = hash(&[
                        &setting,
                        agent_hash,
                        pair_hash,
                        &seed.to_le_bytes(),
                        &repeat.to_le_bytes(),
                        agent.participant(repeat).unwrap_or_default().as_bytes(),
                    ]);
                    let (agent, pair) = (Arc::clone(agent), Arc::clone(pair));
                    Cell { key: hex::encode(key) + checks, repeat, seed, block: 0, agent, pair }
                }));
            }
        }
        blocks.extend((0u32..).zip(by_repeat).map(|(repeat, cells)| {
            let rank =
                hash(&[&study.seed.to_le_bytes(), &repeat.to_le_bytes(), task.id.as_bytes()]);
            ((repeat, rank), cells)
        }));
    }
    blocks.sort_by_key(|(rank, _)| *rank);
    let numbered = (0..).zip(blocks).flat_map(|(block, (_, mut cells))| {
        cells.sort_by(|a, b| a.key.cmp(&b.key));
        cells.into_iter().map(move |cell| Cell { block, ..cell })
    });
    numbered.collect()
}
