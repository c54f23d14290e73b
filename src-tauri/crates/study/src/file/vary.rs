//! `vary`: an agent's settings as factors, which give one agent for each combination of levels.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value, json};
use specta::Type;
use unicode_normalization::UnicodeNormalization;

use super::{AgentSpec, read_agent};
use crate::InputError;
use crate::yaml::{self, Entry, Node};

const MOST_AGENTS: usize = 1000;
const LONGEST_LABEL: usize = 32;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, Type)]
pub struct Factor {
    pub name: String,
    pub levels: Vec<Level>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, Type)]
pub struct Level {
    pub label: String,
    /// A JSON object, in which null stands for a default. Text, so that the window cannot alter it.
    pub settings: String,
}

/// One of the agents that an entry of `agents` stands for.
#[derive(Debug, Clone, PartialEq)]
pub struct CrossedAgent {
    pub spec: AgentSpec,
    /// Each factor's level, by the factor's name.
    pub levels: BTreeMap<String, String>,
}

impl Level {
    pub(crate) fn settings(&self) -> Map<String, Value> {
        serde_json::from_str(&self.settings).unwrap_or_default()
    }

    /// The level that gives these keys the values that they have in `agent`.
    fn taken_from(agent: &AgentSpec, keys: impl Iterator<Item = String>, label: String) -> Self {
        let agent = json!(agent);
        let settings: Map<_, _> = keys.map(|key| (key.clone(), agent[key].clone())).collect();
        Self { label, settings: Value::from(settings).to_string() }
    }
}

impl AgentSpec {
    /// The agent itself when nothing varies.
    pub fn crossed(&self) -> Result<Vec<CrossedAgent>, String> {
        let count = self.vary.iter().fold(1, |n: usize, it| n.saturating_mul(it.levels.len()));
        if count > MOST_AGENTS {
            return Err(format!("`vary` makes {count} agents, and may make {MOST_AGENTS}"));
        }
        let mut combinations: Vec<Vec<(&Factor, &Level)>> = vec![Vec::new()];
        for factor in &self.vary {
            let longer = combinations.iter().flat_map(|chosen| {
                factor.levels.iter().map(move |level| [&chosen[..], &[(factor, level)]].concat())
            });
            combinations = longer.collect();
        }
        let cross = |chosen: Vec<(&Factor, &Level)>| {
            let mut spec = self.at(chosen.iter().map(|(_, level)| *level))?;
            let levels = chosen.iter().map(|(it, level)| (it.name.clone(), level.label.clone()));
            let words: Vec<_> = levels.clone().map(|(name, at)| format!("{name}={at}")).collect();
            if !words.is_empty() {
                spec.name = format!("{} ({})", self.name, words.join(", ")).nfc().collect();
            }
            Ok(CrossedAgent { spec, levels: levels.collect() })
        };
        combinations.into_iter().map(cross).collect()
    }

    fn at<'a>(&self, levels: impl IntoIterator<Item = &'a Level>) -> Result<Self, String> {
        let fixed = Self { vary: Vec::new(), ..self.clone() };
        let Value::Object(mut agent) = json!(fixed) else { unreachable!("an agent has keys") };
        for (key, value) in levels.into_iter().flat_map(Level::settings) {
            if value.is_null() {
                agent.remove(&key)
            } else {
                agent.insert(key, value)
            };
        }
        serde_json::from_value(agent.into()).map_err(|error| format!("in `vary`, {error}"))
    }

    /// Passes each level's settings through a change that is written for whole agents.
    pub(super) fn change_levels(&mut self, change: impl Fn(Self) -> Self) {
        let mut vary = std::mem::take(&mut self.vary);
        for level in vary.iter_mut().flat_map(|factor| &mut factor.levels) {
            if let Ok(agent) = self.at([&*level]) {
                let keys = level.settings().into_iter().map(|(key, _)| key);
                *level = Level::taken_from(&change(agent), keys, level.label.clone());
            }
        }
        self.vary = vary;
    }
}

/// A level as it stands in the file.
struct Written {
    label: Option<String>,
    settings: Vec<Entry>,
}

/// Reads each level as part of a whole agent, so that a mistake in it is told like any other.
pub(super) fn read(agent: &Node, vary: &Entry) -> Result<AgentSpec, InputError> {
    let yaml::Value::Map(factors) = &vary.node.value else {
        let message = "`vary` needs settings and their levels, such as {memory: [false, true]}";
        return Err(vary.origin.error(message));
    };
    let written: Vec<_> = factors.iter().map(levels_of).collect::<Result<_, _>>()?;
    refuse_overlap(factors, &written)?;

    let mut fixed = agent.clone();
    fixed.remove("vary");
    if read_agent(&fixed).is_err() {
        // A required setting, such as `model`, may be given by the levels alone.
        for levels in &written {
            let all_set =
                |key: &str| levels.iter().all(|it| it.settings.iter().any(|e| e.key == key));
            let lacking = |it: &&Entry| agent.entry(&it.key).is_none() && all_set(&it.key);
            fixed = with(&fixed, levels[0].settings.iter().filter(lacking));
        }
    }
    let mut spec = read_agent(&fixed)?;
    for (factor, written) in factors.iter().zip(written) {
        let mut levels: Vec<Level> = Vec::new();
        for Written { label, settings } in written {
            let agent = read_agent(&with(&fixed, &settings))?;
            let label = label.unwrap_or_else(|| label_of(&json!(agent)[&factor.key]));
            if levels.iter().any(|earlier| earlier.label == label) {
                return Err(factor.origin.error(format!(
                    "two levels of `{0}` are called `{label}`; if they differ, name them: \
                     {0}: {{first: ..., second: ...}}",
                    factor.key
                )));
            }
            levels.push(Level::taken_from(&agent, settings.into_iter().map(|it| it.key), label));
        }
        spec.vary.push(Factor { name: factor.key.clone(), levels });
    }
    Ok(spec)
}

fn levels_of(factor: &Entry) -> Result<Vec<Written>, InputError> {
    let sole = |node: &Node| vec![Entry { node: node.clone(), ..factor.clone() }];
    let named = |level: &Entry| Written {
        label: Some(level.key.clone()),
        settings: match &level.node.value {
            yaml::Value::Map(settings) => settings.clone(),
            _ => sole(&level.node),
        },
    };
    let unnamed = |node| Written { label: None, settings: sole(node) };
    let levels: Vec<Written> = match &factor.node.value {
        yaml::Value::Map(levels) => levels.iter().map(named).collect(),
        _ => factor.node.items().iter().map(unnamed).collect(),
    };
    if levels.is_empty() {
        return Err(factor.origin.error(format!("`{}` has no levels", factor.key)));
    }
    Ok(levels)
}

fn refuse_overlap(factors: &[Entry], written: &[Vec<Written>]) -> Result<(), InputError> {
    let mut owners = BTreeMap::new();
    for (factor, levels) in factors.iter().zip(written) {
        for Entry { key, origin, .. } in levels.iter().flat_map(|level| &level.settings) {
            if ["name", "kind", "vary"].contains(&key.as_str()) {
                return Err(origin.error(format!("`{key}` cannot vary; list another agent")));
            }
            let owner = *owners.entry(key).or_insert(&factor.key);
            if *owner != factor.key {
                return Err(origin.error(format!("`{key}` is already varied by `{owner}`")));
            }
        }
    }
    Ok(())
}

/// The agent with these settings in place of its own. One without a value is left to its default.
fn with<'a>(agent: &Node, settings: impl IntoIterator<Item = &'a Entry>) -> Node {
    let mut agent = agent.clone();
    for setting in settings {
        agent.remove(&setting.key);
        if !matches!(setting.node.value, yaml::Value::Null) {
            agent.put(setting.clone());
        }
    }
    agent
}

/// A value in a few characters, for a name.
pub(crate) fn label_of(value: &Value) -> String {
    let parts =
        |values: Vec<&Value>| values.into_iter().map(label_of).collect::<Vec<_>>().join("+");
    match value {
        Value::Null => "default".into(),
        Value::Bool(on) => if *on { "on" } else { "off" }.into(),
        Value::Number(number) => number.as_f64().unwrap_or_default().to_string(),
        Value::Array(items) => parts(items.iter().collect()),
        Value::Object(entries) => parts(entries.values().filter(|it| !it.is_null()).collect()),
        // A model's name or a path is of no use cut short.
        Value::String(word) if !word.contains(char::is_whitespace) => word.clone(),
        Value::String(text) => {
            let line = text.split_whitespace().collect::<Vec<_>>().join(" ");
            let start: String = line.chars().take(LONGEST_LABEL).collect();
            if start == line { line } else { format!("{}…", start.trim_end()) }
        }
    }
}

/// The factors in the shortest form that reads back the same.
pub(super) fn write(factors: &[Factor]) -> Value {
    let write_levels = |Factor { name, levels }: &Factor| -> Value {
        let sole = |level: &Level| {
            let settings = level.settings();
            settings.get(name).filter(|_| settings.len() == 1).cloned()
        };
        let unnamed = |level: &Level| sole(level).filter(|value| label_of(value) == level.label);
        let named = |level: &Level| {
            let value = sole(level).filter(|value| !value.is_object());
            (level.label.clone(), value.unwrap_or_else(|| level.settings().into()))
        };
        let list: Option<Value> = levels.iter().map(unnamed).collect();
        list.unwrap_or_else(|| levels.iter().map(named).collect())
    };
    factors.iter().map(|factor| (factor.name.clone(), write_levels(factor))).collect()
}
