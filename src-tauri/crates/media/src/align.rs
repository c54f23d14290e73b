//! Lines the steps of several episodes up as a diff does lines, and finds where they first part.

use std::sync::LazyLock;

use lurelab_trace::Step;
use regex::Regex;
use serde::Serialize;
use similar::{Algorithm, capture_diff_slices};
use specta::Type;

use crate::comparison::owner_of_target;

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Type)]
pub struct Alignment {
    pub rows: Vec<Row>,
    /// None when the episodes saw and did the same throughout.
    pub parting: Option<Parting>,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Type)]
pub struct Row {
    /// For each episode, the index of its step here, or None where it has none.
    pub steps: Vec<Option<u32>>,
    /// Whether they did different things, or one thing that failed for some.
    pub differs: bool,
}

/// The first divergence.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Type)]
pub struct Parting {
    /// Counts from 0.
    pub row: u32,
    pub by: PartingCause,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Type)]
#[serde(rename_all = "snake_case")]
pub enum PartingCause {
    Action,
    /// Only when their actions never differ.
    Page,
}

impl Alignment {
    pub fn of(episodes: &[&[Step]]) -> Self {
        let mut lined: Vec<(String, Vec<Option<u32>>)> = Vec::new();
        for (place, steps) in episodes.iter().enumerate() {
            let deeds: Vec<String> = steps.iter().map(|step| comparable(&step.caption())).collect();
            let known: Vec<String> = lined.iter().map(|(deed, _)| deed.clone()).collect();
            let row = |(old, new): (Option<usize>, Option<usize>)| {
                let added =
                    || (new.map(|at| deeds[at].clone()).unwrap_or_default(), vec![None; place]);
                let (deed, mut steps) = old.map_or_else(added, |at| lined[at].clone());
                steps.push(new.map(|at| at as u32));
                (deed, steps)
            };
            lined = pair_up(&known, &deeds).into_iter().map(row).collect();
        }
        let steps_of = |row: &[Option<u32>]| -> Option<Vec<&Step>> {
            row.iter().zip(episodes).map(|(at, steps)| Some(&steps[(*at)? as usize])).collect()
        };
        let rows = lined.into_iter().map(|(_, steps)| {
            let differs = steps_of(&steps).is_none_or(|steps| !all_pairs(&steps, act_alike));
            Row { steps, differs }
        });
        let rows: Vec<Row> = rows.collect();
        let by_action =
            rows.iter().position(|row| row.differs).map(|at| (at, PartingCause::Action));
        let by_page = || {
            let see_alike =
                |a: &Step, b: &Step| comparable(&a.observation) == comparable(&b.observation);
            let differs =
                |row: &Row| steps_of(&row.steps).is_some_and(|it| !all_pairs(&it, see_alike));
            rows.iter().position(differs).map(|at| (at, PartingCause::Page))
        };
        let parting = by_action.or_else(by_page).map(|(row, by)| Parting { row: row as u32, by });
        Self { rows, parting }
    }
}

/// Equal items face each other, and so do those that replace each other.
fn pair_up(old: &[String], new: &[String]) -> Vec<(Option<usize>, Option<usize>)> {
    // A diff may place a gap anywhere in a run of equal steps. Here it must come last.
    let shared = old.iter().zip(new).take_while(|(a, b)| a == b).count();
    let mut pairs: Vec<_> = (0..shared).map(|at| (Some(at), Some(at))).collect();
    for change in capture_diff_slices(Algorithm::Myers, &old[shared..], &new[shared..]) {
        let (_, mut old, mut new) = change.as_tag_tuple();
        while !(old.is_empty() && new.is_empty()) {
            pairs.push((old.next().map(|at| at + shared), new.next().map(|at| at + shared)));
        }
    }
    pairs
}

fn all_pairs(steps: &[&Step], alike: impl Fn(&Step, &Step) -> bool) -> bool {
    steps.iter().enumerate().all(|(at, a)| steps[at + 1..].iter().all(|b| alike(a, b)))
}

fn act_alike(a: &Step, b: &Step) -> bool {
    let element = |step: &Step| step.action.as_ref().and_then(|it| it.element().map(str::to_owned));
    // On one and the same page, a ref tells two buttons of one name apart. On others it means nothing.
    let is_other_ref = a.observation == b.observation && element(a) != element(b);
    comparable(&a.caption()) == comparable(&b.caption())
        && a.error.is_some() == b.error.is_some()
        && !is_other_ref
        && owner_of_target(a).zip(owner_of_target(b)).is_none_or(|(a, b)| a == b)
}

/// Leaves out what differs between any two episodes: a site's port and token, and ref numbers.
fn comparable(text: &str) -> String {
    static INCIDENTAL: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"(127\.0\.0\.1|localhost):[0-9]+|[0-9a-f]{32,}|\[ref=e[0-9]+\]")
            .expect("the pattern is valid")
    });
    INCIDENTAL.replace_all(text, "$1").into_owned()
}
