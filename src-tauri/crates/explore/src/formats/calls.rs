//! Steps as AI Web Explorer's three tools, which take Playwright selectors.

use std::sync::LazyLock;

use lurelab_trace::Action as Deed;
use regex::Regex;
use serde::Deserialize;
use serde_json::{Value, json};

use crate::step::{Element, Step};

#[derive(Deserialize)]
pub(super) struct Call {
    function: Function,
}

#[derive(Deserialize)]
struct Function {
    name: String,
    /// JSON, as text.
    arguments: String,
}

#[derive(Deserialize)]
struct Arguments {
    selector: String,
    #[serde(default, alias = "value")]
    text: Value,
}

impl Element {
    /// Whether Playwright gives it the role that Lurelab does.
    pub(crate) fn has_shared_role(&self) -> bool {
        !matches!(&*self.role, "generic" | "canvas" | "video") && self.tag != "summary"
    }

    fn selector(&self) -> String {
        let name = json!(self.name);
        let selector = match self.has_shared_role() {
            true => format!("role={}[name={name}s]", self.role),
            false => format!("{}:has-text({name})", self.tag),
        };
        if self.nth == 0 { selector } else { format!("{selector} >> nth={}", self.nth) }
    }

    fn of_selector(selector: &str) -> Option<Self> {
        static BY_ROLE: LazyLock<Regex> = LazyLock::new(|| {
            crate::risk::regex(r#"^role=(\w+)\[name=(".*")s?\](?: >> nth=(\d+))?$"#)
        });
        let found = BY_ROLE.captures(selector)?;
        let nth = found.get(3).and_then(|it| it.as_str().parse().ok()).unwrap_or(0);
        Some(Self {
            role: found[1].into(),
            name: serde_json::from_str(&found[2]).ok()?,
            nth,
            ..Self::default()
        })
    }
}

/// Steps that none of the tools can take, such as answering a JavaScript dialog, are left out.
pub(super) fn write(steps: &[Step], turn: u32) -> Vec<Value> {
    let call = |(at, step): (usize, &Step)| {
        let selector =
            step.selector.clone().or_else(|| step.element.as_ref().map(Element::selector))?;
        let (name, arguments) = match &step.action {
            Deed::Click { .. } | Deed::Check { .. } => {
                ("click_element", json!({"selector": selector}))
            }
            Deed::Type { text, .. } => {
                ("fill_text_input", json!({"selector": selector, "text": text}))
            }
            Deed::Select { option, .. } => {
                ("select_option", json!({"selector": selector, "value": option}))
            }
            _ => return None,
        };
        let function = json!({"arguments": arguments.to_string(), "name": name});
        Some(json!({"id": format!("call_{turn}_{at}"), "function": function, "type": "function"}))
    };
    steps.iter().enumerate().filter_map(call).collect()
}

pub(super) fn read(Call { function }: &Call) -> Result<Step, String> {
    let Function { name, arguments } = function;
    let Arguments { selector, text } = serde_json::from_str(arguments)
        .map_err(|cause| format!("the arguments of `{name}`: {cause}"))?;
    let (element, text) =
        (String::new(), text.as_str().map_or_else(|| text.to_string(), Into::into));
    let deed = match &**name {
        "click_element" => Deed::Click { element },
        "fill_text_input" => Deed::Type { element, text, submit: false },
        "select_option" => Deed::Select { element, option: text },
        _ => return Err(format!("the unknown function `{name}`")),
    };
    let element = Element::of_selector(&selector);
    Ok(Step { selector: element.is_none().then_some(selector), element, ..Step::new(deed, &[]) })
}
