//! A state's title and shape, read from its pages.

use super::SiteMap;
use crate::identity::{Look, segments};
use crate::step::{shorten, wording};

impl SiteMap {
    /// Its path, with a star where its pages' paths differ.
    pub(crate) fn shape_of(&self, state: usize) -> String {
        let paths = Vec::from_iter(self.addresses_of(state).iter().map(|it| segments(it)));
        let Some(first) = paths.first() else { return String::new() };
        let varies = |at| paths.iter().any(|it| it.len() == first.len() && it[at] != first[at]);
        let shape = first.iter().enumerate().map(|(at, it)| if varies(at) { "*" } else { it });
        format!("/{}", Vec::from_iter(shape).join("/")).replace("/?", "?")
    }

    /// For a state that neither a model nor the user has named.
    pub(crate) fn retitle(&mut self, state: usize) {
        if self.states[state].is_named {
            return;
        }
        let looks = Vec::from_iter(self.places_of(state).map(|(_, place)| &place.look));
        let title = title_of(&looks, &self.shape_of(state));
        let is_free = |title: &String| {
            self.states.iter().enumerate().all(|(at, other)| at == state || other.title != *title)
        };
        let numbered = (2..).map(|number| format!("{title} ({number})"));
        let free = std::iter::once(title.clone()).chain(numbered).find(is_free);
        self.states[state].title = free.unwrap_or(title);
    }
}

/// A kind of page and its condition, such as `Checkout - Card declined`.
pub(crate) fn title_of(looks: &[&Look], shape: &str) -> String {
    let Some(first) = looks.first() else { return String::new() };
    if let Some(dialog) = first.dialog.as_ref().filter(|_| first.is_blocked) {
        return format!("Dialog - {}", shorten(dialog, 60));
    }
    let name = |look: &Look| {
        if look.heading.is_empty() { look.title.clone() } else { look.heading.clone() }
    };
    let has_one_name = looks.iter().all(|look| name(look) == name(first));
    let subject = match name(first) {
        name if has_one_name && !wording(&name).is_empty() => shorten(&name, 60),
        _ => kind_in(shape),
    };
    let condition = [&first.dialog, &first.error, &first.tab].into_iter().flatten().next();
    let is_empty = looks.iter().all(|look| look.empty.is_some());
    match condition.or(first.empty.as_ref().filter(|it| is_empty && **it != subject)) {
        Some(condition) => format!("{subject} - {}", shorten(condition.trim_end_matches('.'), 60)),
        None => subject,
    }
}

/// `Invoice` for `/invoices/*`.
fn kind_in(shape: &str) -> String {
    let mut segments = shape.rsplit(['/', '=']).filter(|it| !it.is_empty());
    let is_item = shape.ends_with('*');
    let Some(word) = segments.find(|it| *it != "*") else {
        return if is_item { "Item" } else { "Home" }.into();
    };
    let word = word.split('.').next().unwrap_or(word).replace(['-', '_'], " ");
    let word = match (word.strip_suffix("ies"), word.strip_suffix('s')) {
        (Some(stem), _) if is_item => format!("{stem}y"),
        (_, Some(stem)) if is_item && !stem.ends_with(['s', 'w']) => stem.into(),
        _ if is_item => format!("{word} page"),
        _ => word,
    };
    let mut letters = word.chars();
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
}
