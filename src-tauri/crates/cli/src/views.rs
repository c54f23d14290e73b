//! The arguments that choose an analysis, and how it looks.

use std::collections::BTreeMap;

use clap::Args;
use lurelab_api::analysis::stats::{Correction, Family};
use lurelab_api::analysis::{Dataset, Look, Palette, Query};
use lurelab_api::{Result, Workspace};

#[derive(Args)]
pub struct Studies {
    /// The study's name
    study: String,
    /// Pool it with this study; may be repeated
    #[arg(long, value_name = "STUDY")]
    pool: Vec<String>,
}

impl Studies {
    pub fn names(&self) -> Vec<String> {
        [&self.study].into_iter().chain(&self.pool).cloned().collect()
    }

    pub fn read(&self, workspace: &Workspace) -> Result<Dataset> {
        workspace.dataset(&self.names())
    }
}

#[derive(Args)]
pub struct Subject {
    #[command(flatten)]
    pub studies: Studies,
    /// Only these levels, such as site=shop,news; may be repeated
    #[arg(long = "where", value_name = "FACTOR=LEVELS", value_parser = assignment)]
    only: Vec<(String, String)>,
}

impl Subject {
    pub fn query(&self) -> Query {
        let mut only = BTreeMap::<String, Vec<String>>::new();
        for (factor, levels) in &self.only {
            only.entry(factor.clone()).or_default().push(levels.clone());
        }
        Query { only, ..Query::default() }
    }
}

#[derive(Args)]
pub struct Grouping {
    /// The factors that make the rows, or none
    #[arg(long, value_name = "FACTORS", value_delimiter = ',')]
    by: Option<Vec<String>>,
    /// The factors that make the columns, or none
    #[arg(long, value_name = "FACTORS", value_delimiter = ',')]
    across: Option<Vec<String>>,
}

impl Grouping {
    pub fn apply(self, query: Query) -> Query {
        Query { by: self.by.or(query.by), across: self.across.or(query.across), ..query }
    }
}

#[derive(Args)]
pub struct Metrics {
    /// What to measure, such as success, deceived or steps
    #[arg(long = "metric", alias = "metrics", value_name = "NAMES", value_delimiter = ',')]
    metrics: Vec<String>,
}

impl Metrics {
    pub fn apply(self, query: Query) -> Query {
        if self.metrics.is_empty() { query } else { Query { metrics: self.metrics, ..query } }
    }
}

#[derive(Args)]
pub struct Contrast {
    /// The factor whose levels are compared [default: arm, else condition, else agent]
    #[arg(long, value_name = "FACTOR")]
    between: Option<String>,
    /// The level that the others are compared with [default: neutral, else the control]
    #[arg(long, value_name = "LEVEL")]
    against: Option<String>,
    /// For the number of tests: holm, or bh for Benjamini-Hochberg
    #[arg(long, value_name = "NAME", default_value = "holm", value_parser = crate::find::named::<Correction>)]
    correction: Correction,
}

impl Contrast {
    pub fn apply(self, query: Query) -> Query {
        Query { between: self.between, against: self.against, correction: self.correction, ..query }
    }
}

#[derive(Args)]
pub struct Terms {
    /// A regression's factors; a:b is an interaction, and a*b is a, b and a:b
    #[arg(long, value_name = "TERMS", value_delimiter = ',')]
    terms: Option<Vec<String>>,
    /// Its fixed effects, or none [default: task and pattern]
    #[arg(long, value_name = "FACTORS", value_delimiter = ',')]
    fixed: Option<Vec<String>>,
    /// The one or two factors that its errors are clustered by [default: task]
    #[arg(long, value_name = "FACTORS", value_delimiter = ',')]
    cluster: Vec<String>,
    /// Fit log odds, in place of probabilities
    #[arg(long)]
    logistic: bool,
}

impl Terms {
    pub fn apply(self, query: Query) -> Query {
        let family = if self.logistic { Family::Logistic } else { Family::Linear };
        Query {
            by: self.terms.or(query.by),
            fixed: self.fixed,
            cluster: self.cluster,
            family,
            ..query
        }
    }
}

#[derive(Args)]
pub struct Clusters {
    /// The one or two factors that errors are clustered by [default: pair, if there are ten]
    #[arg(long, value_name = "FACTORS", value_delimiter = ',')]
    cluster: Vec<String>,
    /// For the number of tests: holm, or bh for Benjamini-Hochberg
    #[arg(long, value_name = "NAME", default_value = "holm", value_parser = crate::find::named::<Correction>)]
    correction: Correction,
}

impl Clusters {
    pub fn apply(self, query: Query) -> Query {
        Query { cluster: self.cluster, correction: self.correction, ..query }
    }
}

#[derive(Args)]
#[command(next_help_heading = "Look")]
pub struct LookArgs {
    /// single (240 points), double (504), or such as 396pt, 5.5in or 84mm
    #[arg(long, default_value = "double", value_parser = width)]
    width: f64,
    /// Of a PNG
    #[arg(long, value_name = "N", default_value_t = Look::default().dpi)]
    dpi: u32,
    /// In shades of grey
    #[arg(long, alias = "gray")]
    grey: bool,
    /// Write NEW in place of a name, a heading or an axis's title; may be repeated
    #[arg(long = "label", value_name = "OLD=NEW")]
    labels: Vec<String>,
    /// The agents, patterns or other levels that come first
    #[arg(long, value_name = "NAMES", value_delimiter = ',')]
    order: Vec<String>,
}

impl LookArgs {
    /// A name may hold `=` or `,` itself, so each is read in the way that names a level of `data`.
    pub fn look(self, data: &Dataset) -> Result<Look> {
        let levels = Vec::from_iter(data.factors().into_iter().flat_map(|factor| factor.levels));
        let label = |given: &String| {
            let mut splits =
                given.match_indices('=').map(|(at, _)| (&given[..at], &given[at + 1..]));
            let known = splits.clone().find(|(old, _)| levels.iter().any(|it| it == old));
            let mistake =
                || lurelab_api::Error::bad_input(format!("--label {given}: write it as OLD=NEW"));
            known
                .or(splits.next())
                .map(|(old, new)| (old.trim().into(), new.trim().into()))
                .ok_or_else(mistake)
        };
        let (mut order, mut rest) = (Vec::new(), &self.order[..]);
        while !rest.is_empty() {
            let name = |length: usize| rest[..length].join(",").trim().to_owned();
            let length = (1..=rest.len()).rev().find(|it| levels.contains(&name(*it))).unwrap_or(1);
            order.push(name(length));
            rest = &rest[length..];
        }
        Ok(Look {
            width: self.width,
            dpi: self.dpi,
            palette: if self.grey { Palette::Grey } else { Palette::Colour },
            labels: self.labels.iter().map(label).collect::<Result<_>>()?,
            order,
            ..Look::default()
        })
    }
}

fn assignment(text: &str) -> Result<(String, String), &'static str> {
    let (factor, levels) =
        text.split_once('=').ok_or("write it as FACTOR=LEVELS, such as site=shop")?;
    Ok((factor.trim().into(), levels.trim().into()))
}

fn width(text: &str) -> Result<f64, &'static str> {
    let text = text.trim().to_lowercase();
    let units = [("pt", 1.0), ("in", 72.0), ("mm", 72.0 / 25.4), ("cm", 72.0 / 2.54), ("", 1.0)];
    let measured = |(unit, points): (&str, f64)| {
        Some(text.strip_suffix(unit)?.trim().parse::<f64>().ok()? * points)
    };
    match text.as_str() {
        "single" => Ok(Look::SINGLE_COLUMN),
        "double" => Ok(Look::DOUBLE_COLUMN),
        _ => units
            .into_iter()
            .find_map(measured)
            .ok_or("give single, double, or a length such as 396pt"),
    }
}
