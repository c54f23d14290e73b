//! Requests that stop on their way: to be refused, paced, served frozen, or have their JSON edited.

use std::sync::Arc;

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use chromiumoxide::cdp::browser_protocol::fetch::{
    ContinueRequestParams, FailRequestParams, FulfillRequestParams, GetResponseBodyParams,
    HeaderEntry, RequestPattern,
};
use chromiumoxide::cdp::browser_protocol::network::{ErrorReason, ResourceType};
use encoding_rs::{Encoding, UTF_8};
use lurelab_trace::{HttpReply, StoreError};
use serde::Deserialize;
use serde_json::Value;
use url::Url;

use super::Driver;
use super::network::Body;
use super::state::State;
use crate::BrowserError;

#[derive(Deserialize, Default)]
#[serde(default, rename_all = "camelCase")]
pub(super) struct Paused {
    request_id: String,
    frame_id: String,
    resource_type: String,
    request: Request,
    response_status_code: Option<u16>,
    response_error_reason: Option<String>,
    response_headers: Vec<HeaderEntry>,
}

#[derive(Deserialize, Default)]
#[serde(default, rename_all = "camelCase")]
struct Request {
    url: String,
    method: String,
    post_data: String,
}

impl Request {
    /// A GET, or a GraphQL query, which goes by POST.
    fn only_reads(&self) -> bool {
        let is_query = |asked: &Value| {
            let query = asked["query"].as_str();
            query.is_some_and(|it| it.contains('{') && !it.contains("mutation"))
        };
        self.method == "GET"
            || match serde_json::from_str(&self.post_data) {
                Ok(Value::Array(batch)) => !batch.is_empty() && batch.iter().all(is_query),
                Ok(one) => is_query(&one),
                Err(_) => false,
            }
    }
}

impl Paused {
    fn is_page(&self) -> bool {
        self.resource_type == "Document"
    }

    fn is_data(&self) -> bool {
        matches!(self.resource_type.as_str(), "XHR" | "Fetch" | "Ping")
    }
}

impl Driver {
    /// Stopping a request costs a round trip, so only the kinds that may matter are stopped.
    pub(super) fn stopped_requests(&self) -> Vec<RequestPattern> {
        use ResourceType::{Document, Fetch, Ping, Xhr};
        let kinds = match self.options.freezer {
            Some(_) => vec![None],
            None if self.stops_data() => [Document, Xhr, Fetch, Ping].map(Some).into(),
            None => vec![Some(Document)],
        };
        kinds
            .into_iter()
            .map(|it| RequestPattern { resource_type: it, ..Default::default() })
            .collect()
    }

    pub(super) fn stops_data(&self) -> bool {
        let options = &self.options;
        options.manners.is_some() || options.freezer.is_some() || options.editing.has_json()
    }

    /// Each hop of a redirect stops here too.
    pub(super) fn on_paused(self: &Arc<Self>, session: &str, paused: Paused) -> Option<()> {
        let is_reply =
            paused.response_status_code.is_some() || paused.response_error_reason.is_some();
        if !is_reply && self.refuse(session, &paused).is_some() {
            return Some(());
        }
        if !self.stops_data() {
            self.link.cdp.send(session, ContinueRequestParams::new(paused.request_id));
            return None;
        }
        let (driver, session) = (self.clone(), session.to_owned());
        tokio::spawn(async move {
            let passed = match is_reply {
                true => driver.pass_reply(&session, paused).await,
                false => driver.pass_request(&session, paused).await,
            };
            if let Err(error) = passed {
                driver
                    .update(|state| state.failure = Some(BrowserError::Frozen(error.to_string())));
            }
        });
        None
    }

    fn refuse(&self, session: &str, paused: &Paused) -> Option<()> {
        let (mut state, url) = (self.state(), Url::parse(&paused.request.url).ok()?);
        let is_blocked = (paused.is_page() || paused.is_data())
            && self.options.manners.as_ref().is_some_and(|manners| manners.blocks(&url));
        let refusal = if is_blocked {
            let place = &url[..url::Position::AfterPath];
            format!("The request to {place} was blocked: checking out and paying are not allowed.")
        } else {
            let why = paused.is_page().then(|| trespass(&mut state, &paused.frame_id, &url))??;
            format!("The page was not opened: {why}")
        };
        // Aborted, rather than blocked, leaves the page as it was, with no error page.
        let abort = FailRequestParams::new(paused.request_id.clone(), ErrorReason::Aborted);
        self.link.cdp.send(session, abort);
        // A page's own payment widget is none of the agent's doing.
        if !is_blocked || !paused.is_page() || state.is_main(&paused.frame_id) {
            state.step.errors.push(refusal);
        }
        if paused.is_page() {
            self.close_if_blank(&mut state, &paused.frame_id);
        }
        Some(())
    }

    async fn pass_request(&self, session: &str, paused: Paused) -> Result<(), StoreError> {
        let Request { url, post_data, .. } = &paused.request;
        let mut wants_reply = self.has_json_edits_for(url);
        if let Some(freezer) = &self.options.freezer {
            let copy =
                if paused.request.only_reads() { freezer.get(url, post_data)? } else { None };
            let is_named = copy.is_some() || freezer.also.iter().any(|it| it.matches(url));
            let is_frozen = is_frozen(&mut self.state(), session, &paused, is_named);
            if let Some(copy) = copy.filter(|_| is_frozen) {
                self.fulfil(session, &paused, copy);
                return Ok(());
            }
            self.state().freezing.extend(is_frozen.then(|| paused.request_id.clone()));
            wants_reply |= is_frozen;
        }
        let manners =
            self.options.manners.as_ref().filter(|_| paused.is_page() || paused.is_data());
        let is_main = paused.is_page() && self.state().is_main(&paused.frame_id);
        let turn = manners.zip(Url::parse(url).ok()).and_then(|(it, url)| it.turn(&url, is_main));
        if let Some(turn) = turn {
            if is_main {
                self.state().paced_until = Some(turn);
            }
            tokio::time::sleep_until(turn).await;
        }
        let intercept_response = Some(wants_reply);
        let go_on = ContinueRequestParams::new(paused.request_id);
        self.link.cdp.send(session, ContinueRequestParams { intercept_response, ..go_on });
        Ok(())
    }

    async fn pass_reply(&self, session: &str, paused: Paused) -> Result<(), StoreError> {
        let status = paused.response_status_code.unwrap_or_default();
        let headers = paused.response_headers.iter().map(|it| (it.name.clone(), it.value.clone()));
        let is_of_transport = |(name, _): &(String, String)| {
            ["content-encoding", "content-length", "transfer-encoding"]
                .contains(&&*name.to_lowercase())
        };
        let headers = headers.filter(|header| !is_of_transport(header)).collect();
        let mut reply = HttpReply { status, headers, body: Vec::new() };
        let is_redirect = matches!(status, 301..=303 | 307 | 308);
        let is_freezing = self.state().freezing.remove(&paused.request_id);
        let freezer = self.options.freezer.as_ref().filter(|_| is_freezing);
        let is_wanted = match freezer {
            Some(_) => is_redirect || status == 200 && !content_type(&reply).contains("stream"),
            None => (200..300).contains(&status) && may_be_json(&reply),
        };
        let body = match is_wanted && !is_redirect {
            true => {
                let ask = GetResponseBodyParams::new(paused.request_id.clone());
                self.link.cdp.call::<Body, _>(session, ask).await.ok().and_then(Body::into_bytes)
            }
            false => is_wanted.then(Vec::new),
        };
        let Some(body) = body else {
            self.link.cdp.send(session, ContinueRequestParams::new(paused.request_id));
            return Ok(());
        };
        reply.body = body;
        if let Some(freezer) = freezer {
            reply = freezer.keep(&paused.request.url, &paused.request.post_data, reply)?;
        }
        self.fulfil(session, &paused, reply);
        Ok(())
    }

    fn fulfil(&self, session: &str, paused: &Paused, mut reply: HttpReply) {
        let url = &paused.request.url;
        if may_be_json(&reply) && self.has_json_edits_for(url) {
            let kind = content_type(&reply);
            let (mime, charset) = kind.split_once(';').unwrap_or((&kind, ""));
            let label = charset.rsplit('=').next().unwrap_or_default().trim_matches(['"', ' ']);
            let (text, ..) =
                Encoding::for_label(label.as_bytes()).unwrap_or(UTF_8).decode(&reply.body);
            if let Some(edited) = self.edited_json(session, url, &text) {
                reply.body = edited.into_bytes();
                reply.headers.retain(|(name, _)| !name.eq_ignore_ascii_case("content-type"));
                reply.headers.push(("content-type".into(), format!("{mime}; charset=utf-8")));
            }
        }
        let headers = reply.headers.into_iter().map(|(name, value)| HeaderEntry { name, value });
        let fulfil = FulfillRequestParams {
            response_headers: Some(headers.collect()),
            body: Some(BASE64_STANDARD.encode(reply.body).into()),
            ..FulfillRequestParams::new(paused.request_id.clone(), reply.status)
        };
        self.link.cdp.send(session, fulfil);
    }
}

fn content_type(reply: &HttpReply) -> String {
    let found = reply.headers.iter().find(|(name, _)| name.eq_ignore_ascii_case("content-type"));
    found.map(|(_, value)| value.to_lowercase()).unwrap_or_default()
}

/// A stream may never end, so it is not waited for.
fn may_be_json(reply: &HttpReply) -> bool {
    let kind = content_type(reply);
    let is_stream = kind.contains("stream") || kind.contains("ndjson");
    kind.contains("json") && !is_stream || kind.starts_with("text/plain")
}

/// A frozen page's own requests are frozen with it, until it has sent the site something: what
/// it asks for then, such as its cart, must be live.
fn is_frozen(state: &mut State, session: &str, paused: &Paused, is_named: bool) -> bool {
    let (is_starting, only_reads) = (state.starting, paused.request.only_reads());
    let is_main = paused.is_page() && state.is_main(&paused.frame_id);
    let host_of = |url: &str| Url::parse(url).ok()?.host_str().map(str::to_owned);
    let page_host = state.frames.get(&paused.frame_id).and_then(|frame| host_of(&frame.url));
    let is_started = state.has_started;
    let Some(tab) = state.tab_of(session) else { return false };
    if is_main {
        tab.is_frozen = only_reads && (is_starting || is_named);
    } else if !only_reads && is_started && page_host == host_of(&paused.request.url) {
        tab.is_frozen = false;
    }
    only_reads && (tab.is_frozen || is_named && !paused.is_data() && !paused.is_page())
}

/// A page may embed frames from anywhere, but the agent may not lead one off to another site.
fn trespass(state: &mut State, frame: &str, url: &Url) -> Option<String> {
    if !state.is_main(frame) {
        let frame = state.frames.get(frame)?;
        let stays = Url::parse(&frame.url).is_ok_and(|here| here.origin() == url.origin());
        if stays || !frame.navigation?.followed {
            return None;
        }
    } else if state.starting {
        state.hosts.add(url);
    }
    state.hosts.refusal(url)
}
