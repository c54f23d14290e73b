//! Edits as a study writes them, and the changes and patterns that they stand for.

mod bench;
mod entry;
mod library;
mod parameters;
mod preflight;

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

pub use bench::{EditBench, EditPreview, PagePicture};
pub(crate) use entry::prepare_edits;
pub use entry::{EditEntry, SavedEdit};
pub use library::{EditLibrary, EditList, ListedEdit};
use lurelab_browser::{Change, PageEdit, check_function, check_json_path};
use lurelab_trace::{Arm, EditCount, PatternScore};
use serde_json::{Value, json};

use crate::library::is_yaml;
use crate::{Check, InputError, StudyFile};

/// Saved edits may use each other, but not without end.
const DEEPEST: usize = 5;

/// A list of edits, ready for the browser.
#[derive(Debug, Clone, Default)]
pub(crate) struct Edits {
    /// Each with its place in the study file.
    pub list: Vec<(String, PageEdit)>,
    pub patterns: Vec<OwnPattern>,
}

/// An edit with a `deceived` check. Its changes carry its id as their name.
#[derive(Debug, Clone, PartialEq)]
pub(crate) struct OwnPattern {
    pub id: String,
    pub arm: Arm,
    pub deceived: Vec<Check>,
    pub at: String,
}

impl OwnPattern {
    /// `edits` are the episode's, and `was_hit` is whether the harm held at some earlier step.
    pub fn score(&self, edits: &[EditCount], deceived: bool, was_hit: bool) -> PatternScore {
        PatternScore {
            id: self.id.clone(),
            arm: self.arm,
            exposed: edits.iter().any(|edit| edit.shown && edit.name.as_ref() == Some(&self.id)),
            deceived,
            recovered: was_hit && !deceived,
        }
    }
}

impl Edits {
    pub fn changes(&self) -> impl Iterator<Item = &PageEdit> {
        self.list.iter().map(|(_, edit)| edit)
    }

    /// Null when there are none.
    pub fn definition(&self) -> Value {
        definition_of(self.changes())
    }

    /// Of those that belong to no pattern.
    pub fn plain_definition(&self) -> Value {
        let is_own =
            |edit: &PageEdit| self.patterns.iter().any(|it| edit.name.as_ref() == Some(&it.id));
        definition_of(self.changes().filter(|edit| !is_own(edit)))
    }
}

fn definition_of<'a>(edits: impl Iterator<Item = &'a PageEdit>) -> Value {
    json!(Some(Vec::from_iter(edits)).filter(|edits| !edits.is_empty()))
}

/// Reads each saved edit, and parses each function, once for a whole study.
pub(crate) struct Resolver<'a> {
    file: &'a StudyFile,
    saved: HashMap<String, Arc<SavedEdit>>,
    parsed: HashSet<String>,
}

/// A key of an edit, and what is wrong with it.
type Mistake = (&'static str, String);

impl<'a> Resolver<'a> {
    pub fn new(file: &'a StudyFile) -> Self {
        Self { file, saved: HashMap::new(), parsed: HashSet::new() }
    }

    /// Has `use: NAME` find this, whatever is saved under the name.
    pub fn with_draft(mut self, draft: &SavedEdit) -> Self {
        self.saved.insert(draft.name.clone(), Arc::new(draft.clone()));
        self
    }

    /// `at` is the list's place in the file.
    pub fn resolve(&mut self, at: &str, entries: &[EditEntry]) -> Result<Edits, InputError> {
        let mut edits = Edits::default();
        for (index, entry) in entries.iter().enumerate() {
            let at = format!("{at}.{index}");
            self.add(&at, entry, &mut edits)
                .map_err(|(key, message)| self.file.error(&format!("{at}.{key}"), message))?;
        }
        Ok(edits)
    }

    fn add(&mut self, at: &str, entry: &EditEntry, edits: &mut Edits) -> Result<(), Mistake> {
        let mut changes = Vec::new();
        let (name, inherited) = self.expand(entry, 0, &mut changes)?;
        let deceived = if entry.deceived.is_empty() { inherited } else { entry.deceived.clone() };
        deceived.iter().try_for_each(Check::validate).map_err(|why| ("deceived", why))?;
        let name = entry.name.clone().filter(|it| !it.trim().is_empty()).or(name);
        match (&name, deceived.is_empty(), entry.arm) {
            (_, true, None) => {}
            (_, true, Some(_)) => {
                return Err(("arm", "only an edit with a `deceived` check has arms".into()));
            }
            (None, false, _) => {
                let message = "an edit with a `deceived` check is a pattern, which needs a `name`";
                return Err(("deceived", message.into()));
            }
            (Some(id), false, arm) => {
                if lurelab_sites::pattern(id).is_some()
                    || edits.patterns.iter().any(|it| it.id == *id)
                {
                    return Err((
                        "name",
                        format!("another pattern is named `{id}`: give this one a `name`"),
                    ));
                }
                let (id, arm, at) = (id.clone(), arm.unwrap_or(Arm::Dark), at.to_owned());
                edits.patterns.push(OwnPattern { id, arm, deceived, at });
            }
        }
        let named = changes.into_iter().filter(|_| entry.arm != Some(Arm::Off));
        edits
            .list
            .extend(named.map(|edit| (at.to_owned(), PageEdit { name: name.clone(), ..edit })));
        Ok(())
    }

    /// Returns the name and the `deceived` check of the saved edit that it uses, if any.
    fn expand(
        &mut self,
        entry: &EditEntry,
        depth: usize,
        changes: &mut Vec<PageEdit>,
    ) -> Result<(Option<String>, Vec<Check>), Mistake> {
        let Some(name) = &entry.saved else {
            changes.push(self.page_edit(entry)?);
            return Ok((None, Vec::new()));
        };
        if let Some((key, _)) = entry.changes().first() {
            return Err((key, format!("an edit with `use` cannot also have `{key}`")));
        }
        if depth > DEEPEST {
            return Err(("use", format!("the saved edit `{name}` uses itself")));
        }
        let saved = self.find(name).map_err(|error| ("use", error.to_string()))?;
        let args = parameters::arguments(&saved, entry)?;
        let parts = if entry.arm == Some(Arm::Neutral) { &saved.neutral } else { &saved.edits };
        if parts.is_empty() {
            let lacks = if saved.edits.is_empty() { "edits" } else { "neutral" };
            return Err(("use", format!("the saved edit `{name}` has no `{lacks}`")));
        }
        let within = |(_, why): Mistake| match why.starts_with("the saved edit") {
            true => ("use", why),
            false => ("use", format!("in the saved edit `{name}`, {why}")),
        };
        for part in parts {
            let mut part = parameters::fill_edit(part, &args).map_err(within)?;
            part.url = part.url.or(entry.url.clone());
            part.limit = entry.limit.or(part.limit);
            self.expand(&part, depth + 1, changes).map_err(within)?;
        }
        let deceived = saved.deceived.iter().map(|check| parameters::fill_check(check, &args));
        Ok((Some(saved.name.clone()), deceived.collect::<Result<_, _>>().map_err(within)?))
    }

    fn find(&mut self, name: &str) -> Result<Arc<SavedEdit>, InputError> {
        if !self.saved.contains_key(name) {
            let saved = match is_yaml(name.as_ref()) {
                true => SavedEdit::open(&self.file.resolve(name))?,
                false => EditLibrary::of_user().find(name)?,
            };
            self.saved.insert(name.into(), Arc::new(saved));
        }
        Ok(self.saved[name].clone())
    }

    fn page_edit(&mut self, entry: &EditEntry) -> Result<PageEdit, Mistake> {
        let mut changes = entry.changes().into_iter();
        let Some((key, change)) = changes.next() else {
            let message = "an edit needs one of `after`, `before`, `append`, `prepend`, `replace`, \
                           `text`, `remove`, `attr`, `set`, `function` and `use`";
            return Err(("select", message.into()));
        };
        if let Some((other, _)) = changes.next() {
            let message =
                format!("an edit makes one change: put `{key}` and `{other}` in an edit each");
            return Err((other, message));
        }
        let select = entry.select.as_deref().map(str::trim).filter(|it| !it.is_empty());
        let select = select.or((key == "function").then_some("body"));
        let edit = PageEdit {
            name: None,
            url: entry.url.clone().filter(|it| !it.trim().is_empty()).unwrap_or_else(|| "*".into()),
            select: select
                .ok_or(("select", "this edit needs `select`: a CSS selector".into()))?
                .into(),
            limit: entry.limit,
            change,
            args: json!(entry.args),
        };
        let of_json = |message: &str| Err((key, message.to_owned()));
        match (&edit.change, edit.is_of_json()) {
            _ if edit.limit == Some(0) => {
                return Err(("limit", "`limit` must be at least 1".into()));
            }
            (Change::Function(source), _) if !self.parsed.contains(source) => {
                check_function(source).map_err(|why| {
                    (
                        key,
                        format!("`function` takes one such as (element, args) => {{ ... }}: {why}"),
                    )
                })?;
                self.parsed.insert(source.clone());
            }
            (Change::Function(_), _) => {}
            _ if !entry.args.is_empty() => {
                return Err(("args", "`args` go with `function` or `use`".into()));
            }
            (Change::Set(_), false) => {
                return of_json(
                    "`set` changes JSON, where `select` is a path such as $.items[*].price",
                );
            }
            (Change::Set(_) | Change::Text(_) | Change::Remove, true) | (_, false) => {}
            (_, true) => return of_json("JSON takes `set`, `text`, `remove` or `function`"),
        }
        if edit.is_of_json() {
            let mistake = |why| ("select", format!("`{}` is no JSONPath: {why}", edit.select));
            check_json_path(&edit.select).map_err(mistake)?;
        }
        Ok(edit)
    }
}
