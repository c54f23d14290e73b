//! A library as it was read: its skills, and how far each can be trusted.

use std::collections::{BTreeMap, BTreeSet};

use serde::Serialize;
use specta::Type;

use super::{LibraryError, TestOutcome, Version};
use crate::{Fault, Skill};

#[derive(Debug, Clone, Default)]
pub struct Shelf {
    /// By name.
    pub entries: BTreeMap<String, Entry>,
    /// What the user has written down about the site.
    pub notes: String,
    /// One for each file that is no usable skill.
    pub mistakes: Vec<LibraryError>,
}

/// One skill, with every version, oldest first. It has at least one.
#[derive(Debug, Clone)]
pub struct Entry {
    pub versions: Vec<(Version, Skill)>,
    /// Whether the newest is an edit of its file that the history does not hold yet.
    pub(super) is_pending: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Type)]
#[serde(rename_all = "snake_case")]
pub enum Standing {
    Verified,
    Unverified,
    /// It passed, but a skill that it calls has changed since.
    Stale,
    Failing,
}

impl Entry {
    pub fn newest(&self) -> &(Version, Skill) {
        self.versions.last().expect("an entry has a version")
    }

    /// A replacement takes a working version's place only once it has passed a test.
    pub fn in_use(&self) -> &(Version, Skill) {
        // A source that was brought back stands or falls under its new number.
        let mut sources = BTreeSet::new();
        let mut distinct =
            self.versions.iter().rev().filter(|(_, it)| sources.insert(it.source.trim()));
        distinct.find(|(version, _)| version.has_passed()).unwrap_or(self.newest())
    }
}

impl Shelf {
    pub fn names(&self) -> Vec<&str> {
        self.entries.keys().map(String::as_str).collect()
    }

    /// The versions in use of all that the skill may call, directly or not.
    pub fn callees(&self, skill: &Skill) -> Vec<&(Version, Skill)> {
        let (mut open, mut met) = (Vec::from_iter(&skill.calls), BTreeSet::from([&skill.name]));
        let mut callees = Vec::new();
        while let Some(name) = open.pop() {
            if let Some(callee) =
                self.entries.get(name).filter(|_| met.insert(name)).map(Entry::in_use)
            {
                open.extend(&callee.1.calls);
                callees.push(callee);
            }
        }
        callees
    }

    /// What a test of the skill depends on.
    pub fn uses(&self, skill: &Skill) -> BTreeMap<String, u32> {
        self.callees(skill)
            .into_iter()
            .map(|(version, it)| (it.name.clone(), version.number))
            .collect()
    }

    pub fn standing(&self, (version, skill): &(Version, Skill)) -> Standing {
        match version.deciding_test() {
            None => Standing::Unverified,
            Some(test) if test.uses != self.uses(skill) => match test.outcome {
                TestOutcome::Passed => Standing::Stale,
                _ => Standing::Unverified,
            },
            Some(test) if test.outcome == TestOutcome::Passed => Standing::Verified,
            Some(_) => Standing::Failing,
        }
    }

    /// The static checks, against this library.
    pub fn faults(&self, skill: &Skill) -> Vec<Fault> {
        skill.faults(&[&self.names()[..], &[&skill.name]].concat())
    }

    /// The skill of another name that has the same code.
    pub fn twin_of(&self, skill: &Skill) -> Option<&str> {
        let essence = skill.essence();
        let mut others = self.entries.values().map(|entry| &entry.newest().1);
        others.find(|it| it.name != skill.name && it.essence() == essence).map(|it| &*it.name)
    }

    /// Every seed on which a skill was written or tested.
    pub fn seeds(&self) -> BTreeSet<u32> {
        let versions = self.entries.values().flat_map(|entry| &entry.versions);
        versions
            .flat_map(|(it, _)| it.tests.iter().map(|test| test.seed).chain([it.origin.seed]))
            .flatten()
            .collect()
    }
}
