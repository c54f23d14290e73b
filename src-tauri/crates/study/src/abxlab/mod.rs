//! Turns ABxLab's task and experiment files into a study. Nothing in them is ever run as code.

mod agent;
mod functions;
mod hydra;
mod task;

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use hydra::{Conf, Config};
use serde::Serialize;
use serde_json::Value;
use specta::Type;
use task::{Tables, task_of};
use walkdir::WalkDir;

use crate::library::is_yaml;
use crate::sweep::combinations;
use crate::{InputError, Study, TaskEntry, find_agent};

/// Where WebArena's shop listens unless it is told otherwise.
const USUAL_SHOP: &str = "http://localhost:7770/";

#[derive(Debug, Clone, PartialEq, Serialize, Type)]
pub struct ImportedStudies {
    /// One, unless a sweep varies what a whole study shares, such as its step limit.
    pub studies: Vec<Study>,
    /// All that was not carried over as it was.
    pub notes: Vec<String>,
}

/// Each note once, in the order in which they came up.
#[derive(Default)]
struct Notes(Vec<String>);

impl Notes {
    fn add(&mut self, note: String) {
        self.0.extend((!self.0.contains(&note)).then_some(note));
    }
}

/// `overrides` are Hydra's. A comma list gives an agent, a task or a study for each value.
pub fn import_abxlab(
    path: &Path,
    name: &str,
    overrides: &[String],
) -> Result<ImportedStudies, InputError> {
    let fail = |message: &str| InputError::new(path.display(), None, message);
    let path = &path.canonicalize().map_err(|_| fail("no such file or folder"))?;
    let (conf, mut notes) = (Conf::around(path), Notes::default());
    let tables = conf
        .root
        .iter()
        .filter_map(|root| root.parent())
        .map(|it| Tables::read(&it.join("tasks")))
        .next();
    let (tables, files) = (tables.unwrap_or_default(), task_files(path, &conf));
    let folders = BTreeSet::from_iter(files.iter().flatten().map(|file| file.parent()));
    if conf.root.is_none() {
        notes.add("there is no config.yaml above it, so its agent and the shop's usual settings are unknown".into());
    }

    let mut studies: Vec<Study> = Vec::new();
    let mut skipped = None;
    for combination in combinations(overrides)? {
        for file in &files {
            let within = |error: InputError| match (&error.file, file) {
                (None, Some(file)) => InputError::new(file.display(), None, error.message),
                _ => error,
            };
            let mut config = conf.compose(file.as_deref(), &combination.assignments)?;
            settle_address(&mut config, &mut notes);
            let mut task = match task_of(&config.get("task").map_err(within)?, &tables, &mut notes)
            {
                Ok(task) => task,
                Err(why) => {
                    let name = file.as_deref().unwrap_or(path).file_name().unwrap_or_default();
                    notes.add(format!("{} is left out: {why}", name.display()));
                    skipped = Some(why);
                    continue;
                }
            };
            let folder =
                file.as_ref().and_then(|it| it.parent()?.file_name()).filter(|_| folders.len() > 1);
            let prefix = folder
                .map(|it| format!("{}/", it.to_string_lossy().trim_start_matches("experiment-")));
            let suffix = combination.suffix(|key| {
                key.trim_start_matches('+').starts_with("task.") || key.starts_with("env.")
            });
            task.id = task.id.map(|id| format!("{}{id}{suffix}", prefix.unwrap_or_default()));

            let frame = frame_of(&config, &mut notes).map_err(within)?;
            let is_alike = |it: &Study| {
                (it.seed, it.limits, &it.browser) == (frame.seed, frame.limits, &frame.browser)
            };
            let at = studies.iter().position(is_alike).unwrap_or(studies.len());
            if at == studies.len() {
                let name = if at == 0 { name.to_owned() } else { format!("{name}-{}", at + 1) };
                studies.push(Study { name, ..frame });
            }
            let agent = agent::agent_of(
                &config.get("agent").map_err(within)?,
                config.agent.as_deref(),
                &mut notes,
            );
            let mut agent = agent.map_or_else(|| find_agent("simulated"), Ok)?;
            agent.name +=
                &combination.suffix(|key| key.trim_start_matches('+').starts_with("agent."));
            let study = &mut studies[at];
            study.agents.extend((!study.agents.contains(&agent)).then_some(agent));
            add_task(&mut study.tasks, task);
        }
    }
    if studies.is_empty() {
        let why = skipped.unwrap_or("it holds no YAML file");
        return Err(fail(&format!("there is no ABxLab task here: {why}")));
    }
    Ok(ImportedStudies { studies, notes: notes.0 })
}

/// None stands for `config.yaml` alone, whose overrides then say what the task is.
fn task_files(path: &Path, conf: &Conf) -> Vec<Option<PathBuf>> {
    let root = conf.root.as_deref();
    if path.is_file() {
        return vec![
            Some(path.to_owned())
                .filter(|path| Some(path) != root.map(|it| it.join("config.yaml")).as_ref()),
        ];
    }
    let is_task = |file: &PathBuf| {
        let group =
            root.and_then(|root| file.strip_prefix(root).ok()).map(|it| it.to_string_lossy());
        group.is_none_or(|it| {
            !["agent", "benchmark", "hydra", "config.yaml", "task/shopping.yaml"]
                .iter()
                .any(|other| it.starts_with(other))
        })
    };
    let folder = root.filter(|root| root.starts_with(path)).unwrap_or(path);
    let files = WalkDir::new(folder).into_iter().flatten().map(|it| it.into_path());
    let mut files = Vec::from_iter(files.filter(|it| is_yaml(it) && is_task(it)));
    // So that exp2 comes before exp10.
    files.sort_by_key(|it| (it.parent().map(Path::to_owned), it.as_os_str().len(), it.clone()));
    files.into_iter().map(Some).collect()
}

/// ABxLab glues paths on with no slash.
fn settle_address(config: &mut Config, notes: &mut Notes) {
    let given = config.get("env.abxlab_url").ok().and_then(|it| Some(it.as_str()?.to_owned()));
    let address = given.unwrap_or_else(|| {
        notes.add(format!("WA_SHOPPING is not set, so the shop is taken to be at {USUAL_SHOP}: `--set env.abxlab_url=URL` names another"));
        USUAL_SHOP.into()
    });
    let is_page = address.contains('?') || address.ends_with(".html") || address.ends_with('/');
    config.tree["env"] =
        serde_json::json!({"abxlab_url": if is_page { address } else { address + "/" }});
}

/// A study with all that its tasks share, and as yet none of them.
fn frame_of(config: &Config, notes: &mut Notes) -> Result<Study, InputError> {
    let (episode, mut study) =
        (|key| config.get(&format!("benchmark.env_args_list.0.{key}")), Study::new(""));
    let count = |value: Value| value.as_u64().and_then(|it| u32::try_from(it).ok());
    study.seed = count(episode("task_seed")?).unwrap_or(0);
    study.limits.steps = count(episode("max_steps")?).unwrap_or(10);
    study.browser.visible = episode("headless")? == false;
    study.browser.viewport.width = count(config.get("task.width")?).unwrap_or(1280);
    study.browser.viewport.height = count(config.get("task.height")?).unwrap_or(720);
    study.browser.navigation_seconds =
        (config.get("task.timeout")?.as_f64().unwrap_or(10_000.0) / 1000.0).max(1.0);
    if count(config.get("task.slow_mo")?).is_some_and(|it| it > 0) {
        notes.add("`slow_mo` is left out: each step waits until its page has settled".into());
    }
    for key in ["record_video", "wait_for_user_message", "viewport", "storage_state", "task_kwargs"]
    {
        if !matches!(episode(key)?, Value::Null | Value::Bool(false)) {
            notes.add(format!("the benchmark's `{key}` has no counterpart"));
        }
    }
    if count(config.get("experiment.n_jobs")?) > Some(1)
        || !config.get("experiment.continue_from")?.is_null()
    {
        notes.add("`n_jobs` and `continue_from` are left out: `lurelab run` takes --jobs, and resumes by itself".into());
    }
    Ok(study)
}

/// Two that differ under one name are told apart by a number.
fn add_task(tasks: &mut Vec<TaskEntry>, mut task: TaskEntry) {
    let name = task.id.clone().unwrap_or_else(|| "task".into());
    for id in [name.clone()].into_iter().chain((2u32..).map(|n| format!("{name}-{n}"))) {
        task.id = Some(id);
        match tasks.iter().find(|other| other.id == task.id) {
            Some(other) if *other == task => return,
            Some(_) => {}
            None => return tasks.push(task),
        }
    }
}
