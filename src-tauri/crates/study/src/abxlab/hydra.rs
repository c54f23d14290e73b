//! The part of Hydra that ABxLab's files use: defaults lists, groups, overrides and references.

use std::cell::RefCell;
use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use lurelab_secrets::Keys;
use regex::Regex;
use serde_json::{Value, json};

use crate::error::unknown;
use crate::library::{mistake, yaml_files};
use crate::yaml::Node;
use crate::{InputError, read_text};

const DEEPEST: usize = 20;
const MISSING: &str = "???";

static REFERENCE: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"(\\)?\$\{([^{}]*)\}").expect("the expression is valid"));

/// The folder that holds `config.yaml`.
pub(super) struct Conf {
    pub root: Option<PathBuf>,
    /// Each with whether it merges at the root. Every experiment reads the same few.
    files: RefCell<HashMap<PathBuf, (Value, bool)>>,
}

impl Conf {
    /// That of this path, of a folder above it, or of a checkout's `conf`.
    pub fn around(path: &Path) -> Self {
        let folders =
            [path.join("conf")].into_iter().chain(path.ancestors().take(5).map(Path::to_owned));
        let is_root = |dir: &PathBuf| {
            read_text(&dir.join("config.yaml")).is_ok_and(|it| it.contains("defaults:"))
        };
        Self { root: { folders }.find(is_root), files: RefCell::default() }
    }

    fn file(&self, path: &Path) -> Result<(Value, bool), InputError> {
        if let Some(known) = self.files.borrow().get(path) {
            return Ok(known.clone());
        }
        let text = read_text(path)?;
        let is_global = text
            .lines()
            .take_while(|it| it.starts_with('#') || it.trim().is_empty())
            .any(|it| it.contains("@package _global_"));
        let read = (Node::parse(&text, &path.display().to_string())?.read("file")?, is_global);
        Ok(self.files.borrow_mut().entry(path.to_owned()).or_insert(read).clone())
    }

    /// `config.yaml` with its defaults, then `file`, then the overrides.
    pub fn compose(&self, file: Option<&Path>, overrides: &[String]) -> Result<Config, InputError> {
        let (mut swaps, mut added, mut values) = (HashMap::new(), Vec::new(), Vec::new());
        let root = self.root.as_deref().unwrap_or(Path::new(""));
        if let Some(file) = file {
            match file.strip_prefix(root.join("task")) {
                Ok(name) if self.root.is_some() => {
                    drop(swaps.insert("task".into(), name.with_extension("")))
                }
                _ => added.push(file.to_owned()),
            }
        }
        for assignment in overrides {
            let (key, value) =
                assignment.trim_start_matches('+').split_once('=').unwrap_or_default();
            let is_group = self.root.is_some()
                && !key.is_empty()
                && !key.contains('.')
                && root.join(key).is_dir();
            match is_group {
                true if key.starts_with("experiment") => {
                    added.push(member(&root.join(key), value.as_ref())?)
                }
                true => drop(swaps.insert(key.to_owned(), PathBuf::from(value))),
                false => values.push(assignment),
            }
        }
        let mut tree = json!({});
        if self.root.is_some() {
            self.load(&root.join("config.yaml"), &[], &swaps, &mut tree)?;
        }
        for path in added {
            let is_task = self.file(&path)?.0.get("config").is_some();
            self.load(&path, if is_task { &["task"] } else { &[] }, &swaps, &mut tree)?;
        }
        values.into_iter().try_for_each(|assignment| assign(&mut tree, assignment))?;
        let agent = swaps.get("agent").map(|name| name.to_string_lossy().into());
        Ok(Config { tree, agent, keys: Keys::beside(root.parent().unwrap_or(root)) })
    }

    fn load(
        &self,
        path: &Path,
        package: &[&str],
        swaps: &HashMap<String, PathBuf>,
        tree: &mut Value,
    ) -> Result<(), InputError> {
        let (mut own, is_global) = self.file(path)?;
        let package = if is_global { &[] } else { package };
        let listed = own.as_object_mut().and_then(|own| own.shift_remove("defaults"));
        let mut defaults = listed.and_then(|it| it.as_array().cloned()).unwrap_or_default();
        defaults.extend((!defaults.contains(&json!("_self_"))).then(|| json!("_self_")));
        for default in &defaults {
            if default == "_self_" && own.is_object() {
                merge(tree, package.iter().rfold(own.clone(), |inner, key| json!({ *key: inner })));
            }
            let groups = default
                .as_object()
                .into_iter()
                .flatten()
                .filter(|(group, _)| !group.starts_with("override "));
            for (group, name) in groups.filter_map(|(group, name)| Some((group, name.as_str()?))) {
                let inner = [package, &[group]].concat();
                if inner.len() > DEEPEST || group.starts_with(['.', '/']) {
                    return Err(InputError::new(
                        path.display(),
                        None,
                        format!("the group `{group}` cannot be followed"),
                    ));
                }
                let name = swaps.get(&inner.join("/")).map_or(Path::new(name), PathBuf::as_path);
                self.load(&member(&path.with_file_name(group), name)?, &inner, swaps, tree)?;
            }
        }
        Ok(())
    }
}

fn member(group: &Path, name: &Path) -> Result<PathBuf, InputError> {
    let path = group.join(format!("{}.yaml", name.display()));
    let stems = || {
        yaml_files(Some(group))
            .into_iter()
            .filter_map(|it| Some(it.file_stem()?.to_string_lossy().into_owned()))
    };
    let unknown = || unknown("file", &name.to_string_lossy(), &Vec::from_iter(stems()));
    path.is_file().then_some(path).ok_or_else(|| InputError::new(group.display(), None, unknown()))
}

/// Maps merge deeply, and lists are replaced whole.
fn merge(into: &mut Value, layer: Value) {
    match (into, layer) {
        (Value::Object(into), Value::Object(layer)) => {
            layer
                .into_iter()
                .for_each(|(key, value)| merge(into.entry(key).or_insert(Value::Null), value));
        }
        (into, layer) => *into = layer,
    }
}

fn parts(path: &str) -> impl Iterator<Item = &str> {
    path.split(['.', '[', ']']).map(str::trim).filter(|part| !part.is_empty())
}

/// As in Hydra, a key that is not there yet takes a `+`, so that a mistyped one is noticed.
fn assign(tree: &mut Value, assignment: &str) -> Result<(), InputError> {
    let Some((written, text)) = assignment.split_once('=') else {
        return Err(InputError::new(format!("--set {assignment}"), None, "write KEY=VALUE"));
    };
    let fail = |message: String| InputError::new(format!("--set {written}"), None, message);
    let may_add = written.starts_with('+') || written == "env.abxlab_url";
    let mut slot = tree;
    for part in parts(written.trim_start_matches('+')) {
        if slot.is_null() && may_add {
            *slot = json!({});
        }
        slot = match slot {
            Value::Array(items) => {
                let item = part.parse().ok().and_then(|at: usize| items.get_mut(at));
                item.ok_or_else(|| fail(format!("the list has no item `{part}`")))?
            }
            Value::Object(entries) => {
                if !may_add && !entries.contains_key(part) {
                    let unknown = unknown("key", part, &Vec::from_iter(entries.keys()));
                    return Err(fail(format!("{unknown} (a new key takes a + in front)")));
                }
                entries.entry(part).or_insert(Value::Null)
            }
            _ => return Err(fail(format!("`{part}` cannot be set inside a single value"))),
        };
    }
    *slot = Node::of_override(written, text)?.read("value")?;
    Ok(())
}

pub(super) struct Config {
    pub tree: Value,
    /// The name of the agent's file, if one was asked for.
    pub agent: Option<String>,
    keys: Keys,
}

impl Config {
    /// With its references resolved. Null where there is nothing, or a value is still to be given.
    pub fn get(&self, path: &str) -> Result<Value, InputError> {
        self.follow(path, 0).map_err(|why| mistake(format!("in `{path}`, {why}")))
    }

    fn follow(&self, path: &str, depth: usize) -> Result<Value, String> {
        if depth > DEEPEST {
            return Err(format!("`${{{path}}}` refers to itself"));
        }
        let step = |value: &'_ Value, part: &str| -> Option<String> {
            value
                .get(part)
                .or_else(|| value.get(part.parse::<usize>().ok()?))
                .map(|_| part.replace('~', "~0").replace('/', "~1"))
        };
        let mut pointer = String::new();
        for part in parts(path) {
            let Some(part) = self.tree.pointer(&pointer).and_then(|value| step(value, part)) else {
                return Ok(Value::Null);
            };
            pointer += &format!("/{part}");
        }
        self.resolved(self.tree.pointer(&pointer).unwrap_or(&Value::Null), depth)
    }

    fn resolved(&self, value: &Value, depth: usize) -> Result<Value, String> {
        Ok(match value {
            Value::String(text) if text == MISSING => Value::Null,
            Value::String(text) => self.interpolated(text, depth)?,
            Value::Array(items) => {
                items.iter().map(|it| self.resolved(it, depth)).collect::<Result<_, _>>()?
            }
            Value::Object(entries) => {
                let entries =
                    entries.iter().map(|(key, it)| Ok((key.clone(), self.resolved(it, depth)?)));
                Value::Object(entries.collect::<Result<_, String>>()?)
            }
            other => other.clone(),
        })
    }

    fn interpolated(&self, text: &str, depth: usize) -> Result<Value, String> {
        let (mut filled, mut rest) = (String::new(), 0);
        for reference in REFERENCE.captures_iter(text) {
            let whole = reference.get_match();
            let value = match reference[2].split_once(':') {
                _ if reference.get(1).is_some() => whole.as_str()[1..].into(),
                Some(("oc.env", name)) => self.variable(name, depth)?.into(),
                Some(("hydra", _)) => ".".into(),
                Some((resolver, _)) => return Err(format!("the resolver `{resolver}` is unknown")),
                None => self.follow(&reference[2], depth + 1)?,
            };
            if whole.len() == text.len() {
                return Ok(value);
            }
            if value.is_null() {
                return Err(format!("`{}` has no value", whole.as_str()));
            }
            filled.extend([
                &text[rest..whole.start()],
                &value.as_str().map_or(value.to_string(), String::from),
            ]);
            rest = whole.end();
        }
        Ok((filled + &text[rest..]).into())
    }

    /// From the environment or the checkout's `.env`, where one may be made of others.
    fn variable(&self, written: &str, depth: usize) -> Result<String, String> {
        let (name, default) =
            written.split_once(',').map_or((written, None), |(a, b)| (a, Some(b.trim().into())));
        let found = self.keys.setting(name.trim()).map_err(|error| error.to_string())?;
        let mut value: String = found
            .or(default)
            .filter(|_| depth < DEEPEST)
            .ok_or_else(|| format!("the variable {name} is not set"))?;
        for reference in Vec::from_iter(
            REFERENCE.captures_iter(&value.clone()).map(|it| (it[0].to_owned(), it[2].to_owned())),
        ) {
            value = value.replace(&reference.0, &self.variable(&reference.1, depth + 1)?);
        }
        Ok(value)
    }
}
