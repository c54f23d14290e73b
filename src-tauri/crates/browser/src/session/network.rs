//! Follows requests: notes what a step must wait for, and saves the assets that a replay needs.

use std::sync::Arc;
use std::time::Duration;

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use chromiumoxide::cdp::browser_protocol::network::GetResponseBodyParams;
use lurelab_trace::Asset;
use serde::Deserialize;
use tokio::time::Instant;

use super::Driver;
use super::state::{Navigation, Request, State};
use crate::cdp::Event;

/// How long a step waits for a script, stylesheet or font, and for a picture.
const RESOURCE_PATIENCE: Duration = Duration::from_secs(5);
const IMAGE_PATIENCE: Duration = Duration::from_secs(2);

#[derive(Deserialize, Default)]
#[serde(default, rename_all = "camelCase")]
struct Params {
    request_id: String,
    frame_id: String,
    r#type: String,
    request: Address,
    response: Response,
    error_text: String,
}

#[derive(Deserialize, Default)]
struct Address {
    url: String,
}

#[derive(Deserialize, Default)]
#[serde(rename_all = "camelCase")]
struct Response {
    status: u16,
    mime_type: String,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Body {
    body: String,
    base64_encoded: bool,
}

impl Body {
    pub fn into_bytes(self) -> Option<Vec<u8>> {
        match self.base64_encoded {
            true => BASE64_STANDARD.decode(self.body).ok(),
            false => Some(self.body.into_bytes()),
        }
    }
}

impl Driver {
    pub(super) fn on_network_event(self: &Arc<Self>, event: &Event) -> Option<()> {
        match event.method {
            "Fetch.requestPaused" => self.on_paused(event.session, event.params()?),
            "Network.requestWillBeSent" => on_request(event.params()?, &mut self.state()),
            "Network.responseReceived" => on_response(event.params()?, &mut self.state()),
            "Network.loadingFailed" => on_failure(event.params()?, &mut self.state()),
            "Network.loadingFinished" => self.save_asset(event.session, event.params()?),
            _ => None,
        }
    }

    fn save_asset(self: &Arc<Self>, session: &str, params: Params) -> Option<()> {
        let mut state = self.state();
        let Request { url, kind, mime, status, .. } = state.requests.remove(&params.request_id)?;
        // An SVG sprite has no kind of its own.
        let is_asset = matches!(kind.as_str(), "Image" | "Font" | "Stylesheet")
            || (kind == "Other" && mime == "image/svg+xml");
        if !is_asset || status >= 400 || !state.recorded_urls.insert(url.clone()) {
            return Some(());
        }
        state.fetching += 1;
        let body = self.link.cdp.call(session, GetResponseBodyParams::new(params.request_id));
        let driver = self.clone();
        tokio::spawn(async move {
            let bytes = body.await.ok().and_then(Body::into_bytes);
            driver.update(|state| {
                state.fetching -= 1;
                match bytes.filter(|bytes| !bytes.is_empty()) {
                    Some(bytes) if !state.has_room_for(bytes.len()) => {}
                    Some(bytes) => state.recording.assets.push(Asset { url, mime, bytes }),
                    // The next page that uses it may have better luck.
                    None => drop(state.recorded_urls.remove(&url)),
                }
            });
        });
        Some(())
    }
}

fn on_request(params: Params, state: &mut State) -> Option<()> {
    let Params { request_id, frame_id, r#type: kind, request: Address { url }, .. } = params;
    let now = Instant::now();
    let patience = match kind.as_str() {
        _ if url.starts_with("data:") => return None,
        "Script" | "Stylesheet" | "Font" => Some(RESOURCE_PATIENCE),
        "Image" => Some(IMAGE_PATIENCE),
        "Other" => None,
        "Document" => {
            let frame = state.frames.get_mut(&frame_id)?;
            let fresh = Navigation { since: now, requested: true, followed: false };
            frame.navigation.get_or_insert(fresh).requested = true;
            frame.request = Some(request_id.clone());
            None
        }
        // The page script follows fetch and XHR, since it can tell what caused them.
        _ => return None,
    };
    let holds_until = patience.map(|patience| now + patience);
    let request =
        Request { url, kind, frame: frame_id, mime: String::new(), status: 0, holds_until };
    // A redirect comes under the same id, and a replay asks for the first address.
    state.requests.entry(request_id).or_insert(request);
    Some(())
}

fn on_response(params: Params, state: &mut State) -> Option<()> {
    let request = state.requests.get_mut(&params.request_id)?;
    request.status = params.response.status;
    request.mime = params.response.mime_type;
    if request.kind == "Document" {
        let tab = state.tabs.iter_mut().find(|tab| tab.target == request.frame)?;
        tab.status = request.status;
    }
    None
}

fn on_failure(params: Params, state: &mut State) -> Option<()> {
    let request = state.requests.remove(&params.request_id)?;
    let frame = state.frames.get_mut(&request.frame)?;
    // A navigation that a newer one replaced fails after that one has begun.
    if frame.request.as_ref() != Some(&params.request_id) || !frame.navigation?.requested {
        return Some(());
    }
    if params.error_text == "net::ERR_ABORTED" {
        frame.navigation = None;
        // A response that became no document is a download, unless it had no content.
        if request.status == 200 && state.step.downloads_begun == 0 {
            state.step.awaited_download = Some(Instant::now());
        }
    } else if state.is_main(&request.frame) {
        // The navigation goes on, to Chromium's error page.
        state.step.errors.push(format!("{} did not load: {}.", request.url, params.error_text));
    }
    Some(())
}
