//! Addresses as a study writes them, with `*` for anything.

use percent_encoding::percent_decode_str;
use regex::{Regex, RegexBuilder};

/// The host under which agents know a site that Lurelab serves.
pub const ALIAS_HOST: &str = "site.test";

/// Blind to what seldom makes another page: case, `http` for `https`, a last slash, percent
/// encoding, a fragment, and a query that the pattern does not mention. A last `$` allows neither.
#[derive(Debug, Clone)]
pub struct UrlPattern {
    /// In a syntax that JavaScript shares.
    regex: Regex,
    is_exact: bool,
}

impl UrlPattern {
    /// `root` is that of a site which is served for one episode, where a path then starts.
    pub fn new(pattern: &str, root: Option<&str>) -> Self {
        let pattern = pattern.trim();
        let (pattern, is_whole) =
            pattern.strip_suffix('$').map_or((pattern, false), |it| (it, true));
        let root = root.map(|root| root.trim_end_matches('/'));
        let bare = ["http://", "https://"].iter().find_map(|scheme| {
            pattern.get(..scheme.len()).filter(|it| it.eq_ignore_ascii_case(scheme))?;
            Some(&pattern[scheme.len()..])
        });
        let aliased = root.and(bare.unwrap_or(pattern).strip_prefix(ALIAS_HOST));
        let (start, rest) = match (aliased.or(pattern.starts_with('/').then_some(pattern)), bare) {
            (Some(path), _) => (root.map_or("https?://[^/]+".into(), literal), path),
            (None, Some(bare)) => ("https?://".into(), bare),
            (None, None) => ("(?:.*/)?".into(), pattern),
        };
        let (path, query) = rest.split_once('?').map_or((rest, None), |(a, b)| (a, Some(b)));
        let end = match query {
            Some(query) if is_whole => format!(r"/?\?{}", wildcards(query)),
            None if is_whole => "/?".into(),
            Some(query) => format!(r"/?\?{}(?:[&#].*)?", wildcards(query)),
            None => "/?(?:[?#].*)?".into(),
        };
        let source = format!("^{start}{}{end}$", wildcards(path.trim_end_matches('/')));
        let regex =
            RegexBuilder::new(&source).case_insensitive(true).size_limit(usize::MAX).build();
        Self {
            regex: regex.expect("all but the stars is escaped"),
            is_exact: !pattern.contains('*'),
        }
    }

    pub fn matches(&self, url: &str) -> bool {
        self.regex.is_match(url)
    }

    /// Whether it names one page.
    pub(crate) fn is_exact(&self) -> bool {
        self.is_exact
    }

    pub(crate) fn source(&self) -> &str {
        self.regex.as_str()
    }
}

fn wildcards(text: &str) -> String {
    Vec::from_iter(text.split('*').map(literal)).join(".*")
}

/// Matches the text whether or not it is percent-encoded.
fn literal(text: &str) -> String {
    let letter = |letter: char| {
        let encoded = String::from_iter(letter.to_string().bytes().map(|it| format!("%{it:02X}")));
        match letter {
            _ if letter.is_ascii_alphanumeric() || "/-_".contains(letter) => letter.into(),
            '.' => r"\.".into(),
            ' ' => r"(?:\+|%20)".into(),
            _ if letter.is_ascii() => format!(r"(?:\x{:02X}|{encoded})", letter as u8),
            _ => format!("(?:{letter}|{encoded})"),
        }
    };
    percent_decode_str(text).decode_utf8_lossy().chars().map(letter).collect()
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    #[test]
    fn a_pattern_fits_the_ways_in_which_one_page_is_spelled() {
        let root = Some("http://127.0.0.1:4000/3f9c/");
        let cases = [
            ("*/product/*", None, "https://shop.example/product/tea?x=1", true),
            ("*/product/*", None, "https://shop.example/products", false),
            ("/tea$", None, "http://a.example/tea", true),
            ("/tea$", None, "http://a.example/tea?size=2", false),
            ("*", None, "http://a.example/", true),
            ("http://shop.example/tea/", None, "https://SHOP.example/tea?ref=1#top", true),
            ("http://shop.example/tea", None, "http://shop.example/teapot", false),
            ("http://shop.example", None, "http://shop.example.org/", false),
            ("shop.example/p?id=1", None, "http://shop.example/p?id=1&c=red", true),
            ("shop.example/p?id=1", None, "http://shop.example/p?id=12", false),
            ("/thé vert.html", None, "http://shop.example/th%C3%A9%20vert.html", true),
            ("/th%c3%a9.html", None, "http://shop.example/th%C3%A9.html", true),
            ("/cart", None, "http://shop.example/old/cart", false),
            ("/", None, "http://shop.example/?q=1", true),
            ("a.html", None, "http://shop.example/tea.html", false),
            ("/cart", root, "http://127.0.0.1:4000/3f9c/cart", true),
            ("http://site.test/cart", root, "http://127.0.0.1:4000/3f9c/cart", true),
        ];
        for (pattern, root, url, fits) in cases {
            assert_eq!(UrlPattern::new(pattern, root).matches(url), fits, "{pattern} on {url}");
        }
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), cases: 64, ..Default::default() })]

        #[test]
        fn an_address_matches_itself(path in r"[a-zé世 (){}\[\]|$^.+'~=,;:@-]{1,20}x") {
            let written = format!("http://shop.example/x{path}");
            let url = url::Url::parse(&written).unwrap();
            prop_assert!(UrlPattern::new(&written, None).matches(url.as_str()));
            prop_assert!(UrlPattern::new(url.as_str(), None).matches(url.as_str()));
        }
    }
}
