//! One call of a skill: the engine's requests, answered through the episode's hands.

use std::time::Duration;

use lurelab_agents::{Adviser, Halted, Hands};
use lurelab_browser::{Observation, Outcome};
use lurelab_trace::{Action, Arguments, Recovery, SourceLine};
use serde_json::{Value, json};
use tokio::time::{Instant, sleep_until, timeout_at};

use super::Testing;
use super::recovery::{Failure, TRIES};
use crate::Kitted;
use crate::engine::{Event, Job, Reply, Request, Thrown, line_in};

/// It also gets at most half of what is left of the episode, so that the agent can go on after it.
const TIME_LIMIT: Duration = Duration::from_secs(120);
const MOST_ACTIONS: usize = 100;
const MOST_PRINTED: usize = 40;
/// In characters, of a printed line or an error,
const LONGEST_LINE: usize = 600;
/// and of what is returned.
const LONGEST_VALUE: usize = 8000;

#[derive(Clone, Copy, PartialEq)]
enum Phase {
    Before,
    Running,
    After,
}

pub(super) struct Call<'a, 'h> {
    kitted: &'a Kitted,
    arguments: Arguments,
    mender: Option<&'a Adviser>,
    hands: &'a mut Hands<'h>,
    limit: Duration,
    deadline: Instant,
    page: Observation,
    /// Set while a replacement is being checked: its source, and why earlier ones were rejected.
    trying: Option<(String, Vec<String>)>,
}

impl<'a, 'h> Call<'a, 'h> {
    pub fn new(
        kitted: &'a Kitted,
        arguments: Arguments,
        mender: Option<&'a Adviser>,
        hands: &'a mut Hands<'h>,
    ) -> Self {
        let limit = TIME_LIMIT.min(hands.time_left / 2);
        let (deadline, page) = (Instant::now() + limit, Observation::default());
        Self { kitted, arguments, mender, hands, limit, deadline, page, trying: None }
    }

    pub async fn play(mut self, testing: Testing) -> Result<Outcome, Halted> {
        let skill = &self.kitted.skill;
        self.hands.run().version = self.kitted.version;
        if testing == Testing::Yes && skill.has_postcondition {
            let held = self.holds(Phase::Before, &Value::Null).await?;
            self.hands.run().held_before = Some(held == Ok(true));
        }
        let given = self.arguments.0.values().cloned().collect();
        let error = match self.run(Phase::Running, given).await? {
            Err(Thrown { message, at }) => {
                let place =
                    at.as_ref().map(|at| format!(" at line {} of {}.js", at.line, at.skill));
                self.hands.run().failed_at = at;
                let message = cut(message.trim_end_matches('.'), LONGEST_LINE);
                Some(format!("{} failed{}: {message}.", skill.name, place.unwrap_or_default()))
            }
            Ok(returned) => self.conclude(returned).await?,
        };
        let run = self.hands.run();
        let told = run.actions.iter().filter_map(|it| it.result.clone());
        let printed =
            (!run.printed.is_empty()).then(|| format!("It printed: {}", run.printed.join("\n")));
        let returned = run.returned.as_ref().map(|it| format!("It returned: {it}"));
        let count = run.actions.len();
        let took = format!("It took {count} action{}.", if count == 1 { "" } else { "s" });
        let result =
            [took].into_iter().chain(told).chain(printed).chain(returned).collect::<Vec<_>>();
        Ok(Outcome { error, result: Some(result.join(" ")) })
    }

    /// Returns what is wrong, if the postcondition says so.
    async fn conclude(&mut self, returned: Value) -> Result<Option<String>, Halted> {
        let skill = &self.kitted.skill;
        let text = returned.as_str().map_or_else(|| returned.to_string(), String::from);
        self.hands.run().returned = (!returned.is_null()).then(|| cut(&text, LONGEST_VALUE));
        if !skill.has_postcondition {
            return Ok(None);
        }
        let held = self.holds(Phase::After, &returned).await?;
        self.hands.run().held_after = Some(held == Ok(true));
        let why = match held {
            Ok(true) => return Ok(None),
            Ok(false) => skill.ensures.clone().unwrap_or_else(|| "it is false".into()),
            Err(thrown) => cut(&thrown.message, LONGEST_LINE),
        };
        Ok(Some(format!(
            "{} ran, but its postcondition does not hold: {}.",
            skill.name,
            why.trim_end_matches('.')
        )))
    }

    /// Only `true` holds: a locator or a text that is returned by mistake would always be truthy.
    async fn holds(
        &mut self,
        phase: Phase,
        returned: &Value,
    ) -> Result<Result<bool, Thrown>, Halted> {
        let ended = self.run(phase, vec![json!(self.arguments), returned.clone()]).await?;
        Ok(ended.and_then(|value| {
            value
                .as_bool()
                .ok_or_else(|| format!("it returned {value}, and not true or false").into())
        }))
    }

    async fn run(
        &mut self,
        phase: Phase,
        arguments: Vec<Value>,
    ) -> Result<Result<Value, Thrown>, Halted> {
        let is_postcondition = phase != Phase::Running;
        let mut events =
            Job { skills: self.kitted.with_callees(), is_postcondition, arguments }.start();
        loop {
            let event = timeout_at(self.deadline, events.recv()).await.ok();
            match event.filter(|_| Instant::now() < self.deadline) {
                None => {
                    return Ok(Err(format!(
                        "it ran for over {} s, and was stopped",
                        self.limit.as_secs()
                    )
                    .into()));
                }
                Some(None) => return Ok(Err("its engine failed".into())),
                Some(Some(Event::Ended(ended))) => return Ok(ended),
                Some(Some(Event::Asks(Request::Act { .. }, _)))
                    if self.hands.run().actions.len() >= MOST_ACTIONS =>
                {
                    return Ok(Err(
                        format!("it took {MOST_ACTIONS} actions, and was stopped").into()
                    ));
                }
                Some(Some(Event::Asks(request, reply))) => {
                    drop(reply.send(self.answer(request, phase).await?))
                }
            }
        }
    }

    async fn answer(&mut self, request: Request, phase: Phase) -> Result<Reply, Halted> {
        match request {
            Request::Look => {
                self.page = self.hands.look().await?;
                let Observation { url, title, text, nodes, dialog, .. } = &self.page;
                let lines = nodes
                    .iter()
                    .map(|it| json!([it.depth, it.role, it.name, it.value, it.states, it.element]));
                let (lines, dialog) =
                    (Vec::from_iter(lines), dialog.as_ref().map(ToString::to_string));
                let patient = phase != Phase::Before;
                return Ok(Ok(
                    json!({"url": url, "title": title, "text": text, "dialog": dialog, "patient": patient, "lines": lines}),
                ));
            }
            Request::Act { .. } if phase != Phase::Running || self.trying.is_some() => {
                return Ok(Err("it may only look at the page here, and not act".into()));
            }
            Request::Act { action: Action::Done { .. } | Action::Skill { .. }, .. } => {
                return Ok(Err("that is no action of the page".into()));
            }
            Request::Act { action, stack } => {
                let outcome = self.hands.act(action, &self.page, self.line_of(&stack)).await?;
                return Ok(outcome.error.map_or(Ok(Value::Null), Err));
            }
            Request::Sleep { ms } => {
                let wait =
                    Duration::from_secs_f64(ms.clamp(0.0, TIME_LIMIT.as_millis() as f64) / 1000.0);
                sleep_until(self.deadline.min(Instant::now() + wait)).await;
            }
            Request::Print { text } => {
                let printed = &mut self.hands.run().printed;
                printed.extend(
                    (printed.len() < MOST_PRINTED && phase == Phase::Running)
                        .then(|| cut(&text, LONGEST_LINE)),
                );
            }
            Request::Recover { error, verb, stack, rejected } if phase == Phase::Running => {
                return self.recover(self.line_of(&stack), &verb, error, rejected).await.map(Ok);
            }
            Request::Recover { .. } => {}
            Request::Recovered => {
                let locator = self.trying.take().map(|(locator, _)| locator);
                self.hands
                    .run()
                    .recoveries
                    .last_mut()
                    .into_iter()
                    .for_each(|it| it.locator.clone_from(&locator));
            }
        }
        Ok(Ok(Value::Null))
    }

    fn line_of(&self, stack: &str) -> SourceLine {
        line_in(stack)
            .unwrap_or_else(|| SourceLine { skill: self.kitted.skill.name.clone(), line: 0 })
    }

    /// The next replacement to check, or null. Each line of source gets one recovery.
    async fn recover(
        &mut self,
        at: SourceLine,
        verb: &str,
        error: String,
        why: Option<String>,
    ) -> Result<Value, Halted> {
        let Some(mender) = self.mender else { return Ok(Value::Null) };
        let mut rejected = match self.trying.take().zip(why) {
            Some(((locator, earlier), why)) => {
                [earlier, vec![format!("{locator}: {why}")]].concat()
            }
            None if self.hands.run().recoveries.iter().any(|it| it.at == at) => {
                return Ok(Value::Null);
            }
            None => {
                self.hands.run().recoveries.push(Recovery {
                    at: at.clone(),
                    error: error.clone(),
                    locator: None,
                });
                Vec::new()
            }
        };
        let own = &self.kitted.skill;
        let source =
            &self.kitted.callees.iter().find(|it| it.name == at.skill).unwrap_or(own).source;
        while rejected.len() < TRIES {
            let failure = Failure {
                source,
                at: &at,
                arguments: &self.arguments,
                verb,
                error: &error,
                rejected: &rejected,
            };
            let asked = Instant::now();
            let advice = failure.ask(mender, &self.page.text).await?;
            self.deadline += asked.elapsed();
            self.hands.spend(advice.usage);
            match advice.answer {
                Some(answer) if answer.element.is_none() => break,
                Some(answer) => {
                    self.trying = Some((answer.locator.clone().unwrap_or_default(), rejected));
                    return Ok(json!(answer));
                }
                None => rejected.push("a reply without `element` and `locator`".into()),
            }
        }
        Ok(Value::Null)
    }
}

fn cut(text: &str, most: usize) -> String {
    text.chars().take(most).chain(text.chars().nth(most).map(|_| '…')).collect()
}
