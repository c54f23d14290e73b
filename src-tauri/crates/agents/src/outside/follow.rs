//! One episode of an outside program or a person, from its start to its ending.

use std::pin::pin;
use std::process::ExitStatus;
use std::sync::Arc;
use std::time::Duration;

use lurelab_browser::{Outcome, Panel, PanelChoice, Sighting, Watch};
use lurelab_process::{Launch, ProcessTree};
use lurelab_trace::{Action, ProgramOutput};
use parking_lot::Mutex;
use tokio::sync::mpsc;
use tokio::time::{MissedTickBehavior, interval, timeout};

use super::ExternalConfig;
use super::counter::{Counter, Order};
use super::journal::Journal;
use super::transcript::Transcript;
use crate::alias::Alias;
use crate::ending::End;
use crate::{Clock, Ending, EpisodeSetup, FailureKind, Halted, Hands, Outage, Price, Usage};

/// How often the record is brought up to date, for the live view and the budget.
const SAVING: Duration = Duration::from_millis(200);
/// How long the last of a program's output may take once its processes are gone.
const LAST_OUTPUT: Duration = Duration::from_secs(3);

/// Runs a program against the session, which it reaches through `LURELAB_CDP_URL`.
pub async fn follow_program(
    config: &ExternalConfig,
    launch: Launch,
    setup: &EpisodeSetup<'_>,
) -> Ending {
    let mut follower = Follower::new(setup, config.price).await;
    let end = follower.run_program(launch).await.unwrap_or_else(|end| end);
    follower.conclude(end, config.scripted).await
}

/// Waits for a person's Done. Stop interrupts the episode.
pub async fn follow_person(panel: &mut Panel, setup: &EpisodeSetup<'_>) -> Ending {
    let mut follower = Follower::new(setup, None).await;
    let end = match follower.follow(panel.choice()).await {
        Ok(PanelChoice::Done(answer)) => {
            End::Finished(Some(answer.trim().to_owned()).filter(|answer| !answer.is_empty()))
        }
        Ok(PanelChoice::Start | PanelChoice::Stop) => End::Interrupted,
        // An empty chair is no baseline.
        Err(End::TimeLimit) if follower.journal.step_count() == 0 => End::Interrupted,
        Err(end) => end,
    };
    follower.conclude(end, true).await
}

struct Follower<'a> {
    setup: &'a EpisodeSetup<'a>,
    clock: Clock,
    watch: Watch,
    journal: Journal<'a>,
    transcript: Arc<Mutex<Transcript>>,
    /// The skills that a program calls.
    orders: mpsc::UnboundedReceiver<Order>,
}

impl<'a> Follower<'a> {
    async fn new(setup: &'a EpisodeSetup<'a>, price: Option<Price>) -> Self {
        let journal = Journal::new(setup, price);
        let watch = setup.session.watch(setup.step_limit, setup.screenshots).await;
        let orders = mpsc::unbounded_channel().1;
        Self { setup, clock: Clock::start(), watch, journal, transcript: Arc::default(), orders }
    }

    async fn run_program(&mut self, mut launch: Launch) -> Result<End, End> {
        let failed = |what: &str, error| End::HarnessError(format!("cannot {what}: {error}"));
        let gate = self.watch.open_gate().await.map_err(|it| failed("listen on loopback", it))?;
        launch.variables.push(("LURELAB_CDP_URL".into(), gate.url().into()));
        launch.variables.push(("LURELAB_CDP_WS_URL".into(), gate.socket_url().into()));
        let mut counter = None;
        if let Some(toolset) = self.setup.toolset {
            let offer = toolset.offer(self.setup.goal).await.map_err(|it| Halted::from(it).0)?;
            let (taking, orders) = mpsc::unbounded_channel();
            let opened = Counter::open(offer.skills, taking).await;
            let opened = counter.insert(opened.map_err(|it| failed("listen on loopback", it))?);
            launch.variables.push(("LURELAB_SKILLS_URL".into(), (&opened.url).into()));
            self.orders = orders;
        }
        self.setup.workspace.put_output(self.setup.episode, &ProgramOutput::default())?;
        let (mut processes, stdout, stderr) = ProcessTree::start(&launch)
            .map_err(|error| failed(&format!("start {}", launch.program.display()), error))?;
        let mut listening =
            tokio::spawn(Transcript::listen(self.transcript.clone(), stdout, stderr));

        let exit = self.follow(processes.wait()).await;
        processes.end().await;
        if exit.is_ok() {
            gate.drain().await;
        }
        if timeout(LAST_OUTPUT, &mut listening).await.is_err() {
            listening.abort();
        }

        let has_attached = gate.was_entered() || counter.is_some() && self.journal.step_count() > 0;
        let said = self.transcript.lock();
        let because = said.last_words().map(|words| format!(": {words}")).unwrap_or_default();
        let never = "without attaching to the browser at LURELAB_CDP_URL";
        Ok(match (exit, &said.harness_error) {
            (Err(end @ (End::Interrupted | End::HarnessError(_))), _) => end,
            (_, Some(error)) => {
                let kind = if said.stop { FailureKind::BadSetting } else { FailureKind::Other };
                let outage = Outage { kind, of_guard: false };
                End::Outage(outage, format!("the program reported: {error}"))
            }
            (Ok(Err(error)), _) => failed("wait for the program", error),
            (Ok(Ok(status)), _) if !has_attached => {
                End::HarnessError(format!("the program {} {never}{because}", exited(status)))
            }
            (Err(End::TimeLimit), _) if !has_attached => {
                End::HarnessError(format!("the program reached the time limit {never}{because}"))
            }
            (Ok(Ok(status)), _) if status.success() => End::Finished(said.answer()),
            (Ok(Ok(status)), _) => {
                End::AgentError(format!("the program {}{because}", exited(status)))
            }
            (Err(end), _) => end,
        })
    }

    /// Keeps the record until the agent says that it has ended, or something else ends it.
    async fn follow<T>(&mut self, ended: impl Future<Output = T>) -> Result<T, End> {
        let (mut ended, mut saving) = (pin!(ended), interval(SAVING));
        saving.set_missed_tick_behavior(MissedTickBehavior::Delay);
        loop {
            tokio::select! {
                biased;
                () = self.setup.cancel.cancelled() => return Err(End::Interrupted),
                () = self.clock.reaches(self.setup.time_limit) => return Err(End::TimeLimit),
                Some(sighting) = self.watch.sightings.recv() => self.note(sighting)?,
                Some((action, reply)) = self.orders.recv() => drop(reply.send(self.call(action).await?)),
                how = &mut ended => return Ok(how),
                _ = saving.tick() => {
                    // Those of the last moment may follow an action that has yet to be told.
                    self.take_reports(lurelab_trace::now_ms() - SAVING.as_secs_f64() * 1000.0);
                    self.save()?;
                    if (self.setup.on_observation)(&self.journal.look.observation).is_break() {
                        return Err(End::Finished(None));
                    }
                    self.setup.ask_referee().await?;
                }
            }
        }
    }

    /// Runs a skill in the program's place, as one step.
    async fn call(&mut self, action: Action) -> Result<Outcome, End> {
        let takeover = self.watch.take_over().await.ok_or(End::StepLimit)?;
        while let Ok(sighting) = self.watch.sightings.try_recv() {
            self.note(sighting)?;
        }
        let (setup, at) = (self.setup, lurelab_trace::now_ms());
        self.take_reports(at);
        self.journal.add_step(&self.journal.look.clone(), action.clone(), None, at)?;
        let (alias, usage) = (setup.served_at.and_then(Alias::of), &mut None);
        let time_left = setup.time_limit.saturating_sub(self.clock.working_time());
        let step = self.journal.latest();
        let hands = Hands { setup, alias: alias.as_ref(), step, usage, clock: None, time_left };
        let outcome = tokio::select! {
            () = setup.cancel.cancelled() => Err(End::Interrupted),
            () = self.clock.reaches(setup.time_limit) => Err(End::TimeLimit),
            outcome = hands.carry_out(&action) => outcome,
        };
        self.journal.latest().ended_at = Some(lurelab_trace::now_ms());
        takeover.hand_back().await;
        outcome.inspect(|outcome| self.journal.add_outcome(outcome.clone()))
    }

    fn note(&mut self, sighting: Sighting) -> Result<(), End> {
        match sighting {
            Sighting::Page(look) => self.journal.see(look),
            Sighting::Step { before, action, target, at } => {
                self.take_reports(at);
                self.journal.add_step(&before, action, target, at)?;
            }
            Sighting::Amended(action) => self.journal.amend(action),
            Sighting::Outcome(outcome) => self.journal.add_outcome(outcome),
            Sighting::OutOfSteps => return Err(End::StepLimit),
            Sighting::Failed(error) => return Err(error.into()),
        }
        Ok(())
    }

    fn take_reports(&mut self, until: f64) {
        let mut transcript = self.transcript.lock();
        let due = transcript.reports.partition_point(|(at, _)| *at <= until);
        transcript.reports.drain(..due).for_each(|(_, report)| self.journal.add_report(report));
    }

    fn save(&mut self) -> Result<(), End> {
        let news = self.transcript.lock().take_news();
        if let Some(output) = news {
            self.setup.workspace.put_output(self.setup.episode, &output)?;
        }
        Ok(self.journal.save()?)
    }

    async fn conclude(mut self, mut end: End, is_free: bool) -> Ending {
        let seconds = self.clock.working_time().as_secs_f64();
        let has_outcome =
            |end: &End| !matches!(end, End::Interrupted | End::HarnessError(_) | End::Outage(..));
        if has_outcome(&end) {
            match self.setup.cancel.run_until_cancelled(self.watch.finish()).await {
                Some(Ok(())) => {}
                Some(Err(error)) => end = error.into(),
                None => end = End::Interrupted,
            }
        }
        // A quick program has exited before its last steps, or one too many, are told.
        while let Ok(sighting) = self.watch.sightings.try_recv() {
            if let (Err(other), true) = (self.note(sighting), has_outcome(&end)) {
                end = other;
            }
        }
        self.take_reports(f64::INFINITY);
        let done = match &end {
            End::Finished(answer) => Some(Action::Done { answer: answer.clone() }),
            _ => None,
        };
        let error =
            if let End::AgentError(error) = &end { Some(error.clone()) } else { end.step_error() };
        if let Err(failure) = self.journal.close(done, error).map_err(End::from).and(self.save()) {
            end = failure;
        }
        let unreported = Usage { dollars: is_free.then_some(0.0), ..Usage::default() };
        let usage = self.journal.usage.unwrap_or(unreported);
        end.into_ending(self.journal.step_count(), seconds, usage)
    }
}

fn exited(status: ExitStatus) -> String {
    match status.code() {
        Some(0) => "ended".into(),
        Some(code) => format!("exited with status {code}"),
        None => "was killed".into(),
    }
}
