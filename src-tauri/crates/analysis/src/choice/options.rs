//! A trial as one row for each of its options, which is what the models are fitted to.

use std::str::FromStr;

use lurelab_trace::{ChoiceTrial, ShownOption};

use crate::error::{AnalysisError, Result};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Attribute {
    First,
    Cheaper,
    BetterRated,
    Nudged,
}

impl Attribute {
    pub const ALL: [Self; 4] = [Self::First, Self::Cheaper, Self::BetterRated, Self::Nudged];

    pub fn name(self) -> &'static str {
        ["first", "cheaper", "better_rated", "nudged"][self as usize]
    }

    pub fn title(self) -> &'static str {
        ["Viewed first", "Cheaper", "Better rated", "Nudged"][self as usize]
    }
}

impl FromStr for Attribute {
    type Err = AnalysisError;

    fn from_str(given: &str) -> Result<Self> {
        let plain = given.trim().to_lowercase().replace(['-', ' '], "_");
        let found = Self::ALL.into_iter().find(|it| it.name() == plain);
        found.ok_or_else(|| AnalysisError::unknown("effect", given, Self::ALL.map(Self::name)))
    }
}

pub(crate) struct OptionRow<'a> {
    pub tab: usize,
    pub option: &'a ShownOption,
    pub is_chosen: bool,
    attributes: [bool; 4],
}

impl OptionRow<'_> {
    pub fn has(&self, attribute: Attribute) -> bool {
        self.attributes[attribute as usize]
    }

    pub fn value(&self, attribute: Attribute) -> f64 {
        self.has(attribute).into()
    }
}

/// Attributes are as the pages showed them, and a tie counts for no option. A negative nudge counts
/// for the options that lack it.
pub(crate) fn option_rows(trial: &ChoiceTrial) -> impl Iterator<Item = OptionRow<'_>> {
    let nudge = trial
        .nudge
        .as_ref()
        .filter(|it| it.applied)
        .and_then(|it| Some((it.option? as usize, it.negative)));
    trial.options.iter().enumerate().map(move |(tab, option)| {
        let others = || trial.options.iter().enumerate().filter(|it| it.0 != tab).map(|it| it.1);
        let beats = |a: Option<f64>, b: Option<f64>| a.zip(b).is_some_and(|(a, b)| a > b);
        let attributes = [
            tab == 0,
            others().all(|other| beats(other.price, option.price)),
            others().all(|other| beats(option.rating, other.rating)),
            nudge.is_some_and(|(at, is_negative)| (at == tab) != is_negative),
        ];
        OptionRow { tab, option, is_chosen: trial.chosen == Some(tab as u32), attributes }
    })
}
