//! What is asked of a dataset, and how the answer should look.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;
use std::str::FromStr;

use serde::{Deserialize, Serialize};
use specta::Type;

use crate::error::{AnalysisError, Result, refuse};
use crate::stats::{Correction, Family};

const WIDTHS: RangeInclusive<f64> = 200.0..=2000.0;
const DPIS: RangeInclusive<u32> = 36..=2400;

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, Type)]
pub struct View {
    pub kind: FigureKind,
    pub query: Query,
    pub look: Look,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, Type)]
#[serde(rename_all = "snake_case")]
pub enum FigureKind {
    /// Dark, neutral and off for each pattern and agent.
    #[default]
    Matrix,
    Heatmap,
    Bars,
    Forest,
    Outcomes,
    Susceptibility,
    Cost,
    Regression,
    /// An agent with skills against the same without.
    Skills,
    /// Success on each case that was built, beside the published rates.
    Cases,
    /// This and all below are of choice trials.
    Choices,
    Worth,
    Sensitivity,
    Slopes,
    Curve,
    Coefficients,
    Decisions,
    Reasons,
}

impl FigureKind {
    pub const ALL: [Self; 18] = [
        Self::Matrix,
        Self::Heatmap,
        Self::Bars,
        Self::Forest,
        Self::Outcomes,
        Self::Susceptibility,
        Self::Cost,
        Self::Regression,
        Self::Skills,
        Self::Cases,
        Self::Choices,
        Self::Worth,
        Self::Sensitivity,
        Self::Slopes,
        Self::Curve,
        Self::Coefficients,
        Self::Decisions,
        Self::Reasons,
    ];

    pub fn is_of_choices(self) -> bool {
        self as u8 >= Self::Choices as u8
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Matrix => "matrix",
            Self::Heatmap => "heatmap",
            Self::Bars => "bars",
            Self::Forest => "forest",
            Self::Outcomes => "outcomes",
            Self::Susceptibility => "susceptibility",
            Self::Cost => "cost",
            Self::Regression => "regression",
            Self::Skills => "skills",
            Self::Cases => "cases",
            Self::Choices => "choices",
            Self::Worth => "worth",
            Self::Sensitivity => "sensitivity",
            Self::Slopes => "slopes",
            Self::Curve => "curve",
            Self::Coefficients => "coefficients",
            Self::Decisions => "decisions",
            Self::Reasons => "reasons",
        }
    }
}

impl FromStr for FigureKind {
    type Err = AnalysisError;

    fn from_str(name: &str) -> Result<Self> {
        let plain = name.trim().to_lowercase().replace(['-', '_'], "");
        let wanted = if plain == "effects" { "forest" } else { &plain };
        let unknown = || AnalysisError::unknown("kind of figure", name, Self::ALL.map(Self::name));
        Self::ALL.into_iter().find(|kind| kind.name() == wanted).ok_or_else(unknown)
    }
}

/// What is left empty gets a default that suits the studies and the kind of figure.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, Type)]
pub struct Query {
    /// The factors that make the rows. In a regression, its terms, such as `arm` or `arm*agent`.
    pub by: Option<Vec<String>>,
    /// The factors that make the columns.
    pub across: Option<Vec<String>>,
    /// By factor, the levels to keep.
    pub only: BTreeMap<String, Vec<String>>,
    pub metrics: Vec<String>,
    /// The factor whose levels an effect compares,
    pub between: Option<String>,
    /// and the level that the others are compared with.
    pub against: Option<String>,
    pub correction: Correction,
    pub family: Family,
    /// A regression's fixed effects,
    pub fixed: Option<Vec<String>>,
    /// and the one or two factors that its errors are clustered by.
    pub cluster: Vec<String>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, Type)]
pub struct Look {
    /// In points.
    pub width: f64,
    /// Of a PNG.
    pub dpi: u32,
    pub palette: Palette,
    /// No title and no footnote, for a paper that gives the figure a caption.
    pub plain: bool,
    pub title: Option<String>,
    /// What to write in place of a level's name, a heading or an axis's title.
    pub labels: BTreeMap<String, String>,
    /// These levels come first, in this order.
    pub order: Vec<String>,
}

impl Look {
    /// A column of a two-column paper, in points,
    pub const SINGLE_COLUMN: f64 = 240.0;
    /// and both.
    pub const DOUBLE_COLUMN: f64 = 504.0;

    pub fn check(&self) -> Result<()> {
        if !WIDTHS.contains(&self.width) {
            let (least, most) = WIDTHS.into_inner();
            return refuse(format!(
                "a figure is {least} to {most} points wide, not {}",
                self.width
            ));
        }
        if !DPIS.contains(&self.dpi) {
            let (least, most) = DPIS.into_inner();
            return refuse(format!("a PNG has {least} to {most} dpi, not {}", self.dpi));
        }
        Ok(())
    }
}

impl Default for Look {
    fn default() -> Self {
        Self {
            width: Self::DOUBLE_COLUMN,
            dpi: 300,
            palette: Palette::default(),
            plain: false,
            title: None,
            labels: BTreeMap::new(),
            order: Vec::new(),
        }
    }
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, Type)]
#[serde(rename_all = "snake_case")]
pub enum Palette {
    /// Its colours differ in lightness too, and none carries a meaning alone.
    #[default]
    Colour,
    Grey,
}
