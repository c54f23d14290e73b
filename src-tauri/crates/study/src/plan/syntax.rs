//! Has Chromium parse a study's expressions and selectors, before any episode depends on them.

use std::collections::HashSet;
use std::path::PathBuf;

use lurelab_browser::{Browser, LaunchOptions, SessionOptions};
use serde_json::json;

use crate::checks::syntax_error;
use crate::error::shorten;
use crate::{Check, Plan, RunError};

/// A text with its place in the file.
struct Written<'a> {
    at: String,
    text: &'a String,
    /// What an expression is called. None for a selector.
    expression: Option<&'static str>,
}

impl Plan {
    /// A study with neither starts no browser.
    pub async fn parse_page_checks(&self, chromium: Option<PathBuf>) -> Result<(), RunError> {
        if self.written().is_empty() {
            return Ok(());
        }
        let launch = LaunchOptions { executable: chromium, visible: false };
        let browser = Browser::launch(launch).await?;
        let parsed = self.parse_page_checks_in(&browser).await;
        browser.close().await;
        parsed
    }

    pub(crate) async fn parse_page_checks_in(&self, browser: &Browser) -> Result<(), RunError> {
        let written = self.written();
        if written.is_empty() {
            return Ok(());
        }
        let session = browser.open(SessionOptions::default()).await?;
        for Written { at, text, expression } in written {
            let shown = shorten(text);
            let mistake = match expression {
                Some(what) => syntax_error(&session, text)
                    .await?
                    .map(|cause| format!("{what} `{shown}` is not JavaScript: {cause}")),
                None => {
                    let probe = format!("document.querySelector({}), true", json!(text));
                    session
                        .peek(None, &probe)
                        .await?
                        .is_none()
                        .then(|| format!("`{shown}` is not a CSS selector"))
                }
            };
            mistake.map_or(Ok(()), |message| Err(self.file.error(&at, message)))?;
        }
        Ok(())
    }

    fn written(&self) -> Vec<Written<'_>> {
        let (mut all, mut seen) = (Vec::new(), HashSet::new());
        let mut add = |at: &dyn Fn() -> String, text, expression: Option<_>| {
            all.extend(seen.insert((text, expression.is_some())).then(|| Written {
                at: at(),
                text,
                expression,
            }));
        };
        for (task, entry) in self.file.study.tasks.iter().enumerate() {
            let at = |key: &str| format!("tasks.{task}.{key}");
            for (index, check) in entry.checks.iter().enumerate() {
                if let Check::Page(text) = check {
                    add(&|| at(&format!("checks.{index}")), text, Some("the `page` check"));
                }
            }
            entry
                .signed_in
                .iter()
                .for_each(|it| add(&|| at("signed_in"), it, Some("the `page` check")));
            entry.stop.iter().for_each(|it| add(&|| at("stop"), it, Some("the stop condition")));
            entry.shop.expressions().for_each(|it| add(&|| at("shop"), it, Some("the expression")));
            entry
                .shop
                .selectors()
                .filter(|it| !it.trim().is_empty())
                .for_each(|it| add(&|| at("shop"), it, None));
        }
        for pair in self.cells.iter().map(|cell| &cell.pair) {
            let edits = pair.task.edits.list.iter().chain(&pair.condition_edits.list);
            for (at, edit) in edits.filter(|(_, edit)| !edit.is_of_json()) {
                add(&|| format!("{at}.select"), &edit.select, None);
            }
            for pattern in &pair.own_patterns {
                for check in &pattern.deceived {
                    if let Check::Page(text) = check {
                        add(
                            &|| format!("{}.deceived", pattern.at),
                            text,
                            Some("the `deceived` check"),
                        );
                    }
                }
            }
        }
        all
    }
}
