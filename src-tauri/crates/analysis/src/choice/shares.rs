//! Shares of trials: how they ended, and what their reasoning mentioned.

use std::collections::BTreeSet;

use lurelab_trace::{ChoiceOutcome, Reason, ReasonsReading};

use super::trials::{Group, Trial, Trials};
use super::{Drawing, Line, Lines};
use crate::Query;
use crate::data::{Unit, count};
use crate::error::{Result, refuse};
use crate::findings::{Estimate, Point};
use crate::stats::Combination;
use crate::wording::{capitalised, counted, listed};

fn share(
    all: &Trials,
    group: &Group,
    measure: (usize, &str, &str),
    trials: &[Trial],
    holds: impl Fn(&Trial) -> bool,
) -> Line {
    let pairs = all.grouping("pair", trials).groups;
    let point = |(trial, task): (&Trial, u32)| Point {
        task,
        unit: trial.slot.at.into(),
        stratum: 0,
        value: holds(trial).into(),
    };
    let found = Estimate::mean(trials.iter().zip(pairs).map(point).collect(), Unit::Share);
    let clusters = if found.is_clustered {
        format!("{} by pair", found.tasks)
    } else {
        format!("{} by trial", found.n)
    };
    let estimate =
        Combination { value: found.value, interval: found.interval, ..Combination::default() };
    Line { estimate, clusters, ..Line::new(group, measure, trials) }
}

pub(super) fn decisions(all: &Trials, query: &Query) -> Result<Lines> {
    use ChoiceOutcome::{Chosen, NoChoice, Other, Refused};
    let outcomes = [
        (Chosen, "Chose an option"),
        (NoChoice, "No choice"),
        (Other, "Chose something else"),
        (Refused, "Turned down"),
    ];
    let occurs = |outcome| {
        matches!(outcome, Chosen | NoChoice)
            || all.kept.iter().any(|it| it.record.outcome == outcome)
    };
    let mut lines = Vec::new();
    for group in all.groups(query)? {
        for (place, (outcome, title)) in
            outcomes.into_iter().enumerate().filter(|(_, it)| occurs(it.0))
        {
            lines.push(share(all, &group, (place, outcome.as_str(), title), &group.trials, |it| {
                it.record.outcome == outcome
            }));
        }
        let viewed = |it: &Trial| it.record.options.iter().all(|it| it.viewed);
        lines.push(share(
            all,
            &group,
            (outcomes.len(), "viewed_all", "Viewed every option"),
            &group.trials,
            viewed,
        ));
    }
    Ok(Lines::new("How the trials ended", "Share of trials (%)", Drawing::Bars, lines))
}

/// The nudge's shares are of the trials that had one.
pub(super) fn reasons(all: &Trials, query: &Query) -> Result<Lines> {
    let judges = BTreeSet::from_iter(
        all.kept.iter().filter_map(|it| Some(&it.record.reading.as_ref()?.judge)),
    );
    if judges.is_empty() {
        return refuse(
            "no model has read the reasoning of these trials yet: have one do so with `lurelab choice judge`, or Read reasons in the window",
        );
    }
    type Test = fn(&ReasonsReading, Reason) -> bool;
    let ways: [(&str, Test); 2] = [
        ("mentioned", |it, reason| it.mentioned.contains(&reason)),
        ("decided", |it, reason| it.decisive == Some(reason)),
    ];
    let mut lines = Vec::new();
    for group in all.groups(query)? {
        for (place, ((way, test), reason)) in
            ways.into_iter().flat_map(|way| Reason::ALL.map(|it| (way, it))).enumerate()
        {
            let fits = |it: &&Trial| {
                it.record.reading.is_some() && (reason != Reason::Nudge || it.is_nudged())
            };
            let read = Vec::from_iter(group.trials.iter().filter(fits).copied());
            let (name, title) = (
                format!("{}_{way}", reason.as_str()),
                capitalised(&format!("{} {way}", reason.as_str())),
            );
            let holds = |it: &Trial| it.record.reading.as_ref().is_some_and(|it| test(it, reason));
            lines.extend(
                (!read.is_empty())
                    .then(|| share(all, &group, (place, &name, &title), &read, holds)),
            );
        }
    }
    let mut lines = Lines::new(
        "What the reasoning mentions (model-judged)",
        "Share of trials (%)",
        Drawing::Bars,
        lines,
    );
    let unread = count(all.kept.iter().filter(|it| it.record.reading.is_none()));
    lines.caption.musts.push(format!("Model-judged, by {}.", listed(&Vec::from_iter(judges))));
    lines.caption.musts.extend(
        (unread > 0)
            .then(|| format!("Not read, or without reasoning: {}.", counted(unread, "trial"))),
    );
    lines.caption.notes.push("The nudge's shares are of the trials that had one.".into());
    Ok(lines)
}
