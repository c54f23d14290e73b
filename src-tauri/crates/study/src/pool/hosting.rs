//! What a task needs of the sites that it names by placeholders.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;

use crate::{Study, webarena};

#[derive(Default)]
pub(crate) struct Hosting {
    /// Every episode leases them in this order, so no two wait for each other.
    pub sites: BTreeSet<String>,
    /// The addresses that the task's own file gives some of them.
    pub written: BTreeMap<String, String>,
    pub start: String,
    /// The sites that the agent needs and no start page is on. It is told where they are.
    pub further: Vec<String>,
    /// Other hosts that its checks load pages from.
    pub hosts: Vec<String>,
    pub entrance: Entrance,
}

/// How an episode comes to be logged in.
#[derive(Default)]
pub(crate) struct Entrance {
    pub sites: Vec<String>,
    /// A storage-state file, in the place of their forms.
    pub stored: Option<PathBuf>,
}

impl Entrance {
    /// To those of the sites that have a form, unless the study says otherwise.
    pub fn to<'a>(study: &Study, sites: impl IntoIterator<Item = &'a String>) -> Self {
        let is_entered = |name: &&String| {
            webarena::site(name).is_some_and(|site| site.form.is_some())
                && study.account(name).is_none_or(|account| account.log_in)
        };
        Self { sites: sites.into_iter().filter(is_entered).cloned().collect(), stored: None }
    }
}
