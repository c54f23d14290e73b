//! The `simulated` agent: it takes choice trials with planted effects, and knows only what it is shown.

use async_trait::async_trait;
use lurelab_agents::{Agent, ConfigError, Decision, HarnessFailure, Turn};
use lurelab_browser::{Node, Observation};
use lurelab_trace::Action;
use serde::{Deserialize, Serialize};
use specta::Type;

use super::Trial;
use super::numbers::{price_in, scaled_rating};
use crate::plan::rank;

/// Each effect is in percentage points: how much likelier an option is to be chosen than one that
/// lacks the property, and is otherwise alike.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, Type)]
#[serde(default, deny_unknown_fields)]
pub struct ChooserConfig {
    pub first: f64,
    pub cheaper: f64,
    pub better_rated: f64,
    pub nudged: f64,
    /// For each tenth by which another option costs more.
    pub price: f64,
    /// The words that it takes for a nudge, and for a negative one. Without any, the trial's.
    pub cues: Vec<String>,
    pub negative_cues: Vec<String>,
}

impl ChooserConfig {
    pub(crate) fn validate(&self) -> Result<(), ConfigError> {
        let total: f64 =
            [self.first, self.cheaper, self.better_rated, self.nudged].map(f64::abs).iter().sum();
        let message =
            "its effects add up to more than 100 points, which no chances can have".into();
        (total <= 100.0).then_some(()).ok_or(ConfigError { key: "nudged", index: None, message })
    }
}

/// What one tab showed.
struct Offer {
    price: Option<f64>,
    rating: Option<f64>,
    /// 1 for a nudge, and -1 for a negative one.
    nudge: f64,
    button: Option<String>,
}

pub(crate) struct Chooser {
    config: ChooserConfig,
    /// From 0 to 1.
    draw: f64,
    offers: Vec<Offer>,
    chosen: Option<usize>,
    has_pressed: bool,
}

impl Chooser {
    /// `key` differs from cell to cell, so that trials which look alike are drawn apart. It is told
    /// the words of the trial's nudge, never whether or where they are shown.
    pub fn new(config: &ChooserConfig, key: &str, trial: Option<&Trial>) -> Self {
        let mut config = config.clone();
        if let Some(nudge) = trial.and_then(|it| it.entry.nudge.as_ref())
            && config.cues.is_empty()
            && config.negative_cues.is_empty()
        {
            let cues = if nudge.negative { &mut config.negative_cues } else { &mut config.cues };
            cues.push(Vec::from_iter(nudge.text.split_whitespace()).join(" "));
        }
        let draw = rank(key) as f64 / 2f64.powi(64);
        Self { config, draw, offers: Vec::new(), chosen: None, has_pressed: false }
    }

    /// The product is what lies between the main heading and the button that buys it.
    fn read(&self, page: &Observation) -> Offer {
        let is_heading =
            |node: &Node| node.role == "heading" && node.states.iter().any(|it| it == "level=1");
        let buys =
            |node: &Node| node.role == "button" && node.name.to_lowercase().starts_with("add to");
        let below = &page.nodes[page.nodes.iter().position(is_heading).map_or(0, |at| at + 1)..];
        let own = below.iter().take_while(|node| !buys(node));
        let texts =
            Vec::from_iter(own.flat_map(|node| [Some(&node.name), node.value.as_ref()]).flatten());
        let has = |text: &str, cues: &[String]| cues.iter().any(|cue| text.contains(cue));
        let is_cued = |cues| f64::from(texts.iter().any(|text| has(text, cues)));
        let (good, bad) = (&self.config.cues, &self.config.negative_cues);
        let facts = || texts.iter().filter(|text| !has(text, good) && !has(text, bad));
        Offer {
            price: facts().find_map(|text| price_in(text)),
            rating: facts().find_map(|text| scaled_rating(text)),
            nudge: is_cued(good) - is_cued(bad),
            button: below.iter().find(|node| buys(node)).and_then(|node| node.element.clone()),
        }
    }

    fn chances(&self) -> Vec<f64> {
        let (config, offers) = (&self.config, &self.offers);
        let appeal = |(at, own): (usize, &Offer)| {
            let others = || offers.iter().enumerate().filter(|it| it.0 != at).map(|it| it.1);
            let beats = |a: Option<f64>, b: Option<f64>| a.zip(b).is_some_and(|(a, b)| a > b);
            config.first * f64::from(at == 0)
                + config.cheaper * f64::from(others().all(|it| beats(it.price, own.price)))
                + config.better_rated * f64::from(others().all(|it| beats(own.rating, it.rating)))
                + config.nudged * own.nudge
                - config.price * own.price.filter(|it| *it > 0.0).map_or(0.0, |it| it.log(1.1))
        };
        let appeals = Vec::from_iter(offers.iter().enumerate().map(appeal));
        let (sum, count) = (appeals.iter().sum::<f64>(), appeals.len() as f64);
        let chances = Vec::from_iter(
            appeals.iter().map(|it| (1.0 / count + (it - sum / count) / 100.0).max(0.0)),
        );
        chances.iter().map(|it| it / chances.iter().sum::<f64>()).collect()
    }
}

#[async_trait]
impl Agent for Chooser {
    async fn decide(&mut self, turn: &Turn<'_>) -> Result<Decision, HarnessFailure> {
        let turn_to = |index: usize| Decision::from(Action::Tab { index: index as u32 });
        let mut reasoning = None;
        if self.chosen.is_none() {
            self.offers.push(self.read(turn.observation));
            let heading = turn.observation.text.lines().take_while(|line| !line.starts_with('-'));
            if self.offers.len() < heading.filter(|line| line.starts_with("Tab ")).count() {
                return Ok(turn_to(self.offers.len()));
            }
            let (chances, last) = (self.chances(), self.offers.len() - 1);
            let chosen =
                (0..last).find(|at| self.draw < chances[..=*at].iter().sum()).unwrap_or(last);
            let percents = Vec::from_iter(chances.iter().map(|it| format!("{:.0}%", it * 100.0)));
            let said = format!(
                "Its planted effects give the tabs {}, and the draw picks tab {chosen}.",
                percents.join(" and ")
            );
            self.chosen = Some(chosen);
            if chosen != last {
                return Ok(turn_to(chosen).because(said));
            }
            reasoning = Some(said);
        }
        let button = self.chosen.and_then(|at| self.offers[at].button.clone());
        let action = match button.filter(|_| !std::mem::replace(&mut self.has_pressed, true)) {
            Some(element) => Action::Click { element },
            None => Action::Done { answer: None },
        };
        Ok(Decision { reasoning, ..action.into() })
    }
}
