//! What a library offers at one moment. A study takes it once, so no episode can change another's.

use serde_json::json;
use sha2::{Digest, Sha256};

use crate::engine::PAGE_API;
use crate::{Shelf, Skill, Standing, Version};

#[derive(Debug, Clone, Default)]
pub struct Kit {
    pub skills: Vec<Kitted>,
}

#[derive(Debug, Clone)]
pub struct Kitted {
    pub skill: Skill,
    pub version: u32,
    /// The site that it was learned on.
    pub site: Option<String>,
    pub callees: Vec<Skill>,
}

impl Kitted {
    pub fn new(shelf: &Shelf, (version, skill): &(Version, Skill)) -> Self {
        let callees = shelf.callees(skill).into_iter().map(|(_, callee)| callee.clone()).collect();
        Self {
            skill: skill.clone(),
            version: version.number,
            site: version.origin.site.clone(),
            callees,
        }
    }

    /// Itself first.
    pub(crate) fn with_callees(&self) -> Vec<Skill> {
        [&self.skill].into_iter().chain(&self.callees).cloned().collect()
    }
}

impl Kit {
    /// A skill that failed its latest test is never offered.
    pub fn new(shelf: &Shelf, unverified: bool) -> Self {
        let is_offered = |it: &&(Version, Skill)| match shelf.standing(it) {
            Standing::Verified => true,
            Standing::Unverified | Standing::Stale => unverified,
            Standing::Failing => false,
        };
        let offered = shelf.entries.values().filter_map(|entry| {
            let untried = Some(entry.newest()).filter(|_| unverified);
            untried.into_iter().chain([entry.in_use()]).find(is_offered)
        });
        Self { skills: offered.map(|it| Kitted::new(shelf, it)).collect() }
    }

    /// A hash of all that decides what an agent is told and what its calls do.
    pub fn digest(&self) -> String {
        let skills = self.skills.iter().map(|it| {
            json!([it.site, Vec::from_iter(it.with_callees().into_iter().map(|it| it.source))])
        });
        let all = json!([PAGE_API, crate::belt::WORDING, Vec::from_iter(skills)]);
        hex::encode(&Sha256::digest(all.to_string())[..16])
    }
}
