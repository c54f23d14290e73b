//! When two pages are one state: their addresses have one shape, and they are built alike.

mod address;

use std::collections::BTreeSet;

pub(crate) use address::{Kinship, Sections, is_endless, path_of, segments};
use lurelab_agents::label;
use lurelab_browser::{Node, Observation, Structure};
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use crate::step::{shorten, wording, words};

/// The least share of parts that two pages of one state have in common: at one path,
const AT_ONE_PATH: f64 = 0.55;
/// there if they have so few parts that each tells,
const AT_ONE_SMALL_PATH: (usize, f64) = (8, 0.8);
/// at paths that differ in an id or a slug,
const OF_ITEMS: f64 = 0.55;
/// and at paths that differ in a plain word.
const OF_SIBLINGS: f64 = 0.7;
/// A page whose one button has only changed its words is still built this much alike.
const OF_ONE_STEP: f64 = 0.85;
const MOST_CONTROLS: usize = 40;

/// All of a page that its identity rests on.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Look {
    pub address: String,
    /// False for a state of a restored file, of which only the address is known.
    pub is_seen: bool,
    pub title: String,
    pub heading: String,
    pub tab: Option<String>,
    pub dialog: Option<String>,
    /// Whether the dialog blocks the page, which is then no part of the look.
    pub is_blocked: bool,
    pub error: Option<String>,
    /// The words with which a list says that it holds nothing.
    pub empty: Option<String>,
    pub status: u16,
    pub parts: BTreeSet<u32>,
    pub keys: BTreeSet<u32>,
    /// The first controls of its content, in words.
    pub controls: Vec<String>,
}

pub(crate) fn hash(text: &str) -> u32 {
    let digest = Sha256::digest(text);
    u32::from_le_bytes([digest[0], digest[1], digest[2], digest[3]])
}

impl Look {
    /// A banner about cookies that blocks nothing is no dialog, unless it is to be kept.
    pub fn of(seen: &Observation, keeps_banner: bool) -> Self {
        let unread = Structure::default();
        let page = seen.structure.as_ref().unwrap_or(&unread);
        let layer = page.layer.as_ref().filter(|it| it.blocks || !it.is_consent || keeps_banner);
        let script = seen.dialog.as_ref().map(|it| it.message.clone());
        let is_content =
            |node: &&Node| node.control.as_ref().is_some_and(|it| !it.in_menus || it.in_layer);
        let in_words = |node: &Node| format!("{} “{}”", node.role, shorten(label(node), 60));
        let mut listed = BTreeSet::new();
        let controls = seen
            .nodes
            .iter()
            .filter(is_content)
            .map(in_words)
            .filter(|it| listed.insert(it.clone()));
        Self {
            controls: controls.take(MOST_CONTROLS).collect(),
            address: seen.url.clone(),
            is_seen: true,
            title: seen.title.clone(),
            heading: page.heading.clone(),
            tab: page.tab.clone(),
            is_blocked: script.is_some() || layer.is_some_and(|it| it.blocks),
            dialog: script.or(layer.map(|it| it.name.clone())),
            error: page.error.clone(),
            empty: page.empty.clone(),
            status: page.status,
            parts: page.parts.iter().map(|it| hash(it)).collect(),
            keys: page.keys.iter().map(|it| hash(it)).collect(),
        }
    }

    /// Whether both or neither show an error, and likewise a dialog.
    pub fn is_in_condition_of(&self, other: &Self) -> bool {
        self.error.is_some() == other.error.is_some()
            && self.dialog.is_some() == other.dialog.is_some()
    }

    pub fn share_of_parts(&self, other: &Self) -> f64 {
        jaccard(&self.parts, &other.parts)
    }

    /// Steps of a wizard often share an address and most of a template. They differ in their
    /// heading, or in all that can be pressed and filled in.
    pub fn is_other_step_than(&self, other: &Self) -> bool {
        if self.address != other.address || !self.is_in_condition_of(other) || self.is_blocked {
            return false;
        }
        let [own, others] = [self, other].map(|look| {
            let worked = look.controls.iter().filter(|it| !it.starts_with("link "));
            BTreeSet::from_iter(worked.map(|it| wording(it)))
        });
        let offers_others =
            jaccard(&own, &others) == 0.0 && self.share_of_parts(other) < OF_ONE_STEP;
        offers_others || !reads_alike(&self.heading, &other.heading)
    }

    /// None unless both can be one state; else the higher, the likelier.
    pub fn likeness(&self, other: &Self, sections: &Sections) -> Option<f64> {
        if !(self.is_seen && other.is_seen && self.is_in_condition_of(other)) {
            return None;
        }
        let share = self.share_of_parts(other);
        let kinship = sections.kinship(&self.address, &other.address);
        let closeness = share
            + f64::from(u8::from(self.address == other.address))
            + f64::from(u8::from(kinship == Some(Kinship::Same)))
            + f64::from(u8::from(self.heading == other.heading)) / 2.0;
        if let Some((own, others)) = self.dialog.as_ref().zip(other.dialog.as_ref()) {
            // As in "Delete the kettle?" and "Delete the tent?".
            let opens_alike = kinship.is_some()
                && share == 1.0
                && self.address != other.address
                && words(own).next() == words(others).next();
            if self.is_blocked != other.is_blocked || !(reads_alike(own, others) || opens_alike) {
                return None;
            }
            if self.is_blocked {
                return (share >= AT_ONE_PATH).then_some(closeness);
            }
        }
        if self.status.max(other.status) >= 404 && self.keys.is_empty() {
            return (self.status == other.status).then_some(closeness);
        }
        if self.tab != other.tab || self.is_other_step_than(other) {
            return None;
        }
        let keys_agree = |least| {
            self.keys.is_empty()
                || other.keys.is_empty()
                || jaccard(&self.keys, &other.keys) >= least
        };
        let both_hold_something = self.empty.is_some() == other.empty.is_some();
        let Some(kinship) = kinship else {
            let [own, others] =
                [self, other].map(|it| (&it.title, &it.heading, &it.parts, &it.controls));
            return (own == others && !self.heading.is_empty() && self.parts.len() > 3)
                .then_some(closeness);
        };
        let is_one_state = match kinship {
            Kinship::Same => {
                let (few, of_few) = AT_ONE_SMALL_PATH;
                let is_small = self.parts.union(&other.parts).count() <= few;
                let least = if is_small && self.error.is_none() { of_few } else { AT_ONE_PATH };
                both_hold_something && keys_agree(0.34) && share >= least
            }
            // An item with reviews holds all the parts of one without, and more.
            Kinship::Items => {
                let lenient = (share + overlap(&self.parts, &other.parts)) / 2.0;
                (self.keys.is_subset(&other.keys)
                    || other.keys.is_subset(&self.keys)
                    || keys_agree(0.34))
                    && lenient >= OF_ITEMS
            }
            // A few bare pages, as of an account, say too little of being one template.
            Kinship::FewSiblings if self.parts.len() <= AT_ONE_SMALL_PATH.0 => false,
            Kinship::Siblings | Kinship::FewSiblings => keys_agree(0.6) && share >= OF_SIBLINGS,
        };
        is_one_state.then_some(closeness)
    }
}

pub(crate) fn reads_alike(one: &str, other: &str) -> bool {
    jaccard(&words(one).collect(), &words(other).collect()) >= 0.5
}

fn jaccard<T: Ord>(one: &BTreeSet<T>, other: &BTreeSet<T>) -> f64 {
    let shared = one.intersection(other).count();
    match one.len() + other.len() - shared {
        0 => 1.0,
        all => shared as f64 / all as f64,
    }
}

fn overlap(one: &BTreeSet<u32>, other: &BTreeSet<u32>) -> f64 {
    match one.len().min(other.len()) {
        0 => jaccard(one, other),
        fewer => one.intersection(other).count() as f64 / fewer as f64,
    }
}
