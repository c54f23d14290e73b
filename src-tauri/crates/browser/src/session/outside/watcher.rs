//! Makes deeds into steps, and looks at the page between them without ever acting on it.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;
use std::time::Duration;

use chromiumoxide::cdp::browser_protocol::page::NavigateParams;
use futures::future::join_all;
use lurelab_trace::{Action, now_ms};
use tokio::sync::{Mutex, mpsc};
use tokio::time::{Instant, timeout};

use super::deeds::Deed;
use super::{Look, Sighting};
use crate::session::Driver;
use crate::session::observe::KEPT_QUALITY;
use crate::{Observation, ObserveOptions, Operator, Outcome, Result};

/// The longest that a look may hold a program's command up.
const LOOK_LIMIT: Duration = Duration::from_secs(5);
/// How long the agent must have rested before the page is looked at unasked,
const REST: Duration = Duration::from_millis(300);
/// and how old a look may grow while it rests on.
const LOOK_LIFE: Duration = Duration::from_secs(1);
/// No hand gets from the page to the toolbar faster, in milliseconds.
const REACH_MS: f64 = 700.0;

/// What a program's command may turn out to do.
#[derive(Clone, Copy, PartialEq)]
pub enum Intent {
    /// It begins an action.
    Act,
    /// It types a character, which may be one of many.
    Type,
    /// It runs a script, and most of those only read.
    Script,
}

pub struct Watcher {
    pub(super) driver: Arc<Driver>,
    sightings: mpsc::UnboundedSender<Sighting>,
    steps_left: u32,
    screenshots: bool,
    looks: HashMap<u32, Arc<Look>>,
    looked_at: Instant,
    /// Whether anything was done since the last look.
    stale: bool,
    /// The latest step's action, and when it was last added to.
    latest: Option<(Action, f64)>,
    /// The open tabs, as of the last outcome.
    tabs: Vec<u32>,
    acted_in: HashSet<u32>,
    /// Tabs that the program takes for closed, kept open for the checks.
    parked: Vec<u32>,
    start_url: String,
    /// Set while Lurelab itself acts, whose deeds are not the agent's steps.
    is_muted: bool,
}

/// Keeps up with the deeds, and with a page that changes by itself.
pub(super) async fn make_rounds(driver: Arc<Driver>, watcher: Arc<Mutex<Watcher>>) {
    loop {
        let acted = driver.wait_until(Instant::now() + REST, |state| !state.deeds.is_empty()).await;
        let mut watcher = watcher.lock().await;
        match acted {
            Ok(true) => {
                watcher.take_deeds();
                if watcher.steps_left == 0 {
                    watcher.catch_up().await;
                }
            }
            Ok(false) => watcher.rest().await,
            Err(error) => return watcher.report(Sighting::Failed(error)),
        }
    }
}

impl Watcher {
    pub(super) fn new(
        driver: Arc<Driver>,
        sightings: mpsc::UnboundedSender<Sighting>,
        step_limit: u32,
        screenshots: bool,
    ) -> Self {
        let (tabs, start_url) = {
            let mut state = driver.state();
            state.deeds.clear();
            (state.tabs.iter().map(|tab| tab.number).collect(), state.url().to_owned())
        };
        Self {
            driver,
            sightings,
            steps_left: step_limit,
            screenshots,
            looks: HashMap::new(),
            looked_at: Instant::now(),
            stale: true,
            latest: None,
            tabs,
            acted_in: HashSet::new(),
            parked: Vec::new(),
            start_url,
            is_muted: false,
        }
    }

    fn report(&self, sighting: Sighting) {
        // Nobody listens once the episode has ended.
        let _ = self.sightings.send(sighting);
    }

    /// Runs while a program's command to this tab waits.
    pub async fn before(&mut self, tab: u32, intent: Intent) {
        // A new tab may be waiting for the very commands that queue behind this one.
        if !self.driver.state().tab_mut(tab).is_some_and(|tab| tab.ready) {
            return;
        }
        self.catch_up().await;
        let is_typing = matches!(self.latest, Some((Action::Type { .. }, _))) && self.stale;
        match intent {
            Intent::Type if is_typing => {}
            Intent::Script if !self.stale && self.looked_at.elapsed() < LOOK_LIFE => {}
            Intent::Script => self.look_again(false).await,
            Intent::Act | Intent::Type => {
                self.driver.update(|state| {
                    if state.dialog().is_none() && state.tab_mut(tab).is_some() {
                        state.switch_to(tab);
                    }
                });
                self.look_again(true).await;
            }
        }
    }

    /// Records an action that only the gate sees. Says whether there was a step left for it.
    pub fn record_command(&mut self, tab: u32, action: Action, error: Option<String>) -> bool {
        self.take_deeds();
        let had_step = self.steps_left > 0;
        if self.driver.state().note_deed(tab, action.into()).is_none() {
            return true;
        }
        self.take_deeds();
        if had_step && error.is_some() {
            self.report(Sighting::Outcome(Outcome { error, result: None }));
        }
        had_step
    }

    /// Keeps these tabs open if the current one is among them, unless that may be how the agent
    /// returns to another that it has worked in.
    pub async fn parks(&mut self, closing: &[u32], may_return: bool) -> bool {
        self.catch_up().await;
        let state = self.driver.state();
        let remains = |tab: &u32| !closing.contains(tab) && !self.parked.contains(tab);
        let is_needed = state.visited.last().is_some_and(|current| closing.contains(current))
            && !(may_return
                && state.visited.iter().any(|tab| remains(tab) && self.acted_in.contains(tab)));
        self.parked.extend(closing.iter().filter(|_| is_needed));
        is_needed
    }

    /// Spends one step on all that is done until [`Self::unmute`]. False when none is left.
    pub(super) async fn mute(&mut self) -> bool {
        self.look_again(true).await;
        self.is_muted = self.steps_left > 0;
        self.catch_up().await;
        self.is_muted
    }

    pub(super) async fn unmute(&mut self) {
        self.catch_up().await;
        (self.is_muted, self.latest, self.stale) = (false, None, true);
        self.steps_left -= 1;
        self.tabs = self.driver.state().tabs.iter().map(|tab| tab.number).collect();
        self.look_again(false).await;
    }

    async fn rest(&mut self) {
        if self.driver.options.operator == Operator::Person && self.driver.state().tabs.is_empty() {
            self.reopen().await;
        }
        let rested = |(_, at): &(Action, f64)| now_ms() - at >= REST.as_secs_f64() * 1000.0;
        if self.latest.as_ref().is_none_or(rested)
            && (self.stale || self.looked_at.elapsed() >= LOOK_LIFE)
        {
            self.look_again(false).await;
        }
    }

    /// A person who closes the last tab gets the start page back.
    async fn reopen(&self) {
        if self.driver.open_tab().await.is_ok() && self.driver.arrange().await.is_ok() {
            let _ = self.driver.navigate(NavigateParams::new(&self.start_url));
        }
    }

    /// A round trip to the page, after which all its deeds have arrived. Says if it is on show.
    async fn catch_up(&mut self) -> bool {
        self.take_deeds();
        let sealed = self.steps_left == 0;
        let (main, others): (_, Vec<_>) = {
            let state = self.driver.state();
            let others = state.frames.values().filter(|it| sealed && it.isolated_world.is_some());
            (state.tab().map(|tab| tab.target.clone()), others.map(|it| it.id.clone()).collect())
        };
        let answers = join_all(main.iter().chain(&others).map(|frame| self.is_shown(frame))).await;
        self.take_deeds();
        if !sealed && self.steps_left == 0 {
            return Box::pin(self.catch_up()).await;
        }
        answers.first() == Some(&Some(true))
    }

    /// Asks the frame's witness, which learns how many steps are left. None if it cannot answer.
    async fn is_shown(&self, frame: &str) -> Option<bool> {
        let steps = if self.is_muted { u32::MAX } else { self.steps_left };
        let arguments = (self.driver.options.operator.pause().as_millis(), steps);
        timeout(LOOK_LIMIT, self.driver.command(frame, "witness", arguments)).await.ok()?.ok()
    }

    /// A person's new tab may have opened behind the one that they are looking at.
    async fn turn_to_shown_tab(&self) -> bool {
        let Some(previous) = self.driver.state().previous_main_frame().cloned() else {
            return false;
        };
        let driver = &self.driver;
        let Ok(current) = driver.main_frame() else { return false };
        let is_behind = driver.options.operator == Operator::Person
            && self.is_shown(&current.id).await == Some(false)
            && self.is_shown(&previous.id).await == Some(true);
        if is_behind {
            driver.update(|state| state.switch_to(previous.tab));
        }
        is_behind
    }

    fn take_deeds(&mut self) {
        let deeds = std::mem::take(&mut self.driver.state().deeds);
        deeds.into_iter().for_each(|deed| self.record(deed));
    }

    fn record(&mut self, deed: Deed) {
        let Deed { action, target, continues, doubtful, tab, url, at } = deed;
        self.stale = true;
        if self.is_muted {
            return;
        }
        if let Some((latest, when)) = &mut self.latest {
            if doubtful && at - *when < REACH_MS {
                return;
            }
            if let Some(whole) = joined(latest, &action).filter(|_| continues) {
                (*latest, *when) = (whole.clone(), at);
                return self.report(Sighting::Amended(whole));
            }
        }
        let Some(left) = self.steps_left.checked_sub(1) else {
            return self.report(Sighting::OutOfSteps);
        };
        self.steps_left = left;
        self.latest = Some((action.clone(), at));
        self.acted_in.insert(tab);
        self.close_parked();
        let seen = self.looks.get(&tab).filter(|look| look.observation.url == url).cloned();
        let before = seen.unwrap_or_else(|| {
            let observation = Observation { url, tab, ..Observation::default() };
            Arc::new(Look { observation, since: at })
        });
        self.report(Sighting::Step { before, action, target, at });
    }

    /// The agent has gone on in another tab, so the checks will not need these.
    fn close_parked(&mut self) {
        let mut state = self.driver.state();
        for number in std::mem::take(&mut self.parked) {
            let is_current = state.visited.last() == Some(&number);
            let target = state.tab_mut(number).map(|tab| tab.target.clone());
            if let Some(target) = target.filter(|_| !is_current) {
                self.driver.close_tab(&mut state, &target, number);
            }
        }
    }

    /// A page that reads as before keeps its picture, unless `picture` asks for a new one.
    pub async fn look_again(&mut self, picture: bool) {
        let is_shown = self.catch_up().await || self.turn_to_shown_tab().await;
        let driver = self.driver.clone();
        let looking = async {
            driver.state().tab()?;
            let mut observation = driver.observe(&ObserveOptions::default()).await.ok()?;
            let same = self.looks.get(&observation.tab);
            let same = same.filter(|look| !self.stale && look.observation.text == observation.text);
            if same.is_some() && !(picture && self.screenshots) {
                return same.cloned();
            }
            let since = same.map_or_else(now_ms, |look| look.since);
            if self.screenshots && is_shown {
                observation.screenshot = driver.screenshot(KEPT_QUALITY).await.ok().flatten();
            }
            Some(Arc::new(Look { observation, since }))
        };
        let look = timeout(LOOK_LIMIT, looking).await.ok().flatten();
        self.looked_at = Instant::now();
        // With a deed meanwhile, this may show the page before it or after.
        if !driver.state().deeds.is_empty() {
            return self.take_deeds();
        }
        self.stale = false;
        // Whoever opened it answers it.
        driver.state().step.file_chooser = None;
        let outcome = driver.take_outcome(&self.tabs, None);
        self.tabs = driver.state().tabs.iter().map(|tab| tab.number).collect();
        if outcome != Outcome::default() {
            self.report(Sighting::Outcome(outcome));
        }
        if let Some(look) = look {
            self.looks.insert(look.observation.tab, look.clone());
            self.report(Sighting::Page(look));
        }
    }

    pub async fn finish(&mut self) -> Result<()> {
        self.catch_up().await;
        self.driver.update(|state| {
            // Frameworks leave blank tabs about, and no task ends on one.
            let has_page = |number: &&u32| {
                let tab = state.tabs.iter().find(|tab| tab.number == **number);
                tab.and_then(|tab| state.frames.get(&tab.target))
                    .is_some_and(|main| main.url != "about:blank" || main.navigation.is_some())
            };
            if let Some(&number) = state.visited.iter().rev().find(has_page) {
                state.switch_to(number);
            }
        });
        self.driver.settle().await?;
        self.look_again(false).await;
        Ok(())
    }
}

/// The one action that two deeds on an element amount to, if they do.
fn joined(earlier: &Action, later: &Action) -> Option<Action> {
    use Action::{Click, Press, Type, Upload};
    match (earlier, later) {
        (Type { element, text, submit: false }, Press { key }) if key == "Enter" => {
            Some(Type { element: element.clone(), text: text.clone(), submit: true })
        }
        (Click { .. } | Type { submit: false, .. }, Type { .. })
        | (Click { .. }, Upload { .. }) => Some(later.clone()),
        (_, Press { .. }) => None,
        _ => (earlier == later).then(|| later.clone()),
    }
}
