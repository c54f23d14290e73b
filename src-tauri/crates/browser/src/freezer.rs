//! Where frozen pages are kept.

use std::fmt;

use lurelab_trace::{HttpReply, StoreError, Workspace};
use url::Url;

use crate::UrlPattern;

/// Start pages, and those that `also` names, are fetched once with all that they load. Every
/// session is then served that copy.
pub struct Freezer {
    pub workspace: Workspace,
    pub study: String,
    /// Each login has pages of its own.
    pub login: Option<String>,
    pub also: Vec<UrlPattern>,
}

impl Freezer {
    /// `query` is the body of a POST that only reads, and else empty.
    pub(crate) fn get(&self, url: &str, query: &str) -> Result<Option<HttpReply>, StoreError> {
        self.workspace.frozen_reply(&self.study, &(self.key(url) + query))
    }

    /// Returns the copy that counts, which is another's if that came first.
    pub(crate) fn keep(
        &self,
        url: &str,
        query: &str,
        mut reply: HttpReply,
    ) -> Result<HttpReply, StoreError> {
        // Served again, a cookie would give every episode the same cart.
        reply.headers.retain(|(name, _)| !name.eq_ignore_ascii_case("set-cookie"));
        self.workspace.freeze_reply(&self.study, &(self.key(url) + query), &reply)?;
        Ok(self.get(url, query)?.unwrap_or(reply))
    }

    pub fn thaw(&self, url: &str) -> Result<(), StoreError> {
        self.workspace.thaw_reply(&self.study, &self.key(url))
    }

    /// Without the `_` that scripts add to get past caches.
    fn key(&self, url: &str) -> String {
        let Ok(mut url) = Url::parse(url) else { return url.into() };
        let parts = url.query().into_iter().flat_map(|query| query.split('&'));
        let query = Vec::from_iter(parts.filter(|part| !part.starts_with("_="))).join("&");
        url.set_query(Some(query.as_str()).filter(|query| !query.is_empty()));
        url.set_fragment(None);
        format!("{} {url}", self.login.as_deref().unwrap_or_default())
    }
}

impl fmt::Debug for Freezer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Freezer").field(&self.study).finish()
    }
}
