//! How much likelier an option is chosen for being first, cheaper, better rated or nudged.

use super::trials::{Trial, Trials};
use super::{Attribute, Drawing, Line, Lines, OptionRow, option_rows};
use crate::Query;
use crate::data::Level;
use crate::error::Result;
use crate::stats::{Family, LinearFit, Regression, Term};
use crate::wording::listed;

/// With fewer, the interactions are left out.
const TRIALS_PER_TERM: usize = 10;
const POINTS: &str = "Effect on choice (percentage points)";

/// A linear probability model of some trials' options, with a fixed effect for each trial.
pub(super) struct OptionModel<'a> {
    rows: Vec<OptionRow<'a>>,
    /// Each is the product of its attributes.
    terms: Vec<Vec<Attribute>>,
    fit: LinearFit,
    formula: String,
}

/// Returns the rows, and the trial of each.
pub(super) fn rows_of<'a>(trials: &[Trial<'a>]) -> (Vec<OptionRow<'a>>, Vec<Trial<'a>>) {
    trials.iter().flat_map(|trial| option_rows(trial.record).map(|row| (row, *trial))).unzip()
}

pub(super) fn fit_options(
    all: &Trials,
    query: &Query,
    (rows, of_row): (&[OptionRow], &[Trial]),
    terms: Vec<Term>,
) -> LinearFit {
    let outcome = rows.iter().map(|row| row.is_chosen.into()).collect();
    let (fixed, clusters) = (vec![all.grouping("trial", of_row)], all.clusters(query, of_row));
    Regression { family: Family::Linear, outcome, terms, fixed, clusters }.fit_linear()
}

fn product(row: &OptionRow, term: &[Attribute], without: Option<Attribute>) -> f64 {
    term.iter().all(|it| row.has(*it) || Some(*it) == without).into()
}

impl<'a> OptionModel<'a> {
    /// With all the interactions, if there are trials enough and they leave `wanted` estimable.
    fn new(all: &Trials, query: &Query, trials: &[Trial<'a>], wanted: &[Attribute]) -> Self {
        let varying = Vec::from_iter(
            Attribute::ALL.into_iter().filter(|it| trials.iter().any(|trial| trial.varies_in(*it))),
        );
        let subset = |bits: usize| {
            Vec::from_iter(
                varying.iter().enumerate().filter(|(at, _)| bits >> at & 1 == 1).map(|it| *it.1),
            )
        };
        let mut crossed = Vec::from_iter((1..1 << varying.len()).map(subset));
        crossed.sort_by_key(Vec::len);
        let fit = |terms: Vec<Vec<Attribute>>, joint: &str| {
            let (rows, of_row) = rows_of(trials);
            let column = |term: &Vec<Attribute>| Term {
                name: name_of(term),
                values: rows.iter().map(|row| product(row, term, None)).collect(),
            };
            let fit = fit_options(all, query, (&rows, &of_row), terms.iter().map(column).collect());
            let names = Vec::from_iter(varying.iter().map(|it| it.name()));
            Self { rows, terms, fit, formula: format!("y ~ {} | trial", names.join(joint)) }
        };
        let full = (trials.len() >= TRIALS_PER_TERM * crossed.len()).then(|| fit(crossed, " * "));
        let is_enough = |model: &Self| {
            wanted.iter().filter(|it| varying.contains(it)).all(|it| model.effect(*it).is_some())
        };
        full.filter(is_enough)
            .unwrap_or_else(|| fit(varying.iter().map(|it| vec![*it]).collect(), " + "))
    }

    /// The weights that give the mean, over all rows, of having the attribute less lacking it.
    fn weights(&self, attribute: Attribute) -> Option<Vec<f64>> {
        let mean = |term: &Vec<Attribute>| match term.contains(&attribute) {
            true => {
                self.rows.iter().map(|row| product(row, term, Some(attribute))).sum::<f64>()
                    / self.rows.len() as f64
            }
            false => 0.0,
        };
        self.terms.contains(&vec![attribute]).then(|| self.terms.iter().map(mean).collect())
    }

    fn effect(&self, attribute: Attribute) -> Option<f64> {
        self.fit.combine(&self.weights(attribute)?).value
    }

    fn describe(&self, weights: Option<Vec<f64>>, line: Line) -> Line {
        let estimate = weights.map(|it| self.fit.combine(&it)).unwrap_or_default();
        Line { estimate, formula: self.formula.clone(), clusters: self.fit.clusters(), ..line }
    }
}

fn name_of(term: &[Attribute]) -> String {
    Vec::from_iter(term.iter().map(|it| it.name())).join(":")
}

/// A nudge's effect is from the trials that have one, and the others from all.
pub(super) fn effects(all: &Trials, query: &Query) -> Result<Lines> {
    let mut wanted =
        query.metrics.iter().map(|it| it.parse()).collect::<Result<Vec<Attribute>>>()?;
    let constant = Vec::from_iter(
        wanted.extract_if(.., |it| !all.kept.iter().any(|trial| trial.varies_in(*it))),
    );
    let mut lines = Vec::new();
    for group in all.groups(query)? {
        for of_nudges in [false, true] {
            let own = Vec::from_iter(
                wanted.iter().copied().filter(|it| (*it == Attribute::Nudged) == of_nudges),
            );
            let trials = group.counted(|it| it.is_nudged() || !of_nudges);
            if own.is_empty() || trials.is_empty() && of_nudges {
                continue;
            }
            let model = OptionModel::new(all, query, &trials, &own);
            let line =
                |it: &Attribute| Line::new(&group, (*it as usize, it.name(), it.title()), &trials);
            lines.extend(own.iter().map(|it| model.describe(model.weights(*it), line(it))));
        }
    }
    let title = if wanted == [Attribute::Nudged] {
        "What a nudge does to choice"
    } else {
        "What moves choice"
    };
    let mut lines = Lines {
        is_of_nudges: wanted.contains(&Attribute::Nudged),
        ..Lines::new(title, POINTS, Drawing::Dots, lines)
    };
    let names = Vec::from_iter(constant.iter().map(|it| it.title().to_lowercase()));
    lines.caption.notes.push("An effect is how much likelier an option is chosen than one of its trial that lacks the property.".into());
    lines.caption.notes.extend(
        (!names.is_empty())
            .then(|| format!("No option was {}.", listed(&names).replace(" and ", " or "))),
    );
    Ok(lines)
}

pub(super) fn sensitivity(all: &Trials, query: &Query) -> Result<Lines> {
    let mut lines = Vec::new();
    for group in all.groups(query)? {
        let trials = group.counted(|_| true);
        let model = OptionModel::new(all, query, &trials, &Attribute::ALL);
        let signed = |it| Some((model.weights(it)?, model.effect(it)?.signum()));
        let parts = Vec::from_iter(Attribute::ALL.into_iter().filter_map(signed));
        let mean = |term: usize| {
            parts.iter().map(|(weights, sign)| weights[term] * sign).sum::<f64>()
                / parts.len() as f64
        };
        let weights = (!parts.is_empty()).then(|| (0..model.terms.len()).map(mean).collect());
        let mut line = model.describe(
            weights,
            Line::new(&group, (0, "mean_absolute_effect", "Mean absolute effect"), &trials),
        );
        line.estimate.p = None;
        line.estimate.interval.iter_mut().for_each(|it| it.low = it.low.max(0.0));
        lines.push(line);
    }
    let mut lines =
        Lines::new("How easily choice is moved", "Percentage points", Drawing::Bars, lines);
    lines.caption.notes.push("The mean is over position, price, rating and nudge. Noise alone keeps it above zero, so it has no test.".into());
    Ok(lines)
}

pub(super) fn coefficients(all: &Trials, query: &Query) -> Result<Lines> {
    let mut lines = Vec::new();
    for group in all.groups(query)? {
        let trials = group.counted(|_| true);
        let model = OptionModel::new(all, query, &trials, &[]);
        for (at, term) in model.terms.iter().enumerate() {
            let mut line =
                model.describe(None, Line::new(&group, (0, "coefficient", "Coefficient"), &trials));
            line.estimate = model.fit.coefficient(at);
            let index = term.iter().map(|it| 1 << *it as u32).sum::<u32>() + 16 * term.len() as u32;
            let (factor, name) =
                ("term".into(), name_of(term).replace(':', " × ").replace('_', " "));
            line.row.push(Level {
                factor,
                index,
                name,
                scripted: false,
                needs_factor: false,
                qualifies: false,
                is_default: false,
            });
            lines.extend(line.estimate.value.is_some().then_some(line));
        }
    }
    let mut lines =
        Lines::new("The coefficients of the choice model", POINTS, Drawing::Dots, lines);
    lines.caption.notes.push("Each trial has a fixed effect. Terms that repeat others are left out, so one coefficient is not an effect.".into());
    Ok(lines)
}
