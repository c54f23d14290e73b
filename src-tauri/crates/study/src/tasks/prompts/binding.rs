//! Which arena task scores a prompt: what the study says, or else what the site's rules recognise.

use std::collections::BTreeMap;

use lurelab_sites::{self as sites, Param, TaskInfo};
use serde::{Deserialize, Serialize};
use specta::Type;

use crate::BindingEntry;
use crate::arena::unknown_site;
use crate::error::{did_you_mean, shorten, unknown};
use crate::text::plain_goal;

/// What a binding has as its `task` to leave the prompt unscored.
const UNBOUND: &str = "unbound";

/// A task of a prompt folder, however many lines ask for it.
#[derive(Debug, Clone, PartialEq, Eq, Hash, Serialize, Deserialize, Type)]
pub struct Prompt {
    pub site: String,
    pub text: String,
}

/// The arena task whose checks score a prompt.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, Type)]
pub struct Binding {
    /// Such as `shop/buy_named`.
    pub task: String,
    /// What they leave open is drawn from the seed.
    pub params: BTreeMap<String, String>,
}

impl Binding {
    pub(crate) fn site_params(&self) -> sites::Params {
        sites::Params(self.params.clone())
    }
}

impl Prompt {
    pub(super) fn recognise(&self) -> Option<Binding> {
        let sites::Binding { task, params } = sites::recognise(&self.site, &self.text)?;
        Some(Binding { task: task.into(), params: params.0 })
    }

    /// How a study writes that this prompt has this binding, or none.
    pub(super) fn entry(self, binding: Option<Binding>) -> BindingEntry {
        let Self { site, text: prompt } = self;
        match binding {
            Some(Binding { task, params }) => BindingEntry { prompt, site: None, task, params },
            None => BindingEntry {
                prompt,
                site: Some(site),
                task: UNBOUND.into(),
                params: BTreeMap::new(),
            },
        }
    }
}

/// What is wrong with a binding.
pub(super) struct Mistake {
    /// The dotted path within the binding.
    pub key: String,
    pub message: String,
}

fn at(key: impl Into<String>) -> impl FnOnce(String) -> Mistake {
    let key = key.into();
    move |message| Mistake { key, message }
}

/// Which of a folder's `prompts` the entry is about, and what it binds it to.
pub(super) fn resolve(
    entry: &BindingEntry,
    prompts: &[Prompt],
) -> Result<(Prompt, Option<Binding>), Mistake> {
    let written = entry.task.trim();
    let site = entry.site.as_deref().map(site_named).transpose().map_err(at("site"))?;
    let site_of_task = written.split_once('/').map(|(site, _)| site);
    let prompt = find_prompt(&entry.prompt, site, site_of_task, prompts).map_err(at("prompt"))?;
    if written == UNBOUND {
        if !entry.params.is_empty() {
            return Err(at("params")(format!("an {UNBOUND} prompt cannot have `params`")));
        }
        return Ok((prompt.clone(), None));
    }
    let task = find_task(written, &prompt.site).map_err(at("task"))?;
    let mut params = BTreeMap::new();
    for (name, value) in &entry.params {
        let value = read_param(task, name, value).map_err(at(format!("params.{name}")))?;
        params.extend(value.map(|value| (name.clone(), value)));
    }
    Ok((prompt.clone(), Some(Binding { task: task.id.into(), params })))
}

fn site_named(name: &str) -> Result<&'static str, String> {
    sites::site_at(name.trim()).map(|site| site.id).ok_or_else(|| unknown_site(name))
}

fn find_prompt<'a>(
    written: &str,
    site: Option<&str>,
    site_of_task: Option<&str>,
    prompts: &'a [Prompt],
) -> Result<&'a Prompt, String> {
    let text = plain_goal(written);
    let on_site = || prompts.iter().filter(|prompt| site.is_none_or(|site| prompt.site == site));
    let same: Vec<&Prompt> = on_site().filter(|prompt| prompt.text == text).collect();
    match same[..] {
        [prompt] => Ok(prompt),
        [] => {
            let advice = did_you_mean(&text, &Vec::from_iter(on_site().map(|it| &it.text)));
            Err(format!(
                "no line for {} in these prompts reads `{}`{}",
                site.unwrap_or("the arena"),
                shorten(&text),
                advice.unwrap_or_default()
            ))
        }
        _ => same.iter().copied().find(|it| Some(&*it.site) == site_of_task).ok_or_else(|| {
            let sites: Vec<&str> = same.iter().map(|prompt| prompt.site.as_str()).collect();
            format!(
                "`{}` is asked on {}; say which with `site`",
                shorten(&text),
                sites.join(" and ")
            )
        }),
    }
}

/// By its id, with or without the site.
fn find_task(written: &str, site: &str) -> Result<&'static TaskInfo, String> {
    let id = if written.contains('/') { written.into() } else { format!("{site}/{written}") };
    match sites::task(&id) {
        Some(task) if task.site() == site => Ok(task),
        Some(task) => {
            Err(format!("{id} is a task of {}, and this prompt is for {site}", task.site()))
        }
        None => {
            let ids = sites::tasks().filter(|task| task.site() == site).map(|task| task.id);
            Err(unknown("task", written, &Vec::from_iter(ids.chain([UNBOUND]))))
        }
    }
}

/// The value as the task spells it. None when it is blank, which is the same as leaving it out.
fn read_param(task: &TaskInfo, name: &str, written: &str) -> Result<Option<String>, String> {
    let Some(&Param { choices, .. }) = task.params.iter().find(|param| param.name == name) else {
        return Err(match task.params {
            [] => format!("{} has no parameters", task.id),
            params => unknown("parameter", name, &Vec::from_iter(params.iter().map(|it| it.name))),
        });
    };
    let mut value = plain_goal(written);
    if value.is_empty() {
        return Ok(None);
    }
    if !choices.is_empty() {
        let choice = choices.iter().find(|choice| choice.eq_ignore_ascii_case(&value));
        value = choice.ok_or_else(|| unknown(name, &value, choices))?.to_string();
    }
    sites::Params::default().with(name, &value).check(task.params).map(|()| Some(value))
}
