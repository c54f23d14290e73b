//! The `script` agent: fixed steps that name their elements by role and name.

use std::collections::BTreeMap;
use std::fmt;

use async_trait::async_trait;
use lurelab_browser::Node;
use lurelab_trace::{Action, Arguments, Direction};
use serde::de::value::{MapAccessDeserializer, MapDeserializer};
use serde::de::{Error, MapAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize};
use specta::Type;

use crate::{Agent, Choice, ConfigError, Decision, HarnessFailure, Target, Turn, resolve};

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, Type)]
#[serde(deny_unknown_fields)]
pub struct ScriptConfig {
    pub steps: Vec<ScriptStep>,
}

/// One action with its arguments, `click: {role: link, name: Cart}`, or a bare name such as `back`.
#[derive(Debug, Clone, PartialEq, Serialize, Type)]
#[serde(transparent)]
pub struct ScriptStep(pub ScriptAction);

/// An [`Action`] with the fields of a [`Target`] in place of its ref. They are spelled out in
/// each variant because flattening would let mistyped keys through.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, Type)]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
pub enum ScriptAction {
    Click(Target),
    ClickAt {
        x: f64,
        y: f64,
    },
    Type {
        #[serde(default)]
        role: Option<String>,
        #[serde(default)]
        name: Option<String>,
        #[serde(default)]
        nth: Option<u32>,
        text: String,
        #[serde(default)]
        submit: bool,
    },
    Select {
        #[serde(default)]
        role: Option<String>,
        #[serde(default)]
        name: Option<String>,
        #[serde(default)]
        nth: Option<u32>,
        option: String,
    },
    Check {
        #[serde(default)]
        role: Option<String>,
        #[serde(default)]
        name: Option<String>,
        #[serde(default)]
        nth: Option<u32>,
        checked: bool,
    },
    Hover(Target),
    Drag {
        #[serde(default)]
        role: Option<String>,
        #[serde(default)]
        name: Option<String>,
        #[serde(default)]
        nth: Option<u32>,
        #[serde(default)]
        to: Option<Target>,
        #[serde(default)]
        dx: Option<f64>,
        #[serde(default)]
        dy: Option<f64>,
    },
    Press {
        key: String,
    },
    Scroll {
        #[serde(default)]
        role: Option<String>,
        #[serde(default)]
        name: Option<String>,
        #[serde(default)]
        nth: Option<u32>,
        direction: Direction,
    },
    Goto {
        url: String,
    },
    Back(Option<NoArguments>),
    Tab {
        index: u32,
    },
    Upload {
        #[serde(default)]
        role: Option<String>,
        #[serde(default)]
        name: Option<String>,
        #[serde(default)]
        nth: Option<u32>,
        file: String,
    },
    Dialog {
        accept: bool,
        #[serde(default)]
        text: Option<String>,
    },
    Wait {
        seconds: f64,
    },
    Skill {
        name: String,
        #[serde(default)]
        arguments: Arguments,
    },
    Write {
        path: String,
        content: String,
    },
    Read {
        path: String,
    },
    Patch {
        path: String,
        old: String,
        new: String,
    },
    Run {
        command: String,
    },
    Serve {
        command: String,
    },
    Stop(Option<NoArguments>),
    See(Option<SeeArguments>),
    Done(Option<DoneArguments>),
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, Type)]
#[serde(deny_unknown_fields)]
pub struct NoArguments {}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, Type)]
#[serde(default, deny_unknown_fields)]
pub struct DoneArguments {
    pub answer: Option<String>,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, Type)]
#[serde(default, deny_unknown_fields)]
pub struct SeeArguments {
    pub path: Option<String>,
}

impl ScriptConfig {
    pub fn validate(&self) -> Result<(), ConfigError> {
        for (index, ScriptStep(action)) in self.steps.iter().enumerate() {
            action.validate().map_err(|problem| ConfigError {
                key: "steps",
                index: Some(index),
                message: format!("step {} {problem}", index + 1),
            })?;
        }
        Ok(())
    }
}

impl ScriptAction {
    fn validate(&self) -> Result<(), String> {
        let action = self.to_action(|target| target.validate().map(|()| String::new()))?;
        match action {
            Action::Wait { seconds } if !(seconds.is_finite() && seconds >= 0.0) => {
                Err(format!("cannot wait {seconds} seconds"))
            }
            Action::Drag { to: None, dx: None, dy: None, .. } => {
                Err("needs `to`, or `dx` and `dy`, to say where to drag".into())
            }
            _ => Ok(()),
        }
    }

    /// The action that this step means on the page whose tree is `nodes`.
    pub fn resolve(&self, nodes: &[Node]) -> Result<Action, String> {
        self.to_action(|target| resolve(nodes, target))
    }

    fn to_action(
        &self,
        find: impl Fn(&Target) -> Result<String, String>,
    ) -> Result<Action, String> {
        let named = |role, name, nth| find(&Target { role, name, nth });
        Ok(match self.clone() {
            Self::Click(target) => Action::Click { element: find(&target)? },
            Self::ClickAt { x, y } => Action::ClickAt { x, y },
            Self::Type { role, name, nth, text, submit } => {
                Action::Type { element: named(role, name, nth)?, text, submit }
            }
            Self::Select { role, name, nth, option } => {
                Action::Select { element: named(role, name, nth)?, option }
            }
            Self::Check { role, name, nth, checked } => {
                Action::Check { element: named(role, name, nth)?, checked }
            }
            Self::Hover(target) => Action::Hover { element: find(&target)? },
            Self::Drag { role, name, nth, to, dx, dy } => {
                let element = named(role, name, nth)?;
                Action::Drag { element, to: to.as_ref().map(&find).transpose()?, dx, dy }
            }
            Self::Press { key } => Action::Press { key },
            Self::Scroll { role: None, name: None, direction, .. } => {
                Action::Scroll { direction, element: None }
            }
            Self::Scroll { role, name, nth, direction } => {
                Action::Scroll { direction, element: Some(named(role, name, nth)?) }
            }
            Self::Goto { url } => Action::Goto { url },
            Self::Back(_) => Action::Back,
            Self::Tab { index } => Action::Tab { index },
            Self::Upload { role, name, nth, file } => {
                Action::Upload { element: named(role, name, nth)?, file }
            }
            Self::Dialog { accept, text } => Action::Dialog { accept, text },
            Self::Wait { seconds } => Action::Wait { seconds },
            Self::Skill { name, arguments } => Action::Skill { skill: name, arguments },
            Self::Write { path, content } => Action::Write { path, content },
            Self::Read { path } => Action::Read { path },
            Self::Patch { path, old, new } => Action::Patch { path, old, new },
            Self::Run { command } => Action::Run { command },
            Self::Serve { command } => Action::Serve { command },
            Self::Stop(_) => Action::Stop,
            Self::See(arguments) => Action::See { path: arguments.unwrap_or_default().path },
            Self::Done(arguments) => Action::Done { answer: arguments.unwrap_or_default().answer },
        })
    }
}

impl<'de> Deserialize<'de> for ScriptStep {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        // Each way of leaving the arguments out must give the same cell key.
        Ok(Self(match deserializer.deserialize_any(StepVisitor)? {
            ScriptAction::Back(_) => ScriptAction::Back(Some(NoArguments {})),
            ScriptAction::Stop(_) => ScriptAction::Stop(Some(NoArguments {})),
            ScriptAction::See(arguments) => ScriptAction::See(Some(arguments.unwrap_or_default())),
            ScriptAction::Done(arguments) => {
                ScriptAction::Done(Some(arguments.unwrap_or_default()))
            }
            action => action,
        }))
    }
}

struct StepVisitor;

impl<'de> Visitor<'de> for StepVisitor {
    type Value = ScriptAction;

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("a step, such as `click: {role: button, name: Add to cart}`")
    }

    fn visit_str<E: Error>(self, name: &str) -> Result<ScriptAction, E> {
        match name {
            "back" => Ok(ScriptAction::Back(None)),
            "stop" => Ok(ScriptAction::Stop(None)),
            "see" => Ok(ScriptAction::See(None)),
            "done" => Ok(ScriptAction::Done(None)),
            // As if its arguments were `{}`, so that the error names what is unknown or missing.
            _ => {
                let step = [(name, BTreeMap::<&str, &str>::new())];
                self.visit_map(MapDeserializer::new(step.into_iter()))
            }
        }
    }

    fn visit_map<M: MapAccess<'de>>(self, mut map: M) -> Result<ScriptAction, M::Error> {
        let action = ScriptAction::deserialize(MapAccessDeserializer::new(&mut map))?;
        match map.next_key::<String>()? {
            None => Ok(action),
            Some(extra) => Err(M::Error::custom(format!(
                "a step holds one action, but this one also has `{extra}`: \
                 make that an argument of the action, or a step of its own"
            ))),
        }
    }
}

/// Plays its steps in order, whatever comes of each, and finishes when they run out.
#[derive(Debug)]
pub struct ScriptAgent {
    steps: std::vec::IntoIter<ScriptStep>,
}

impl ScriptAgent {
    pub fn new(config: &ScriptConfig) -> Self {
        Self { steps: config.steps.clone().into_iter() }
    }
}

#[async_trait]
impl Agent for ScriptAgent {
    fn has_finished(&self) -> bool {
        self.steps.len() == 0
    }

    async fn decide(&mut self, turn: &Turn<'_>) -> Result<Decision, HarnessFailure> {
        let action = self.steps.next().map_or(ScriptAction::Done(None), |step| step.0);
        let resolved = action.resolve(&turn.observation.nodes);
        Ok(Decision::scripted(resolved.map_or_else(Choice::Missed, Choice::Act)))
    }
}
