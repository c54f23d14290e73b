//! A state's title and shape, read from its pages.

use std::collections::{HashMap, HashSet};

use percent_encoding::percent_decode_str;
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
        let mut news = vec![None; self.states.len()];
        for place in &self.places {
            looks[place.state].push(&place.look);
            news[place.state].get_or_insert(&place.news);
        }
        let mut taken = HashSet::<String>::from_iter(
            self.states.iter().filter(|it| it.is_named).map(|it| it.title.clone()),
        );
        // A page with an error goes by the name of the page without.
        let mut subjects = HashMap::<String, String>::new();
        for ((state, looks), news) in
            self.states.iter_mut().zip(looks).zip(news).filter(|it| it.1.is_some())
        {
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
                // A step of a wizard is known by its new words or its button, and a page like another by its address.
                let button =
                    looks[0].controls.iter().rev().find_map(|it| it.strip_prefix("button "));
                let told_apart = match news
                    .and_then(Option::as_deref)
                    .or(button)
                    .filter(|it| is_path_taken && !title.contains(it.trim_end_matches('.')))
                {
                    Some(words) => {
                        format!("{title} - {}", shorten(words.trim_end_matches('.'), 60))
                    }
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
    let shape = format!("/{}", Vec::from_iter(shape).join("/")).replace("/?", "?");
    percent_decode_str(&shape).decode_utf8_lossy().into()
}

/// A kind of page and its condition, such as `Checkout - Card declined`.
pub(crate) fn title_of(look: &Look) -> String {
    titled(&[look], subject_of(&[look], &shape_among([&*look.address].into_iter())))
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
    if let status @ 404.. = looks[0].status {
        return format!("Error {status}");
    }
    // As in "Widget 7" and "Widget 8".
    let unnumbered = |name: &str| name.trim_end_matches(|it: char| !it.is_alphabetic()).to_owned();
    let stem = unnumbered(&first);
    if looks.iter().any(|it| name(it) != first)
        && !stem.is_empty()
        && looks.iter().all(|it| unnumbered(&name(it)) == stem)
    {
        return shorten(&stem, 60);
    }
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
    let is_word = |segment: &&str| segment.contains(char::is_alphabetic);
    let is_item = segments.clone().next().is_some_and(|last| !is_word(&last));
    let Some(word) = segments.find(is_word) else {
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
