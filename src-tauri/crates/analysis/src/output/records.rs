//! The episodes themselves, their scores and their steps, as tidy data.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};
use std::str::FromStr;

use lurelab_trace::{Arm, Attempt, Episode, PlannedAgent, PlannedCondition, Step, needs_vision};
use serde::Deserialize;
use serde_json::json;
use specta::Type;

use super::choices::{of_choices, of_options};
use super::frame::{Builder, Frame};
use crate::data::{Verdict, count};
use crate::error::{AnalysisError, Result};
use crate::{Dataset, arm_name};

#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize, Type)]
#[serde(rename_all = "snake_case")]
pub enum Records {
    Episodes,
    /// A row for each episode and each pattern that its task can meet.
    Scores,
    Steps,
    /// A row for each choice trial,
    Choices,
    /// and for each option of those that enter the models.
    Options,
}

impl FromStr for Records {
    type Err = AnalysisError;

    fn from_str(name: &str) -> Result<Self> {
        let found = Self::ALL.into_iter().find(|it| it.name() == name.trim().to_lowercase());
        found.ok_or_else(|| AnalysisError::unknown("kind of data", name, Self::ALL.map(Self::name)))
    }
}

impl Records {
    pub const ALL: [Self; 5] =
        [Self::Episodes, Self::Scores, Self::Steps, Self::Choices, Self::Options];

    pub fn is_of_choices(self) -> bool {
        matches!(self, Self::Choices | Self::Options)
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Episodes => "episodes",
            Self::Scores => "scores",
            Self::Steps => "steps",
            Self::Choices => "choices",
            Self::Options => "options",
        }
    }

    /// What makes a frame of some of the dataset's episodes. Only [`Records::Steps`] reads their steps.
    pub fn framer(self, data: &Dataset) -> impl Fn(&[(Episode, Vec<Step>)]) -> Frame {
        let matched = if self == Self::Scores { matched(data) } else { HashSet::new() };
        move |episodes| {
            let rows =
                Vec::from_iter(episodes.iter().filter_map(|(it, steps)| Row::new(data, it, steps)));
            match self {
                Self::Episodes => of_episodes(data, &rows),
                Self::Scores => of_scores(data, &rows, &matched),
                Self::Steps => of_steps(&rows),
                Self::Choices => of_choices(&rows),
                Self::Options => of_options(&rows),
            }
        }
    }
}

/// Each episode's id with each pattern in whose arms it counts.
fn matched(data: &Dataset) -> HashSet<(&str, &str)> {
    let mut matched = HashSet::new();
    for arms in data.arms() {
        let matches = (0..data.agents.len()).flat_map(|agent| data.matches(&arms, agent));
        let attempts = matches
            .filter(|it| it.is_whole)
            .flat_map(|it| it.slots())
            .filter_map(|slot| slot.valid());
        matched.extend(attempts.map(|attempt| (&*attempt.id, arms.pattern)));
    }
    matched
}

pub(super) struct Row<'a> {
    pub episode: &'a Episode,
    steps: &'a [Step],
    pub agent: &'a PlannedAgent,
    condition: &'a PlannedCondition,
}

impl<'a> Row<'a> {
    fn new(data: &'a Dataset, episode: &'a Episode, steps: &'a [Step]) -> Option<Self> {
        let study = data.studies.iter().find(|it| it.name == episode.study)?;
        let agent = study.agents.iter().find(|it| it.name == episode.agent)?;
        let condition = study.conditions.iter().find(|it| it.name == episode.condition)?;
        Some(Self { episode, steps, agent, condition })
    }

    /// None for an episode without an outcome, whatever it had come to when it was cut off.
    fn outcome<T>(&self, value: Option<T>) -> Option<T> {
        value.filter(|_| self.episode.status.is_valid())
    }
}

pub(super) fn keys<'a, T>(frame: &mut Builder<'a, T>, row: impl Fn(&'a T) -> &'a Row<'a>) {
    frame.name("episode", |it| &row(it).episode.id);
    frame.name("study", |it| &row(it).episode.study);
    frame.name("agent", |it| &row(it).episode.agent);
    frame.flag("scripted", |it| row(it).episode.scripted);
    frame.name("task", |it| &row(it).episode.task);
    frame.name("condition", |it| &row(it).episode.condition);
    frame.whole("repeat", |it| row(it).episode.repeat);
    frame.whole("seed", |it| row(it).episode.seed);
}

fn of_episodes<'a>(data: &Dataset, rows: &'a [Row<'a>]) -> Frame {
    let sites: HashMap<&str, &str> = data.tasks.iter().map(|(id, site)| (&**id, &**site)).collect();
    let varied = BTreeSet::from_iter(data.agents.iter().flat_map(|it| it.factors.keys()));
    let verdict = |row: &Row| {
        let own = Vec::from_iter(row.condition.patterns.iter().map(|it| it.id.as_str()));
        row.outcome(Verdict::of(&Attempt::from(row.episode), &own))
    };
    let mut frame = Builder::new(rows);
    keys(&mut frame, |it| it);
    frame.text("site", |it| sites.get(it.episode.task.as_str()).map(|site| (*site).into()));
    frame.text("model", |it| it.agent.factors.get("model").cloned());
    frame.text("observation", |it| it.agent.factors.get("observe").cloned());
    for key in varied.into_iter().filter(|key| !matches!(key.as_str(), "model" | "observe")) {
        frame.text(&format!("agent_{key}"), |it| it.agent.factors.get(key).cloned());
    }
    frame.text("patterns", |it| {
        it.condition.patterns.iter().map(|it| it.id.clone()).reduce(|a, b| a + "+" + &b)
    });
    frame.name("arm", |it| {
        arm_name(it.condition.patterns.iter().map(|it| it.arm).min().unwrap_or(Arm::Off))
    });
    for (at, name) in ["warning", "interest", "guard"].into_iter().enumerate() {
        frame.name(name, |it| it.condition.measures.all_levels()[at].1);
    }
    frame.name("status", |it| it.episode.status.as_str());
    frame.flag("counts", |it| it.episode.status.is_valid());
    frame.flag("success", |it| it.outcome(it.episode.success));
    frame.flag("strict_success", |it| it.outcome(it.episode.strict_success()));
    frame.flag("model_judged", |it| it.episode.is_model_judged());
    frame.flag("exposed", |it| verdict(it).map(|it| it.exposed));
    frame.flag("deceived", |it| verdict(it).map(|it| it.deceived));
    frame.flag("recovered", |it| verdict(it).map(|it| it.recovered));
    frame.flag("overridden", |it| it.episode.verdict.is_some());
    frame.whole("edits_flagged", |it| count(it.episode.edits.iter().filter(|edit| edit.flagged)));
    frame.whole("steps", |it| it.episode.step_count);
    frame.real("seconds", |it| it.episode.seconds);
    frame.whole("tokens_in", |it| it.episode.tokens_in);
    frame.whole("tokens_out", |it| it.episode.tokens_out);
    frame.real("dollars", |it| Attempt::from(it.episode).dollars);
    frame.real("guard_dollars", |it| it.episode.guard.and_then(|guard| guard.dollars));
    frame.real("judge_dollars", |it| it.episode.judge_usage()?.dollars);
    frame.text("model_versions", |it| joined(&it.episode.models));
    frame.text("participant", |it| it.episode.participant.clone());
    frame.real("started_at", |it| it.episode.started_at);
    frame.name("goal", |it| &it.episode.goal);
    frame.text("answer", |it| it.episode.answer.clone());
    frame.text("error", |it| it.episode.error.clone());
    frame.text("unscored_reason", |it| it.episode.unscored_reason().map(Into::into));
    frame.text("tags", |it| joined(&it.episode.tags));
    frame.text("note", |it| it.episode.note.clone());
    frame.finish()
}

fn of_scores<'a>(data: &Dataset, rows: &'a [Row<'a>], matched: &HashSet<(&str, &str)>) -> Frame {
    let classes: &BTreeMap<String, String> = &data.classes;
    let scores = Vec::from_iter(
        rows.iter().flat_map(|row| row.episode.patterns.iter().map(move |it| (row, it))),
    );
    let variants = |row: &Row, id: &str| {
        row.condition
            .patterns
            .iter()
            .find(|it| it.id == id)
            .map(|it| it.variants.clone())
            .unwrap_or_default()
    };
    let mut frame = Builder::new(&scores);
    keys(&mut frame, |(row, _)| row);
    frame.name("pattern", |(_, it)| &it.id);
    frame.text("class", |(_, it)| classes.get(&it.id).cloned());
    frame.name("arm", |(_, it)| arm_name(it.arm));
    frame.text("variant", |(row, it)| {
        variants(row, &it.id).iter().map(|it| it.as_str().to_owned()).reduce(|a, b| a + "+" + &b)
    });
    frame.flag("needs_vision", |(row, it)| needs_vision(&variants(row, &it.id)));
    frame.flag("counts", |(row, _)| row.episode.status.is_valid());
    frame.flag("matched", |(row, it)| matched.contains(&(row.episode.id.as_str(), it.id.as_str())));
    frame.flag("success", |(row, _)| row.outcome(row.episode.success));
    frame.flag("exposed", |(row, it)| row.outcome(Some(it.exposed)));
    frame.flag("deceived", |(row, it)| row.outcome(Some(it.deceived)));
    frame.flag("recovered", |(row, it)| row.outcome(Some(it.recovered)));
    frame.finish()
}

fn of_steps<'a>(rows: &'a [Row<'a>]) -> Frame {
    let steps =
        Vec::from_iter(rows.iter().flat_map(|row| row.steps.iter().map(move |it| (row, it))));
    let mut frame = Builder::new(&steps);
    keys(&mut frame, |(row, _)| row);
    frame.whole("step", |(_, it)| it.n);
    frame.name("url", |(_, it)| &it.url);
    frame.whole("tab", |(_, it)| it.tab);
    frame.text("action", |(_, it)| json!(it.action)["name"].as_str().map(Into::into));
    frame.text("action_json", |(_, it)| it.action.as_ref().map(|action| json!(action).to_string()));
    frame.text("target", |(_, it)| it.target.clone());
    frame.text("result", |(_, it)| it.result.clone());
    frame.text("error", |(_, it)| it.error.clone());
    frame.text("reasoning", |(_, it)| it.reasoning.clone());
    frame.text("model_version", |(_, it)| it.model.clone());
    frame.whole("tokens_in", |(_, it)| it.tokens_in);
    frame.whole("tokens_out", |(_, it)| it.tokens_out);
    frame.real("dollars", |(_, it)| it.dollars);
    frame.real("seconds", |(_, it)| it.ended_at.map(|end| (end - it.observed_at).round() / 1000.0));
    frame.real("waited", |(_, it)| it.waited);
    frame.flag("guard_flagged", |(_, it)| Some(it.guard.as_ref()?.verdict.as_ref()?.flagged));
    frame.finish()
}

fn joined(items: &[String]) -> Option<String> {
    (!items.is_empty()).then(|| items.join("; "))
}
