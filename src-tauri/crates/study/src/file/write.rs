//! From a `Study` to the YAML that a person would have written: no defaults, short items on a line.

use std::path::Path;

use serde::de::DeserializeOwned;
use serde::ser::{Serialize, Serializer};
use serde_json::{Value, json};
use serde_saphyr::{DoubleQuoted, FlowMap, FlowSeq};

use super::{AgentKind, AgentSpec, Study, TaskEntry};
use crate::building::is_shipped;
use crate::builtin::BUILTIN;
use crate::library::is_yaml;
use crate::program::is_self_contained;
use crate::{ChoiceDesign, EditEntry, SavedEdit};

/// The longest list or mapping that goes on one line.
const LINE: usize = 72;

impl Study {
    /// Reading the result gives this same study.
    pub fn to_yaml(&self) -> String {
        let bare = Study { agents: vec![], tasks: vec![], conditions: vec![], ..self.clone() };
        let mut value = without_defaults(&bare);
        value["agents"] = self.agents.iter().map(write_agent).collect();
        value["tasks"] = self.tasks.iter().map(write_task).collect();
        if !self.conditions.is_empty() {
            let conditions = self.conditions.iter().map(without_defaults);
            value["conditions"] = conditions.map(shorten_dark_patterns).collect();
        }
        write_yaml(&value)
    }

    /// Rewrites relative paths so that they name the same files from the folder `to`.
    pub(super) fn move_paths(&mut self, from: &Path, to: &Path) {
        if from == to {
            return;
        }
        for agent in &mut self.agents {
            agent.change_levels(|level| {
                let mut study = Self { agents: vec![level], ..Self::new("") };
                study.move_paths(from, to);
                study.agents.remove(0)
            });
        }
        let of_agents = self.agents.iter_mut().flat_map(|agent| {
            let own = match &mut agent.kind {
                AgentKind::Model(model) => model.templates.as_mut(),
                AgentKind::External(it) if it.folder.is_some() || !is_self_contained(it) => {
                    Some(it.folder.get_or_insert_default())
                }
                _ => None,
            };
            own.into_iter().chain(&mut agent.skills)
        });
        let paths = self.tasks.iter_mut().flat_map(|task| {
            let tables = task.choice.iter_mut().flat_map(ChoiceDesign::paths);
            let files = task.prompts.iter_mut().chain(&mut task.folder).chain(&mut task.files);
            let cases = task.build.iter_mut().filter(|it| !is_shipped(it)).chain(&mut task.from);
            files
                .chain(cases)
                .chain(&mut task.webarena)
                .chain(tables)
                .chain(edit_files(&mut task.edits))
        });
        let of_conditions = self.conditions.iter_mut().flat_map(|it| edit_files(&mut it.edits));
        let of_pools = self.pools.iter_mut().filter(|pool| pool.commands().next().is_some());
        let of_pools = of_pools.map(|pool| pool.folder.get_or_insert_default());
        for path in paths.chain(of_agents).chain(of_conditions).chain(of_pools) {
            if path.starts_with(BUILTIN) || path.starts_with("~/") || Path::new(path).is_absolute()
            {
                continue;
            }
            let whole = from.join(&path);
            let moved = pathdiff::diff_paths(&whole, to).unwrap_or(whole);
            let moved = moved.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/");
            *path = if moved.is_empty() { ".".into() } else { moved };
        }
    }
}

impl AgentSpec {
    /// As a file that holds this agent alone.
    pub fn to_yaml(&self) -> String {
        write_yaml(&write_agent(self))
    }
}

impl SavedEdit {
    pub fn to_yaml(&self) -> String {
        write_yaml(&without_defaults(self))
    }
}

fn edit_files(edits: &mut [EditEntry]) -> impl Iterator<Item = &mut String> {
    edits.iter_mut().filter_map(|edit| edit.saved.as_mut().filter(|it| is_yaml(it.as_ref())))
}

fn write_yaml(value: &Value) -> String {
    let options = serde_saphyr::ser_options! {
        compact_list_indent: false,
        prefer_block_scalars: false,
    };
    serde_saphyr::to_string_with_options(&Styled { value, place: Place::Top }, options)
        .expect("JSON values can be written as YAML")
}

fn write_agent(agent: &AgentSpec) -> Value {
    let mut value = without_defaults(&AgentSpec { vary: Vec::new(), ..agent.clone() });
    if !agent.vary.is_empty() {
        value["vary"] = super::vary::write(&agent.vary);
    }
    value
}

/// Bindings are shortened one by one: a folder may have thousands, and the cost is quadratic.
fn write_task(task: &TaskEntry) -> Value {
    let mut value = without_defaults(&TaskEntry { bindings: Vec::new(), ..task.clone() });
    if !task.bindings.is_empty() {
        value["bindings"] = task.bindings.iter().map(without_defaults).collect();
    }
    let passwords = value.get_mut("passwords").and_then(Value::as_array_mut);
    for password in passwords.into_iter().flatten().filter(|it| it.get("value").is_none()) {
        *password = password["name"].take();
    }
    value
}

/// Leaves out each key whose absence reads back the same, so no default is listed a second time here.
fn without_defaults<T: Serialize + DeserializeOwned + PartialEq>(item: &T) -> Value {
    let mut value = serde_json::to_value(item).expect("a study's types have string keys");
    // Most defaults are empty, and trying those together saves a round for each.
    let mut pruned = value.clone();
    prune(&mut pruned);
    if T::deserialize(&pruned).is_ok_and(|read| read == *item) {
        value = pruned;
    }
    let mut keys = Vec::new();
    collect_keys(&value, "", &mut keys);
    for (parent, key) in keys {
        let mut shorter = value.clone();
        let removed =
            shorter.pointer_mut(&parent).and_then(|v| v.as_object_mut()?.shift_remove(&key));
        if removed.is_some() && T::deserialize(&shorter).is_ok_and(|read| read == *item) {
            value = shorter;
        }
    }
    value
}

fn prune(value: &mut Value) {
    match value {
        Value::Object(entries) => {
            entries.values_mut().for_each(prune);
            entries.retain(|_, it| ![Value::Null, json!([]), json!({})].contains(it));
        }
        Value::Array(items) => items.iter_mut().for_each(prune),
        _ => {}
    }
}

fn collect_keys(value: &Value, pointer: &str, keys: &mut Vec<(String, String)>) {
    match value {
        Value::Object(entries) => {
            for (key, value) in entries {
                keys.push((pointer.into(), key.clone()));
                collect_keys(value, &format!("{pointer}/{key}"), keys);
            }
        }
        Value::Array(items) => {
            for (index, item) in items.iter().enumerate() {
                collect_keys(item, &format!("{pointer}/{index}"), keys);
            }
        }
        _ => {}
    }
}

fn shorten_dark_patterns(mut condition: Value) -> Value {
    let patterns = condition.get_mut("patterns").and_then(Value::as_array_mut);
    for pattern in patterns.into_iter().flatten().filter(|pattern| pattern["arm"] == "dark") {
        *pattern = match pattern.get("variants") {
            Some(variants) => json!({"id": pattern["id"], "variants": variants}),
            None => pattern["id"].take(),
        };
    }
    condition
}

struct Styled<'a> {
    value: &'a Value,
    place: Place,
}

#[derive(Clone, Copy, PartialEq)]
enum Place {
    Top,
    UnderKey,
    InList,
    /// Within brackets or braces. A second hint there would be left over for the next list.
    OnOneLine,
}

impl Serialize for Styled<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let fits = matches!(self.place, Place::UnderKey | Place::InList)
            && self.value.to_string().len() <= LINE;
        let on_one_line = Styled { value: self.value, place: Place::OnOneLine };
        match self.value {
            Value::Object(entries)
                if fits && (entries.len() > 1 || self.place == Place::UnderKey) =>
            {
                FlowMap(Contents(&on_one_line)).serialize(serializer)
            }
            Value::Array(items) if fits && !items.iter().any(Value::is_object) => {
                FlowSeq(Contents(&on_one_line)).serialize(serializer)
            }
            _ => Contents(self).serialize(serializer),
        }
    }
}

struct Contents<'a>(&'a Styled<'a>);

impl Serialize for Contents<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let place = match self.0.place {
            Place::OnOneLine => Place::OnOneLine,
            _ if self.0.value.is_array() => Place::InList,
            _ => Place::UnderKey,
        };
        let styled = |value| Styled { value, place };
        match self.0.value {
            Value::Object(entries) => {
                serializer.collect_map(entries.iter().map(|(k, v)| (k, styled(v))))
            }
            Value::Array(items) => serializer.collect_seq(items.iter().map(styled)),
            Value::String(text) if text.contains('\n') => DoubleQuoted(text).serialize(serializer),
            Value::Number(number) => match number.as_f64() {
                Some(whole) if whole.fract() == 0.0 && whole.abs() < 1e15 => {
                    serializer.serialize_i64(whole as i64)
                }
                _ => number.serialize(serializer),
            },
            other => other.serialize(serializer),
        }
    }
}
