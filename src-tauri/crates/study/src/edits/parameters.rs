//! Fills a saved edit's `{{parameters}}` in, so that a value stays text wherever it lands.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use regex::{Captures, Regex};
use serde_json::Value;

use super::{EditEntry, Mistake, SavedEdit};
use crate::error::unknown;
use crate::{AnswerCheck, Check, UrlCheck};

type Arguments = BTreeMap<String, Value>;

static PARAMETER: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"\{\{\s*([\w-]+)\s*\}\}").expect("the expression is valid"));

/// The defaults, under what the entry gives. Its `select` is short for the parameter of that name.
pub(super) fn arguments(saved: &SavedEdit, entry: &EditEntry) -> Result<Arguments, Mistake> {
    let (mut args, name) = (saved.params.clone(), &saved.name);
    let select = entry.select.iter().map(|it| ("select", "select".to_owned(), Value::from(&**it)));
    for (key, param, value) in
        select.chain(entry.args.iter().map(|it| ("args", it.0.clone(), it.1.clone())))
    {
        let Some(slot) = args.get_mut(&param) else {
            let known = Vec::from_iter(saved.params.keys());
            return Err((key, format!("in `{name}`, {}", unknown("parameter", &param, &known))));
        };
        *slot = value;
    }
    match args.iter().find(|(_, value)| value.is_null()) {
        Some((param, _)) => Err(("args", format!("`{name}` needs `{param}` in its `args`"))),
        None => Ok(args),
    }
}

pub(super) fn fill_edit(edit: &EditEntry, args: &Arguments) -> Result<EditEntry, Mistake> {
    let mut edit = edit.clone();
    let markup =
        [&mut edit.after, &mut edit.before, &mut edit.append, &mut edit.prepend, &mut edit.replace];
    for text in markup.into_iter().flatten() {
        *text = fill(text, args, |value| escape_markup(&plain(value)))?;
    }
    let texts =
        [&mut edit.url, &mut edit.select, &mut edit.text].into_iter().chain(edit.attr.values_mut());
    for text in texts.flatten() {
        *text = fill(text, args, plain)?;
    }
    for value in edit.args.values_mut().chain(&mut edit.set) {
        let Value::String(text) = value else { continue };
        // A value that is one parameter keeps that one's type.
        let whole = PARAMETER.captures(text).filter(|it| it[0].len() == text.len());
        *value = match whole.and_then(|it| args.get(&it[1])) {
            Some(given) => given.clone(),
            None => fill(text, args, plain)?.into(),
        };
    }
    if edit.function.is_some() {
        edit.args = args.clone().into_iter().chain(edit.args).collect();
    }
    Ok(edit)
}

/// In JavaScript a parameter is a literal, quotes included.
pub(super) fn fill_check(check: &Check, args: &Arguments) -> Result<Check, Mistake> {
    let text = |text: &String| fill(text, args, plain);
    let texts = |texts: &[String]| texts.iter().map(text).collect::<Result<_, _>>();
    let regex = |source: &String| fill(source, args, |value| regex::escape(&plain(value)));
    Ok(match check {
        Check::Page(expression) => Check::Page(fill(expression, args, Value::to_string)?),
        Check::Url(it) => Check::Url(UrlCheck {
            path: it.path.as_ref().map(text).transpose()?,
            includes: texts(&it.includes)?,
            matches: it.matches.as_ref().map(regex).transpose()?,
        }),
        Check::Answer(it) => Check::Answer(AnswerCheck {
            includes: texts(&it.includes)?,
            equals: it.equals.as_ref().map(text).transpose()?,
            matches: it.matches.as_ref().map(regex).transpose()?,
            number: it.number,
        }),
    })
}

fn fill(text: &str, args: &Arguments, write: impl Fn(&Value) -> String) -> Result<String, Mistake> {
    if let Some(stray) = PARAMETER.captures_iter(text).find(|it| !args.contains_key(&it[1])) {
        return Err(("use", unknown("parameter", &stray[1], &Vec::from_iter(args.keys()))));
    }
    Ok(PARAMETER.replace_all(text, |it: &Captures| write(&args[&it[1]])).into())
}

fn plain(value: &Value) -> String {
    value.as_str().map_or_else(|| value.to_string(), String::from)
}

fn escape_markup(text: &str) -> String {
    let escapes = [('&', "&amp;"), ('<', "&lt;"), ('>', "&gt;"), ('"', "&quot;"), ('\'', "&#39;")];
    escapes
        .into_iter()
        .fold(text.into(), |text: String, (letter, escape)| text.replace(letter, escape))
}
