//! A task on sites that it names by placeholders, whose addresses only a run can tell.

use std::collections::BTreeSet;
use std::sync::Arc;

use async_trait::async_trait;
use serde_json::{Value, json};

use super::{Task, parse_url};
use crate::pool::{Entrance, Hosting, SiteNames, placeholder, read_address};
use crate::{BuildOptions, PatternArm, SiteHost, Study, TaskEntry, TaskSource};

pub(crate) struct HostedTask {
    site: String,
    goal: String,
    /// It holds no address, so a cell's key is the same on every instance.
    definition: Value,
}

impl HostedTask {
    pub fn new(study: &Study, hosting: &Hosting, site: String, goal: String) -> Self {
        let Hosting { start, further, entrance, .. } = hosting;
        let user =
            |site: &String| json!([site, study.account(site).and_then(|it| it.username.as_ref())]);
        let definition = json!({
            "url": start,
            "goal": goal,
            "further": further,
            "users": Vec::from_iter(entrance.sites.iter().map(user)),
            "stored": entrance.stored.as_ref().and_then(|path| path.file_name()?.to_str()),
        });
        Self { site, goal, definition }
    }
}

#[async_trait]
impl TaskSource for HostedTask {
    fn site(&self) -> String {
        self.site.clone()
    }

    fn goal(&self, _seed: u32) -> String {
        self.goal.clone()
    }

    fn scored(&self) -> bool {
        false
    }

    fn definition(&self) -> Value {
        self.definition.clone()
    }

    async fn open(
        &self,
        _seed: u32,
        _: &[PatternArm],
        _: &BuildOptions,
    ) -> Result<Box<dyn SiteHost>, String> {
        Err(format!("only a run can open {}, which it takes from a pool", self.site))
    }
}

/// The task of a `url` item, if that begins with a placeholder or is on one of a pool's hosts. An
/// error comes with the key that it is about.
pub(super) fn hosted_task(
    study: &Study,
    entry: &TaskEntry,
    id: String,
    goal: &str,
) -> Result<Option<Task>, (&'static str, String)> {
    let names = SiteNames::of(study);
    let start = with_placeholder(study, entry.url.as_deref().unwrap_or_default());
    let Some(site) = names.leading(&start).map_err(|why| ("url", why))? else { return Ok(None) };
    if entry.trial.is_some() {
        return Err(("trial", "a `trial` needs its shop's own address as its `url`".into()));
    }
    let tabs = entry.tabs.iter().map(|tab| with_placeholder(study, tab));
    let pages = Vec::from_iter([start.clone()].into_iter().chain(tabs));
    let mut addresses = Vec::new();
    for page in &pages {
        if names.leading(page).map_err(|why| ("tabs", why))?.is_none() && page.contains("://") {
            addresses.push(parse_url(page).map_err(|why| ("tabs", why))?);
        }
    }
    let visited = BTreeSet::from_iter(names.within(&json!([pages, goal]).to_string()));
    let checked = Vec::from_iter(names.within(&json!(entry.checks).to_string()));
    let entrance = Entrance::to(study, visited.iter().filter(|_| entry.login.is_none()));
    let sites = visited.into_iter().chain(checked).collect();
    let hosting = Hosting { sites, start, entrance, ..Hosting::default() };
    let source = HostedTask::new(study, &hosting, site, goal.into());
    Ok(Some(Task {
        pages: if pages.len() > 1 { pages } else { Vec::new() },
        addresses,
        hosting: Some(hosting),
        ..Task::new(id, Arc::new(source))
    }))
}

/// An episode that went straight to a pool's host would find it in use by another.
fn with_placeholder(study: &Study, url: &str) -> String {
    let url = url.trim();
    let on_host = |site: &str, host: &str| {
        let whole = parse_url(url).ok()?;
        let rest = whole.as_str().strip_prefix(&read_address(host).ok()?)?;
        let root = crate::webarena::site(site).map_or("", |it| &it.root);
        let rest = rest.strip_prefix(root).unwrap_or(rest);
        (rest.is_empty() || rest.starts_with(['/', '?', '#'])).then(|| placeholder(site) + rest)
    };
    let mut hosts = study.pools.iter().flat_map(|it| it.hosts.iter().map(|host| (&it.site, host)));
    hosts.find_map(|(site, host)| on_host(site, host)).unwrap_or_else(|| url.into())
}
