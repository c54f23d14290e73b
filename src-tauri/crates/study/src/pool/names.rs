//! Placeholders, such as `__SHOPPING__`, and the addresses that take their place.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::error::unknown;
use crate::{Study, webarena};

pub(crate) fn placeholder(site: &str) -> String {
    format!("__{}__", site.to_uppercase())
}

/// Whether the address begins with what could be a site's placeholder, known or not.
pub fn begins_with_placeholder(url: &str) -> bool {
    leading_mark(url).is_some()
}

fn leading_mark(url: &str) -> Option<&str> {
    let (name, _) = url.strip_prefix("__")?.split_once("__")?;
    Some(&url[..name.len() + 4])
}

/// WebArena's sites, and those of a study's pools.
pub(crate) struct SiteNames(Vec<String>);

impl SiteNames {
    pub fn of(study: &Study) -> Self {
        let mut names = Vec::from_iter(webarena::sites().iter().map(|site| site.name.clone()));
        let own = study.pools.iter().filter(|pool| webarena::site(&pool.site).is_none());
        names.extend(own.map(|pool| pool.site.clone()));
        Self(names)
    }

    pub fn has(&self, site: &str) -> bool {
        self.0.iter().any(|name| name == site)
    }

    /// The sites whose placeholders are in the text.
    pub fn within(&self, text: &str) -> impl Iterator<Item = String> {
        self.0.iter().filter(move |name| text.contains(&placeholder(name))).cloned()
    }

    /// The site whose placeholder the address begins with, if it begins with any.
    pub fn leading(&self, url: &str) -> Result<Option<String>, String> {
        let Some(mark) = leading_mark(url) else { return Ok(None) };
        let Some(site) = self.within(mark).next() else {
            let known = Vec::from_iter(self.0.iter().map(|name| placeholder(name)));
            return Err(unknown("placeholder", mark, &known));
        };
        match url[mark.len()..].chars().next() {
            None | Some('/' | '?' | '#') => Ok(Some(site)),
            Some(_) => Err(format!("a path after {mark} must begin with /")),
        }
    }
}

/// By site. None ends with a slash.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub(crate) struct Addresses(pub BTreeMap<String, String>);

impl Addresses {
    pub fn fill(&self, text: &str) -> String {
        self.0.iter().fold(text.into(), |text, (site, at)| text.replace(&placeholder(site), at))
    }
}
