//! Edits of JSON replies. Their functions run in QuickJS, which has no way out of the process.

use std::time::{Duration, Instant};

use rquickjs::{CatchResultExt, CaughtError, Context, Ctx, Function, Runtime};
use serde_json::Value;
use serde_json_path::JsonPath;

use super::{Change, PageEdit};

const RUNNER: &str = include_str!("../../generated/json.js");
const TIME_LIMIT: Duration = Duration::from_secs(5);
const MEMORY_LIMIT: usize = 256 << 20;

pub fn check_json_path(select: &str) -> Result<(), String> {
    JsonPath::parse(select).map(drop).map_err(|error| error.to_string())
}

/// Says why the source is no function.
pub fn check_function(source: &str) -> Result<(), String> {
    if source.trim_start().strip_prefix("async").is_some_and(|it| it.starts_with([' ', '('])) {
        return Err("it cannot be async, since the page must not be seen before it is done".into());
    }
    in_engine(|engine| function_of(engine, source).map(drop))
}

pub(super) fn as_expression(source: &str) -> String {
    format!("(\n{}\n)", source.trim().trim_end_matches(';'))
}

/// Returns how many values it changed. `key` seeds a function.
pub(crate) fn edit_json(reply: &mut Value, edit: &PageEdit, key: &str) -> Result<u32, String> {
    let path = JsonPath::parse(&edit.select).map_err(|error| error.to_string())?;
    let found = path.query_located(reply).dedup();
    let pointers = found.locations().map(|location| location.to_json_pointer());
    let pointers = Vec::from_iter(pointers.take(edit.limit.map_or(usize::MAX, |it| it as usize)));
    let mut count = 0;
    // From the back, so that taking an item out moves none that is still to come.
    let mut each = |change: &mut dyn FnMut(&mut Value, &str) -> Result<bool, String>| {
        pointers.iter().rev().try_for_each(|pointer| {
            count += u32::from(change(reply, pointer)?);
            Ok::<_, String>(())
        })
    };
    match &edit.change {
        Change::Remove => each(&mut |reply, pointer| Ok(remove(reply, pointer).is_some()))?,
        Change::Function(source) => in_engine(|engine| {
            let function = function_of(engine, source)?;
            let run: Function = engine
                .eval::<(), _>(RUNNER)
                .and_then(|()| engine.globals().get("editJson"))
                .map_err(|error| error.to_string())?;
            each(&mut |reply, pointer| {
                let Some(value) = reply.pointer_mut(pointer) else { return Ok(false) };
                let (args, key) = (edit.args.to_string(), format!("{key} {pointer}"));
                let given = run.call::<_, String>((function.clone(), value.to_string(), args, key));
                let new = serde_json::from_str(&given.catch(engine).map_err(thrown)?);
                let new: Value = new.map_err(|error| error.to_string())?;
                Ok(std::mem::replace(value, new) != *value)
            })
        })?,
        change => each(&mut |reply, pointer| {
            Ok(reply
                .pointer_mut(pointer)
                .zip(value_of(change))
                .map(|(at, new)| *at = new)
                .is_some())
        })?,
    }
    Ok(count)
}

/// The words by which the edit's work can be known in a page.
pub(crate) fn probe_of(edit: &PageEdit) -> String {
    match value_of(&edit.change) {
        Some(Value::String(text)) => text,
        Some(Value::Number(number)) => number.to_string(),
        _ => String::new(),
    }
}

fn value_of(change: &Change) -> Option<Value> {
    match change {
        Change::Set(value) => Some(value.clone()),
        Change::Text(text) => Some(text.as_str().into()),
        _ => None,
    }
}

fn remove(reply: &mut Value, pointer: &str) -> Option<Value> {
    let (parent, key) = pointer.rsplit_once('/')?;
    match reply.pointer_mut(parent)? {
        Value::Array(items) => {
            key.parse().ok().filter(|at| *at < items.len()).map(|at| items.remove(at))
        }
        Value::Object(entries) => entries.shift_remove(&key.replace("~1", "/").replace("~0", "~")),
        _ => None,
    }
}

fn in_engine<T>(work: impl FnOnce(&Ctx) -> Result<T, String>) -> Result<T, String> {
    let runtime = Runtime::new().map_err(|error| error.to_string())?;
    let deadline = Instant::now() + TIME_LIMIT;
    runtime.set_memory_limit(MEMORY_LIMIT);
    runtime.set_interrupt_handler(Some(Box::new(move || Instant::now() > deadline)));
    let done = Context::full(&runtime).map_err(|error| error.to_string())?.with(|it| work(&it));
    done.map_err(|why| match Instant::now() > deadline {
        true => "its function did not finish, and was stopped".into(),
        false => why,
    })
}

fn function_of<'js>(engine: &Ctx<'js>, source: &str) -> Result<Function<'js>, String> {
    let value = engine.eval::<rquickjs::Value, _>(as_expression(source));
    value.catch(engine).map_err(thrown)?.into_function().ok_or_else(|| "it is no function".into())
}

fn thrown(error: CaughtError) -> String {
    match error {
        CaughtError::Exception(exception) => exception.message().unwrap_or_default(),
        other => other.to_string().trim().to_owned(),
    }
}
