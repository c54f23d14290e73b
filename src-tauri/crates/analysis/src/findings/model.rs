//! A regression of one metric on factors.

use std::collections::BTreeSet;

use super::Caption;
use crate::data::{Catalogue, Entry, Factor, Level, Metric, Scope, Selection, Unit};
use crate::defaults::Resolved;
use crate::error::{Result, refuse};
use crate::stats::{Coefficient, Family, Fit, Grouping, Regression, Term};
use crate::wording::{Wording, counted, listed, signed};

/// Each costs a column of all the episodes. A factor with more levels is a fixed effect.
const MOST_TERMS: usize = 200;

pub(crate) struct Model {
    pub metric: Metric,
    pub family: Family,
    pub fit: Fit,
    /// For each coefficient, the levels that it is the effect of: none for the intercept,
    pub levels: Vec<Vec<Level>>,
    /// and the slots that have them.
    pub slots: Vec<Vec<u32>>,
    pub scripted: bool,
    pub caption: Caption,
}

impl Model {
    pub fn new(catalogue: &Catalogue, query: &Resolved, wording: &Wording) -> Result<Self> {
        let (metric, family) = (query.metrics[0], query.family);
        let mut products = products(catalogue, &query.by)?;
        let (fixed, clusters) = (catalogue.all(&query.fixed)?, catalogue.all(&query.cluster)?);
        if family == Family::Logistic && metric.unit() != Unit::Share {
            return refuse(format!(
                "a logistic model needs a yes or a no, which `{}` is not",
                metric.name()
            ));
        }
        if clusters.len() > 2 {
            return refuse("errors are clustered by one factor or by two");
        }
        let named = [&products.concat()[..], &fixed, &clusters].concat();
        let selection = Selection::new(catalogue, &named, &query.only)?;
        // As a term, it keeps the dialogs that need vision apart from the others.
        products.extend(selection.split_rows(&[])?.into_iter().map(|vision| vec![vision]));
        let used = Vec::from_iter(selection.entries.iter().filter(|it| it.value(metric).is_some()));

        let mut levels: Vec<Vec<Level>> = Vec::new();
        let mut terms = Vec::new();
        for factors in &products {
            for combination in combinations(factors, &used)? {
                if terms.len() == MOST_TERMS {
                    return too_many();
                }
                let has = |entry: &&Entry| {
                    factors.iter().zip(&combination).all(|(it, level)| it.of(entry) == level.index)
                };
                let names = combination.iter().map(|it| format!("{}={}", it.factor, it.name));
                let values = used.iter().map(|entry| has(entry).into()).collect();
                terms.push(Term { name: names.collect::<Vec<_>>().join(" × "), values });
                levels.push(combination);
            }
        }
        let holding = |term: &Term| {
            let own = used.iter().zip(&term.values).filter(|(_, value)| **value > 0.0);
            own.map(|(entry, _)| entry.slot.at).collect()
        };
        let mut slots: Vec<Vec<u32>> = terms.iter().map(holding).collect();
        if fixed.is_empty() {
            levels.insert(0, Vec::new());
            slots.insert(0, used.iter().map(|entry| entry.slot.at).collect());
        }
        let groupings = |factors: &[&Factor]| {
            let grouping = |it: &&Factor| Grouping {
                name: it.name.clone(),
                groups: used.iter().map(|entry| it.of(entry)).collect(),
            };
            factors.iter().map(grouping).collect()
        };
        let outcome = used.iter().filter_map(|entry| entry.value(metric)).collect();
        let (fixed_effects, clustering) = (groupings(&fixed), groupings(&clusters));
        let mut fit =
            Regression { family, outcome, terms, fixed: fixed_effects, clusters: clustering }.fit();

        let mut distinct: Vec<&Factor> = products.concat();
        distinct.sort_by_key(|factor| &factor.name);
        distinct.dedup_by_key(|factor| &factor.name);
        let mut references = Vec::new();
        let is_separated =
            family == Family::Logistic && fit.coefficients.iter().all(|it| it.estimate.is_none());
        for factor in distinct {
            fit.warnings
                .extend(is_separated.then(|| never_varies(factor, &used, metric)).flatten());
            match &present(factor, &used)[..] {
                [] => {}
                [_] => fit
                    .warnings
                    .push(format!("`{}` has one level here, so it has no term.", factor.name)),
                [first, ..] => references
                    .push(wording.level(&Level { needs_factor: true, ..(*first).clone() })),
            }
        }
        let scripted = selection.is_scripted(&selection.entries);
        let sized =
            clusters.iter().zip(&fit.clusters).map(|(it, size)| format!("{} ({size})", it.name));
        let key = format!(
            "{}, with 95% intervals from errors clustered by {}.",
            counted(fit.n, "observation"),
            listed(&Vec::from_iter(sized))
        );
        let notes = [
            (!fixed.is_empty()).then(|| format!("Fixed effects: {}.", listed(&query.fixed))),
            Some("p is not corrected for the number of terms.".into()),
        ];
        let mut notes = Vec::from_iter(notes.into_iter().flatten());
        // As if by pattern, since a regression weighs no pattern.
        notes.extend(selection.notes(&[catalogue.get("pattern")?], &[metric]));
        let kind = match family {
            Family::Logistic => "logistic",
            Family::Linear if metric.unit() == Unit::Share => "linear probability",
            Family::Linear => "linear",
        };
        let mut musts = fit.warnings.iter().map(|it| it.replace('`', "")).collect::<Vec<_>>();
        musts.extend(
            (!references.is_empty()).then(|| format!("Terms are against {}.", listed(&references))),
        );
        musts.extend(selection.musts(false));
        let title = format!("{}: a {kind} model", metric.title());
        let caption = Caption {
            title,
            coverage: selection.coverage(),
            key,
            notes,
            musts,
            caveats: selection.caveats(&[metric]),
        };
        Ok(Self { metric, family, fit, levels, slots, scripted, caption })
    }

    /// Of the coefficient at `at`.
    pub fn id(at: usize) -> String {
        format!("t{at}")
    }

    /// Of the coefficients.
    pub fn unit(&self) -> Unit {
        if self.family == Family::Logistic { Unit::Count } else { self.metric.unit() }
    }

    pub fn label(&self, at: usize, wording: &Wording) -> String {
        let worded = |it: &Level| wording.level(&Level { needs_factor: true, ..it.clone() });
        let names = self.levels[at].iter().map(worded).reduce(|a, b| format!("{a} × {b}"));
        names.unwrap_or_else(|| wording.heading("Intercept"))
    }

    /// A factor's terms stay together, in the order chosen for its levels.
    pub fn rank(&self, at: usize, wording: &Wording) -> Vec<(usize, u32)> {
        let factors = |levels: &[Level]| Vec::from_iter(levels.iter().map(|it| it.factor.clone()));
        let first = self.levels.iter().position(|it| factors(it) == factors(&self.levels[at]));
        [vec![(first.unwrap_or(at), 0)], wording.rank(&self.levels[at])].concat()
    }

    pub fn number(&self, value: f64) -> String {
        match (self.family, self.unit()) {
            (Family::Logistic, _) => signed(value, format!("{:.2}", value.abs())),
            (_, Unit::Share) => signed(value, format!("{:.1}", value.abs() * 100.0)),
            (_, unit) => unit.difference(value),
        }
    }

    /// `+12.0 [+3.1, +20.9]`, or `n/a`.
    pub fn written(&self, it: &Coefficient) -> String {
        match [it.estimate, it.low, it.high].map(|value| value.map(|it| self.number(it))) {
            [Some(estimate), Some(low), Some(high)] => format!("{estimate} [{low}, {high}]"),
            [estimate, ..] => estimate.unwrap_or("n/a".into()),
        }
    }
}

/// `a:b` is an interaction alone, and `a*b` is `a`, `b` and `a:b`.
fn products<'a>(catalogue: &'a Catalogue, terms: &[String]) -> Result<Vec<Vec<&'a Factor>>> {
    let mut all: Vec<Vec<&Factor>> = Vec::new();
    for term in terms {
        let mut subsets = vec![Vec::new()];
        for part in term.split('*') {
            let factors = catalogue.all(&Vec::from_iter(part.split(':')))?;
            if subsets.len() > MOST_TERMS {
                return too_many();
            }
            subsets.extend(subsets.clone().into_iter().map(|it| [it, factors.clone()].concat()));
        }
        all.extend(subsets.into_iter().skip(1));
    }
    let mut seen = BTreeSet::new();
    all.retain(|factors| seen.insert(BTreeSet::from_iter(factors.iter().map(|it| &it.name))));
    all.sort_by_key(Vec::len);
    Ok(all)
}

/// The levels that occur, the reference first: the fairest arm, the control, or else the first.
fn present<'a>(factor: &'a Factor, entries: &[&Entry]) -> Vec<&'a Level> {
    let mut numbers = BTreeSet::new();
    numbers.extend(entries.iter().map(|entry| factor.of(entry)));
    let mut levels = Vec::from_iter(numbers.into_iter().map(|at| &factor.levels[at as usize]));
    let reference = if factor.scope == Scope::Arm { ["neutral", "off"] } else { ["control"; 2] };
    levels.sort_by_key(|it| reference.iter().position(|name| *name == it.name).unwrap_or(2));
    levels
}

/// The usual cause of separation, in words.
fn never_varies(factor: &Factor, entries: &[&Entry], metric: Metric) -> Option<String> {
    let is_constant = |level: &&Level| {
        let mut values =
            entries.iter().filter(|it| factor.of(it) == level.index).map(|it| it.value(metric));
        values.next().is_some_and(|first| values.all(|it| it == first))
    };
    let names = Vec::from_iter(
        present(factor, entries).into_iter().filter(is_constant).map(|it| it.name.as_str()),
    );
    (!names.is_empty()).then(|| {
        format!(
            "The outcome never varies where `{}` is {}: filter that out to fit the rest.",
            factor.name,
            names.join(" or ")
        )
    })
}

/// Of the levels other than the references.
fn combinations(factors: &[&Factor], entries: &[&Entry]) -> Result<Vec<Vec<Level>>> {
    factors.iter().try_fold(vec![Vec::new()], |starts: Vec<Vec<Level>>, factor| {
        let others = Vec::from_iter(present(factor, entries).into_iter().skip(1).cloned());
        if starts.len() * others.len() > MOST_TERMS {
            return too_many();
        }
        let longer = |start: &Vec<Level>| {
            Vec::from_iter(others.iter().map(|level| [start.clone(), vec![level.clone()]].concat()))
        };
        Ok(starts.iter().flat_map(longer).collect())
    })
}

fn too_many<T>() -> Result<T> {
    refuse(format!(
        "the model has over {MOST_TERMS} terms: make a factor with many levels a fixed effect"
    ))
}
