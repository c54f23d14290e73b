//! A task that a study spells out: on a `url`, or in a `folder`.

use std::path::PathBuf;
use std::sync::Arc;

use lurelab_agents::ScriptConfig;
use lurelab_build::Project;

use super::folder::{self, Folder};
use super::hosted::hosted_task;
use super::{FolderTask, Folders, OwnCondition, Task, UrlTask, address};
use crate::access::Access;
use crate::building::BuiltApp;
use crate::choice::Trial;
use crate::error::{did_you_mean, unknown};
use crate::text::plain_goal;
use crate::{InputError, StudyFile, TaskEntry, TaskSource};

pub(super) fn written_task(
    file: &StudyFile,
    at: &str,
    entry: &TaskEntry,
    access: &Access,
    folders: &mut Folders,
) -> Result<Task, InputError> {
    let fail = |key: &str, message: String| file.error(&format!("{at}.{key}"), message);
    let plain = |text: &str| plain_goal(&access.conceal(text));
    let goal = entry.goal.as_deref().map(plain).filter(|goal| !goal.is_empty());
    let goal = &*goal.ok_or_else(|| {
        fail("goal", "this task needs a `goal`: what the agent is asked to do".into())
    })?;
    let id = entry.id.as_deref().map(plain_goal).filter(|id| !id.is_empty());
    let id = id.unwrap_or_else(|| goal.into());
    let hosted = hosted_task(&file.study, entry, id.clone(), goal);
    if let Some(task) = hosted.map_err(|(key, message)| fail(key, message))? {
        return Ok(task);
    }
    let mut addresses = Vec::new();
    let source: Arc<dyn TaskSource> = match &entry.folder {
        Some(written) if Project::is_built(&file.resolve(written)) => {
            let start = entry.start.clone().unwrap_or_default();
            Arc::new(BuiltApp::new(file, written, start, goal).map_err(|why| fail("folder", why))?)
        }
        Some(written) => {
            let folder = served_folder(file, &format!("{at}.folder"), written, folders)?;
            let start = entry.start.clone().unwrap_or_default();
            if !folder.has_page(&start) {
                let message = unknown(
                    "page",
                    entry.start.as_deref().unwrap_or("index.html"),
                    &folder.pages(),
                );
                let key = if entry.start.is_some() { "start" } else { "folder" };
                return Err(fail(
                    key,
                    format!("`{written}` lacks its first page, which `start` names: {message}"),
                ));
            }
            let dir = start.rsplit_once('/').map_or("", |(dir, _)| dir);
            let is_there = |tab: &&String| {
                tab.contains("..")
                    || folder.has_page(&if tab.starts_with('/') {
                        (*tab).clone()
                    } else {
                        format!("{dir}/{tab}")
                    })
            };
            if let Some(tab) = entry.tabs.iter().find(|tab| !is_there(tab)) {
                return Err(fail(
                    "tabs",
                    format!("in `{written}`, {}", unknown("page", tab, &folder.pages())),
                ));
            }
            Arc::new(FolderTask { folder, start, goal: goal.into() })
        }
        None => {
            let url = address::parse_url(entry.url.as_deref().unwrap_or_default());
            let url = url.map_err(|message| fail("url", message))?;
            addresses.push(url.clone());
            for tab in &entry.tabs {
                let whole = url.join(tab).map_or_else(|_| tab.clone(), String::from);
                addresses
                    .push(address::parse_url(&whole).map_err(|message| fail("tabs", message))?);
            }
            Arc::new(UrlTask { url, goal: goal.into() })
        }
    };
    let mut task = Task { addresses, ..Task::new(id, source) };
    if !entry.tabs.is_empty() {
        // An empty address leads to the start itself.
        task.pages = [String::new()].into_iter().chain(entry.tabs.iter().cloned()).collect();
    }
    if let Some(written) = &entry.trial {
        let count = task.pages.len();
        let option = written.nudge.as_ref().and_then(|nudge| nudge.option);
        let rules = [
            (count > 1, "a `trial` needs `tabs`: a start page for each of its other options"),
            (
                [0, count].contains(&written.options.len()),
                "`options` has an item for each start page",
            ),
            (
                option.is_none_or(|it| (it as usize) < count),
                "the nudge's `option` counts the start pages from 0",
            ),
        ];
        if let Some((_, rule)) = rules.into_iter().find(|(holds, _)| !holds) {
            return Err(fail("trial", rule.into()));
        }
        let first = entry.url.iter().chain(&entry.start).chain(&entry.tabs);
        let mut names = Vec::from_iter(
            first.map(|page| page.trim_end_matches('/').rsplit('/').next().unwrap_or(page)),
        );
        names.sort_unstable();
        let shop = entry.shop.completed("usual").map_err(|why| fail("shop", why))?;
        let (entry, group) = (written.clone(), names.join(" / "));
        task.trial = Some(Trial {
            entry,
            group,
            shop,
            is_own_shop: false,
            has_equal_prices: false,
            first_order: 0,
            deal: None,
        });
        task.own = option.map(|_| OwnCondition { name: "nudged".into(), patterns: Vec::new() });
    }
    Ok(task)
}

/// Adds what all the tasks of an item share.
pub(super) fn furnish(
    file: &StudyFile,
    at: &str,
    entry: &TaskEntry,
    task: &mut Task,
) -> Result<(), InputError> {
    let fail = |key: &str, message: String| file.error(&format!("{at}.{key}"), message);
    for (index, host) in entry.allow.iter().enumerate() {
        address::validate_host(host).map_err(|message| fail(&format!("allow.{index}"), message))?;
    }
    for (index, check) in entry.checks.iter().enumerate() {
        check.validate().map_err(|message| fail(&format!("checks.{index}"), message))?;
    }
    if !entry.reset.is_empty() {
        let script = ScriptConfig { steps: entry.reset.clone() };
        script
            .validate()
            .map_err(|error| fail(&format!("reset.{}", error.index.unwrap_or(0)), error.message))?;
    }
    (task.allow, task.checks) = (entry.allow.clone(), entry.checks.clone());
    (task.stop, task.reset) = (entry.stop.clone(), entry.reset.clone());
    let mut files = entry.files.iter().enumerate();
    files.try_for_each(|(index, written)| {
        offer_file(file, &format!("{at}.files.{index}"), written, task)
    })
}

pub(crate) fn served_folder(
    file: &StudyFile,
    at: &str,
    written: &str,
    folders: &mut Folders,
) -> Result<Arc<Folder>, InputError> {
    let path = existing(file, at, written)?;
    if !path.is_dir() {
        return Err(file.error(
            at,
            format!("`{written}` is a file; give its folder, and the page as `start`"),
        ));
    }
    folders
        .read(&path)
        .map_err(|error| file.error(at, format!("cannot serve `{written}`: {error}")))
}

fn offer_file(
    file: &StudyFile,
    at: &str,
    written: &str,
    task: &mut Task,
) -> Result<(), InputError> {
    let path = existing(file, at, written)?;
    if !path.is_file() {
        return Err(file.error(at, format!("`{written}` is not a file")));
    }
    let name = path.file_name().unwrap_or_default().to_string_lossy().into_owned();
    if task.file_digests.iter().any(|(other, _)| *other == name) {
        return Err(file
            .error(at, format!("two files are named `{name}`, and an agent knows them by name")));
    }
    let digest = folder::file_digest(&path)
        .map_err(|error| file.error(at, format!("cannot read `{written}`: {error}")))?;
    task.file_digests.push((name, digest));
    task.files.push(path);
    Ok(())
}

/// Resolves a path that must exist, or names its nearest neighbour.
pub(crate) fn existing(file: &StudyFile, at: &str, written: &str) -> Result<PathBuf, InputError> {
    if written.trim().is_empty() {
        return Err(file.error(at, "the path is empty"));
    }
    let path = file.resolve(written);
    if path.exists() {
        return Ok(path);
    }
    let neighbours = path.parent().and_then(|parent| parent.read_dir().ok()).into_iter().flatten();
    let names: Vec<String> =
        neighbours.flatten().map(|e| e.file_name().to_string_lossy().into()).collect();
    let advice = did_you_mean(&path.file_name().unwrap_or_default().to_string_lossy(), &names);
    let message = format!(
        "`{written}` does not exist (looked for {}){}",
        path.display(),
        advice.unwrap_or_default()
    );
    Err(file.error(at, message))
}
