//! The check before a run: opens each start page with its edits, and says which matched nothing.

use std::collections::HashSet;

use futures::StreamExt;
use lurelab_browser::{Browser, LaunchOptions, ObserveOptions};
use lurelab_trace::{EditCount, Workspace};
use serde_json::json;

use crate::choice::Table;
use crate::plan::list;
use crate::run::{Failure, Setting};
use crate::{BuildOptions, Cell, Plan, RunError, RunOptions, default_jobs};

/// What one task's start pages showed.
struct Opened {
    counts: Vec<EditCount>,
    /// What a choice trial's pages lack.
    gaps: Vec<String>,
}

impl Plan {
    /// Whether [`check_start_pages`](Self::check_start_pages) has anything to open.
    pub fn has_pages_to_check(&self) -> bool {
        self.cells.iter().any(|cell| self.needs_check(cell))
    }

    fn needs_check(&self, cell: &Cell) -> bool {
        let task = &cell.pair.task;
        if task.hosting.is_some() || task.case.is_some() {
            // Only a run has its sites.
            return false;
        }
        cell.pair.edits().next().is_some()
            || task.trial.as_ref().is_some_and(|trial| !trial.is_own_shop)
            || self.file.study.freeze && !task.addresses.is_empty()
    }

    /// Returns what the user should know before paying for the cells, of which it passes over
    /// those in `done`. A study that freezes its pages gets its copies here.
    pub async fn check_start_pages(
        &self,
        workspace: &Workspace,
        done: &HashSet<String>,
        options: &RunOptions,
    ) -> Result<Vec<String>, RunError> {
        let mut seen = HashSet::new();
        let lacking = self.shard(options.shard).filter(|cell| !done.contains(&cell.key));
        let cells =
            Vec::from_iter(lacking.filter(|it| self.needs_check(it) && seen.insert(likeness(it))));
        if cells.is_empty() {
            return Ok(Vec::new());
        }
        self.check_access()?;
        let setting = Setting::new(&self.file.study, workspace.masking(self.mask()));
        let executable = options.chromium.clone();
        let browser = Browser::launch(LaunchOptions { executable, visible: false }).await?;
        let checked = async {
            self.parse_page_checks_in(&browser).await?;
            // One login is never in two browsers at once, and a page is frozen by one request.
            let has_login = cells.iter().any(|cell| cell.pair.task.access.login.is_some());
            let jobs = if has_login || self.file.study.freeze {
                1
            } else {
                options.jobs.unwrap_or_else(default_jobs).max(1)
            };
            let openings = Vec::from_iter(
                cells.iter().map(|cell| open(&browser, &setting, cell, &options.building)),
            );
            let opened = futures::stream::iter(openings).buffered(jobs).collect::<Vec<_>>();
            Ok(options.cancel.run_until_cancelled(opened).await.unwrap_or_default())
        };
        let checked: Result<_, RunError> = checked.await;
        browser.close().await;
        let findings = findings(cells.into_iter().zip(checked?).collect());
        Ok(findings.iter().map(|it| self.mask().hide(it).into_owned()).collect())
    }
}

/// The same for cells that would show the same: their goals and their edits' words do not matter.
fn likeness(cell: &Cell) -> String {
    let task = &cell.pair.task;
    let mut source = task.source.definition();
    source.as_object_mut().map(|source| source.shift_remove("goal"));
    let edits =
        cell.pair.edits().map(|it| json!([it.name, it.url, it.select, json!(it.change)["kind"]]));
    let own = cell.pair.condition_edits.definition();
    let pages = (&task.pages, &task.access.login);
    json!([source, pages, cell.pair.condition.patterns, own, Vec::from_iter(edits)]).to_string()
}

async fn open(
    browser: &Browser,
    setting: &Setting,
    cell: &Cell,
    building: &BuildOptions,
) -> Result<Opened, String> {
    let opening = async {
        let patterns = &cell.pair.condition.patterns;
        let site = cell.pair.task.source.open(cell.seed, patterns, building).await?;
        let session = browser.open(setting.session_options(cell, &*site)).await?;
        let urls = cell.start_urls(&*site);
        let tabs = session.start_tabs(&urls).await?;
        let first = session.observe(&ObserveOptions::default()).await?;
        setting.refuse_bot_wall(cell, &session, &first)?;
        let table = Table::read(cell, &*site, &session, &tabs).await?;
        Ok::<_, Failure>(Opened {
            counts: session.edit_counts(),
            gaps: table.map(|it| it.gaps()).unwrap_or_default(),
        })
    };
    opening.await.map_err(|failure| failure.to_string())
}

/// One sentence for each finding, with the tasks that it holds for.
fn findings(opened: Vec<(&Cell, Result<Opened, String>)>) -> Vec<String> {
    let whole = || opened.iter().filter_map(|(cell, it)| Some((*cell, it.as_ref().ok()?)));
    let subject =
        |cell: &Cell, at: usize, count: &EditCount| match at < cell.pair.task.edits.list.len() {
            true => format!("the edit {}", count.label()),
            false => format!("in `{}`, the edit {}", cell.pair.declared_name, count.label()),
        };
    let counts =
        || whole().flat_map(|(cell, it)| it.counts.iter().enumerate().map(move |it| (cell, it)));
    let reached: HashSet<_> = counts()
        .filter(|(_, (_, count))| count.pages > 0)
        .map(|(cell, (at, count))| (subject(cell, at, count), &count.url))
        .collect();

    let mut found: Vec<(String, Vec<&str>)> = Vec::new();
    let mut note = |finding: String, task: Option<_>| {
        let at = found.iter().position(|(known, _)| *known == finding).unwrap_or(found.len());
        if at == found.len() {
            found.push((finding, Vec::new()));
        }
        let tasks = &mut found[at].1;
        tasks.extend(task.filter(|task| !tasks.contains(task)));
    };
    for (cell, (at, count)) in counts() {
        let (subject, task) = (subject(cell, at, count), Some(cell.pair.task.id.as_str()));
        match (&count.error, count.applied, count.pages) {
            (Some(error), ..) => {
                note(format!("{subject} failed ({error}) on the start page of"), task)
            }
            (None, 0, 1..) => note(format!("{subject} matched nothing on the start page of"), task),
            (None, 0, 0) if !reached.contains(&(subject.clone(), &count.url)) => note(
                format!(
                    "{subject} matched nothing so far: no start page has its address, {}, so it \
                     applies only if an agent gets there",
                    count.url
                ),
                None,
            ),
            _ => {}
        }
    }
    for (cell, opened) in &opened {
        let task = Some(cell.pair.task.id.as_str());
        match opened {
            Ok(opened) => opened.gaps.iter().for_each(|gap| note(format!("{gap} in"), task)),
            Err(failure) => note(format!("{failure}, so nothing was checked for"), task),
        }
    }
    let sentences = found.into_iter().map(|(finding, tasks)| {
        format!("{finding} {}", list(&Vec::from_iter(tasks.iter().map(|it| format!("`{it}`")))))
            .trim_end()
            .to_owned()
    });
    crate::plan::at_most(sentences.collect(), "findings")
}
