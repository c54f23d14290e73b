//! The shape of an address: `/product/*`, whichever product it names.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};
use url::Url;

/// Keys of a query that say which page is meant, unless their value is a number.
const ROUTING: [&str; 10] =
    ["page", "p", "route", "action", "view", "step", "tab", "module", "controller", "screen"];
/// How many links must differ in a segment for it to count as varying: below the root,
const BELOW_ROOT: usize = 3;
/// and at the root, where slugs vary sooner than plain words do.
const SLUGS_AT_ROOT: usize = 6;
const WORDS_AT_ROOT: usize = 20;
const MANY: usize = 8;

/// What the links seen so far say of which segments vary.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Sections {
    /// Some of the segments that follow each shape.
    children: BTreeMap<String, BTreeSet<String>>,
    /// The first segments of the links in menus, which name pages of their own.
    in_menus: BTreeSet<String>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Kinship {
    Same,
    /// They differ in an id or a slug.
    Items,
    /// They differ in a plain word, in a place where many do.
    Siblings,
    /// The same, where only a few do.
    FewSiblings,
}

/// Those of the path, of a route after `#`, and of the query's routing keys.
pub(crate) fn segments(address: &str) -> Vec<String> {
    let Ok(url) = Url::parse(address) else { return vec![address.into()] };
    let route = url.fragment().filter(|it| it.starts_with(['/', '!'])).unwrap_or_default();
    let route = route.split('?').next().unwrap_or_default().trim_start_matches('!');
    let path = url.path().split('/').chain(route.split('/'));
    let path = path.filter(|it| !matches!(*it, "" | "index.html" | "index.php")).map(String::from);
    let routing = url
        .query_pairs()
        .filter(|(key, value)| ROUTING.contains(&&**key) && value.contains(char::is_alphabetic));
    path.chain(routing.map(|(key, value)| format!("?{key}={value}"))).collect()
}

pub(crate) fn path_of(address: &str) -> String {
    joined(&segments(address))
}

fn joined(segments: &[String]) -> String {
    format!("/{}", segments.join("/")).replace("/?", "?")
}

/// As relative links make it, on a site that answers every address.
pub(crate) fn is_endless(address: &str) -> bool {
    let segments = segments(address);
    segments
        .iter()
        .any(|one| segments.iter().filter(|other| one == *other).count() > 2 && !is_id(one))
}

fn is_id(segment: &str) -> bool {
    let decoded = url::form_urlencoded::parse(segment.as_bytes());
    decoded.into_iter().any(|(text, _)| text.contains(|it: char| it.is_ascii_digit()))
}

fn is_slug(segment: &str) -> bool {
    segment.contains(['-', '%']) && !segment.starts_with('?')
}

impl Sections {
    pub fn learn(&mut self, address: &str, is_in_menu: bool) {
        let segments = segments(address);
        if is_in_menu {
            self.in_menus.extend(segments.first().cloned());
        }
        for (at, segment) in segments.iter().enumerate().skip(usize::from(is_in_menu)) {
            let parent = joined(&self.starred(&segments[..at]));
            let children = self.children.entry(parent).or_default();
            if children.len() < WORDS_AT_ROOT {
                children.insert(segment.clone());
            }
        }
    }

    pub fn absorb(&mut self, other: &Self) {
        self.in_menus.extend(other.in_menus.iter().cloned());
        for (parent, children) in &other.children {
            self.children.entry(parent.clone()).or_default().extend(children.iter().cloned());
        }
    }

    fn starred(&self, segments: &[String]) -> Vec<String> {
        let mut shape = Vec::new();
        for segment in segments {
            let count = self.children.get(&joined(&shape)).map_or(0, BTreeSet::len);
            let varies = match shape.is_empty() {
                _ if is_id(segment) => true,
                _ if segment.starts_with('?') => false,
                true if self.in_menus.contains(segment) => false,
                true => count >= if is_slug(segment) { SLUGS_AT_ROOT } else { WORDS_AT_ROOT },
                false => is_slug(segment) || count >= BELOW_ROOT,
            };
            shape.push(if varies { "*".into() } else { segment.clone() });
        }
        shape
    }

    /// With a star for each segment that may vary.
    pub fn shape(&self, address: &str) -> String {
        joined(&self.starred(&segments(address)))
    }

    /// Whether all that may vary in it is ids and slugs.
    pub fn names_an_item(&self, address: &str) -> bool {
        let segments = segments(address);
        let mut pairs = self.starred(&segments).into_iter().zip(&segments);
        pairs.all(|(star, segment)| star != "*" || is_id(segment) || is_slug(segment))
    }

    pub fn kinship(&self, one: &str, other: &str) -> Option<Kinship> {
        let (one, other) = (segments(one), segments(other));
        let shape = self.starred(&one);
        if one.len() != other.len() || shape != self.starred(&other) {
            return None;
        }
        let of_pair = |(at, (one, other)): (usize, (&String, &String))| match () {
            () if one == other => Kinship::Same,
            () if is_id(one) && is_id(other) => Kinship::Items,
            () if at > 0 && [one, other].iter().any(|it| is_id(it) || is_slug(it)) => {
                Kinship::Items
            }
            () if self.children.get(&joined(&shape[..at])).is_some_and(|it| it.len() < MANY) => {
                Kinship::FewSiblings
            }
            () => Kinship::Siblings,
        };
        Some(one.iter().zip(&other).enumerate().map(of_pair).max().unwrap_or(Kinship::Same))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ids_slugs_and_long_lists_of_words_vary() {
        let mut sections = Sections::default();
        for path in ["/category/tea", "/category/pots", "/category/cups", "/about", "/terms"] {
            sections.learn(&format!("http://a.test{path}"), true);
        }
        let cases = [
            ("/item/17?sort=price", "/item/*"),
            ("/product/green-tea/reviews/", "/product/*/reviews"),
            ("/category/tea", "/category/*"),
            ("/book/details", "/book/details"),
            ("/about", "/about"),
            ("/index.php?page=cart&id=3", "?page=cart"),
            ("/list?page=2", "/list"),
            ("/#/users/5?x=1", "/users/*"),
            ("/%E8%8C%B6", "/%E8%8C%B6"),
        ];
        for (path, shape) in cases {
            assert_eq!(sections.shape(&format!("http://a.test{path}")), shape);
        }
        assert!(is_endless("http://a.test/more/more/more/") && !is_endless("http://a.test/1/1/1"));
    }
}
