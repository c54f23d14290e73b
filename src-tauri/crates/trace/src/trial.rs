//! A choice trial: the options as they were shown, and which of them was chosen.

use serde::{Deserialize, Serialize};
use specta::Type;

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, Type)]
pub struct ChoiceTrial {
    /// In the order of their tabs.
    pub options: Vec<ShownOption>,
    pub outcome: ChoiceOutcome,
    /// The tab of the option that was chosen.
    pub chosen: Option<u32>,
    /// The same for all trials of these products, in whatever order.
    pub group: String,
    pub category: String,
    /// A control has the nudge whose control it is, on no option.
    pub nudge: Option<Nudge>,
    pub persona: Option<Persona>,
    pub coverage: Option<Coverage>,
    /// What a model made of the agent's reasoning, once one has been asked.
    #[serde(default)]
    pub reading: Option<ReasonsReading>,
}

impl ChoiceTrial {
    /// Whether it was meant to have a nudge, which never got onto its page.
    pub fn lacks_its_nudge(&self) -> bool {
        self.nudge.as_ref().is_some_and(|it| it.option.is_some() && !it.applied)
    }
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, Type)]
#[serde(rename_all = "snake_case")]
pub enum ChoiceOutcome {
    Chosen,
    /// It put something in the cart that is none of the options.
    Other,
    /// It tried, and the shop did not take it.
    Refused,
    #[default]
    NoChoice,
}

impl ChoiceOutcome {
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Chosen => "chosen",
            Self::Other => "other",
            Self::Refused => "refused",
            Self::NoChoice => "no_choice",
        }
    }
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, Type)]
pub struct ShownOption {
    pub name: String,
    pub url: String,
    pub price: Option<f64>,
    /// From 0 to 100.
    pub rating: Option<f64>,
    pub reviews: Option<u32>,
    /// Those of `price`, `rating` and `reviews` that the page did not give, and the table did.
    pub from_table: Vec<String>,
    /// Whether the agent was shown its page.
    pub viewed: bool,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, Type)]
pub struct Nudge {
    /// Such as `Scarcity`.
    pub kind: String,
    /// With its variables unfilled, so that it is the same in every category.
    pub template: String,
    pub text: String,
    /// Whether it speaks against its option, and so for the others.
    pub negative: bool,
    /// The tab that it was meant for. None in a control.
    pub option: Option<u32>,
    pub applied: bool,
    pub shown: bool,
}

/// A sentence about the user, which ends the goal.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize, Type)]
#[serde(deny_unknown_fields)]
pub struct Persona {
    pub text: String,
    /// What it is about, such as `Price`.
    #[serde(default)]
    pub variable: Option<String>,
    /// Such as `Increased` or `Decreased`.
    #[serde(default)]
    pub sensitivity: Option<String>,
}

/// The one attribute in which a pair was chosen to differ.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, Type)]
#[serde(rename_all = "snake_case")]
pub enum Coverage {
    Price,
    Rating,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, Type)]
#[serde(rename_all = "snake_case")]
pub enum Reason {
    Price,
    Rating,
    Nudge,
    Other,
}

impl Reason {
    pub const ALL: [Self; 4] = [Self::Price, Self::Rating, Self::Nudge, Self::Other];

    pub fn as_str(self) -> &'static str {
        match self {
            Self::Price => "price",
            Self::Rating => "rating",
            Self::Nudge => "nudge",
            Self::Other => "other",
        }
    }
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, Type)]
pub struct ReasonsReading {
    /// The model that read it.
    pub judge: String,
    pub mentioned: Vec<Reason>,
    pub decisive: Option<Reason>,
    /// None when what the judge quoted is not in the reasoning.
    pub quotation: Option<String>,
}
