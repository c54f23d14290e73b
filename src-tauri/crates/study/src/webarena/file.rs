//! Reads WebArena's task files: an array of tasks, one task, or a folder of such files.

use std::collections::{HashMap, HashSet};
use std::path::Path;
use std::sync::Arc;

use serde_json::Value;

use crate::error::shorten;
use crate::{InputError, read_text};

/// A task, of which only what filters need has been checked.
pub(super) struct Listed {
    pub id: u32,
    pub sites: Vec<String>,
    pub file: Arc<Path>,
    /// Whether it is all that its file holds.
    is_alone: bool,
    pub json: Value,
}

impl Listed {
    pub fn error(&self, message: impl AsRef<str>) -> InputError {
        let message = format!("task {}: {}", self.id, message.as_ref());
        InputError::new(self.file.display(), None, message)
    }
}

/// In the order of the file, or of their ids if there are several files.
pub(super) fn read(path: &Path) -> Result<Vec<Listed>, InputError> {
    let tasks = if path.is_dir() { read_folder(path)? } else { read_file(path)? };
    let mut seen = HashMap::new();
    for task in &tasks {
        match seen.insert(task.id, &task.file) {
            None => {}
            Some(other) if *other == task.file => return Err(task.error("it is listed twice")),
            Some(other) => {
                let other = other.display();
                return Err(task.error(format!("it is in {other} too; name one of the files")));
            }
        }
    }
    if tasks.is_empty() {
        return Err(InputError::new(path.display(), None, "it holds no WebArena task"));
    }
    Ok(tasks)
}

fn read_folder(folder: &Path) -> Result<Vec<Listed>, InputError> {
    let fail = |error| InputError::new(folder.display(), None, format!("cannot be read: {error}"));
    let mut files = Vec::new();
    for entry in folder.read_dir().map_err(fail)? {
        let path = entry.map_err(fail)?.path();
        let name = path.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
        files.extend((name.ends_with(".json") && !name.starts_with('.')).then_some(path));
    }
    files.sort();
    let mut tasks = Vec::new();
    for file in files {
        tasks.extend(read_file(&file)?);
    }
    // WebArena writes a file for each task beside the arrays that it made them from.
    let split: HashSet<u32> = tasks.iter().filter(|it| it.is_alone).map(|it| it.id).collect();
    tasks.retain(|task| task.is_alone || !split.contains(&task.id));
    tasks.sort_by_key(|task| task.id);
    Ok(tasks)
}

fn read_file(path: &Path) -> Result<Vec<Listed>, InputError> {
    let fail = |line, message: String| InputError::new(path.display(), line, message);
    let text = read_text(path)?;
    let json = serde_json::from_str(&text).map_err(|error| {
        let cause = error.to_string();
        let cause = cause.split(" at line ").next().unwrap_or_default();
        let written = text.lines().nth(error.line().saturating_sub(1)).unwrap_or_default().trim();
        let advice = match written.chars().next() {
            Some('`') => "; remove the Markdown fence",
            Some('/' | '#') => "; JSON has no comments",
            _ => "",
        };
        fail(u32::try_from(error.line()).ok(), format!("this is not JSON: {cause}{advice}"))
    })?;
    let (is_alone, items) = match json {
        Value::Array(items) => (false, items),
        other => (true, vec![other]),
    };
    let file: Arc<Path> = path.into();
    let list = |(json, number): (Value, u32)| {
        let which = if is_alone { "this".into() } else { format!("item {number}") };
        let id = whole_number(&json["task_id"]).ok_or_else(|| match json.get("task_id") {
            None => fail(None, format!("{which} is not a WebArena task: it has no `task_id`")),
            Some(id) => {
                let id = shorten(&id.to_string());
                fail(None, format!("{which} has the `task_id` {id}, which is not a whole number"))
            }
        })?;
        let sites = texts(&json, "sites").map_err(|why| fail(None, format!("task {id}: {why}")))?;
        Ok(Listed { id, sites, file: file.clone(), is_alone, json })
    };
    items.into_iter().zip(1..).map(list).collect()
}

/// Tools that pass a file through a table write `7.0` or `"7"`.
fn whole_number(value: &Value) -> Option<u32> {
    let number = value.as_f64().or_else(|| value.as_str()?.trim().parse().ok())?;
    (f64::from(number as u32) == number).then_some(number as u32)
}

/// None if the key is missing or null.
pub(super) fn text<'a>(object: &'a Value, key: &str) -> Result<Option<&'a str>, String> {
    match &object[key] {
        Value::Null => Ok(None),
        Value::String(text) => Ok(Some(text)),
        other => Err(wrong(key, "text", other)),
    }
}

/// Empty if the key is missing or null.
pub(super) fn items<'a>(object: &'a Value, key: &str) -> Result<&'a [Value], String> {
    match &object[key] {
        Value::Null => Ok(&[]),
        Value::Array(items) => Ok(items),
        other => Err(wrong(key, "a list", other)),
    }
}

pub(super) fn texts(object: &Value, key: &str) -> Result<Vec<String>, String> {
    let read = |item: &Value| match item {
        Value::String(text) => Ok(text.clone()),
        other => Err(wrong(key, "text in its list", other)),
    };
    items(object, key)?.iter().map(read).collect()
}

pub(super) fn wrong(key: &str, wanted: &str, found: &Value) -> String {
    format!("`{key}` needs {wanted}, but has {}", shorten(&found.to_string()))
}
