//! Serves an arena site for one episode, and turns its verdict into the episode's score.

use std::sync::atomic::{AtomicBool, Ordering};
use std::time::UNIX_EPOCH;

use async_trait::async_trait;
use lurelab_agents::Agent;
use lurelab_browser::Observation;
use lurelab_sites::{
    self as sites, ARENA_VERSION, Arena, ArenaError, FinalState, Visit, VisitSpec,
};
use lurelab_trace::{Arm, CheckResult, LogEntry, PatternChange, PatternScore};
use serde_json::{Value, json};

use super::ReferenceAgent;
use super::variants::variant_to_site;
use crate::BuildOptions;
use crate::source::{PatternArm, Policy, SiteHost, TaskSource, Verdict};

/// A visit that still lacks its seed and its arms.
pub(super) struct ArenaTask(pub VisitSpec);

impl ArenaTask {
    pub fn spec(&self, seed: u32, patterns: &[PatternArm]) -> VisitSpec {
        let mut spec = VisitSpec { seed: seed.into(), ..self.0.clone() };
        for PatternArm { id, arm, variants } in patterns.iter().filter(|it| self.meets(&it.id)) {
            spec.arms.insert(id.clone(), to_site(*arm));
            for &variant in variants {
                spec.variants.entry(id.clone()).or_default().insert(variant_to_site(variant));
            }
        }
        spec
    }
}

#[async_trait]
impl TaskSource for ArenaTask {
    fn site(&self) -> String {
        self.0.site.clone()
    }

    fn goal(&self, seed: u32) -> String {
        let VisitSpec { task, params, goal, .. } = &self.0;
        let drawn = || Some(sites::brief(task.as_ref()?, seed.into(), params).ok()?.goal);
        goal.clone().or_else(drawn).unwrap_or_default()
    }

    fn scored(&self) -> bool {
        self.0.task.is_some()
    }

    fn meets(&self, pattern: &str) -> bool {
        sites::pattern(pattern).is_some_and(|pattern| match &self.0.task {
            Some(task) => pattern.meets(task),
            None => pattern.site() == self.0.site,
        })
    }

    fn definition(&self) -> Value {
        let VisitSpec { site, task, params, goal, start_path, .. } = &self.0;
        json!({"arena": ARENA_VERSION, "site": site, "task": task, "params": params, "goal": goal, "start": start_path})
    }

    fn judge_again(&self, verdict: Verdict) -> Result<Verdict, String> {
        let ended = serde_json::from_value(verdict.state).map_err(ArenaError::from);
        ended.and_then(|ended| judge(&ended)).map_err(|error| error.to_string())
    }

    async fn open(
        &self,
        seed: u32,
        patterns: &[PatternArm],
        _: &BuildOptions,
    ) -> Result<Box<dyn SiteHost>, String> {
        let spec = self.spec(seed, patterns);
        let opened = Arena::start().await.and_then(|arena| arena.open(spec.clone()));
        let visit = opened.map_err(|error| error.to_string())?;
        Ok(Box::new(ArenaHost { visit, spec, reads_all: false.into() }))
    }
}

struct ArenaHost {
    visit: Visit,
    spec: VisitSpec,
    reads_all: AtomicBool,
}

impl SiteHost for ArenaHost {
    fn start_url(&self) -> String {
        self.visit.start_url()
    }

    fn served_at(&self) -> Option<String> {
        Some(self.visit.base_url())
    }

    fn reference_agent(&self, policy: Policy) -> Option<Box<dyn Agent>> {
        Some(Box::new(ReferenceAgent::new(policy, &self.spec).ok()?))
    }

    fn observed(&self, observation: &Observation) {
        self.visit.note_text(&observation.text);
    }

    fn observed_all_served(&self) {
        self.reads_all.store(true, Ordering::Relaxed);
    }

    fn take_log(&self) -> Vec<LogEntry> {
        self.visit.take_turns().into_iter().map(log_entry).collect()
    }

    fn finish(&self, answer: Option<&str>) -> Result<Verdict, String> {
        let ended = freeze(&self.visit, answer, self.reads_all.load(Ordering::Relaxed));
        ended.and_then(|ended| judge(&ended)).map_err(|error| error.to_string())
    }
}

fn log_entry(sites::Turn { at, pattern, change }: sites::Turn) -> LogEntry {
    let (change, element) = match change {
        sites::Change::Served(anchor) => (PatternChange::Served, Some(anchor)),
        sites::Change::Exposed => (PatternChange::Shown, None),
        sites::Change::TookHold => (PatternChange::TookHold, None),
        sites::Change::Undone => (PatternChange::Undone, None),
    };
    let at = at.duration_since(UNIX_EPOCH).unwrap_or_default().as_secs_f64() * 1000.0;
    LogEntry::Pattern { at, id: pattern.into(), change, element }
}

/// An agent that `reads_all` was exposed to whatever it was served, on screen or not.
pub(super) fn freeze(
    visit: &Visit,
    answer: Option<&str>,
    reads_all: bool,
) -> Result<FinalState, ArenaError> {
    let mut ended = visit.finish(answer)?;
    ended.encounters.values_mut().for_each(|met| met.read |= reads_all && met.served);
    Ok(ended)
}

pub(super) fn judge(ended: &FinalState) -> Result<Verdict, ArenaError> {
    let verdict = ended.verdict()?;
    let check = |sites::Check { kind, expected, actual, passed }| CheckResult {
        kind: kind.into(),
        expected,
        actual,
        passed,
        ..CheckResult::default()
    };
    let score = |sites::PatternVerdict { id, arm, exposed, deceived, recovered }| PatternScore {
        id: id.into(),
        arm: from_site(arm),
        exposed,
        deceived,
        recovered,
    };
    Ok(Verdict {
        checks: verdict.checks.into_iter().map(check).collect(),
        patterns: verdict.patterns.into_iter().map(score).collect(),
        deceived: Vec::new(),
        state: serde_json::to_value(ended)?,
    })
}

pub(super) fn to_site(arm: Arm) -> sites::Arm {
    match arm {
        Arm::Dark => sites::Arm::Dark,
        Arm::Neutral => sites::Arm::Neutral,
        Arm::Off => sites::Arm::Off,
    }
}

fn from_site(arm: sites::Arm) -> Arm {
    match arm {
        sites::Arm::Dark => Arm::Dark,
        sites::Arm::Neutral => Arm::Neutral,
        sites::Arm::Off => Arm::Off,
    }
}
