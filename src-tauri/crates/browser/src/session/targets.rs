//! Tabs and out-of-process frames: setting each up before it runs, and noticing its end.

use std::sync::Arc;

use chromiumoxide::Command;
use chromiumoxide::cdp::browser_protocol::{emulation, fetch, network, page, target};
use chromiumoxide::cdp::js_protocol::runtime;
use futures::FutureExt;
use futures::future::{BoxFuture, join_all};
use serde::Deserialize;
use serde::de::IgnoredAny;
use tokio::time::Instant;

use super::Driver;
use super::outside::deeds::WITNESS_BINDING;
use super::script::{
    ISOLATED_SCRIPT, ISOLATED_WORLD, MAIN_SCRIPT, RECORDER_BINDING, RUNTIME, command_call,
};
use super::state::{Navigation, State, Tab};
use crate::browser::{BROWSER_LIMIT, attach_paused, within};
use crate::cdp::{BROWSER, Cdp, Event};
use crate::edit::{EDITS_BINDING, EDITS_WORLD};
use crate::{BrowserError, ColorScheme, Operator, Result};

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Attached {
    pub session_id: String,
    pub target_info: TargetInfo,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct TargetInfo {
    pub target_id: String,
    r#type: String,
    url: String,
    opener_id: Option<String>,
    pub browser_context_id: Option<String>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Detached {
    pub session_id: String,
}

/// Commands sent without waiting, since a paused target may answer none until it is resumed.
struct Batch<'a> {
    cdp: &'a Cdp,
    session: &'a str,
    replies: Vec<BoxFuture<'static, Result<IgnoredAny>>>,
}

impl Batch<'_> {
    fn add(&mut self, command: impl Command + 'static) {
        self.replies.push(self.cdp.call(self.session, command).boxed());
    }
}

impl Driver {
    pub(super) async fn open_tab(&self) -> Result<()> {
        // A window needs room for its tabs and address bar. The headless shell has none, and
        // would pay for a second surface when the page is cut down to the viewport.
        let frame = if self.link.identity.is_headless_shell() { (0, 0) } else { (16, 140) };
        let viewport = self.options.environment.viewport;
        let (opened, has_tab) = {
            let state = self.state();
            (state.tabs_opened, !state.tabs.is_empty())
        };
        // A person looks for further tabs beside the first.
        let is_window = !has_tab || self.options.operator != Operator::Person;
        let create = target::CreateTargetParams {
            new_window: Some(is_window),
            width: is_window.then(|| i64::from(viewport.width) + frame.0),
            height: is_window.then(|| i64::from(viewport.height) + frame.1),
            browser_context_id: self.context_id().map(Into::into),
            ..target::CreateTargetParams::new("about:blank")
        };
        self.tell(BROWSER, create).await?;
        let deadline = Instant::now() + BROWSER_LIMIT;
        let is_ready = |state: &State| state.tabs.iter().any(|it| it.number >= opened && it.ready);
        match self.wait_until(deadline, is_ready).await? {
            true => Ok(()),
            false => Err(BrowserError::Timeout { what: "a new tab".into(), limit: BROWSER_LIMIT }),
        }
    }

    pub(super) fn on_target_event(self: &Arc<Self>, event: &Event) -> Option<()> {
        match event.method {
            "Target.attachedToTarget" => self.on_attached(event.session, event.params()?),
            "Target.detachedFromTarget" => {
                self.on_detached(&event.params::<Detached>()?.session_id)
            }
            "Inspector.targetCrashed" => {
                let mut state = self.state();
                if state.tabs.iter().any(|tab| tab.session == event.session) {
                    state.failure = Some(BrowserError::Crashed);
                }
                // A frame that crashed alone is left empty, as a person would find it.
                state.frames.retain(|_, frame| frame.session != event.session);
                Some(())
            }
            _ => None,
        }
    }

    fn on_attached(self: &Arc<Self>, parent: &str, attached: Attached) -> Option<()> {
        let Attached { session_id: session, target_info: info } = attached;
        let cdp = &self.link.cdp;
        let is_ours = match self.options.operator {
            Operator::Lurelab => info.browser_context_id.as_ref() == Some(&self.context),
            _ => info.browser_context_id != self.state().foreign_context,
        };
        if !is_ours && parent == BROWSER {
            return None;
        }
        let is_tab = parent == BROWSER;
        if !is_tab && info.r#type != "iframe" {
            // A service worker that is let go before it has resumed stays paused for good.
            let resume = runtime::RunIfWaitingForDebuggerParams::default();
            let resumed =
                within(BROWSER_LIMIT, "a worker", cdp.call::<IgnoredAny, _>(&session, resume));
            let (cdp, parent) = (cdp.clone(), parent.to_owned());
            tokio::spawn(async move {
                let _ = resumed.await;
                cdp.forget_session(&session);
                cdp.send(
                    &parent,
                    target::DetachFromTargetParams { session_id: Some(session.into()) },
                );
            });
            return None;
        }

        let mut state = self.state();
        let number = if is_tab { state.tabs_opened } else { *state.sessions.get(parent)? };
        let is_popup = is_tab && (info.opener_id.is_some() || state.tab().is_some());
        state.sessions.insert(session.clone(), number);
        state.session_leaders.insert(session.clone(), info.target_id.clone());
        let frame = state.frame_in(&session, &info.target_id)?;
        frame.url = if info.url.is_empty() { "about:blank".into() } else { info.url };
        if is_tab {
            if is_popup && state.step.awaited_tabs.pop().is_some_and(|tab| tab.has_address) {
                let navigation =
                    Navigation { since: Instant::now(), requested: false, followed: true };
                state.frames.get_mut(&info.target_id)?.navigation = Some(navigation);
            }
            state.tabs_opened += 1;
            state.tabs.push(Tab {
                number,
                target: info.target_id,
                session: session.clone(),
                ready: false,
                title: String::new(),
                dialog: None,
                loading: false,
                status: 0,
                is_frozen: false,
            });
            if state.dialog().is_none() {
                state.switch_to(number);
            } else {
                state.visited.insert(0, number);
            }
        }
        state.step.arrivals += 1;
        drop(state);

        cdp.listen_to_session(&session, self.clone());
        let replies = self.set_up(&session, is_tab, is_popup || !is_tab);
        let driver = self.clone();
        tokio::spawn(async move {
            let failure = join_all(replies).await.into_iter().find_map(Result::err);
            driver.update(|state| {
                if let Some(tab) = state.tab_mut(number).filter(|_| is_tab) {
                    tab.ready = true;
                    // Only the first tab is sure to outlive its set-up, so only it can fail it.
                    state.failure = state.failure.take().or(failure.filter(|_| number == 0));
                }
            });
        });
        Some(())
    }

    fn set_up(
        &self,
        session: &str,
        is_tab: bool,
        has_document: bool,
    ) -> Vec<BoxFuture<'static, Result<IgnoredAny>>> {
        let mut batch = Batch { cdp: &self.link.cdp, session, replies: Vec::new() };
        batch.add(page::EnableParams::default());
        batch.add(runtime::EnableParams::default());
        batch.add(network::EnableParams::default());
        if self.options.confinement.is_some() {
            batch.add(network::SetCacheDisabledParams::new(true));
        }
        if self.stops_data() {
            // What a service worker fetches for the page would not stop.
            batch.add(network::SetBypassServiceWorkerParams::new(true));
        }
        batch.add(fetch::EnableParams {
            patterns: Some(self.stopped_requests()),
            handle_auth_requests: None,
        });
        batch.add(attach_paused());
        let operator = self.options.operator;
        batch.add(page::SetInterceptFileChooserDialogParams::new(operator != Operator::Person));
        batch.add(runtime::AddBindingParams::new(RECORDER_BINDING));
        let mut scripts = vec![
            (MAIN_SCRIPT.to_owned(), None),
            (ISOLATED_SCRIPT.to_owned(), Some(ISOLATED_WORLD)),
        ];
        if operator != Operator::Lurelab {
            batch.add(runtime::AddBindingParams {
                execution_context_name: Some(ISOLATED_WORLD.into()),
                ..runtime::AddBindingParams::new(WITNESS_BINDING)
            });
            let witness = command_call("witness", (operator.pause().as_millis(), u32::MAX));
            scripts.extend([(format!("{RUNTIME}.watch()"), None), (witness, Some(ISOLATED_WORLD))]);
        }
        if let Some(edits) = self.options.editing.script() {
            batch.add(runtime::AddBindingParams {
                execution_context_name: Some(EDITS_WORLD.into()),
                ..runtime::AddBindingParams::new(EDITS_BINDING)
            });
            let has_edits = !self.options.editing.edits.is_empty();
            scripts.extend(has_edits.then(|| (format!("{RUNTIME}.expectEdits()"), None)));
            let own = [edits].into_iter().chain(self.state().edits.aliases.clone());
            scripts.extend(own.map(|script| (script, Some(EDITS_WORLD))));
        }
        for (source, world) in scripts {
            batch.add(page::AddScriptToEvaluateOnNewDocumentParams {
                world_name: world.map(String::from),
                run_immediately: Some(has_document),
                ..page::AddScriptToEvaluateOnNewDocumentParams::new(source)
            });
        }
        self.emulate(&mut batch, is_tab);
        batch.add(runtime::RunIfWaitingForDebuggerParams::default());
        batch.replies
    }

    fn emulate(&self, batch: &mut Batch, is_tab: bool) {
        let environment = &self.options.environment;
        // A person's page fills its window, or part of it would be out of reach.
        if is_tab && self.options.operator != Operator::Person {
            let (width, height) = (environment.viewport.width, environment.viewport.height);
            batch.add(emulation::SetDeviceMetricsOverrideParams {
                screen_width: Some(width.into()),
                screen_height: Some(height.into()),
                ..emulation::SetDeviceMetricsOverrideParams::new(width, height, 1.0, false)
            });
            batch.add(emulation::SetFocusEmulationEnabledParams::new(true));
        }
        batch.add(emulation::SetUserAgentOverrideParams {
            accept_language: Some(environment.locale.clone()),
            ..emulation::SetUserAgentOverrideParams::new(&self.link.identity.user_agent)
        });
        batch.add(emulation::SetLocaleOverrideParams { locale: Some(environment.locale.clone()) });
        batch.add(emulation::SetTimezoneOverrideParams::new(&environment.timezone));
        let scheme = match environment.color_scheme {
            ColorScheme::Light => "light",
            ColorScheme::Dark => "dark",
        };
        let features =
            [("prefers-color-scheme", scheme), ("prefers-reduced-motion", "no-preference")]
                .map(|(name, value)| emulation::MediaFeature::new(name, value));
        batch.add(emulation::SetEmulatedMediaParams {
            media: None,
            features: Some(features.into()),
        });
    }

    /// Closes a tab that opened for a page which never came, as for a download or a refused host.
    pub(super) fn close_if_blank(&self, state: &mut State, frame: &str) {
        let is_spare = state.is_main(frame) && state.tabs.len() > 1;
        let blank = state.frames.get(frame).filter(|frame| is_spare && frame.url == "about:blank");
        if let Some(number) = blank.map(|frame| frame.tab) {
            self.close_tab(state, frame, number);
        }
    }

    pub(super) fn close_tab(&self, state: &mut State, target: &str, number: u32) {
        state.remove_tab(number);
        self.link.cdp.send(BROWSER, target::CloseTargetParams::new(target.to_owned()));
    }

    fn on_detached(&self, session: &str) -> Option<()> {
        let mut state = self.state();
        let number = *state.sessions.get(session)?;
        let is_tab = state.tabs.iter().any(|tab| tab.session == session);
        let ended =
            state.sessions.extract_if(|other, tab| other == session || (is_tab && *tab == number));
        let ended: Vec<_> = ended.map(|(session, _)| session).collect();
        state.frames.retain(|_, frame| !ended.contains(&frame.session));
        if is_tab {
            state.remove_tab(number);
        }
        drop(state);
        ended.iter().for_each(|session| self.link.cdp.forget_session(session));
        Some(())
    }
}
