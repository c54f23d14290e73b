//! A state's title and shape, read from its pages.

use std::collections::{HashMap, HashSet};

use url::Url;

use super::SiteMap;
use crate::identity::{Look, path_of, segments};
use crate::step::{shorten, wording};

impl SiteMap {
    /// Its path, with a star where its pages' paths differ.
    pub(crate) fn shape_of(&self, state: usize) -> String {
        shape_among(self.places_of(state).map(|(_, place)| &*place.look.address))
    }

    /// Titles the states that neither a model nor the user has named, from all their pages so far.
    pub(crate) fn retitle(&mut self) {
        let mut looks = vec![Vec::new(); self.states.len()];
        self.places.iter().for_each(|place| looks[place.state].push(&place.look));
        let mut taken = HashSet::<String>::from_iter(
            self.states.iter().filter(|it| it.is_named).map(|it| it.title.clone()),
        );
        // A page with an error goes by the name of the page without.
        let mut subjects = HashMap::<String, String>::new();
        for (state, looks) in self.states.iter_mut().zip(looks).filter(|it| !it.1.is_empty()) {
            let shape = shape_among(looks.iter().map(|it| &*it.address));
            let is_path_taken = subjects.contains_key(&path_of(&looks[0].address));
            let own = subject_of(&looks, &shape);
            let mut paths = looks.iter().map(|it| path_of(&it.address));
            let subject = match condition_of(&looks) {
                Some(_) => paths.find_map(|path| subjects.get(&path).cloned()).unwrap_or(own),
                None => {
                    for path in paths {
                        subjects.entry(path).or_insert(own.clone());
                    }
                    own
                }
            };
            if !state.is_named {
                let title = titled(&looks, subject);
                // A step of a wizard is known by its button, and a page like another by its address.
                let button =
                    looks[0].controls.iter().rev().find_map(|it| it.strip_prefix("button "));
                let told_apart = match button.filter(|_| is_path_taken) {
                    Some(button) => format!("{title} - {button}"),
                    None => format!("{title} ({shape})"),
                };
                let numbered = (2..).map(|number| format!("{title} ({number})"));
                let mut titles = [title.clone(), told_apart].into_iter().chain(numbered);
                state.title = titles.find(|it| taken.insert(it.clone())).unwrap_or_default();
            }
        }
    }
}

fn shape_among<'a>(addresses: impl Iterator<Item = &'a str>) -> String {
    let paths = Vec::from_iter(addresses.map(segments));
    let Some(first) = paths.first() else { return String::new() };
    let varies = |at| paths.iter().any(|it| it.len() == first.len() && it[at] != first[at]);
    let shape = first.iter().enumerate().map(|(at, it)| if varies(at) { "*" } else { it });
    format!("/{}", Vec::from_iter(shape).join("/")).replace("/?", "?")
}

/// A kind of page and its condition, such as `Checkout - Card declined`.
pub(crate) fn title_of(look: &Look) -> String {
    titled(&[look], subject_of(&[look], &path_of(&look.address)))
}

fn titled(looks: &[&Look], subject: String) -> String {
    match condition_of(looks) {
        Some(dialog) if looks[0].is_blocked => format!("Dialog - {dialog}"),
        Some(condition) if condition != subject => format!("{subject} - {condition}"),
        _ => subject,
    }
}

/// The heading, unless it names one item or one search among others.
fn subject_of(looks: &[&Look], shape: &str) -> String {
    let name = |look: &Look| -> String {
        // A document's title often ends with the site's name.
        let title = || look.title.split(" | ").next().unwrap_or_default();
        if look.heading.is_empty() { title() } else { &look.heading }.into()
    };
    let (first, url) = (name(looks[0]), Url::parse(&looks[0].address));
    let repeats_query = url.is_ok_and(|it| {
        it.query_pairs().any(|(_, value)| value.len() > 2 && first.contains(&*value))
    });
    // As in "History: Ada" and "History: Grace".
    let kind = first.split_once(": ").map(|(kind, _)| kind);
    let general = [Some(&*first), kind].into_iter().flatten().find(|general| {
        let fits = |name: String| name == *general || name.starts_with(&format!("{general}: "));
        !general.contains("{{")
            && !wording(general).is_empty()
            && looks.iter().all(|it| fits(name(it)))
    });
    general.filter(|_| !repeats_query).map_or_else(|| kind_in(shape), |it| shorten(it, 60))
}

fn condition_of(looks: &[&Look]) -> Option<String> {
    let said = [&looks[0].dialog, &looks[0].error, &looks[0].tab].into_iter().flatten().next();
    let is_empty = looks.iter().all(|look| look.empty.is_some());
    said.map(|it| shorten(it.trim_end_matches('.'), 60)).or(is_empty.then(|| "Empty".into()))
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
