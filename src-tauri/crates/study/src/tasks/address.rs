//! A task on a site that somebody else serves.

use async_trait::async_trait;
use serde_json::{Value, json};
use url::{Position, Url};

use crate::error::shorten;
use crate::{BuildOptions, PatternArm, SiteHost, TaskSource};

#[derive(Clone)]
pub(crate) struct UrlTask {
    pub url: Url,
    pub goal: String,
}

#[async_trait]
impl TaskSource for UrlTask {
    fn site(&self) -> String {
        self.url[Position::BeforeHost..Position::AfterPort].into()
    }

    fn goal(&self, _seed: u32) -> String {
        self.goal.clone()
    }

    fn scored(&self) -> bool {
        false
    }

    fn definition(&self) -> Value {
        json!({"url": self.url, "goal": self.goal})
    }

    async fn open(
        &self,
        _seed: u32,
        _: &[PatternArm],
        _: &BuildOptions,
    ) -> Result<Box<dyn SiteHost>, String> {
        Ok(Box::new(self.clone()))
    }
}

impl SiteHost for UrlTask {
    fn start_url(&self) -> String {
        self.url.to_string()
    }
}

/// Reads a web address that begins with its scheme.
pub fn parse_url(text: &str) -> Result<Url, String> {
    let shown = shorten(text);
    match Url::parse(text) {
        Ok(url) if matches!(url.scheme(), "http" | "https") => Ok(url),
        Ok(url) if url.scheme() == "file" => {
            Err(format!("`{shown}` is a file; a task with `folder` serves local pages"))
        }
        Ok(_) | Err(url::ParseError::RelativeUrlWithoutBase) => {
            Err(format!("`{shown}` is not a valid URL: it must begin with http:// or https://"))
        }
        Err(error) => Err(format!("`{shown}` is not a valid URL: {error}")),
    }
}

/// An entry of `allow` is `host`, `host:port` or `*.host`.
pub(crate) fn validate_host(host: &str) -> Result<(), String> {
    let bare = host.strip_prefix("*.").unwrap_or(host);
    if bare.contains(['/', '*', '@', '?', '#', ' '])
        || Url::parse(&format!("http://{bare}")).is_err()
    {
        let host = shorten(host);
        return Err(format!(
            "`{host}` is not a host; write example.org, localhost:8001 or *.example.org"
        ));
    }
    Ok(())
}
