//! Tables of nudges, their variables, and the shipped personas.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use lurelab_trace::Persona;
use regex::{Captures, Regex};

use super::products::Product;
use super::sheet::{Sheet, flag, heading, unify_spellings};
use super::{ChoiceDesign, NO_NUDGES, SHIPPED_NUDGES};
use crate::error::shorten;
use crate::yaml::Node;
use crate::{InputError, StudyFile, decode_text, read_text};

const SHIPPED: &[u8] = include_bytes!("../../../../../data/choice/nudges.csv");
const PERSONAS: &str = include_str!("../../../../../data/choice/personas.yaml");

static VARIABLE: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"\$\{\s*([\w -]+?)\s*\}").expect("the expression is valid"));

#[derive(Debug, Clone, PartialEq)]
pub(super) struct NudgeText {
    pub kind: String,
    /// It may hold `${variables}`.
    pub template: String,
    pub negative: bool,
    /// A saved edit with the parameters `select` and `text`, to show it in place of a badge.
    pub edit: Option<String>,
}

pub fn shipped_personas() -> BTreeMap<String, Persona> {
    Node::parse(PERSONAS, "personas").and_then(|it| it.read("personas")).expect("they are valid")
}

fn shipped_nudges() -> Vec<NudgeText> {
    parse(&decode_text(SHIPPED).expect("they are text"), SHIPPED_NUDGES).expect("they are valid")
}

pub(super) fn read_nudges(file: &StudyFile, written: &str) -> Result<Vec<NudgeText>, InputError> {
    match written {
        SHIPPED_NUDGES => Ok(shipped_nudges()),
        NO_NUDGES => Ok(Vec::new()),
        _ => {
            let path = file.resolve(written);
            parse(&read_text(&path)?, &path.display().to_string())
        }
    }
}

fn parse(text: &str, label: &str) -> Result<Vec<NudgeText>, InputError> {
    let kind = |sheet: &Sheet| sheet.column(&["nudge", "kind", "type", "nudgetype"]);
    let words = |sheet: &Sheet| sheet.column(&["intervention", "text", "nudgetext"]);
    let fits = |sheet: &Sheet| kind(sheet).and(words(sheet)).is_some();
    let sheet = Sheet::parse(text, label, "`nudge` and `intervention` (or `text`)", fits)?;
    let mut nudges: Vec<NudgeText> = Vec::new();
    for row in &sheet.rows {
        let get = |name| row.get(sheet.column(&[name]));
        // ABxLab lists the kinds of page that a text is for.
        if get("module").contains("abxlab.") && !get("module").contains("shop.product") {
            continue;
        }
        let (kind, template) = (row.get(kind(&sheet)), row.get(words(&sheet)));
        if kind.is_empty() || template.is_empty() {
            return Err(sheet.error(row, "a nudge needs its kind and its text"));
        }
        if nudges.iter().any(|it| it.template == template) {
            return Err(sheet.error(row, format!("`{}` is listed twice", shorten(template))));
        }
        let negative = match get("negative") {
            "" => is_negative(kind),
            given => flag(given).ok_or_else(|| {
                sheet
                    .error(row, format!("`negative` takes yes or no, and has `{}`", shorten(given)))
            })?,
        };
        let edit = Some(get("edit"))
            .filter(|it| !it.is_empty())
            .or((get("name") == "stock").then_some("abxlab-stock"));
        nudges.push(NudgeText {
            kind: kind.into(),
            template: template.into(),
            negative,
            edit: edit.map(Into::into),
        });
    }
    unify_spellings(nudges.iter_mut().map(|it| &mut it.kind));
    match nudges.is_empty() {
        true => Err(InputError::new(
            label,
            None,
            "there is no nudge for a product's page under the headings",
        )),
        false => Ok(nudges),
    }
}

/// For a table that does not say.
pub(crate) fn is_negative(kind: &str) -> bool {
    kind.to_lowercase().contains("negative")
}

impl NudgeText {
    pub fn variables(&self) -> impl Iterator<Item = &str> {
        VARIABLE.captures_iter(&self.template).filter_map(|it| Some(it.get(1)?.as_str()))
    }

    /// The error is a variable that has no value.
    pub fn text_for(&self, product: &Product, design: &ChoiceDesign) -> Result<String, String> {
        let value = |name: &str| {
            let given = |category: &str| design.variables.get(name)?.get(category).cloned();
            let column = product
                .columns
                .get(&heading(name))
                .filter(|it| !it.is_empty() && name != "category");
            let usual = match name {
                "category" if product.category.is_empty() => Some("products like this".into()),
                "category" => Some(product.category.to_lowercase()),
                "expertise" => Some("experts".into()),
                _ => None,
            };
            given(&product.category).or(column.cloned()).or_else(|| given("default")).or(usual)
        };
        if let Some(name) = self.variables().find(|name| value(name).is_none()) {
            return Err(name.into());
        }
        Ok(VARIABLE
            .replace_all(&self.template, |it: &Captures| value(&it[1]).unwrap_or_default())
            .into())
    }
}

/// The one of the table's texts that a filled-in text was made from. Apostrophes may differ.
pub(crate) fn template_of(text: &str, table: &str) -> Option<String> {
    let straight = |text: &str| text.replace('’', "'").replace('\u{a0}', " ");
    let fits = |nudge: &NudgeText| {
        let parts = Vec::from_iter(VARIABLE.split(&straight(&nudge.template)).map(regex::escape));
        Regex::new(&format!("^{}$", parts.join(".+"))).is_ok_and(|it| it.is_match(&straight(text)))
    };
    parse(table, "").ok()?.into_iter().find(fits).map(|nudge| nudge.template)
}
