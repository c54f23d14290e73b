//! What is known of each of WebArena's sites.

use std::sync::LazyLock;

use serde::{Deserialize, Serialize};

use crate::PoolEntry;
use crate::pool::placeholder;
use crate::yaml::Node;

static SITES: LazyLock<Vec<Site>> = LazyLock::new(|| {
    let text = include_str!("../../../../../data/webarena/sites.yaml");
    Node::parse(text, "sites.yaml").and_then(|it| it.read("sites")).expect("the sites are valid")
});

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Site {
    pub name: String,
    /// Where it listens on the host in `IP`,
    pub port: u16,
    /// and its first page there.
    #[serde(default)]
    pub landing: String,
    /// The path that its address always ends with.
    #[serde(default)]
    pub root: String,
    /// Those that hold its address, besides the ones named after it.
    #[serde(default)]
    pub variables: Vec<String>,
    #[serde(default)]
    pub keeps_state: bool,
    pub form: Option<Form>,
    pub docker: Option<PoolEntry>,
}

/// A log-in form, and the account that is built into the site's image.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Form {
    pub path: String,
    pub by: Naming,
    /// The user's name, then the password.
    pub fields: Vec<String>,
    pub button: String,
    /// A page that asks anyone who is not logged in for a password.
    pub private_path: String,
    pub username: String,
    pub password: String,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Naming {
    Label,
    Placeholder,
    TestId,
}

pub(crate) fn sites() -> &'static [Site] {
    &SITES
}

pub(crate) fn site(name: &str) -> Option<&'static Site> {
    sites().iter().find(|site| site.name == name)
}

/// What a task's `url` begins with to be on one of WebArena's sites: `__SHOPPING__` for `shopping`.
pub fn site_placeholder(name: &str) -> Option<String> {
    site(name).map(|site| placeholder(&site.name))
}
