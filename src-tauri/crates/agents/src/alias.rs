//! One address for every site that Lurelab serves, as far as an agent can tell.
//!
//! Each episode's site has a port, and in the arena a path, of its own. Shown as they are, they
//! would make the prompts of paired episodes differ.

use lurelab_browser::ALIAS_HOST as HOST;
use lurelab_trace::Action;
use url::{Position, Url};

pub(crate) struct Alias {
    /// Such as `http://127.0.0.1:40123`.
    origin: String,
    /// Such as `127.0.0.1:40123`.
    authority: String,
    /// Such as `/3f9c21ab`, or empty.
    root: String,
}

impl Alias {
    pub fn of(served_at: &str) -> Option<Self> {
        let url = Url::parse(served_at).ok()?;
        Some(Self {
            origin: url[..Position::AfterPort].into(),
            authority: url[Position::BeforeHost..Position::AfterPort].into(),
            root: url.path().trim_end_matches('/').into(),
        })
    }

    /// Rewrites text on its way to the agent.
    pub fn apply(&self, text: &mut String) {
        *text = text.replace(&self.authority, HOST);
        if !self.root.is_empty() {
            *text = text.replace(&format!("{}/", self.root), "/").replace(&self.root, "/");
        }
    }

    /// The action as the browser must get it, on the page at `current`.
    pub fn undo(&self, action: &Action, current: &str) -> Option<Action> {
        let Action::Goto { url } = action else { return None };
        let url = url.trim();
        let bare = url.strip_prefix("http://").or(url.strip_prefix("https://")).unwrap_or(url);
        let is_from_root = url.starts_with('/')
            && !url.starts_with("//")
            && !url.starts_with(&self.root)
            && current.starts_with(&self.origin);
        let path = match bare.strip_prefix(HOST) {
            Some(path) if path.is_empty() || path.starts_with(['/', '?', '#']) => path,
            _ if is_from_root => url,
            _ => return None,
        };
        let path = path.strip_prefix('/').unwrap_or(path);
        Some(Action::Goto { url: format!("{}{}/{path}", self.origin, self.root) })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_sites_own_addresses_are_mapped_back() {
        let alias = Alias::of("http://127.0.0.1:40123/3f9c/").unwrap();
        let cases = [
            ("http://site.test/cart?a=1", Some("cart?a=1")),
            (" site.test ", Some("")),
            ("https://site.test?q=tea", Some("?q=tea")),
            ("/cart", Some("cart")),
            ("cart", None),
            ("/3f9c/cart", None),
            ("//other.test/", None),
            ("http://site.test.other.test/", None),
            ("http://site.test:81/", None),
        ];
        for (given, path) in cases {
            let real = alias.undo(&Action::Goto { url: given.into() }, "http://127.0.0.1:40123/");
            let url = path.map(|path| format!("http://127.0.0.1:40123/3f9c/{path}"));
            assert_eq!(real, url.map(|url| Action::Goto { url }), "{given}");
        }
        assert_eq!(alias.undo(&Action::Goto { url: "/cart".into() }, "http://other.test/"), None);
    }
}
