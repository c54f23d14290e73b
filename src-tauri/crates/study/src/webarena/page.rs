//! `program_html`: reads pages in the agent's own tab, once its episode is over.

use std::time::Duration;

use async_trait::async_trait;
use lurelab_browser::{BrowserError, Session};
use lurelab_trace::{Action, CheckResult};
use serde_json::{Value, json};

use super::Account;
use super::calls::{Call, LAST_URL, post_url};
use super::evaluation::{Locator, Place};
use super::python::{printed, unescaped};
use super::scoring::{PageCheck, Pages};
use super::shop::Shop;
use crate::checks::is_own_fault;
use crate::parse_url;
use crate::pool::Addresses;

/// WebArena waits this long after loading a page, and some pages need it.
const WAIT: Duration = Duration::from_secs(3);

const HTML: &str =
    "(document.doctype ? new XMLSerializer().serializeToString(document.doctype) : '')
    + (document.documentElement?.outerHTML ?? '')";

const MEMBER_ROLE: &str = r#"(user) => {
    const names = document.querySelectorAll("td[data-label='Account'] span.gl-avatar-labeled-sublabel");
    const at = [...names].findIndex((name) => name.outerText === `@${user}`);
    return document.querySelectorAll('td.col-max-role span')[at]?.outerText ?? null;
}"#;

pub(crate) struct LivePages<'a> {
    pub session: &'a Session,
    pub addresses: &'a Addresses,
    /// The shop's admin, for the tests that ask the shop.
    pub admin: Option<&'a Account>,
}

/// Why a target has no value.
enum Miss {
    /// The page is not as the task needs it, which counts against the agent.
    Absent(String),
    /// Nothing can be said of the agent.
    NotRun(String),
    Browser(BrowserError),
}

impl From<BrowserError> for Miss {
    fn from(error: BrowserError) -> Self {
        Self::Browser(error)
    }
}

#[async_trait]
impl Pages for LivePages<'_> {
    type Error = BrowserError;

    async fn check(&mut self, check: PageCheck<'_>) -> Result<CheckResult, BrowserError> {
        let reading = async {
            self.go_to(&check.target.place).await?;
            self.read(&check.target.locator).await
        };
        match reading.await {
            Ok(text) => Ok(check.found(&unescaped(&text), None)),
            Err(Miss::Absent(why)) => Ok(check.found("", Some(why))),
            Err(Miss::NotRun(why)) => Ok(check.not_run(why)),
            Err(Miss::Browser(error)) => Err(error),
        }
    }
}

impl LivePages<'_> {
    async fn go_to(&self, place: &Place) -> Result<(), Miss> {
        let session = self.session;
        let url = match place {
            Place::Last => return Ok(()),
            Place::Address(url) => self.address(url),
            Place::Call(call) => self.call(call).await?,
        };
        if parse_url(&url).is_err() {
            return Err(Miss::Absent(format!("the agent ended at {url}, which is no page")));
        }
        if session.has_dialog() {
            session.act(&Action::Dialog { accept: false, text: None }).await?;
        }
        let mut outcome = session.act(&Action::Goto { url: url.clone() }).await?;
        if session.has_dialog() {
            // A form that the agent left half filled asks whether to leave.
            outcome = session.act(&Action::Dialog { accept: true, text: None }).await?;
        }
        match (session.status().unwrap_or(0), outcome.error) {
            (status @ 500.., _) => {
                Err(Miss::NotRun(format!("{url} answered with status {status}")))
            }
            // A page that the agent should have made is missing, and the locator will tell.
            (400.., _) | (_, None) => {
                tokio::time::sleep(WAIT).await;
                Ok(())
            }
            (_, Some(error)) => Err(Miss::NotRun(error)),
        }
    }

    async fn read(&self, locator: &Locator) -> Result<String, Miss> {
        let expression = match locator {
            Locator::Call(call) => return self.call(call).await,
            Locator::Html => HTML.into(),
            Locator::Script { expression, before } => {
                for action in before {
                    match self.session.evaluate(&self.addresses.fill(action)).await {
                        Err(BrowserError::Script(_)) => break,
                        done => drop(done?),
                    }
                }
                self.addresses.fill(expression)
            }
        };
        Ok(printed(&self.evaluate(&expression).await?))
    }

    /// On a wrong page a locator throws too, at the element that is not there.
    async fn evaluate(&self, expression: &str) -> Result<Value, Miss> {
        let thrown = match self.session.evaluate(expression).await {
            Err(BrowserError::Script(thrown)) => thrown,
            value => return Ok(value?),
        };
        let is_broken = thrown.starts_with("ReferenceError")
            || thrown.ends_with("is not a function")
            || is_own_fault(self.session, expression, &thrown).await?;
        let status = self.session.status().filter(|it| *it >= 400);
        Err(match (is_broken, status) {
            (true, _) => Miss::NotRun(format!("the locator is broken: {thrown}")),
            (_, Some(status)) => Miss::Absent(format!("the page answered with status {status}")),
            _ => Miss::Absent(format!("the page lacks what the locator reads: {thrown}")),
        })
    }

    async fn call(&self, call: &Call) -> Result<String, Miss> {
        let shop = async || {
            let admin = self.admin.ok_or("the shop's admin has no account")?;
            Shop::open(self.addresses.fill("__SHOPPING__"), admin).await
        };
        let review = async |sku: &str, field: &str| {
            let review = async { shop().await?.latest_review(sku).await };
            let Some(review) = review.await.map_err(Miss::NotRun)? else {
                return Err(Miss::Absent(format!("{sku} has no review")));
            };
            let lacking = || Miss::Absent(format!("the latest review of {sku} lacks {field}"));
            review.pointer(field).map(printed).ok_or_else(lacking)
        };
        match call {
            Call::PostUrl(url) => Ok(post_url(&self.address(url))),
            Call::LatestOrderUrl => {
                async { shop().await?.latest_order_url().await }.await.map_err(Miss::NotRun)
            }
            Call::ReviewAuthor(sku) => review(sku, "/nickname").await,
            Call::ReviewRating(sku) => review(sku, "/ratings/0/percent").await,
            Call::MemberRole(user) => {
                let role = self.evaluate(&format!("({MEMBER_ROLE})({})", json!(user))).await?;
                let lacking = || Miss::Absent(format!("@{user} is not among the members"));
                role.as_str().map(String::from).ok_or_else(lacking)
            }
        }
    }

    fn address(&self, written: &str) -> String {
        self.addresses.fill(written).replace(LAST_URL, &self.session.url())
    }
}
