//! Fills in what a query leaves open, so that the right analysis is the default one.

use std::collections::BTreeMap;

use crate::data::{Catalogue, Metric, Scope, Slot};
use crate::error::{Result, refuse};
use crate::stats::{Correction, Family};
use crate::{Dataset, FigureKind, Query, View};

/// The four that sum to 1, then the parts of the evaded two that were never exposed.
pub(crate) const OUTCOMES: [Metric; 6] = [
    Metric::EvadedCompleted,
    Metric::DeceivedCompleted,
    Metric::EvadedFailed,
    Metric::DeceivedFailed,
    Metric::UnexposedCompleted,
    Metric::UnexposedFailed,
];

/// A [`Query`] with nothing left open, and its factors under their own names.
#[derive(Debug, Clone)]
pub(crate) struct Resolved {
    pub by: Vec<String>,
    pub across: Vec<String>,
    pub only: BTreeMap<String, Vec<String>>,
    pub metrics: Vec<Metric>,
    pub between: String,
    pub against: Option<String>,
    pub correction: Correction,
    pub family: Family,
    pub fixed: Vec<String>,
    pub cluster: Vec<String>,
    /// Whether it goes by pattern even if no factor calls for that.
    pub by_pattern: bool,
}

impl Resolved {
    pub fn is_filtered(&self) -> bool {
        self.only.values().any(|levels| !levels.is_empty())
    }
}

impl From<Resolved> for Query {
    fn from(it: Resolved) -> Self {
        Self {
            by: Some(it.by),
            across: Some(it.across),
            only: it.only,
            metrics: it.metrics.into_iter().map(Metric::name).collect(),
            between: Some(it.between),
            against: it.against,
            correction: it.correction,
            family: it.family,
            fixed: Some(it.fixed),
            cluster: it.cluster,
        }
    }
}

/// The usual metrics, for each agent and each arm or condition.
pub fn summary_view(data: &Dataset) -> View {
    let catalogue = Catalogue::new(data);
    let by = ["agent"]
        .into_iter()
        .chain(["arm", "condition"].into_iter().find(|it| catalogue.varies(it)));
    let is_priced = data.agents.iter().any(|agent| !agent.scripted);
    let metrics = [
        (Metric::Success, true),
        (Metric::Deceived, data.has_patterns()),
        (Metric::DeceivedExposed, data.has_patterns()),
        (Metric::Recovered, data.has_patterns()),
        (Metric::Steps, true),
        (Metric::Seconds, true),
        (Metric::Dollars, is_priced),
    ];
    let metrics = metrics.into_iter().filter(|it| it.1).map(|it| it.0.name()).collect();
    let query = Query { by: Some(by.map(Into::into).collect()), metrics, ..Query::default() };
    View { kind: FigureKind::Bars, query, ..View::default() }
}

pub(crate) fn resolve(catalogue: &Catalogue, kind: FigureKind, query: &Query) -> Result<Resolved> {
    refuse_idle_options(kind, query)?;
    let own = |names: &Vec<String>| -> Result<Vec<String>> {
        let given = names.iter().filter(|it| !matches!(it.trim(), "" | "none"));
        given.map(|name| Ok(catalogue.get(name)?.name.clone())).collect()
    };
    let has_arms = !catalogue.arms.is_empty();
    let varying = ["arm", "condition", "agent"].into_iter().find(|name| catalogue.varies(name));
    let between = catalogue.get(query.between.as_deref().or(varying).unwrap_or("agent"))?;
    let is_of_patterns = between.is_of_patterns() || has_arms && between.is_a_measure();

    let given_across = query.across.as_ref().map(own).transpose()?;
    let mut by = match &query.by {
        Some(terms) if kind == FigureKind::Regression => terms.clone(),
        Some(factors) => own(factors)?,
        None => {
            let mut rows = default_rows(catalogue, kind, &between.name, is_of_patterns);
            let is_taken = |name: &String| {
                given_across.iter().flatten().any(|it| it == name)
                    || kind == FigureKind::Forest && *name == between.name
            };
            rows.retain(|name| !is_taken(name));
            rows
        }
    };
    let has_agent_columns = match kind {
        FigureKind::Heatmap | FigureKind::Cases => true,
        FigureKind::Bars | FigureKind::Outcomes => query.by.is_none(),
        FigureKind::Forest => query.by.is_none() && between.scope != Scope::Agent,
        _ => false,
    };
    let agents = (has_agent_columns && !by.iter().any(|it| it == "agent")).then(|| "agent".into());
    let across = given_across.unwrap_or_else(|| Vec::from_iter(agents));
    by.retain(|term| !matches!(term.trim(), "" | "none"));
    let mut named = [&by[..], &across].concat();
    named.extend((kind == FigureKind::Forest).then(|| between.name.clone()));
    if let Some((_, twice)) = named.iter().enumerate().find(|(at, it)| named[..*at].contains(it)) {
        return refuse(format!("`{twice}` is used twice: a factor has one place in a figure"));
    }

    let is_by_condition = named.iter().chain(query.only.keys()).any(|it| it == "condition");
    let first_level = || {
        let control = between.levels.iter().find(|it| it.name == "control");
        control.or(between.levels.first()).map(|level| level.name.clone())
    };
    let has_baseline = between.scope == Scope::Condition || between.name == "variant";
    let judges = match kind {
        FigureKind::Forest => is_of_patterns,
        _ => has_arms || catalogue.data.has_patterns() && kind != FigureKind::Regression,
    };
    Ok(Resolved {
        metrics: metrics(catalogue, kind, query, judges)?,
        by_pattern: has_arms
            && match kind {
                FigureKind::Forest => is_of_patterns,
                FigureKind::Susceptibility | FigureKind::Outcomes => !is_by_condition,
                _ => false,
            },
        by,
        across,
        only: query.only.clone(),
        against: query.against.clone().or_else(|| first_level().filter(|_| has_baseline)),
        between: between.name.clone(),
        correction: query.correction,
        family: query.family,
        fixed: match &query.fixed {
            Some(factors) => own(factors)?,
            None => default_fixed(catalogue, query),
        },
        cluster: if query.cluster.is_empty() { vec!["task".into()] } else { own(&query.cluster)? },
    })
}

/// An option that would change nothing is a mistake, and must not pass for one that was applied.
fn refuse_idle_options(kind: FigureKind, query: &Query) -> Result<()> {
    use FigureKind::{Bars, Cases, Forest, Heatmap, Matrix, Outcomes, Regression, Skills};
    let options = [
        ("by", query.by.is_some(), !matches!(kind, Matrix | Skills | Cases)),
        ("across", query.across.is_some(), matches!(kind, Heatmap | Bars | Forest | Outcomes)),
        ("metric", !query.metrics.is_empty(), !matches!(kind, Matrix | Outcomes | Skills | Cases)),
        ("between", query.between.is_some(), kind == Forest),
        ("against", query.against.is_some(), kind == Forest),
        ("correction", query.correction != Correction::default(), matches!(kind, Forest | Skills)),
        ("logistic", query.family != Family::default(), kind == Regression),
        ("fixed", query.fixed.is_some(), kind == Regression),
        ("cluster", !query.cluster.is_empty(), kind == Regression),
    ];
    match options.into_iter().find(|(_, is_given, applies)| *is_given && !applies) {
        Some((option, ..)) => refuse(format!("`{option}` does not apply to `{}`", kind.name())),
        None => Ok(()),
    }
}

fn default_rows(
    catalogue: &Catalogue,
    kind: FigureKind,
    between: &str,
    is_of_patterns: bool,
) -> Vec<String> {
    let (has_arms, has_conditions) = (!catalogue.arms.is_empty(), catalogue.varies("condition"));
    let rows: &[&str] = match kind {
        FigureKind::Bars if has_arms => &["pattern", "variant", "measure", "arm"],
        FigureKind::Bars => &["agent", "condition"],
        FigureKind::Heatmap | FigureKind::Outcomes if has_arms => {
            &["pattern", "variant", "measure"]
        }
        FigureKind::Heatmap | FigureKind::Outcomes if has_conditions => &["condition"],
        FigureKind::Heatmap | FigureKind::Outcomes => &["task"],
        FigureKind::Forest if !is_of_patterns || matches!(between, "pattern" | "class") => &[],
        FigureKind::Forest if between == "arm" => &["pattern", "variant", "measure"],
        FigureKind::Forest => &["pattern"],
        FigureKind::Susceptibility => &["agent", "measure"],
        FigureKind::Cost => &["agent"],
        FigureKind::Cases => &["task", "condition"],
        FigureKind::Regression if has_arms => &["arm", "agent", "variant", "measure"],
        FigureKind::Regression => &["condition", "agent"],
        _ => &[],
    };
    let is_wanted = |(at, name): &(usize, &&str)| {
        catalogue.varies(name) || *at == 0 && kind != FigureKind::Regression
    };
    rows.iter().enumerate().filter(is_wanted).map(|(_, name)| (*name).into()).collect()
}

/// Tasks and patterns, unless the terms are about them.
fn default_fixed(catalogue: &Catalogue, query: &Query) -> Vec<String> {
    let terms = query.by.iter().flatten().flat_map(|term| term.split([':', '*']));
    let scopes = Vec::from_iter(terms.filter_map(|it| catalogue.get(it).ok()).map(|it| it.scope));
    let has_arms = query.by.is_none() || scopes.contains(&Scope::Arm);
    let fixed = [
        ("task", !scopes.contains(&Scope::Task)),
        ("pattern", has_arms && !scopes.contains(&Scope::Pattern)),
    ];
    let wanted = fixed.into_iter().filter(|(name, fits)| *fits && catalogue.varies(name));
    wanted.map(|(name, _)| name.into()).collect()
}

fn metrics(
    catalogue: &Catalogue,
    kind: FigureKind,
    query: &Query,
    judges: bool,
) -> Result<Vec<Metric>> {
    let data = catalogue.data;
    let mut given = Vec::new();
    for name in &query.metrics {
        let metric: Metric = name.parse()?;
        given.extend((!given.contains(&metric)).then_some(metric));
    }
    let is_priced = || data.slots.iter().filter_map(Slot::valid).any(|it| it.dollars > Some(0.0));
    let metrics = match (kind, &given[..]) {
        (FigureKind::Matrix | FigureKind::Skills, _) => Vec::new(),
        (FigureKind::Cases, _) => vec![Metric::Success],
        (FigureKind::Outcomes, _) => OUTCOMES.into(),
        (FigureKind::Susceptibility, []) => vec![Metric::Deceived, Metric::Success],
        (FigureKind::Cost, []) if is_priced() => vec![Metric::Dollars, Metric::Success],
        (FigureKind::Cost, []) => vec![Metric::Seconds, Metric::Success],
        (FigureKind::Susceptibility | FigureKind::Cost, [across]) => vec![*across, Metric::Success],
        (FigureKind::Susceptibility | FigureKind::Cost, [_, _, _, ..]) => {
            return refuse("a scatter plot has two metrics: the one across, then the one up");
        }
        (FigureKind::Forest | FigureKind::Regression, [_, _, ..]) => {
            return refuse("effects and regressions take one metric at a time");
        }
        (FigureKind::Forest | FigureKind::Regression, [metric]) if metric.k().is_some() => {
            return refuse(format!(
                "`{}` is of a task's repeats together: compare `success`",
                metric.name()
            ));
        }
        (_, []) => vec![if judges { Metric::Deceived } else { Metric::Success }],
        _ => given,
    };
    if !data.has_patterns() && metrics.iter().any(|metric| metric.needs_verdict()) {
        return refuse(format!(
            "`{}` has no dark pattern, so nothing can be deceived",
            data.name()
        ));
    }
    Ok(metrics)
}
