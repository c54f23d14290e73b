//! The plan: a study's cells, in the order in which they run.

mod agents;
mod cell;
mod client;
mod conditions;
mod cost;
mod outside;
pub(crate) mod pairing;
mod reach;
mod shard;
mod sizes;
mod spreading;
mod syntax;
mod warnings;

use std::collections::HashSet;
use std::fmt;
use std::sync::Arc;

pub(crate) use cell::rank;
pub use cell::{Cell, PlannedEpisode, play_of};
pub use cost::{CostEstimate, DollarRange};
use lurelab_trace::{Arm, Episode, PlannedAgent, PlannedCondition, StudyRecord};
use serde::Serialize;
pub use shard::Shard;
pub use sizes::ComparisonSize;
use specta::Type;
pub(crate) use warnings::{at_most, list};

use crate::agent::ResolvedAgent;
use crate::edits::Resolver;
use crate::patterns::Patterns;
use crate::{Condition, DesignSummary, InputError, PatternArm, Study, StudyFile, tasks};

const MOST_EPISODES: u64 = 1_000_000;

#[derive(Clone)]
pub struct Plan {
    pub name: String,
    pub cells: Vec<Cell>,
    /// What the user should know before running, skipped pairs included.
    pub warnings: Vec<String>,
    /// Those of the warnings that name an agent which a rerun cannot play back.
    pub left_out: Vec<String>,
    /// With an entry of its own for each agent that a `vary` makes.
    pub(crate) file: StudyFile,
    /// The study as it was given.
    pub(crate) source: Study,
    planned_agents: Vec<PlannedAgent>,
    pub(crate) agents: Vec<Arc<ResolvedAgent>>,
    conditions: Vec<PlannedCondition>,
    summary: PlanSummary,
    /// The key of the one cell that an MCP client is about to play.
    seated: Option<String>,
    /// The keys of the cells that a cluster's job is to play.
    chosen: Option<HashSet<String>>,
    /// The episode whose cell is to be run again, outside the rates.
    pub(crate) again_of: Option<String>,
}

/// A task that does not run under a condition, because it cannot meet the condition's patterns.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Type)]
pub struct Skip {
    pub task: String,
    pub condition: String,
}

/// What the launcher shows before a run.
#[derive(Debug, Clone, PartialEq, Serialize, Type)]
pub struct PlanSummary {
    pub agents: u32,
    pub tasks: u32,
    /// Those that prompt files bring are included.
    pub conditions: Vec<Condition>,
    pub episodes: u32,
    pub skipped: Vec<Skip>,
    /// The tasks that have no checks.
    pub unscored: Vec<String>,
    /// The next number of repeats that fills every counterbalancing block, if this one does not.
    pub balanced_repeats: Option<u32>,
    pub sizes: Vec<ComparisonSize>,
    /// One for each item of `tasks` that has `choice`.
    pub designs: Vec<DesignSummary>,
    /// Those that the other fields do not already tell.
    pub warnings: Vec<String>,
}

impl StudyFile {
    /// Checks the whole study, reads the files that it refers to, and lays out its cells.
    pub fn plan(&self) -> Result<Plan, InputError> {
        self.validate()?;
        let mut left_out = Vec::new();
        let (crossed, levels) = self.crossed(&mut left_out)?;
        crossed.validate()?;
        crossed.lay_out(self.study.clone(), levels, left_out)
    }

    fn lay_out(
        &self,
        source: Study,
        levels: Vec<agents::Levels>,
        left_out: Vec<String>,
    ) -> Result<Plan, InputError> {
        let mut warnings = left_out.clone();
        let catalogue = Patterns::of_arena();
        let agents =
            (0..self.study.agents.len()).map(|i| ResolvedAgent::new(self, i).map(Arc::new));
        let agents: Vec<_> = agents.collect::<Result<_, _>>()?;
        let mut resolver = Resolver::new(self);
        let (tasks, designs) = tasks::resolve(self, &catalogue, &mut resolver, &mut warnings)?;
        let tasks: Vec<_> = tasks.into_iter().map(Arc::new).collect();
        let declared = conditions::resolve(self, &catalogue)?;
        let edits = declared.iter().enumerate().map(|(index, condition)| {
            resolver.resolve(&format!("conditions.{index}.edits"), &condition.edits).map(Arc::new)
        });
        let edits: Vec<_> = edits.collect::<Result<_, _>>()?;
        let pairing = pairing::pair(self, &tasks, (&declared, &edits), &catalogue)?;
        self.check_size(&pairing)?;

        let mut unscored: Vec<String> =
            tasks.iter().filter(|t| !t.scored()).map(|t| t.id.clone()).collect();
        unscored.sort();
        unscored.dedup();
        warnings.extend(warnings::about_design(&self.study, &agents, &tasks));
        warnings.extend(warnings::about_guard(self, &agents));
        warnings.extend(crate::skills::warnings(&self.study, &agents));
        warnings.extend(warnings::about_judge(&self.study, &tasks));
        warnings.extend(crate::building::review(self, &agents, &tasks)?);
        warnings.extend(client::about_clients(&self.study));
        warnings.extend(outside::review(self, &agents)?);
        let balanced_repeats = warnings::balanced_repeats(&self.study, &pairing);
        let mut gaps = warnings::about_gaps(&self.study, &pairing);
        gaps.extend(warnings::about_unscored(&tasks));
        gaps.extend(balanced_repeats.map(warnings::about_balance));
        let conditions: Vec<_> =
            pairing.conditions.iter().map(|it| planned(it, &pairing)).collect();
        warnings.extend(warnings::about_controls(&conditions));
        let cells = cell::lay_out(&self.study, &agents, &pairing.tasks);
        Ok(Plan {
            name: self.study.name.clone(),
            warnings: warnings.iter().cloned().chain(gaps).collect(),
            summary: PlanSummary {
                agents: agents.len() as u32,
                tasks: pairing.tasks.iter().filter(|t| !t.by_condition.is_empty()).count() as u32,
                conditions: pairing.conditions,
                episodes: cells.len() as u32,
                skipped: pairing.skipped,
                unscored,
                balanced_repeats,
                sizes: sizes::sizes(&cells),
                designs,
                warnings,
            },
            cells,
            file: self.clone(),
            source,
            left_out,
            planned_agents: agents
                .iter()
                .zip(levels)
                .map(|(it, at)| agents::record(it, at))
                .collect(),
            agents,
            conditions,
            seated: None,
            chosen: None,
            again_of: None,
        })
    }

    fn check_size(&self, pairing: &pairing::Pairing) -> Result<(), InputError> {
        let counts =
            || pairing.tasks.iter().flat_map(|t| t.by_condition.values()).map(|p| p.len() as u64);
        let repeats = u64::from(self.study.repeats);
        let episodes =
            (counts().sum::<u64>() * self.study.agents.len() as u64).saturating_mul(repeats);
        if episodes == 0 {
            let message = "none of the tasks can meet these patterns, so there is nothing to run";
            return Err(self.error("conditions", message));
        }
        if episodes > MOST_EPISODES {
            let message = format!(
                "this makes {episodes} episodes, and a study may have {MOST_EPISODES}; lower `repeats`"
            );
            return Err(self.error("repeats", message));
        }
        let seeds = counts().max().unwrap_or(1) * repeats;
        if u64::from(self.study.seed) + seeds - 1 > u64::from(u32::MAX) {
            return Err(self
                .error("seed", format!("`seed` plus the last repeat must not pass {}", u32::MAX)));
        }
        Ok(())
    }
}

fn planned(condition: &Condition, pairing: &pairing::Pairing) -> PlannedCondition {
    let edits = &pairing.edits[&condition.name];
    let own = edits.patterns.iter().map(|it| PatternArm::new(&it.id, it.arm));
    let plain = Some(edits.plain_definition()).filter(|it| !it.is_null());
    PlannedCondition {
        name: condition.name.clone(),
        patterns: condition
            .patterns
            .iter()
            .cloned()
            .chain(own)
            .filter(|it| it.arm != Arm::Off)
            .collect(),
        measures: pairing.measures[&condition.name].clone(),
        edits: plain.map(|it| hex::encode(cell::hash_json(it))),
    }
}

impl Plan {
    /// The cells of one shard, or all of them, less those that wait for an MCP client.
    pub fn shard(&self, shard: Option<Shard>) -> impl Iterator<Item = &Cell> {
        let played = self.cells.iter().filter(|cell| {
            self.plays(cell) && self.chosen.as_ref().is_none_or(|it| it.contains(&cell.key))
        });
        played.filter(move |cell| shard.is_none_or(|shard| shard.holds(cell.block)))
    }

    /// The plan of one extra attempt at an episode's cell, or why there can be none.
    pub fn again(mut self, episode: &Episode) -> Result<Self, String> {
        self.cells.retain(|cell| play_of(&cell.key) == play_of(&episode.cell_key));
        let Some(cell) = self.cells.first() else {
            return Err("its study, or a file that the study uses, has changed since it ran".into());
        };
        if !self.plays(cell) {
            return Err("its agent is an MCP client, which Lurelab cannot start".into());
        }
        self.agents = vec![cell.agent.clone()];
        Ok(Self { again_of: Some(episode.id.clone()), ..self })
    }

    /// What its paths are relative to.
    pub fn dir(&self) -> &std::path::Path {
        &self.file.dir
    }

    /// In dollars, over all its runs.
    pub fn budget(&self) -> Option<f64> {
        self.file.study.limits.dollars
    }

    pub fn summary(&self) -> PlanSummary {
        self.summary.clone()
    }

    /// Fails if a model's `api_key_env` names a variable that is not set. A dry run needs none.
    pub fn check_keys(&self) -> Result<(), InputError> {
        self.check_access()?;
        if self.file.study.replies_from.is_some() {
            return Ok(());
        }
        if self.seated.is_none() {
            self.agents.iter().try_for_each(|agent| agent.check_key(&self.file))?;
        }
        self.check_judge_key()?;
        self.check_guard_key()
    }

    pub fn check_guard_key(&self) -> Result<(), InputError> {
        let Some(guard) = self.file.guard_in_use() else { return Ok(()) };
        guard.check_access(&self.file.keys()).map_err(|error| self.file.guard_error(&error))
    }

    pub(crate) fn record(&self) -> StudyRecord {
        StudyRecord {
            name: self.name.clone(),
            replies_from: self.file.study.replies_from.clone(),
            source: self.concealed_source(),
            base_folder: self.file.dir.display().to_string(),
            lurelab_version: env!("CARGO_PKG_VERSION").into(),
            agents: self.planned_agents.clone(),
            conditions: self.conditions.clone(),
            ..StudyRecord::default()
        }
    }
}

impl fmt::Debug for Plan {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Plan").field(&self.name).field(&self.summary).finish()
    }
}
