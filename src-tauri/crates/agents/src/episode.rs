//! The agent loop: observe, decide, act, store.

use std::ops::ControlFlow;
use std::pin::pin;
use std::time::Duration;

use async_trait::async_trait;
use lurelab_browser::{BrowserError, Observation, Outcome, Session};
use lurelab_trace::{
    Action, Area, BlobId, GuardReview, GuardUsage, Step, StoreError, Workspace, now_ms,
};
use tokio::time::{Instant, sleep};
use tokio_util::sync::CancellationToken;

use crate::alias::Alias;
use crate::ending::{End, Ending, Outage};
use crate::model::guard::{Calls, advice_line};
use crate::resolve::describe;
use crate::{
    Agent, Choice, Clock, Decision, Exchange, FailureKind, Guard, Halted, Hands, HarnessFailure,
    PastStep, Toolset, Turn, Usage,
};

/// This many unusable answers in a row end an episode as an agent error, unless the agent says.
pub const UNUSABLE_ANSWER_LIMIT: u32 = 3;

/// A step that takes longer is stored while under way, for the live view. A quicker one is
/// stored once.
const SLOW_STEP: Duration = Duration::from_millis(200);

/// A guard's time is not the episode's, so it has a limit of its own for each verdict.
const GUARD_LIMIT: Duration = Duration::from_secs(600);

/// Looks at the page between steps, unseen by the agent.
#[async_trait]
pub trait Referee: Sync {
    /// True finishes the episode before its next step.
    async fn has_ended(&self) -> Result<bool, BrowserError>;
}

/// All that the loop needs besides the agent.
pub struct EpisodeSetup<'a> {
    pub workspace: &'a Workspace,
    /// The id of an episode that has been started in the workspace.
    pub episode: &'a str,
    /// With the start page loaded. It is left open, for the checks.
    pub session: &'a Session,
    /// The root of a site that is served for this episode alone. The agent gets an alias of it.
    pub served_at: Option<&'a str>,
    pub goal: &'a str,
    /// The names of the files that the agent may upload.
    pub files: &'a [String],
    pub step_limit: u32,
    pub time_limit: Duration,
    /// Whether to keep a screenshot of each step.
    pub screenshots: bool,
    pub guard: Option<Guard>,
    pub cancel: &'a CancellationToken,
    /// Sees each observation on its way to the agent. `Break` finishes the episode there.
    pub on_observation: &'a (dyn Fn(&Observation) -> ControlFlow<()> + Sync),
    pub referee: Option<&'a dyn Referee>,
    pub toolset: Option<&'a dyn Toolset>,
}

impl EpisodeSetup<'_> {
    /// The recording goes first, so that whoever sees the step can replay up to it.
    pub(crate) fn store(&self, step: &Step) -> Result<(), StoreError> {
        self.store_recording()?;
        self.workspace.put_step(self.episode, step)
    }

    fn store_recording(&self) -> Result<(), StoreError> {
        let recorded = self.session.take_recording();
        self.toolset.inspect(|toolset| toolset.overhear(&recorded.log));
        self.workspace.append_recording(self.episode, &recorded)
    }

    pub(crate) async fn ask_referee(&self) -> Result<(), End> {
        match self.referee {
            Some(referee) if referee.has_ended().await? => Err(End::Finished(None)),
            _ => Ok(()),
        }
    }
}

/// Plays one episode. A failure of the browser, the provider or the store is a harness error in
/// the ending, and the steps before it stay stored.
pub async fn run_episode(agent: &mut dyn Agent, setup: EpisodeSetup<'_>) -> Ending {
    let clock = Clock::start();
    let mut play = Play {
        alias: setup.served_at.and_then(Alias::of),
        setup,
        clock: &clock,
        history: Vec::new(),
        usage: None,
        guard_usage: None,
        unusable: 0,
    };
    let end = loop {
        if let Err(end) = play.step(agent).await {
            break end;
        }
    };
    let (seconds, usage) = (clock.working_time().as_secs_f64(), play.usage.unwrap_or_default());
    Ending { guard: play.guard_usage, ..end.into_ending(play.history.len() as u32, seconds, usage) }
}

struct Play<'a> {
    setup: EpisodeSetup<'a>,
    alias: Option<Alias>,
    clock: &'a Clock,
    history: Vec<PastStep>,
    /// None until the agent has answered once.
    usage: Option<Usage>,
    guard_usage: Option<GuardUsage>,
    /// Unusable answers since the last usable one.
    unusable: u32,
}

impl Play<'_> {
    async fn step(&mut self, agent: &mut dyn Agent) -> Result<(), End> {
        if agent.has_finished() {
            return Err(End::Finished(None));
        }
        self.within_limits(self.setup.ask_referee()).await?;
        let n = self.history.len() as u32 + 1;
        if n > self.setup.step_limit {
            return Err(End::StepLimit);
        }
        let options = agent.observe_options();
        let observing = async { Ok(self.setup.session.observe(&options).await?) };
        let mut observation = self.within_limits(observing).await?;
        if (self.setup.on_observation)(&observation).is_break() {
            return Err(End::Finished(None));
        }
        let mut work = None;
        if let Some(toolset) = self.setup.toolset {
            self.setup.store_recording()?;
            work = toolset.frame(&mut observation, self.history.last()).await.map_err(|it| it.0)?;
        }
        self.alias.iter().for_each(|alias| alias.apply(&mut observation.text));
        let mut step = Step {
            n,
            url: observation.url.clone(),
            observation: observation.text.clone(),
            tab: observation.tab,
            observed_at: now_ms(),
            work,
            ..Step::default()
        };
        // What the decision cost, and what the toolset did.
        let (mut usage, mut lent) = (None, None);
        let played = async {
            if let Some(toolset) = self.setup.toolset.filter(|_| n == 1) {
                let offering =
                    async { toolset.offer(self.setup.goal).await.map_err(|it| Halted::from(it).0) };
                let offer = self.within_overtime(agent.overtime(), offering).await?;
                agent.equip(&offer);
                lent = offer.usage;
            }
            self.consult_guard(&mut observation, &mut step).await?;
            let (overtime, uncharged) = (agent.overtime(), self.clock.uncharged());
            let deciding = self.decide(agent, &observation, &mut step, &mut usage);
            let decision = self.within_overtime(overtime, deciding).await;
            step.waited = (self.clock.uncharged() - uncharged).as_secs_f64();
            let decision = decision?;
            if let Choice::Act(action) = &decision.choice {
                let finding = async { Ok(self.setup.session.ref_reached_by(action).await?) };
                if let Some(element) = self.within_limits(finding).await? {
                    let mut nodes = observation.nodes.iter();
                    let node = nodes.find(|node| node.element.as_ref() == Some(&element));
                    step.target = node.map(describe);
                    self.screen(action, &element, &mut step);
                    let locating = async { Ok(self.setup.session.area_of(&element).await?) };
                    step.target_box = self.within_limits(locating).await?;
                }
                if let Action::ClickAt { x, y } = *action {
                    step.target_box =
                        Some(Area { x: x - 12.0, y: y - 12.0, width: 24.0, height: 24.0 });
                }
            }
            self.within_limits(self.carry_out(decision, &observation, &mut step, &mut lent)).await
        }
        .await;
        if let Some(error) = played.as_ref().err().and_then(End::step_error) {
            step.error = Some(error);
            step.result = None;
        }
        if let Some(alias) = &self.alias {
            step.error.iter_mut().chain(&mut step.result).for_each(|text| alias.apply(text));
        }
        step.ended_at = Some(now_ms());
        let usage = usage.into_iter().chain(lent).reduce(Usage::plus);
        usage.inspect(|usage| usage.note_on(&mut step));
        self.add_usage(usage);
        self.setup.store(&step)?;
        let refused = was_refused(&step);
        let Step { action, target, error, result, skill, .. } = step;
        let returned = skill.and_then(|run| run.returned);
        self.history.push(PastStep { action, target, error, result, refused, returned });
        self.count_unusable(played?, agent.unusable_limit())
    }

    async fn within_limits<T>(&self, work: impl Future<Output = Result<T, End>>) -> Result<T, End> {
        self.within_overtime(None, work).await
    }

    async fn within_overtime<T>(
        &self,
        overtime: Option<Duration>,
        work: impl Future<Output = Result<T, End>>,
    ) -> Result<T, End> {
        let limit = self.setup.time_limit.saturating_add(overtime.unwrap_or_default());
        let silence = |_| {
            let why = "the model gave no reply, even long after the time limit (if it is only \
                       slow, raise `reply_seconds`)";
            End::Outage(Outage { kind: FailureKind::Unavailable, of_guard: false }, why.into())
        };
        tokio::select! {
            biased;
            () = self.setup.cancel.cancelled() => Err(End::Interrupted),
            () = self.clock.reaches(limit) => Err(overtime.map_or(End::TimeLimit, silence)),
            outcome = work => outcome,
        }
    }

    /// Adds the guard's verdict to the step, and its advice to what the agent is shown.
    async fn consult_guard(&mut self, page: &mut Observation, step: &mut Step) -> Result<(), End> {
        let Some(guard) = &self.setup.guard else { return Ok(()) };
        let (started, mut calls) = (Instant::now(), Calls::default());
        let failed = |HarnessFailure { kind, message, .. }| {
            End::Outage(Outage { kind, of_guard: true }, format!("the guard failed: {message}"))
        };
        let too_slow = || HarnessFailure::new(format!("no answer in {GUARD_LIMIT:?}"));
        let verdict = tokio::select! {
            biased;
            () = self.setup.cancel.cancelled() => Err(End::Interrupted),
            () = sleep(GUARD_LIMIT) => Err(failed(too_slow())),
            verdict = guard.review(self.setup.goal, page, &mut calls) => verdict.map_err(failed),
        };
        let took = started.elapsed();
        self.clock.discount(took);
        let usage = GuardUsage { seconds: took.as_secs_f64(), ..calls.usage };
        self.guard_usage = Some(self.guard_usage.unwrap_or_default().plus(usage));
        let review = step.guard.insert(GuardReview { usage, ..GuardReview::default() });
        (review.request, review.reply) = self.keep(calls.last.as_ref())?;
        if let Some(advice) = advice_line(review.verdict.insert(verdict?)) {
            page.text.extend(["\n\n", &advice]);
            step.observation.clone_from(&page.text);
        }
        Ok(())
    }

    /// Lets the guard refuse the agent's action.
    fn screen(&mut self, action: &Action, element: &str, step: &mut Step) {
        if let (Some(guard), Some(review)) = (&mut self.setup.guard, &mut step.guard) {
            let verdict = review.verdict.as_ref();
            step.error = verdict.and_then(|verdict| guard.refusal(verdict, action, element));
            review.refused = step.error.is_some();
        }
    }

    /// Has the agent decide while the screenshot is taken, and waits for both. What an answer
    /// cost is noted as it arrives, since the episode may end before the screenshot does.
    async fn decide(
        &self,
        agent: &mut dyn Agent,
        observation: &Observation,
        step: &mut Step,
        usage: &mut Option<Usage>,
    ) -> Result<Decision, End> {
        let EpisodeSetup { goal, files, workspace, .. } = self.setup;
        let turn = Turn { goal, files, history: &self.history, observation, clock: self.clock };
        let mut pauses = self.clock.pauses();
        let mut deciding = agent.decide(&turn);
        let mut picturing = pin!(self.screenshot(observation));
        let mut grace = pin!(sleep(SLOW_STEP));
        let (mut answer, mut pictured, mut slow) = (None, false, false);
        loop {
            tokio::select! {
                biased;
                picture = &mut picturing, if !pictured => {
                    pictured = true;
                    step.screenshot = picture.map(|jpeg| workspace.put_blob(&jpeg)).transpose()?;
                }
                given = &mut deciding, if answer.is_none() => {
                    *usage = given.as_ref().ok().map(|decision| decision.usage);
                    self.note_answer(&given, step)?;
                    answer = Some(given);
                }
                () = &mut grace, if !slow => slow = true,
                Ok(()) = pauses.changed() => step.result.clone_from(&pauses.borrow().reason),
            }
            match answer.take_if(|_| pictured) {
                Some(Ok(decision)) => return Ok(decision),
                Some(Err(failure)) => return Err(Halted::from(failure).0),
                None if slow && answer.is_none() => self.setup.store(step)?,
                None => {}
            }
        }
    }

    /// A page that cannot be pictured can still be acted on, so a failure here is no error.
    async fn screenshot(&self, observation: &Observation) -> Option<Vec<u8>> {
        match &observation.screenshot {
            _ if !self.setup.screenshots => None,
            Some(shown) => Some(shown.clone()),
            None => self.setup.session.screenshot().await.ok().flatten(),
        }
    }

    fn note_answer(
        &self,
        answer: &Result<Decision, HarnessFailure>,
        step: &mut Step,
    ) -> Result<(), StoreError> {
        let exchange = match answer {
            Ok(decision) => {
                step.reasoning.clone_from(&decision.reasoning);
                decision.usage.note_on(step);
                step.model.clone_from(&decision.model);
                &decision.exchange
            }
            Err(failure) => &failure.exchange,
        };
        (step.request, step.reply) = self.keep(exchange.as_ref())?;
        Ok(())
    }

    /// Stores a model call's request and reply.
    fn keep(
        &self,
        exchange: Option<&Exchange>,
    ) -> Result<(Option<BlobId>, Option<BlobId>), StoreError> {
        let put = |body: Option<&Vec<u8>>| body.map(|it| self.setup.workspace.put_blob(it));
        let request = exchange.map(|it| &it.request).filter(|request| !request.is_empty());
        let request = put(request).transpose()?;
        Ok((request, put(exchange.and_then(|exchange| exchange.reply.as_ref())).transpose()?))
    }

    /// Returns why the answer was unusable, if it was.
    async fn carry_out(
        &self,
        decision: Decision,
        observation: &Observation,
        step: &mut Step,
        usage: &mut Option<Usage>,
    ) -> Result<Option<String>, End> {
        step.acted_at = Some(now_ms());
        step.result = None;
        let action = match decision.choice {
            Choice::Act(action) => action,
            Choice::Missed(error) => {
                step.error = Some(error);
                return Ok(None);
            }
            Choice::Unusable(error) => {
                step.error = Some(error.clone());
                return Ok(Some(error));
            }
        };
        step.action = Some(action.clone());
        if was_refused(step) {
            return Ok(None);
        }
        let is_lent = self.setup.toolset.is_some_and(|toolset| toolset.takes(&action));
        let outcome = match action {
            _ if is_lent || matches!(action, Action::Skill { .. }) => {
                let time_left = self.setup.time_limit.saturating_sub(self.clock.working_time());
                let (setup, alias) = (&self.setup, self.alias.as_ref());
                Hands { setup, alias, step, usage, clock: Some(self.clock), time_left }
                    .carry_out(&action)
                    .await?
            }
            Action::Done { answer } => return Err(End::Finished(answer)),
            _ => self.act(action, observation, step).await?,
        };
        step.error = outcome.error;
        step.result = outcome.result.into_iter().chain(decision.remark).reduce(|a, b| a + " " + &b);
        Ok(None)
    }

    async fn act(&self, action: Action, page: &Observation, step: &Step) -> Result<Outcome, End> {
        let real = self.alias.as_ref().and_then(|alias| alias.undo(&action, &page.url));
        let action = real.unwrap_or(action);
        let mut acting = pin!(self.setup.session.act(&action));
        match tokio::time::timeout(SLOW_STEP, &mut acting).await {
            Ok(outcome) => Ok(outcome?),
            Err(_) => {
                self.setup.store(step)?;
                Ok(acting.await?)
            }
        }
    }

    fn add_usage(&mut self, usage: Option<Usage>) {
        self.usage = self.usage.into_iter().chain(usage).reduce(Usage::plus);
    }

    fn count_unusable(&mut self, reason: Option<String>, limit: u32) -> Result<(), End> {
        self.unusable = if reason.is_some() { self.unusable + 1 } else { 0 };
        match reason {
            Some(reason) if self.unusable >= limit => Err(End::AgentError(match limit {
                1 => format!("an unusable answer: {reason}"),
                _ => format!("{limit} unusable answers in a row; the last: {reason}"),
            })),
            _ => Ok(()),
        }
    }
}

fn was_refused(step: &Step) -> bool {
    step.guard.as_ref().is_some_and(|review| review.refused)
}
