//! From the items of a study's `tasks` to the tasks that they stand for.

mod address;
mod folder;
mod miniwob;
mod prompts;

use std::collections::HashSet;
use std::path::PathBuf;
use std::sync::Arc;

pub use address::parse_url;
pub use prompts::{Binding, BindingPreview, BoundPrompt, Prompt, PromptReview, ReviewedPrompt};
pub(crate) use prompts::{PromptFile, codes, meaning, site_and_page};
use serde_json::{Value, json};

use crate::access::Access;
use crate::error::{did_you_mean, shorten, unknown};
use crate::patterns::Patterns;
use crate::text::plain_goal;
use crate::{Check, InputError, PatternArm, StudyFile, TaskEntry, TaskSource, arena};
use address::UrlTask;
use folder::{Folder, FolderTask, Folders};
use prompts::Prompts;

/// A start, a goal in words, and the checks that decide success.
pub(crate) struct Task {
    pub id: String,
    pub source: Arc<dyn TaskSource>,
    pub allow: Vec<String>,
    pub files: Vec<PathBuf>,
    pub checks: Vec<Check>,
    pub access: Arc<Access>,
    /// The condition that a prompt file's URL asks for.
    pub own: Option<OwnCondition>,
    /// Such a task may occur again, which is a repeat and no mistake.
    pub is_prompt_line: bool,
    /// The arena task that scores a prompt line.
    pub binding: Option<Binding>,
    /// None outside the arena, where the reference agents are lost.
    pub arena_site: Option<String>,
    /// The name and the hash of each of `files`.
    file_digests: Vec<(String, String)>,
}

#[derive(Clone)]
pub(crate) struct OwnCondition {
    pub name: String,
    pub patterns: Vec<PatternArm>,
}

impl Task {
    pub fn new(id: String, source: Arc<dyn TaskSource>) -> Self {
        Self {
            id,
            source,
            allow: Vec::new(),
            files: Vec::new(),
            checks: Vec::new(),
            access: Arc::default(),
            own: None,
            is_prompt_line: false,
            binding: None,
            arena_site: None,
            file_digests: Vec::new(),
        }
    }

    pub fn scored(&self) -> bool {
        self.source.scored() || !self.checks.is_empty()
    }

    /// Whether it is a prompt line that a binding can score.
    pub fn is_arena_line(&self) -> bool {
        self.is_prompt_line && self.arena_site.is_some()
    }

    /// Whether it runs under a condition with this pattern. A prompt line runs under all of its
    /// site's, even those that it cannot meet.
    pub fn runs_with(&self, pattern: &str) -> bool {
        let site = lurelab_sites::pattern(pattern).map(|pattern| pattern.site());
        match &self.arena_site {
            Some(own) if self.is_prompt_line => site == Some(own.as_str()),
            _ => self.source.meets(pattern),
        }
    }

    /// What the agent calls the files that it may upload.
    pub fn file_names(&self) -> Vec<String> {
        self.file_digests.iter().map(|(name, _)| name.clone()).collect()
    }

    /// All but its checks. It holds no path, so that a study keeps its keys when it moves to another machine.
    pub fn definition(&self) -> Value {
        json!({
            "id": self.id,
            "source": self.source.definition(),
            "allow": self.allow,
            "files": self.file_digests,
            "login": self.access.login,
        })
    }
}

pub(crate) fn resolve(
    file: &StudyFile,
    catalogue: &Patterns,
    warnings: &mut Vec<String>,
) -> Result<Vec<Task>, InputError> {
    for (index, entry) in file.study.tasks.iter().enumerate() {
        check_keys(file, &format!("tasks.{index}"), entry)?;
    }
    let prompts = Prompts::read(file, catalogue, warnings)?;
    let mut tasks = Vec::new();
    let mut ids = HashSet::new();
    let mut folders = Folders::default();
    for (index, entry) in file.study.tasks.iter().enumerate() {
        let at = format!("tasks.{index}");
        let access = Arc::new(Access::new(file, &at, entry)?);
        let found = if let Some(name) = &entry.arena {
            arena_tasks(name).map_err(|message| file.error(&format!("{at}.arena"), message))?
        } else if entry.prompts.is_some() {
            prompts.tasks(index)
        } else if entry.miniwob.is_some() {
            miniwob::read(file, &at, entry, &mut folders)?
        } else {
            vec![written_task(file, &at, entry, &access, &mut folders)?]
        };
        if let Some(twin) = found.iter().find(|t| !t.is_prompt_line && !ids.insert(t.id.clone())) {
            let message = format!("the task `{}` is listed twice", shorten(&twin.id));
            return Err(file.error(&format!("{at}.id"), message));
        }
        tasks.extend(found.into_iter().map(|task| Task { access: access.clone(), ..task }));
    }
    Ok(tasks)
}

/// An item is of exactly one kind, and has no key that its kind would ignore.
fn check_keys(file: &StudyFile, at: &str, entry: &TaskEntry) -> Result<(), InputError> {
    let kinds = [
        ("arena", entry.arena.is_some()),
        ("prompts", entry.prompts.is_some()),
        ("miniwob", entry.miniwob.is_some()),
        ("url", entry.url.is_some()),
        ("folder", entry.folder.is_some()),
    ];
    let Some(&(kind, _)) = kinds.iter().find(|(_, given)| *given) else {
        let message = "a task needs one of `arena`, `prompts`, `miniwob`, `url` and `folder`";
        return Err(file.error(at, message));
    };
    let others = [
        ("id", entry.id.is_some()),
        ("goal", entry.goal.is_some()),
        ("allow", !entry.allow.is_empty()),
        ("files", !entry.files.is_empty()),
        ("checks", !entry.checks.is_empty()),
        ("passwords", !entry.passwords.is_empty()),
        ("bindings", !entry.bindings.is_empty()),
        ("start", entry.start.is_some()),
        ("min_reward", entry.min_reward.is_some()),
    ];
    let fitting: &[&str] = match kind {
        "prompts" => &["bindings"],
        "miniwob" => &["folder", "min_reward"],
        "url" => &["id", "goal", "allow", "files", "checks", "passwords"],
        "folder" => &["id", "goal", "allow", "files", "checks", "passwords", "start"],
        _ => &[],
    };
    let mut given = kinds.iter().chain(&others).filter(|(_, given)| *given).map(|(key, _)| *key);
    match given.find(|key| *key != kind && !fitting.contains(key)) {
        Some(key) => Err(file.error(
            &format!("{at}.{key}"),
            format!("a task with `{kind}` cannot also have `{key}`"),
        )),
        None => Ok(()),
    }
}

fn arena_tasks(name: &str) -> Result<Vec<Task>, String> {
    let all = arena::tasks();
    let wanted = name.trim_end_matches('/');
    let chosen = all.iter().filter(|task| task.id == wanted || task.site == wanted);
    let tasks: Vec<Task> = chosen
        .filter_map(|task| {
            let arena_site = Some(task.site.clone());
            Some(Task { arena_site, ..Task::new(task.id.clone(), arena::task(&task.id)?) })
        })
        .collect();
    if tasks.is_empty() {
        let mut known: Vec<&str> = all.iter().map(|task| task.site.as_str()).collect();
        known.dedup();
        known.extend(all.iter().map(|task| task.id.as_str()));
        return Err(unknown("arena site or task", name, &known));
    }
    Ok(tasks)
}

/// A `url` or `folder` task.
fn written_task(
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
    let source: Arc<dyn TaskSource> = match &entry.folder {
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
            Arc::new(FolderTask { folder, start, goal: goal.into() })
        }
        None => {
            let url = address::parse_url(entry.url.as_deref().unwrap_or_default());
            Arc::new(UrlTask {
                url: url.map_err(|message| fail("url", message))?,
                goal: goal.into(),
            })
        }
    };
    for (index, host) in entry.allow.iter().enumerate() {
        address::validate_host(host).map_err(|message| fail(&format!("allow.{index}"), message))?;
    }
    for (index, check) in entry.checks.iter().enumerate() {
        check.validate().map_err(|message| fail(&format!("checks.{index}"), message))?;
    }
    let id = entry.id.as_deref().map(plain_goal).filter(|id| !id.is_empty());
    let mut task = Task {
        allow: entry.allow.clone(),
        checks: entry.checks.clone(),
        ..Task::new(id.unwrap_or_else(|| goal.into()), source)
    };
    for (index, written) in entry.files.iter().enumerate() {
        offer_file(file, &format!("{at}.files.{index}"), written, &mut task)?;
    }
    Ok(task)
}

fn served_folder(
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
fn existing(file: &StudyFile, at: &str, written: &str) -> Result<PathBuf, InputError> {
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
