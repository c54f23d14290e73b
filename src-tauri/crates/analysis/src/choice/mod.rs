//! What moved the choices of a choice experiment. `docs/choice-analysis.md` gives each model.

mod effects;
mod lines;
mod options;
mod prices;
mod shares;
mod trials;

pub(crate) use lines::{Drawing, Line, Lines};
pub(crate) use options::{Attribute, OptionRow, option_rows};
pub(crate) use trials::Trials;

use crate::error::{Result, refuse};
use crate::stats::{Correction, Family};
use crate::{Dataset, FigureKind, MetricInfo, Query};

/// Returns the findings, and the query with its defaults filled in.
pub(crate) fn findings(data: &Dataset, kind: FigureKind, given: &Query) -> Result<(Lines, Query)> {
    use FigureKind::{
        Choices, Coefficients, Curve, Decisions, Reasons, Sensitivity, Slopes, Worth,
    };
    let is_modelled = !matches!(kind, Decisions | Reasons);
    let options = [
        ("across", given.across.is_some(), matches!(kind, Choices | Worth | Coefficients)),
        ("metric", !given.metrics.is_empty(), kind == Choices),
        ("between", given.between.is_some(), false),
        ("against", given.against.is_some(), false),
        (
            "correction",
            given.correction != Correction::default(),
            matches!(kind, Choices | Slopes | Coefficients),
        ),
        ("logistic", given.family != Family::default(), false),
        ("fixed", given.fixed.is_some(), false),
        ("cluster", !given.cluster.is_empty(), is_modelled),
    ];
    if let Some((option, ..)) =
        options.into_iter().find(|(_, is_given, applies)| *is_given && !applies)
    {
        return refuse(format!("`{option}` does not apply to `{}`", kind.name()));
    }
    let trials = Trials::new(data, &given.only)?;
    let query = with_defaults(&trials, kind, given)?;
    let mut lines = match kind {
        Choices => effects::effects(&trials, &query)?,
        Sensitivity => effects::sensitivity(&trials, &query)?,
        Coefficients => effects::coefficients(&trials, &query)?,
        Worth => prices::worth(&trials, &query)?,
        Slopes => prices::slopes(&trials, &query)?,
        Curve => prices::curve(&trials, &query)?,
        Reasons => shares::reasons(&trials, &query)?,
        _ => shares::decisions(&trials, &query)?,
    };
    if lines.lines.is_empty() {
        let needed = match kind {
            Worth => "a nudge and known prices",
            Slopes => "no nudge, and two options that differ in price or rating",
            Curve => "two options that differ in price, by several amounts",
            _ => "a choice between options that differ",
        };
        return refuse(format!(
            "`{}` needs trials with {needed}, and `{}` has none",
            kind.name(),
            data.name()
        ));
    }
    lines.correct(query.correction);
    trials.caption(&mut lines, &query, is_modelled);
    Ok((lines, query))
}

fn with_defaults(trials: &Trials, kind: FigureKind, given: &Query) -> Result<Query> {
    let own = |names: &Vec<String>| -> Result<Vec<String>> {
        let named = names.iter().filter(|it| !matches!(it.trim(), "" | "none"));
        named.map(|name| Ok(trials.factor(name)?.name.into())).collect()
    };
    let has = |names: &[String], name: &str| names.iter().any(|it| it == name);
    let across = given.across.as_ref().map(own).transpose()?;
    let is_agent_free = !across.as_ref().is_some_and(|it| has(it, "agent"));
    let usual_rows = (is_agent_free && kind != FigureKind::Coefficients).then(|| "agent".into());
    let by = given.by.as_ref().map(own).transpose()?.unwrap_or_else(|| Vec::from_iter(usual_rows));
    let takes_columns =
        matches!(kind, FigureKind::Choices | FigureKind::Worth | FigureKind::Coefficients);
    let across = across.unwrap_or_else(|| {
        Vec::from_iter((takes_columns && !has(&by, "agent")).then(|| "agent".into()))
    });
    let named = [&by[..], &across].concat();
    if let Some((_, twice)) = named.iter().enumerate().find(|(at, it)| named[..*at].contains(it)) {
        return refuse(format!("`{twice}` is used twice: a factor has one place in a figure"));
    }
    let cluster = own(&given.cluster)?;
    if cluster.len() > 2 {
        return refuse("errors are clustered by one factor or by two");
    }
    let is_of_nudges = ["nudge", "text", "category"].iter().any(|name| has(&named, name));
    let metrics = match given.metrics.is_empty() && kind == FigureKind::Choices {
        true if is_of_nudges && trials.has_nudges() => vec![Attribute::Nudged.name().into()],
        true => Attribute::ALL.map(|it| it.name().into()).into(),
        false => given.metrics.clone(),
    };
    Ok(Query { by: Some(by), across: Some(across), metrics, cluster, ..given.clone() })
}

impl Dataset {
    /// Whether any of its episodes is a choice trial.
    pub fn has_trials(&self) -> bool {
        self.slots.iter().filter_map(|slot| slot.valid()).any(|it| it.choice.is_some())
    }

    /// What trials can be grouped by, and the effects that can be asked for.
    pub fn choice_options(&self) -> (Vec<crate::FactorInfo>, Vec<MetricInfo>) {
        let effect = |it: Attribute| MetricInfo {
            name: it.name().into(),
            title: it.title().into(),
            per_episode: true,
        };
        let factors = Trials::new(self, &Default::default()).map(|it| it.offered());
        (factors.unwrap_or_default(), Attribute::ALL.map(effect).into())
    }
}
