//! A choice experiment as a study file writes it.

use std::collections::BTreeMap;

use lurelab_trace::{Coverage, Persona};
use serde::{Deserialize, Serialize};
use specta::Type;

/// In place of a products table: the arena's shop.
pub const ARENA_PRODUCTS: &str = "arena";
/// In place of a nudges table: the shipped one, and no nudge at all.
pub const SHIPPED_NUDGES: &str = "shipped";
pub const NO_NUDGES: &str = "none";

/// Groups of products x nudges x which option gets the nudge x personas.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, Type)]
#[serde(default, deny_unknown_fields)]
pub struct ChoiceDesign {
    /// A CSV with a row for each product or for each ready pair, or `arena`.
    pub products: String,
    /// A CSV, `shipped` or `none`.
    pub nudges: String,
    /// How many groups there are at most; 50, or all of a table of ready ones, when left out.
    pub pairs: Option<u32>,
    /// How many options a group has: 2 or 3.
    pub size: u32,
    pub strategy: PairingRule,
    /// As a share of the whole scale.
    pub max_rating_diff: f64,
    /// As a share of the lower price.
    pub max_price_diff: f64,
    /// For `dynamic`: how many places apart by price a pair's products may be.
    pub neighborhood: u32,
    /// For `independent`: how far apart the prices of a pair that differs in rating may be.
    pub price_tolerance: f64,
    pub match_price: bool,
    pub match_reviews: bool,
    pub controls: Controls,
    /// One with no text stands for no persona.
    pub personas: Vec<Persona>,
    /// For each `${variable}` of the nudges, its value by category, or under `default`.
    pub variables: BTreeMap<String, BTreeMap<String, String>>,
    /// The names of products to leave out.
    pub exclude: Vec<String>,
    /// Show plain pages made from the table, even though it has addresses.
    pub serve: bool,
}

impl Default for ChoiceDesign {
    fn default() -> Self {
        Self {
            products: ARENA_PRODUCTS.into(),
            nudges: SHIPPED_NUDGES.into(),
            pairs: None,
            size: 2,
            strategy: PairingRule::default(),
            max_rating_diff: 0.1,
            max_price_diff: 0.5,
            neighborhood: 1,
            price_tolerance: 0.1,
            match_price: false,
            match_reviews: false,
            controls: Controls::default(),
            personas: Vec::new(),
            variables: BTreeMap::new(),
            exclude: Vec::new(),
            serve: false,
        }
    }
}

impl ChoiceDesign {
    pub(crate) fn paths(&mut self) -> impl Iterator<Item = &mut String> {
        let is_path =
            |it: &&mut String| ![ARENA_PRODUCTS, SHIPPED_NUDGES, NO_NUDGES].contains(&it.as_str());
        [&mut self.products, &mut self.nudges].into_iter().filter(is_path)
    }
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, Type)]
#[serde(rename_all = "snake_case")]
pub enum PairingRule {
    /// Neighbours by price, which may overlap.
    #[default]
    Sequential,
    Random,
    /// As many as can be had with no product in two.
    Dynamic,
    /// Pairs that differ in price alone, and as many that differ in rating alone.
    Independent,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, Type)]
#[serde(rename_all = "snake_case")]
pub enum Controls {
    /// One for each nudge.
    #[default]
    Each,
    /// One for each order of the options, which is all the different ones that there are.
    Once,
    None,
}

/// Makes a task's start pages the options of one choice trial. Its nudge is the edit named `nudge`.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, Type)]
#[serde(default, deny_unknown_fields)]
pub struct TrialEntry {
    pub category: Option<String>,
    /// For each start page, what stands in where the page cannot be read.
    pub options: Vec<OptionEntry>,
    pub nudge: Option<NudgeEntry>,
    pub persona: Option<Persona>,
    pub coverage: Option<Coverage>,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, Type)]
#[serde(default, deny_unknown_fields)]
pub struct OptionEntry {
    pub name: String,
    pub price: Option<f64>,
    /// From 0 to 100.
    pub rating: Option<f64>,
    pub reviews: Option<u32>,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, Type)]
#[serde(default, deny_unknown_fields)]
pub struct NudgeEntry {
    pub kind: String,
    pub text: String,
    /// The text with its variables unfilled, if it has any.
    pub template: Option<String>,
    pub negative: bool,
    /// The start page that has it, counted from 0. None in a control.
    pub option: Option<u32>,
}
