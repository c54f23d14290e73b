//! From a `webarena` item of a study to its tasks.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde::Serialize;
use specta::Type;

use super::file::{self, Listed, text};
use super::selection::select;
use super::{Evaluation, site, written};
use crate::pool::{Entrance, Hosting, SiteNames};
use crate::tasks::{HostedTask, Task, existing};
use crate::text::plain_goal;
use crate::{InputError, StudyFile, TaskEntry, parse_url};

const AND: &str = " |AND| ";

/// What a `webarena` item comes to, as the launcher shows it.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Type)]
pub struct WebarenaReview {
    /// All in the file, whatever the filters.
    pub sites: Vec<SiteTasks>,
    pub chosen: u32,
    /// How many of those may need the judge.
    pub judged: u32,
    pub mistake: Option<String>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Type)]
pub struct SiteTasks {
    pub site: String,
    pub tasks: u32,
}

impl StudyFile {
    pub fn review_webarena(&self, entry: &TaskEntry) -> WebarenaReview {
        let mut review = WebarenaReview::default();
        let chosen = read(self, "tasks", entry).and_then(|all| {
            let mut counts = BTreeMap::new();
            for site in all.iter().flat_map(|task| &task.sites) {
                *counts.entry(site.clone()).or_default() += 1;
            }
            review.sites.extend(counts.into_iter().map(|(site, tasks)| SiteTasks { site, tasks }));
            chosen_tasks(self, "tasks", entry, &all)
        });
        match chosen {
            Ok(tasks) => {
                review.chosen = tasks.len() as u32;
                review.judged = tasks.iter().filter(|task| task.needs_judge()).count() as u32;
            }
            Err(error) => review.mistake = Some(error.to_string()),
        }
        review
    }
}

pub(crate) fn tasks(
    file: &StudyFile,
    at: &str,
    entry: &TaskEntry,
) -> Result<Vec<Task>, InputError> {
    chosen_tasks(file, at, entry, &read(file, at, entry)?)
}

fn read(file: &StudyFile, at: &str, entry: &TaskEntry) -> Result<Vec<Listed>, InputError> {
    let written = entry.webarena.as_deref().unwrap_or_default();
    file::read(&existing(file, &format!("{at}.webarena"), written)?)
}

fn chosen_tasks(
    file: &StudyFile,
    at: &str,
    entry: &TaskEntry,
    all: &[Listed],
) -> Result<Vec<Task>, InputError> {
    let chosen =
        select(all, entry).map_err(|(key, why)| file.error(&format!("{at}.{key}"), why))?;
    let reader = Reader {
        file,
        entry,
        names: SiteNames::of(&file.study),
        written: written::addresses(all)?,
    };
    chosen.into_iter().map(|task| reader.task(task).map_err(|why| task.error(why))).collect()
}

struct Reader<'a> {
    file: &'a StudyFile,
    entry: &'a TaskEntry,
    names: SiteNames,
    written: BTreeMap<String, String>,
}

impl Reader<'_> {
    fn task(&self, listed: &Listed) -> Result<Task, String> {
        let mut json = listed.json.clone();
        written::restore_placeholders(&mut json, &self.written);
        if json.get("image").is_some_and(|image| !image.is_null()) {
            return Err("it has an `image`, and VisualWebArena's tasks are not supported".into());
        }
        let goal = text(&json, "intent")?.map(plain_goal).filter(|goal| !goal.is_empty());
        let goal = goal.ok_or("it has no `intent`")?;
        let start = text(&json, "start_url")?.filter(|start| !start.trim().is_empty());
        let pages = start.ok_or("it has no `start_url`")?.split(AND).map(str::trim);
        let pages = Vec::from_iter(pages.map(String::from));
        let mut addresses = Vec::new();
        for page in &pages {
            let refuse = |why| format!("in `start_url`, {why}");
            if self.names.leading(page).map_err(refuse)?.is_none() {
                addresses.push(parse_url(page).map_err(refuse)?);
            }
        }
        let evaluation = Evaluation::read(&json["eval"], &goal, &self.names)?;
        let entrance = self.entrance(listed, text(&json, "storage_state")?);

        let first = BTreeSet::from_iter(pages.iter().flat_map(|page| self.names.within(page)));
        let own = listed.sites.iter().filter(|it| self.names.has(it)).cloned();
        let further = Vec::from_iter(own.filter(|site| !first.contains(site)));
        if !addresses.is_empty() && !further.is_empty() {
            return Err(format!(
                "it cannot be told which of {} is at its `start_url`; write a placeholder there",
                listed.sites.join(" and ")
            ));
        }
        let mut sites = first;
        sites.extend(further.iter().chain(&entrance.sites).cloned());
        sites.extend(self.names.within(&goal).chain(evaluation.sites(&self.names)));
        let hosting = Hosting {
            written: self.written.clone().into_iter().filter(|it| sites.contains(&it.0)).collect(),
            hosts: evaluation.hosts(),
            sites,
            start: pages[0].clone(),
            further,
            entrance,
        };

        let mut names = listed.sites.clone();
        names.sort();
        let site = if names.is_empty() { "webarena".into() } else { names.join("+") };
        let source = HostedTask::new(&self.file.study, &hosting, site, goal);
        let id = format!("{}/{}", self.entry.id.as_deref().unwrap_or("webarena"), listed.id);
        Ok(Task {
            pages: if pages.len() > 1 { pages } else { Vec::new() },
            addresses,
            hosting: Some(hosting),
            evaluation: Some(evaluation),
            ..Task::new(id, Arc::new(source))
        })
    }

    /// The name of the task's `storage_state` file lists the sites to log in to. One of any other
    /// name can only be used as it is.
    fn entrance(&self, listed: &Listed, state: Option<&str>) -> Entrance {
        let Some(state) = state.filter(|it| !it.trim().is_empty() && self.entry.login.is_none())
        else {
            return Entrance::default();
        };
        let name = state.rsplit(['/', '\\']).next().unwrap_or(state);
        let named = name.strip_suffix("_state.json").unwrap_or(name).split('.');
        let named = Vec::from_iter(named.map(String::from));
        let has_forms = named.iter().all(|name| site(name).is_some_and(|it| it.form.is_some()));
        let is_stored = self.entry.stored_state || !has_forms;
        let stored = is_stored.then(|| self.state_file(&listed.file, state));
        let sites = if has_forms { &named } else { &listed.sites };
        Entrance { stored, ..Entrance::to(&self.file.study, sites) }
    }

    /// WebArena runs in the folder above its task files.
    fn state_file(&self, tasks: &Path, written: &str) -> PathBuf {
        let own = self.file.resolve(written);
        let near = tasks.ancestors().skip(1).take(2).map(|folder| folder.join(written));
        [own.clone()].into_iter().chain(near).find(|path| path.is_file()).unwrap_or(own)
    }
}
