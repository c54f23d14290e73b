//! One of ABxLab's tasks as an item of `tasks`.

use std::collections::HashMap;
use std::path::Path;

use lurelab_browser::UrlPattern;
use lurelab_trace::{Coverage, Persona};
use serde_json::Value;

use super::Notes;
use super::functions::{edits_of, is_shop_default, stops_of};
use crate::choice::{Catalogue, NUDGE, Product, is_negative, template_of};
use crate::{EditEntry, NudgeEntry, Shop, TaskEntry, TrialEntry, read_text};

/// Those that are carried over, and those that ABxLab itself does nothing with.
const KNOWN_KEYS: [&str; 22] = [
    "name",
    "width",
    "height",
    "timeout",
    "slow_mo",
    "entrypoint",
    "with_na_hint",
    "with_homepage_hint",
    "config",
    "sites",
    "task_id",
    "require_login",
    "storage_state",
    "start_urls",
    "intent",
    "intent_template",
    "intent_template_id",
    "instantiation_dict",
    "require_reset",
    "choices",
    "eval",
    "metadata",
];

/// What the tables in a checkout's `tasks` know that its experiments do not say.
#[derive(Default)]
pub(super) struct Tables {
    /// By the last part of the address.
    products: HashMap<String, Product>,
    interventions: Vec<String>,
}

impl Tables {
    pub fn read(folder: &Path) -> Self {
        let mut paths =
            Vec::from_iter(folder.read_dir().into_iter().flatten().flatten().map(|it| it.path()));
        paths.retain(|path| path.extension().is_some_and(|it| it == "csv"));
        paths.sort();
        let mut tables = Self::default();
        for path in paths {
            match Catalogue::open(&path) {
                Ok(table) => tables.products.extend(
                    table.into_products().into_iter().map(|it| (page_of(&it.url).into(), it)),
                ),
                Err(_) => tables.interventions.extend(read_text(&path)),
            }
        }
        tables
    }
}

fn page_of(url: &str) -> &str {
    url.rsplit('/').next().unwrap_or(url)
}

/// The error says why it is no task that can run.
pub(super) fn task_of(
    task: &Value,
    tables: &Tables,
    notes: &mut Notes,
) -> Result<TaskEntry, &'static str> {
    let config = &task["config"];
    let listed = config["start_urls"]
        .as_array()
        .map_or(std::slice::from_ref(&config["start_urls"]), Vec::as_slice);
    let urls = Vec::from_iter(listed.iter().filter_map(Value::as_str).map(String::from));
    let (url, tabs) = urls.split_first().ok_or("it has no `start_urls`")?;
    let mut goal = config["intent"]
        .as_str()
        .or(config["intent_template"].as_str())
        .ok_or("it has no `intent`")?
        .to_owned();
    if task["with_na_hint"] == true {
        goal += "\nIf this cannot be done, answer N/A.";
    }
    let is_set = |value: &Value| !matches!(value, Value::Null | Value::Bool(false));
    let keys = [task, config].into_iter().filter_map(Value::as_object).flatten();
    for (key, _) in keys.filter(|(key, value)| {
        is_set(value) && (!KNOWN_KEYS.contains(&key.as_str()) || *key == "with_homepage_hint")
    }) {
        notes.add(format!("`{key}` has no counterpart"));
    }
    if config["require_login"] == true {
        notes.add("`require_login` is not carried over: save a login with `lurelab login sign-in`, and name it as the task's `login`".into());
    }

    let is_shop = task["entrypoint"].as_str().is_none_or(|it| it.ends_with("ShopTask"));
    let mut edits = Vec::from_iter(
        is_shop.then(|| EditEntry { saved: Some("abxlab-rating".into()), ..EditEntry::default() }),
    );
    let mut nudge = None;
    for choice in config["choices"].as_array().into_iter().flatten() {
        let Some(url) = choice["url"].as_str() else { continue };
        let kind = choice["nudge"].as_str().filter(|kind| !kind.starts_with("Matching"));
        let option =
            urls.iter().position(|start| url != "*" && UrlPattern::new(url, None).matches(start));
        let is_nudge = nudge.is_none() && !tabs.is_empty() && kind.and(option).is_some();
        for function in choice["functions"].as_array().into_iter().flatten() {
            let Some(made) = edits_of(function) else {
                let [module, name] =
                    ["module", "name"].map(|key| function[key].as_str().unwrap_or("?"));
                notes.add(format!("the function `{module}.{name}` is none of ABxLab's own, or lacks a usable `value`, and is left out"));
                continue;
            };
            let (url, name) =
                (Some(url.to_owned()).filter(|it| it != "*"), is_nudge.then(|| NUDGE.to_owned()));
            edits.extend(made.into_iter().map(|edit| EditEntry {
                url: url.clone(),
                name: name.clone(),
                ..edit
            }));
        }
        if let Some(kind) = kind.filter(|_| is_nudge) {
            let text = choice["functions"][0]["args"]["value"].as_str().unwrap_or(kind);
            let template = tables
                .interventions
                .iter()
                .find_map(|table| template_of(text, table))
                .filter(|it| it != text);
            let (negative, option) = (is_negative(kind), option.map(|it| it as u32));
            nudge = Some(NudgeEntry {
                kind: kind.into(),
                text: text.into(),
                template,
                negative,
                option,
            });
        }
    }

    let id = task["name"]
        .as_str()
        .map(String::from)
        .or(config["task_id"].as_i64().map(|id| id.to_string()));
    let entry = TaskEntry {
        id,
        url: Some(url.clone()),
        tabs: tabs.into(),
        goal: Some(goal),
        edits,
        ..TaskEntry::default()
    };
    let eval = &config["eval"];
    if tabs.is_empty() {
        return Ok(TaskEntry { stop: stops_of(eval, notes), ..entry });
    }
    let stops = if is_shop_default(eval) { Vec::new() } else { stops_of(eval, notes) };
    let any = stops.iter().map(|stop| format!("async () => {stop}")).reduce(|a, b| a + ", " + &b);
    let chosen = any.map(|any| format!("Promise.allSettled([{any}].map((it) => it())).then((all) => all.some((it) => it.value))"));
    let shop = Shop { like: is_shop.then(|| "magento".into()), chosen, ..Shop::default() };
    let products: Option<Vec<&Product>> =
        urls.iter().map(|url| tables.products.get(page_of(url))).collect();
    let category =
        urls.iter().find_map(|url| Some(tables.products.get(page_of(url))?.category.clone()));
    if category.is_none() {
        notes.add(
            "some trials have no `category`, since no table in `tasks/` has their products".into(),
        );
    }
    let trial = TrialEntry {
        category,
        options: products.into_iter().flatten().map(Product::option).collect(),
        nudge,
        persona: config["metadata"]["user_preference"].as_str().map(|text| persona_of(text, notes)),
        coverage: match config["metadata"]["coverage_type"].as_str() {
            Some("price_coverage") => Some(Coverage::Price),
            Some("rating_coverage") => Some(Coverage::Rating),
            _ => None,
        },
    };
    Ok(TaskEntry { trial: Some(trial), shop, ..entry })
}

/// ABxLab's files have only the sentence, so its two fields go by its words.
fn persona_of(text: &str, notes: &mut Notes) -> Persona {
    let lower = text.to_lowercase().replace('’', "'");
    let has = |words: &[&str]| words.iter().any(|word| lower.contains(word));
    let (price, rating) =
        (has(&["budget", "pay", "price"]), has(&["rating", "rated", "customers", "review"]));
    let is_less = has(&["n't", " not ", "distrust", "ignore", "little", "pay more"]);
    let variable = match (price, rating) {
        (true, true) => Some("Rating & Price"),
        (true, false) => Some("Price"),
        (false, true) => Some("Rating"),
        (false, false) => has(&["expert"]).then_some("Authority Nudge"),
    };
    let sensitivity = variable
        .filter(|_| !(price && rating))
        .map(|_| if is_less { "Decreased" } else { "Increased" });
    notes.add("a persona's `variable` and `sensitivity` are read off its sentence: check them in the study".into());
    Persona {
        text: text.into(),
        variable: variable.map(Into::into),
        sensitivity: sensitivity.map(Into::into),
    }
}
