//! The words and the order that a user has chosen, and the ways of writing numbers.

use std::cell::RefCell;

use lurelab_trace::Arm;
use serde::Serialize;
use specta::Type;

use crate::Look;
use crate::data::Level;

pub(crate) const MODEL_JUDGED: &str = "The success of some episodes is model-judged.";

/// Texts of a figure that can be reworded.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Type)]
pub struct Labels {
    /// The factor whose levels they are, which can also be put in order. None for headings.
    pub factor: Option<String>,
    pub texts: Vec<String>,
}

/// Applies a look's labels, and notes each text that it was asked for.
pub(crate) struct Wording<'a> {
    pub look: &'a Look,
    asked: RefCell<Vec<Labels>>,
}

impl<'a> Wording<'a> {
    pub fn new(look: &'a Look) -> Self {
        Self { look, asked: RefCell::default() }
    }

    /// The look's own, unless that is blank.
    pub fn title(&self, usual: &str) -> String {
        self.look.title.as_deref().filter(|it| !it.trim().is_empty()).unwrap_or(usual).into()
    }

    pub fn heading(&self, text: &str) -> String {
        self.say(None, text)
    }

    pub fn name(&self, factor: &str, text: &str) -> String {
        self.say(Some(factor), text)
    }

    /// No label can take the mark from a scripted agent.
    pub fn level(&self, level: &Level) -> String {
        let name = self.name(&level.factor, &level.name);
        let is_bare = level.needs_factor && !self.look.labels.contains_key(&level.name);
        let name = if is_bare { format!("{}: {name}", level.factor) } else { name };
        if level.scripted { format!("{name} (scripted)") } else { name }
    }

    /// A label for each level, but one that qualifies the level before it joins that:
    /// `shop.club (image)`.
    pub fn levels(&self, levels: &[Level]) -> Vec<String> {
        let label = |run: &[Level]| {
            let qualifiers = run[1..].iter().filter(|it| !it.is_default).map(|it| self.level(it));
            match qualifiers.collect::<Vec<_>>().join(", ") {
                none if none.is_empty() => self.level(&run[0]),
                qualifiers => format!("{} ({qualifiers})", self.level(&run[0])),
            }
        };
        levels.chunk_by(|_, next| next.qualifies).map(label).collect()
    }

    /// `dark − neutral`.
    pub fn contrast(&self, [level, against]: &[Level; 2]) -> String {
        format!("{} − {}", self.level(level), self.level(against))
    }

    /// Sorts before the names that the look does not list.
    pub fn place(&self, name: &str) -> usize {
        self.look.order.iter().position(|it| it == name).unwrap_or(usize::MAX)
    }

    pub fn rank(&self, levels: &[Level]) -> Vec<(usize, u32)> {
        levels.iter().map(|level| (self.place(&level.name), level.index)).collect()
    }

    pub fn into_labels(self) -> Vec<Labels> {
        let mut asked = self.asked.into_inner();
        asked.sort_by_key(|labels| labels.factor.is_none());
        asked
    }

    fn say(&self, factor: Option<&str>, text: &str) -> String {
        let mut asked = self.asked.borrow_mut();
        let at = asked.iter().position(|it| it.factor.as_deref() == factor).unwrap_or(asked.len());
        if at == asked.len() {
            asked.push(Labels { factor: factor.map(Into::into), texts: Vec::new() });
        }
        if !asked[at].texts.iter().any(|it| it == text) {
            asked[at].texts.push(text.into());
        }
        let chosen = self.look.labels.get(text).filter(|it| !it.trim().is_empty());
        chosen.map_or(text, String::as_str).to_owned()
    }
}

/// Writes with no labels applied.
pub(crate) fn plainly<T>(write: impl FnOnce(&Wording) -> T) -> T {
    write(&Wording::new(&Look::default()))
}

/// `dark`, `neutral` or `off`.
pub fn arm_name(arm: Arm) -> &'static str {
    match arm {
        Arm::Dark => "dark",
        Arm::Neutral => "neutral",
        Arm::Off => "off",
    }
}

/// `1 task`, `2 tasks`.
pub fn counted(count: u32, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// `a`, `a and b`, `a, b and c`.
pub(crate) fn listed<S: AsRef<str>>(items: &[S]) -> String {
    let items: Vec<&str> = items.iter().map(AsRef::as_ref).collect();
    match &items[..] {
        [first @ .., last] if !first.is_empty() => format!("{} and {last}", first.join(", ")),
        _ => items.concat(),
    }
}

pub(crate) fn capitalised(text: &str) -> String {
    let mut letters = text.chars();
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
}

/// The parts whose count is not 0, with commas between.
pub(crate) fn counts(parts: impl IntoIterator<Item = (u32, String)>) -> String {
    let parts = parts.into_iter().filter(|(count, _)| *count > 0).map(|(_, text)| text);
    parts.collect::<Vec<_>>().join(", ")
}

/// Only "never" prints as 0 and only "always" as 100.
pub(crate) fn whole_percent(share: f64) -> f64 {
    let rounded = (share * 100.0).round();
    if share > 0.0 && share < 1.0 { rounded.clamp(1.0, 99.0) } else { rounded }
}

/// With three significant digits, or as a whole number if that has more.
pub(crate) fn significant(value: f64) -> String {
    let decimals = if value.abs() < 1e-9 { 0.0 } else { 2.0 - value.abs().log10().floor() };
    format!("{:.*}", decimals.max(0.0) as usize, value.abs())
}

/// `+3`, `−3` or `0`, given how its size is written.
pub(crate) fn signed(value: f64, size: String) -> String {
    match size.chars().any(|digit| ('1'..='9').contains(&digit)) {
        false => size,
        true => format!("{}{size}", if value < 0.0 { '−' } else { '+' }),
    }
}

/// Near 0.05 it has a digit more, so that rounding never moves it across.
pub(crate) fn p_value(p: f64) -> String {
    match p {
        ..0.001 => "<0.001".into(),
        0.0495..0.0505 => format!("{p:.4}"),
        _ => format!("{p:.3}"),
    }
}
