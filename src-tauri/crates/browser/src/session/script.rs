//! Calls into pages, which may at any moment navigate, open a dialog or loop for ever.

use std::time::Duration;

use chromiumoxide::Command;
use chromiumoxide::cdp::browser_protocol::page::{
    CreateIsolatedWorldParams, HandleJavaScriptDialogParams,
};
use chromiumoxide::cdp::js_protocol::runtime::{
    EvaluateParams, ExecutionContextId, TerminateExecutionParams,
};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use tokio::time::Instant;

use super::state::Frame;
use super::{Attempt, Driver, Halt, unless_halted};
use crate::{BrowserError, Result};

pub const MAIN_SCRIPT: &str = include_str!("../../generated/main.js");
pub const ISOLATED_SCRIPT: &str = include_str!("../../generated/isolated.js");
pub const ISOLATED_WORLD: &str = "lurelab";
pub const RECORDER_BINDING: &str = "lurelabRecord";
/// The main world's script, if the frame has it.
pub const RUNTIME: &str = "window[Symbol.for('lurelab')]";

/// How long a page has to answer once its script was stopped.
const RECOVERY_LIMIT: Duration = Duration::from_secs(5);

#[derive(Deserialize, Default)]
#[serde(default, rename_all = "camelCase")]
pub struct Remote {
    pub value: Value,
    pub object_id: Option<String>,
    description: Option<String>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Evaluated {
    result: Remote,
    exception_details: Option<Thrown>,
}

#[derive(Deserialize)]
struct Thrown {
    #[serde(default)]
    exception: Remote,
}

pub fn expression(source: impl Into<String>, world: Option<i64>) -> EvaluateParams {
    EvaluateParams {
        context_id: world.map(ExecutionContextId::new),
        return_by_value: Some(true),
        await_promise: Some(true),
        ..EvaluateParams::new(source)
    }
}

impl Driver {
    /// Awaits something that the page's thread must do, which may take `waits` by design.
    pub(super) async fn on_page<T>(
        &self,
        session: &str,
        waits: Duration,
        reply: impl Future<Output = Result<T>>,
    ) -> Attempt<T> {
        let mut reply = std::pin::pin!(reply);
        let mut deadline = Instant::now() + waits + self.options.script_limit;
        let mut stopped = false;
        loop {
            // Chromium holds back a frame's commands while it waits for its next document.
            let interrupted = self.wait_until(deadline, |state| {
                let is_held = |frame: &Frame| {
                    frame.session == session
                        && state.leads_session(frame)
                        && frame.is_awaiting_response()
                };
                state.dialog().is_some() || state.frames.values().any(is_held)
            });
            tokio::select! {
                biased;
                reply = &mut reply => return reply.map_err(|error| match error {
                    BrowserError::Protocol { .. } => Halt::Gone,
                    error => Halt::Failed(error),
                }),
                interrupted = interrupted => if interrupted? {
                    return Err(if self.state().dialog().is_some() { Halt::Dialog } else { Halt::Gone });
                }
            }
            if stopped {
                return Err(BrowserError::Unresponsive(self.options.script_limit).into());
            }
            self.link.cdp.send(session, TerminateExecutionParams::default());
            let seconds = self.options.script_limit.as_secs_f32();
            let error =
                format!("A script kept the page busy for over {seconds} s and was stopped.");
            self.state().step.errors.push(error);
            stopped = true;
            deadline = Instant::now() + RECOVERY_LIMIT;
        }
    }

    pub(super) async fn ask_page<R: DeserializeOwned>(
        &self,
        session: &str,
        command: impl Command,
    ) -> Attempt<R> {
        self.on_page(session, Duration::ZERO, self.link.cdp.call(session, command)).await
    }

    pub(super) async fn run(
        &self,
        session: &str,
        source: EvaluateParams,
        waits: Duration,
    ) -> Attempt<Remote> {
        let evaluated: Evaluated =
            self.on_page(session, waits, self.link.cdp.call(session, source)).await?;
        let Some(Thrown { exception }) = evaluated.exception_details else {
            return Ok(evaluated.result);
        };
        let thrown = exception.description.unwrap_or_else(|| exception.value.to_string());
        Err(BrowserError::Script(thrown.lines().next().unwrap_or_default().to_owned()).into())
    }

    pub(super) fn frame(&self, id: &str) -> Attempt<Frame> {
        self.state().frames.get(id).cloned().ok_or(Halt::Gone)
    }

    pub(super) fn main_frame(&self) -> Attempt<Frame> {
        self.state().main_frame().cloned().ok_or(Halt::Gone)
    }

    /// Runs one of the commands of `page/isolated` in a frame. `arguments` is a tuple or an array.
    pub(super) async fn command<R: DeserializeOwned>(
        &self,
        frame: &str,
        name: &str,
        arguments: impl Serialize,
    ) -> Attempt<R> {
        let frame = self.frame(frame)?;
        let world = match frame.isolated_world {
            Some(world) => world,
            None => self.create_isolated_world(&frame).await?,
        };
        let call = command_call(name, arguments);
        let mut answer =
            self.run(&frame.session, expression(&call, Some(world)), Duration::ZERO).await?;
        if answer.value.is_null() {
            // Blank tabs and frames that a script wrote may have missed the script.
            let source = expression(format!("{ISOLATED_SCRIPT};{call}"), Some(world));
            answer = self.run(&frame.session, source, Duration::ZERO).await?;
        }
        let json = answer.value.as_str().unwrap_or_default();
        let parsed: std::result::Result<R, String> =
            serde_json::from_str(json).map_err(|error| BrowserError::Protocol {
                method: format!("the page command `{name}`"),
                message: error.to_string(),
            })?;
        parsed.map_err(Halt::Refused)
    }

    async fn create_isolated_world(&self, frame: &Frame) -> Attempt<i64> {
        #[derive(Deserialize)]
        #[serde(rename_all = "camelCase")]
        struct Created {
            execution_context_id: i64,
        }
        let create = CreateIsolatedWorldParams {
            world_name: Some(ISOLATED_WORLD.into()),
            ..CreateIsolatedWorldParams::new(frame.id.clone())
        };
        Ok(self.ask_page::<Created>(&frame.session, create).await?.execution_context_id)
    }

    pub(super) async fn peek(&self, tab: Option<u32>, source: &str) -> Result<Option<Value>> {
        let session = {
            let mut state = self.state();
            let number = tab.or(state.visited.last().copied());
            number.and_then(|number| Some(state.tab_mut(number)?.session.clone()))
        };
        let Some(session) = session else { return Ok(None) };
        match unless_halted(self.run(&session, expression(source, None), Duration::ZERO).await) {
            Err(BrowserError::Script(_)) => Ok(None),
            peeked => Ok(peeked?.map(|remote| remote.value)),
        }
    }

    pub(super) async fn evaluate(&self, source: &str) -> Result<Value> {
        const TRIES: usize = 5;
        for _ in 0..TRIES {
            self.await_main_document().await?;
            let Some(session) = self.state().tab().map(|tab| tab.session.clone()) else { break };
            if self.state().dialog().is_some() {
                self.tell(&session, HandleJavaScriptDialogParams::new(false)).await?;
            }
            let evaluated = self.run(&session, expression(source, None), Duration::ZERO).await;
            if let Some(remote) = unless_halted(evaluated)? {
                return Ok(remote.value);
            }
        }
        Err(BrowserError::Script(
            "nothing: the page kept leaving, or the value cannot be copied".into(),
        ))
    }
}

pub fn command_call(name: &str, arguments: impl Serialize) -> String {
    let arguments = serde_json::to_string(&arguments).expect("arguments are plain data");
    format!("globalThis.lurelab?.run?.({name:?},{arguments})")
}
