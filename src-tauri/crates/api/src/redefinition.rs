//! What running a changed study does to the results that it already has, and why.

use std::collections::{BTreeMap, HashSet};
use std::time::{Duration, SystemTime};

use lurelab_analysis::counted;
use lurelab_study::{Plan, Study, StudyFile, TaskEntry};
use lurelab_trace::PlannedCell;
use serde_json::json;

use crate::studies::stored_design;
use crate::{Result, Workspace};

const MOST_LISTED: usize = 5;

impl Workspace {
    /// Warns of the finished episodes that running `plan`, made from `file`, takes out of the results.
    pub fn redefinition_warning(&self, file: &StudyFile, plan: &Plan) -> Result<Option<String>> {
        let displaced = self.displaced_cells(plan)?;
        if displaced.is_empty() {
            return Ok(None);
        }
        let record = self.study_record(&plan.name)?;
        let last_run = SystemTime::UNIX_EPOCH + Duration::from_secs_f64(record.updated_at / 1e3);
        let mut text = format!(
            "`{}` has changed since its last run, so this run takes {} out of its results",
            plan.name,
            counted(displaced.len() as u32, "finished episode")
        );
        if let Some(old) = stored_design(&record) {
            let mut reasons = reasons(&old, file, last_run, &displaced);
            reasons.truncate(MOST_LISTED);
            text += &format!(":\n  {}", reasons.join("\n  "));
        }
        text += "\nNothing is deleted: restore the file, its pages and any --set options and run \
                 again, and they count again. To keep both, give this study another name.";
        if self.unrescorable(plan)? == 0 {
            text += "\nOnly checks have changed: `lurelab rescore` on this file scores those \
                     episodes again from their record, and runs nothing.";
        }
        Ok(Some(text))
    }

    /// The finished cells of the stored plan that `plan` lacks.
    pub(crate) fn displaced_cells(&self, plan: &Plan) -> Result<Vec<PlannedCell>> {
        let Some(store) = self.existing_store()? else { return Ok(Vec::new()) };
        let kept: HashSet<&String> = plan.cells.iter().map(|cell| &cell.key).collect();
        let done = store.done_keys(&plan.name)?;
        let mut cells = store.cells(&plan.name)?;
        cells.retain(|cell| done.contains(&cell.key) && !kept.contains(&cell.key));
        Ok(cells)
    }
}

/// A line for each cause, with the number of episodes that it accounts for.
fn reasons(
    old: &Study,
    new: &StudyFile,
    last_run: SystemTime,
    cells: &[PlannedCell],
) -> Vec<String> {
    let setting = changed_setting(old, &new.study);
    let mut of_task: BTreeMap<&str, Option<String>> = BTreeMap::new();
    let mut counts: BTreeMap<String, u32> = BTreeMap::new();
    for cell in cells {
        let task = of_task.entry(&cell.task);
        let task = task.or_insert_with(|| changed_task(old, new, last_run, &cell.task));
        let reason = setting.clone().or_else(|| task.clone());
        *counts
            .entry(reason.unwrap_or_else(|| changed_cell(old, &new.study, cell)))
            .or_default() += 1;
    }
    counts
        .iter()
        .map(|(reason, count)| format!("{reason} ({})", counted(*count, "episode")))
        .collect()
}

/// A change that touches every cell.
fn changed_setting(old: &Study, new: &Study) -> Option<String> {
    let settings = |study: &Study| {
        [
            ("seed", json!(study.seed)),
            ("limits.steps", json!(study.limits.steps)),
            ("limits.seconds", json!(study.limits.seconds)),
            ("browser.viewport", json!(study.browser.viewport)),
            ("browser.locale", json!(study.browser.locale)),
            ("browser.timezone", json!(study.browser.timezone)),
            ("browser.color_scheme", json!(study.browser.color_scheme)),
        ]
    };
    let ((key, was), (_, is)) =
        settings(old).into_iter().zip(settings(new)).find(|(a, b)| a != b)?;
    Some(format!("`{key}` was {was} and is now {is}"))
}

/// For a task that the study spells out. One that has no id goes by its goal.
fn changed_task(old: &Study, new: &StudyFile, last_run: SystemTime, id: &str) -> Option<String> {
    let is_it =
        |it: &&TaskEntry| it.id.as_ref().or(it.goal.as_ref()).is_some_and(|it| it.trim() == id);
    let (was, is) = (old.tasks.iter().find(is_it), new.study.tasks.iter().find(is_it));
    change("task", id, was, is).or_else(|| {
        let folder = is?.folder.as_ref()?;
        let mut files = new.served_files_newer_than(folder, last_run);
        if files.len() > MOST_LISTED {
            files.splice(MOST_LISTED.., ["...".into()]);
        }
        (!files.is_empty())
            .then(|| format!("the folder `{folder}` has new or edited files: {}", files.join(", ")))
    })
}

fn changed_cell(old: &Study, new: &Study, cell: &PlannedCell) -> String {
    let [was, is] = [old, new].map(|study| {
        let agents = study.agents.iter().filter(|it| cell.agent.starts_with(&it.name));
        agents.flat_map(|it| it.crossed().unwrap_or_default()).find(|it| it.spec.name == cell.agent)
    });
    let agent = change("agent", &cell.agent, was, is);
    let [was, is] = [old, new].map(|it| it.conditions.iter().find(|it| it.name == cell.condition));
    let condition = change("condition", &cell.condition, was, is);
    agent.or(condition).unwrap_or_else(|| {
        if new.repeats < old.repeats && cell.repeat >= new.repeats {
            format!("`repeats` was {} and is now {}", old.repeats, new.repeats)
        } else if old.tasks != new.tasks {
            "`tasks` has changed".into()
        } else if old.conditions != new.conditions {
            "`conditions` has changed".into()
        } else {
            "a file that a task or an agent uses has changed or is gone, or Lurelab was updated"
                .into()
        }
    })
}

fn change<T: PartialEq>(what: &str, name: &str, was: Option<T>, is: Option<T>) -> Option<String> {
    match (was?, is) {
        (_, None) => Some(format!("the {what} `{name}` is gone")),
        (was, Some(is)) => (was != is).then(|| format!("the {what} `{name}` has changed")),
    }
}
