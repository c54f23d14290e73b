//! QuickJS, on a thread of its own. Its only way out is a request that the caller answers.

use std::cell::Cell;
use std::rc::Rc;
use std::sync::LazyLock;
use std::time::{Duration, Instant};

use lurelab_trace::{Action, SourceLine};
use regex::Regex;
use rquickjs::context::EvalOptions;
use rquickjs::{CatchResultExt, CaughtError, Context, Ctx, Function, Promise, Runtime};
use serde::Deserialize;
use serde_json::{Value, json};
use tokio::sync::{mpsc, oneshot};

use crate::skill::POSTCONDITION;
use crate::{Fault, Skill};

/// It belongs in a cell's key, since another page API is another agent.
pub const PAGE_API: &str = include_str!("../generated/page.js");
/// For its own computing in one call. Waits for the browser are not counted.
const THINKING_LIMIT: Duration = Duration::from_secs(5);
const MEMORY_MEGABYTES: usize = 64;
const STACK: usize = 2 << 20;
const LONGEST_REQUEST: usize = 200_000;

#[derive(Debug, Deserialize)]
#[serde(tag = "op", rename_all = "snake_case")]
pub enum Request {
    Look,
    Act {
        action: Action,
        stack: String,
    },
    Sleep {
        ms: f64,
    },
    Print {
        text: String,
    },
    /// `rejected` says what is wrong with the last replacement.
    Recover {
        error: String,
        verb: String,
        stack: String,
        rejected: Option<String>,
    },
    Recovered,
}

/// An error is thrown in the skill.
pub type Reply = Result<Value, String>;

pub enum Event {
    Asks(Request, oneshot::Sender<Reply>),
    Ended(Result<Value, Thrown>),
}

#[derive(Debug, Clone, PartialEq)]
pub struct Thrown {
    pub message: String,
    pub at: Option<SourceLine>,
}

impl<T: Into<String>> From<T> for Thrown {
    fn from(message: T) -> Self {
        Self { message: message.into(), at: None }
    }
}

/// One call of a skill, or of its postcondition.
pub struct Job {
    /// The one to call, then all that it may call.
    pub skills: Vec<Skill>,
    pub is_postcondition: bool,
    /// Those after `page`.
    pub arguments: Vec<Value>,
}

impl Job {
    /// Each job has a new engine, so none leaves anything for the next. Dropping the events stops it.
    pub fn start(self) -> mpsc::UnboundedReceiver<Event> {
        let (events, taken) = mpsc::unbounded_channel();
        let failing = events.clone();
        let started = std::thread::Builder::new().stack_size(4 * STACK).spawn(move || {
            let _ = events.send(Event::Ended(self.run(&events)));
        });
        if let Err(error) = started {
            let _ =
                failing.send(Event::Ended(Err(format!("it could not be started: {error}").into())));
        }
        taken
    }

    fn run(&self, events: &mpsc::UnboundedSender<Event>) -> Result<Value, Thrown> {
        let deadline = Rc::new(Cell::new(Instant::now() + THINKING_LIMIT));
        let is_over = {
            let (deadline, events) = (deadline.clone(), events.clone());
            move || Instant::now() > deadline.get() || events.is_closed()
        };
        let host = {
            let events = events.clone();
            move |request: String| {
                let asked = Instant::now();
                let reply = ask(&events, &request);
                deadline.set(deadline.get() + asked.elapsed());
                reply.map_or_else(|why| json!({"refused": why}), |it| json!({"ok": it})).to_string()
            }
        };
        let runtime = Runtime::new().map_err(|error| error.to_string())?;
        runtime.set_memory_limit(MEMORY_MEGABYTES << 20);
        runtime.set_max_stack_size(STACK);
        runtime.set_interrupt_handler(Some(Box::new(is_over.clone())));
        let ended = Context::full(&runtime).map_err(|error| error.to_string())?.with(|engine| {
            let promise = self.begin(&engine, host).catch(&engine).map_err(thrown)?;
            match promise.finish::<String>() {
                Err(rquickjs::Error::WouldBlock) => {
                    Err("it waits for something that never comes".into())
                }
                ending => read_ending(&ending.catch(&engine).map_err(thrown)?),
            }
        });
        ended.map_err(|Thrown { message, at }| {
            let message = match &*message {
                _ if is_over() => {
                    format!("it computed for over {THINKING_LIMIT:?}, and was stopped")
                }
                "null" | "InternalError: out of memory" | "out of memory" => {
                    format!("it needed over {MEMORY_MEGABYTES} MB of memory, and was stopped")
                }
                _ => message,
            };
            Thrown { message, at }
        })
    }

    fn begin<'js>(
        &self,
        engine: &Ctx<'js>,
        host: impl Fn(String) -> String + 'js,
    ) -> rquickjs::Result<Promise<'js>> {
        engine.globals().set("host", Function::new(engine.clone(), host)?)?;
        evaluate::<()>(engine, "api", PAGE_API)?;
        let mut callables = Vec::new();
        for Skill { name, source, has_postcondition, .. } in &self.skills {
            let wanted =
                if self.is_postcondition && *has_postcondition { POSTCONDITION } else { name };
            // On the source's first line, so that lines keep their numbers.
            let scoped =
                format!("(() => {{{source}\n;globalThis.{name} = {name}; return {wanted};}})()");
            callables.push(evaluate::<Function>(engine, &format!("{name}.js"), &scoped)?);
        }
        let call: Function = engine.globals().get("callWithPage")?;
        call.call((callables.swap_remove(0), json!(self.arguments).to_string()))
    }
}

fn evaluate<'js, T: rquickjs::FromJs<'js>>(
    engine: &Ctx<'js>,
    file: &str,
    source: &str,
) -> rquickjs::Result<T> {
    let mut options = EvalOptions::default();
    options.filename = Some(file.into());
    engine.eval_with_options(source, options)
}

fn ask(events: &mpsc::UnboundedSender<Event>, request: &str) -> Reply {
    if request.len() > LONGEST_REQUEST {
        return Err(format!("it handed the page over {LONGEST_REQUEST} bytes at once"));
    }
    let request =
        serde_json::from_str(request).map_err(|error| format!("a wrong argument: {error}"))?;
    let (reply, replied) = oneshot::channel();
    let _ = events.send(Event::Asks(request, reply));
    replied.blocking_recv().unwrap_or_else(|_| Err("it was stopped".into()))
}

fn read_ending(json: &str) -> Result<Value, Thrown> {
    let mut ending: Value = serde_json::from_str(json)
        .map_err(|it| format!("what it returned cannot be read: {it}"))?;
    match ending["thrown"].as_str() {
        Some(message) => {
            Err(Thrown { message: message.into(), at: ending["stack"].as_str().and_then(line_in) })
        }
        None => Ok(ending["returned"].take()),
    }
}

fn thrown(error: CaughtError) -> Thrown {
    match error {
        CaughtError::Exception(it) => Thrown {
            message: it.message().unwrap_or_default(),
            at: it.stack().as_deref().and_then(line_in),
        },
        CaughtError::Value(value) if value.is_null() => "null".into(),
        other => other.to_string().trim().into(),
    }
}

/// The innermost line of a stack that is in a skill.
pub fn line_in(stack: &str) -> Option<SourceLine> {
    static FRAME: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"(\w+)\.js:(\d+)").expect("it is valid"));
    let frame = FRAME.captures(stack)?;
    Some(SourceLine { skill: frame[1].into(), line: frame[2].parse().ok()? })
}

/// Runs none of the source: all of a script is parsed before its first statement throws.
pub fn syntax_error(source: &str) -> Option<Fault> {
    let runtime = Runtime::new().ok()?;
    runtime.set_memory_limit(MEMORY_MEGABYTES << 20);
    Context::full(&runtime).ok()?.with(|engine| {
        match evaluate::<()>(&engine, "skill.js", &format!("throw 0;{source}")).catch(&engine) {
            Ok(()) | Err(CaughtError::Value(_)) => None,
            Err(error) => {
                let Thrown { message, at } = thrown(error);
                Some(Fault {
                    line: at.map_or(1, |at| at.line),
                    message: format!("this is not JavaScript: {message}"),
                })
            }
        }
    })
}

#[cfg(test)]
pub fn evaluate_with_page(expression: &str) -> Value {
    let source = format!("/** Probes. */ async function probe(page) {{ return {expression}; }}");
    let job = Job {
        skills: vec![Skill::parse(&source).unwrap()],
        is_postcondition: false,
        arguments: Vec::new(),
    };
    match job.start().blocking_recv() {
        Some(Event::Ended(ended)) => ended.unwrap(),
        _ => panic!("it asked for the page"),
    }
}
