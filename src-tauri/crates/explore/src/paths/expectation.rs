//! What must be so at the end of a path, for a task's check and a test's assertions alike.

use std::sync::LazyLock;

use regex::Regex;

use super::Path;
use crate::SiteMap;
use crate::identity::{Look, segments};
use crate::risk::regex;
use crate::step::UNIQUE_MARK;

#[derive(Debug, Default, PartialEq)]
pub(super) struct Expectation {
    /// A regular expression for the address, which Rust and JavaScript read alike.
    pub address: Option<String>,
    pub heading: Option<String>,
    /// The name of a dialog in the page, or the message of a JavaScript one.
    pub dialog: Option<String>,
    pub is_script_dialog: bool,
    pub has_invalid_field: bool,
    /// Words that the page shows, and words that it does not.
    pub says: Vec<String>,
    pub never_says: Vec<String>,
}

/// The longest run of a text that will read the same next time: it has no number and no typed value.
fn lasting(text: &str) -> Option<String> {
    static PASSING: LazyLock<Regex> =
        LazyLock::new(|| regex(&format!(r"\S*(\{{\{{\w+\}}\}}|\d|{UNIQUE_MARK})\S*|[.…!?](\s|$)")));
    let longest = Vec::from_iter(PASSING.split(text).map(str::trim))
        .into_iter()
        .rev()
        .max_by_key(|it| it.len())?;
    longest.contains(char::is_alphabetic).then(|| longest.into())
}

impl SiteMap {
    pub(super) fn expectation(&self, path: &Path) -> Expectation {
        let (place, state) = (&self.places[path.end], self.places[path.end].state);
        let look = &place.look;
        let dialog = look.dialog.as_deref().and_then(lasting);
        let is_script_dialog = look.is_blocked && look.parts.is_empty() && look.status == 0;
        if look.is_blocked {
            return Expectation { dialog, is_script_dialog, ..Expectation::default() };
        }
        let looks = Vec::from_iter(self.places_of(state).map(|(_, it)| &it.look));
        let has_invalid_field = look.error.as_deref() == Some(lurelab_browser::INVALID_FIELD);
        // What tells the page from the one before it, where the address and the heading do not.
        let last = path.edges.last().map(|it| &self.edges[*it]);
        let is_twin_of_last = last.is_some_and(|it| {
            let before = &self.places[self.origin_of(it)].look;
            (segments(&before.address), &before.heading) == (segments(&look.address), &look.heading)
        });
        let said = last.and_then(|it| it.notice.as_ref()).or(place.news.as_ref());
        let notice =
            said.filter(|_| (path.ends_in_action || is_twin_of_last) && look.error.is_none());
        // A list on a site that keeps its data need not stay empty.
        let is_empty = self.brief.is_served() && looks.iter().all(|it| it.empty.is_some());
        let shown = [
            look.error.as_ref().filter(|_| !has_invalid_field),
            notice,
            look.empty.as_ref().filter(|it| is_empty && !it.contains('0')),
        ];
        let is_twin = |other: &&Look| {
            segments(&other.address) == segments(&look.address) && look.empty.is_none()
        };
        let twins =
            self.places.iter().filter(|it| it.state != state).map(|it| &it.look).filter(is_twin);
        // "0 users" without its number is said by any list of users.
        let empties = twins.filter_map(|it| it.empty.as_ref()).filter(|it| !it.contains('0'));
        let mut never_says = Vec::from_iter(empties.filter_map(|it| lasting(it)));
        never_says.sort();
        never_says.dedup();
        Expectation {
            address: Some(self.address_pattern(path)),
            heading: lasting(&look.heading)
                .filter(|_| looks.iter().all(|it| lasting(&it.heading) == lasting(&look.heading))),
            dialog,
            is_script_dialog,
            has_invalid_field,
            says: shown.into_iter().flatten().filter_map(|it| lasting(it)).collect(),
            never_says,
        }
    }

    /// It fits the end of an address, as a served site has a root of its own on each visit.
    fn address_pattern(&self, path: &Path) -> String {
        let place = &self.places[path.end];
        let (own, others) = (segments(&place.look.address), self.addresses_of(place.state));
        let others = Vec::from_iter(others.iter().map(|it| segments(it)));
        let mut pattern = String::new();
        for (at, segment) in own.iter().enumerate() {
            let is_made =
                !place.effects.is_empty() && segment.contains(|it: char| it.is_ascii_digit());
            let varies = others.iter().any(|it| it.len() == own.len() && it[at] != *segment);
            pattern += &match segment.strip_prefix('?') {
                Some(pair) => format!(".*[?&]{}", regex::escape(pair).replace("\\-", "-")),
                None if is_made || varies || segment.contains("%7B") => "/(#!?/)?[^/?#]+".into(),
                None => format!("/(#!?/)?{}", regex::escape(segment).replace("\\-", "-")),
            };
        }
        if !place.look.address.contains('#') {
            pattern = pattern.replace("(#!?/)?", "");
        }
        match (own.is_empty(), self.brief.is_served()) {
            (true, false) => r"^\w+://[^/]+/(index\.\w+)?([?#]|$)".into(),
            (true, true) => r"/(index\.\w+)?([?#]|$)".into(),
            _ => pattern + r"/?(index\.\w+)?([?#&]|$)",
        }
    }
}
