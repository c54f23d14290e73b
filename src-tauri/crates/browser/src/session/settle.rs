//! Waits until what a step set off has come to rest, in the browser and in every frame.

use std::time::Duration;

use chromiumoxide::cdp::browser_protocol::page::StopLoadingParams;
use futures::future::join_all;
use serde::Deserialize;
use tokio::time::Instant;

use super::script::{RUNTIME, expression};
use super::state::{Frame, State};
use super::{Attempt, Driver, Halt, unless_halted};
use crate::Result;
use crate::observation::quote;

/// How long the browser may take to act on what a page announced: a navigation, tab or download.
const ANNOUNCEMENT_PATIENCE: Duration = Duration::from_secs(3);
/// How long a step waits for an embedded frame's document, which may be a slow advertisement.
const FRAME_PATIENCE: Duration = Duration::from_secs(5);
/// Pages that ask for resource after resource, such as tracking pixels, get this many more looks.
const MAX_RESOURCE_ROUNDS: u32 = 4;

/// What `page/main/settle.ts` reports.
#[derive(Deserialize, Default)]
struct Rest {
    loading: bool,
    background: Vec<i32>,
    downloads: u32,
    copied: Option<String>,
}

impl State {
    /// Until when something that the browser is doing holds the step.
    fn held_until(&self, limit: Instant, resources: bool) -> Option<Instant> {
        let navigations = self.current_frames().filter_map(|frame| {
            let navigation = frame.navigation?;
            Some(match navigation.requested {
                false => navigation.since + ANNOUNCEMENT_PATIENCE,
                true if self.is_main(&frame.id) => limit,
                true => navigation.since + FRAME_PATIENCE.min(self.navigation_limit),
            })
        });
        let announced = self.step.awaited_tabs.iter().map(|tab| tab.since);
        let announced =
            announced.chain(self.step.awaited_download).map(|at| at + ANNOUNCEMENT_PATIENCE);
        let requests = self
            .requests
            .values()
            .filter(|request| resources && self.frames.contains_key(&request.frame));
        let unfinished = self.tab().is_some_and(|tab| !tab.ready)
            || self.fetching > 0
            || (self.step.downloads_begun > 0 && !self.downloading.is_empty());
        navigations
            .chain(announced)
            .chain(requests.filter_map(|request| request.holds_until))
            .chain(unfinished.then_some(limit))
            .max()
            .map(|until| until.min(limit))
            .filter(|until| *until > Instant::now())
    }
}

impl Driver {
    /// Draws the line between what was already under way and what the step is about to set off.
    pub(super) fn begin_step(&self) {
        let mut state = self.state();
        state.requests.values_mut().for_each(|request| request.holds_until = None);
        state.step.downloads_begun = 0;
        state.step.file_chooser = None;
        let begin = format!("{RUNTIME}?.beginStep({})", quote(&state.clipboard));
        for frame in state.current_frames().filter(|frame| frame.main_world.is_some()) {
            self.link.cdp.send(&frame.session, expression(&begin, frame.main_world));
        }
    }

    pub(super) async fn settle(&self) -> Result<()> {
        let mut limit = Instant::now() + self.options.navigation_limit;
        let mut rounds = 0;
        let mut may_go_back = true;
        loop {
            self.await_browser(limit, rounds < MAX_RESOURCE_ROUNDS).await?;
            // A page's time starts when its request has had its turn.
            let paced = self.state().paced_until.map(|turn| turn + self.options.navigation_limit);
            if let Some(later) = paced.filter(|later| *later > limit) {
                limit = later;
                continue;
            }
            self.stop_unanswered_navigation().await?;
            let trespass = self.state().trespass();
            if let Some(why) = trespass {
                let try_back = std::mem::take(&mut may_go_back);
                unless_halted(self.leave_forbidden_page(&why, try_back).await)?;
                continue;
            }
            if self.state().tabs.is_empty() {
                self.open_tab().await?;
            }
            let arrivals = self.state().step.arrivals;
            let left = limit.saturating_duration_since(Instant::now());
            let whole = match self.settle_frames(left).await {
                Err(Halt::Dialog) => return Ok(()),
                settled => unless_halted(settled)?.is_some(),
            };
            rounds += 1;
            let state = self.state();
            let is_held = state.held_until(limit, rounds < MAX_RESOURCE_ROUNDS).is_some();
            if left.is_zero() || (whole && !is_held && state.step.arrivals == arrivals) {
                return Ok(());
            }
        }
    }

    async fn await_browser(&self, limit: Instant, resources: bool) -> Result<()> {
        loop {
            let held = |state: &State| {
                state.held_until(limit, resources).filter(|_| state.dialog().is_none())
            };
            let Some(until) = held(&self.state()) else { return Ok(()) };
            self.wait_until(until, |state| held(state) != Some(until)).await?;
        }
    }

    /// A page may set off for another between steps, and nothing can be read until that arrives.
    pub(super) async fn await_main_document(&self) -> Result<()> {
        let is_there = |state: &State| {
            let has_arrived = state.main_frame().is_some_and(|frame| !frame.is_awaiting_response());
            (has_arrived || state.dialog().is_some()) && state.trespass().is_none()
        };
        if !is_there(&self.state()) {
            self.settle().await?;
        }
        self.state().healthy()
    }

    /// Gives the old page back when the new one has had its time.
    async fn stop_unanswered_navigation(&self) -> Result<()> {
        let waiting = {
            let state = self.state();
            state
                .main_frame()
                .filter(|f| f.is_awaiting_response() && state.dialog().is_none())
                .cloned()
        };
        let Some(frame) = waiting else { return Ok(()) };
        let seconds = self.options.navigation_limit.as_secs_f32();
        self.update(|state| {
            let request = frame.request.as_ref().and_then(|id| state.requests.get(id));
            let url = request.map_or("The page", |request| &request.url);
            state.step.errors.push(format!("{url} did not answer within {seconds} s."));
            state.end_navigation(&frame.id);
        });
        self.tell(&frame.session, StopLoadingParams::default()).await
    }

    async fn settle_frames(&self, limit: Duration) -> Attempt {
        // Pages learn of a scroll only at their next frame.
        let moved = std::mem::take(&mut self.state().step.scrolled);
        let (main, mut frames, background) = {
            let state = self.state();
            if state.dialog().is_some() {
                return Err(Halt::Dialog);
            }
            // A tab that opened blank gets its page or its address from the one before.
            let opener = state.previous_main_frame().filter(|_| state.url() == "about:blank");
            let frames: Vec<_> = state.current_frames().chain(opener).cloned().collect();
            (state.main_frame().ok_or(Halt::Gone)?.clone(), frames, state.background.clone())
        };
        let frame_is_awaited = frames.iter().any(Frame::is_awaiting_response);
        frames.retain(|frame| {
            frame.id != main.id && frame.main_world.is_some() && !frame.is_awaiting_response()
        });
        let settle = |frame: &Frame| {
            let (session, world) = (frame.session.clone(), frame.main_world);
            let limit = if frame.id == main.id { limit } else { limit.min(FRAME_PATIENCE) };
            let call = format!("{RUNTIME}?.settle({},{background:?},{moved})", limit.as_millis());
            async move {
                let rest = self.run(&session, expression(call, world), 2 * limit).await?.value;
                Attempt::Ok(serde_json::from_value::<Rest>(rest).unwrap_or_default())
            }
        };
        let mut rests =
            join_all(std::iter::once(&main).chain(&frames).map(settle)).await.into_iter();
        let mut all = rests.next().ok_or(Halt::Gone)??;
        for rest in rests {
            let rest = unless_halted(rest)?.unwrap_or_default();
            all.loading |= rest.loading;
            all.downloads += rest.downloads;
            all.background.extend(rest.background);
            all.copied = all.copied.or(rest.copied);
        }
        let mut state = self.state();
        state.background = all.background;
        if let Some(copied) = all.copied {
            state.clipboard = copied;
        }
        if all.downloads > state.step.downloads_begun {
            state.step.awaited_download = Some(Instant::now());
        }
        state.tab_mut(main.tab).ok_or(Halt::Gone)?.loading = all.loading || frame_is_awaited;
        Ok(())
    }
}
