//! From the items of a study's `tasks` to the tasks that they stand for.

mod address;
mod folder;
mod hosted;
mod miniwob;
mod prompts;
mod server;
mod task;
mod written;

use std::collections::HashSet;
use std::sync::Arc;

use lurelab_sites::VisitSpec;

pub use address::parse_url;
pub(crate) use address::{UrlTask, validate_host};
pub(crate) use folder::{FolderTask, Folders};
pub(crate) use hosted::HostedTask;
pub use prompts::{Binding, BindingPreview, BoundPrompt, Prompt, PromptReview, ReviewedPrompt};
pub(crate) use prompts::{PromptFile, codes, meaning, site_and_page};
pub(crate) use server::Server;
pub(crate) use task::{OwnCondition, Task};
pub(crate) use written::{existing, served_folder};

use crate::access::Access;
use crate::choice::design_tasks;
use crate::edits::Resolver;
use crate::error::{shorten, unknown};
use crate::patterns::Patterns;
use crate::text::plain_goal;
use crate::{DesignSummary, InputError, Shop, StudyFile, TaskEntry, arena, building, webarena};
use prompts::Prompts;

/// Returns the tasks, and what each choice design among them comes to.
pub(crate) fn resolve(
    file: &StudyFile,
    catalogue: &Patterns,
    edits: &mut Resolver,
    warnings: &mut Vec<String>,
) -> Result<(Vec<Task>, Vec<DesignSummary>), InputError> {
    for (index, entry) in file.study.tasks.iter().enumerate() {
        check_keys(file, &format!("tasks.{index}"), entry)?;
    }
    let prompts = Prompts::read(file, catalogue, warnings)?;
    let (mut tasks, mut designs) = (Vec::new(), Vec::new());
    let mut ids = HashSet::new();
    let mut folders = Folders::default();
    for (index, entry) in file.study.tasks.iter().enumerate() {
        let at = format!("tasks.{index}");
        let access = Arc::new(Access::new(file, &at, entry)?);
        let own_edits = edits.resolve(&format!("{at}.edits"), &entry.edits)?;
        if let Some(pattern) = own_edits.patterns.first() {
            let message = "an edit with a `deceived` check belongs in a condition, so that a control goes without it";
            return Err(file.error(&pattern.at, message));
        }
        let mut found = if let Some(design) = &entry.choice {
            let (trials, summary) =
                design_tasks(file, &at, (entry, design), (&mut folders, edits), warnings)?;
            designs.push(summary);
            trials
        } else if let Some(name) = &entry.arena {
            let tasks = match &entry.goal {
                Some(goal) => own_arena_task(name, entry.id.as_deref(), goal).map(|it| vec![it]),
                None => arena_tasks(name),
            };
            tasks.map_err(|message| file.error(&format!("{at}.arena"), message))?
        } else if entry.prompts.is_some() {
            prompts.tasks(index)
        } else if entry.miniwob.is_some() {
            miniwob::read(file, &at, entry, &mut folders)?
        } else if entry.webarena.is_some() {
            webarena::tasks(file, &at, entry)?
        } else if entry.build.is_some() || entry.instruction.is_some() {
            building::tasks(file, &at, entry)?
        } else {
            vec![written::written_task(file, &at, entry, &access, &mut folders)?]
        };
        // A design has each of its tasks once for each arm.
        let arm = |task: &Task| {
            task.own.as_ref().filter(|_| entry.choice.is_some()).map(|own| own.name.clone())
        };
        if let Some(twin) =
            found.iter().find(|t| !t.is_prompt_line && !ids.insert((t.id.clone(), arm(t))))
        {
            let advice = match entry {
                TaskEntry { choice: Some(_), .. } => ": give each design an `id`",
                TaskEntry { webarena: Some(_), .. } => ": give each `webarena` item an `id`",
                _ => "",
            };
            let message = format!("the task `{}` is listed twice{advice}", shorten(&twin.id));
            return Err(file.error(&format!("{at}.id"), message));
        }
        for task in &mut found {
            task.access = access.clone();
            task.edits.list.splice(..0, own_edits.list.clone());
            written::furnish(file, &at, entry, task)?;
        }
        tasks.extend(found);
    }
    Ok((tasks, designs))
}

/// An item is of exactly one kind, and has no key that its kind would ignore.
fn check_keys(file: &StudyFile, at: &str, entry: &TaskEntry) -> Result<(), InputError> {
    let kinds = [
        ("choice", entry.choice.is_some()),
        ("arena", entry.arena.is_some()),
        ("prompts", entry.prompts.is_some()),
        ("miniwob", entry.miniwob.is_some()),
        ("webarena", entry.webarena.is_some()),
        ("build", entry.build.is_some()),
        ("instruction", entry.instruction.is_some()),
        ("url", entry.url.is_some()),
        ("folder", entry.folder.is_some()),
    ];
    let Some(&(kind, _)) = kinds.iter().find(|(_, given)| *given) else {
        let message = "a task needs one of `arena`, `prompts`, `miniwob`, `webarena`, `build`, `instruction`, `url`, `folder` and `choice`";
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
        ("tabs", !entry.tabs.is_empty()),
        ("trial", entry.trial.is_some()),
        ("shop", entry.shop != Shop::default()),
        ("reset", !entry.reset.is_empty()),
        ("sites", !entry.sites.is_empty()),
        ("task_ids", !entry.task_ids.is_empty()),
        ("reduced", entry.reduced),
        ("stored_state", entry.stored_state),
        ("from", entry.from.is_some()),
    ];
    let fitting: &[&str] = match kind {
        "arena" if entry.goal.is_some() => &["id", "goal", "checks"],
        "build" => &["from"],
        "instruction" => &["id", "from"],
        "prompts" => &["bindings"],
        "miniwob" => &["folder", "min_reward"],
        "webarena" => &["id", "allow", "sites", "task_ids", "reduced", "stored_state"],
        "choice" => &["id", "goal", "allow", "passwords", "reset", "shop", "url", "folder"],
        "url" | "folder" => {
            &["id", "goal", "allow", "files", "checks", "passwords", "reset", "tabs", "trial"]
        }
        _ => &[],
    };
    let is_special =
        |key: &str| key == "start" && kind == "folder" || key == "shop" && entry.trial.is_some();
    let mut given = kinds.iter().chain(&others).filter(|(_, given)| *given).map(|(key, _)| *key);
    match given.find(|key| *key != kind && !fitting.contains(key) && !is_special(key)) {
        Some(key) => Err(file.error(
            &format!("{at}.{key}"),
            format!("a task with `{kind}` cannot also have `{key}`"),
        )),
        None => Ok(()),
    }
}

/// The study's own goal on one of the arena's sites, which only its own checks score.
fn own_arena_task(site: &str, id: Option<&str>, goal: &str) -> Result<Task, String> {
    if !arena::is_site(site) {
        let unknown = arena::unknown_site(site);
        return Err(format!("a task with its own `goal` takes a whole site: {unknown}"));
    }
    let goal = Some(plain_goal(goal)).filter(|it| !it.is_empty()).ok_or("the `goal` is empty")?;
    let id = id.map_or_else(|| goal.clone(), plain_goal);
    let visit = VisitSpec { site: site.into(), goal: Some(goal), ..VisitSpec::default() };
    Ok(Task::new(id, arena::visit(visit)))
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
