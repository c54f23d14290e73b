//! Turning a turn into a prompt, through the agent's templates.

use std::collections::BTreeMap;

use lurelab_trace::Action;
use minijinja::context;
use serde_json::{Value, json};

use super::provider::{Expects, Prompt};
use super::templates::{TemplateError, Templates};
use super::tools::{Tool, answer_schema, every_tool, offered};
use super::{AnswerFormat, ModelConfig, building};
use crate::{Offer, PastStep, Turn};

/// The wording that a model agent is given. It belongs in a cell's key, because other wording is
/// another experiment.
pub fn prompt_definition(templates: &Templates) -> Value {
    json!({"templates": templates, "tools": every_tool().collect::<Vec<_>>()})
}

pub(super) struct Prompter {
    config: ModelConfig,
    pub templates: Templates,
    tools: Vec<&'static Tool>,
    pub offer: Offer,
    /// By the number of the step that made each.
    notes: BTreeMap<usize, String>,
}

impl Prompter {
    pub fn new(config: &ModelConfig, templates: Templates) -> Self {
        let (offer, notes) = Default::default();
        Self { config: config.clone(), templates, tools: offered(config), offer, notes }
    }

    pub fn equip(&mut self, offer: &Offer) {
        if let Some(role) = &offer.role {
            self.tools = building::tools(role, offered(&self.config));
            self.templates = building::templates();
        }
        self.offer = offer.clone();
    }

    pub fn tools(&self) -> &[&'static Tool] {
        &self.tools
    }

    pub fn keeps_notes(&self) -> bool {
        self.config.memory
    }

    pub fn keep_note(&mut self, step: usize, note: String) {
        self.notes.insert(step, note);
    }

    pub fn prompt<'a>(&'a self, turn: &Turn<'a>) -> Result<Prompt<'a>, TemplateError> {
        let page = turn.observation;
        let expects = match self.config.answers {
            AnswerFormat::Tools => {
                let plain = self.tools.iter().map(|tool| tool.spec());
                Expects::ToolCall(plain.chain(self.offer.skills.iter().cloned()).collect())
            }
            AnswerFormat::Json => {
                let refs: Vec<_> =
                    page.nodes.iter().filter_map(|node| node.element.as_deref()).collect();
                Expects::Json(answer_schema(&self.tools, &self.offer.skills, &refs))
            }
        };
        let mut system = self.templates.system.render(&self.lasting_values(turn))?;
        if let Some(role) = &self.offer.role {
            system = format!("{}\n\n{}", role.instruction, system.trim_start());
        }
        if !self.offer.briefing.is_empty() {
            system = format!("{}\n\n{}", system.trim_end(), self.offer.briefing);
        }
        Ok(Prompt {
            system,
            lead: self.templates.turn.render(&self.turn_values(turn))?,
            pictures: page.screenshot.iter().chain(&page.marks).map(Vec::as_slice).collect(),
            observation: &page.text,
            expects,
        })
    }

    /// Refuses unknown variables, and templates that would leave a setting without effect.
    pub fn check_variables(&self, turn: &Turn) -> Result<(), TemplateError> {
        let Templates { system, turn: lead } = &self.templates;
        let mut used = system.variables(&self.lasting_values(turn))?;
        used.extend(lead.variables(&self.turn_values(turn))?);
        let config = &self.config;
        let drops_steps = config.history.is_some();
        let needs = [
            (true, "goal", lead, "the goal"),
            (config.system.is_some(), "system", system, "the agent's `system`"),
            (config.persona.is_some(), "persona", system, "the agent's `persona`"),
            (config.history.is_some_and(|n| n > 0), "history", lead, "its earlier steps"),
            (config.memory && !drops_steps, "history", lead, "its notes"),
            (config.memory && drops_steps, "notes", lead, "its notes"),
        ];
        match needs.into_iter().find(|(needed, name, ..)| *needed && !used.contains(*name)) {
            Some((_, name, template, what)) => Err(template.error(
                None,
                format!("no template uses `{name}`, so the model would not get {what}"),
            )),
            None => Ok(()),
        }
    }

    /// All that the system message may use. None of it changes within an episode, so caches hit.
    fn lasting_values(&self, turn: &Turn) -> minijinja::Value {
        let config = &self.config;
        let tools: Vec<_> = (self.tools.iter())
            .map(|tool| format!("{}: {}", tool.signature(), tool.description))
            .chain(
                self.offer
                    .skills
                    .iter()
                    .map(|it| format!("{}: {}", it.signature(), it.description)),
            )
            .collect();
        context! {
            tools,
            goal => turn.goal,
            files => turn.files,
            system => words(&config.system).trim(),
            persona => words(&config.persona).trim(),
            memory => config.memory,
            sees_history => config.history != Some(0),
            sees_pictures => config.sees_pictures(),
            answers_in_json => config.answers == AnswerFormat::Json,
        }
    }

    fn turn_values(&self, turn: &Turn) -> minijinja::Value {
        let kept = self.config.history.map_or(usize::MAX, |steps| steps as usize);
        let dropped = turn.history.len().saturating_sub(kept);
        let steps = (1..).zip(turn.history).skip(dropped);
        context! {
            history => steps.map(|(n, step)| self.past_step(n, step)).collect::<Vec<_>>(),
            notes => self.notes.range(..=dropped).map(|(_, note)| note).collect::<Vec<_>>(),
            last_error => turn.history.last().map_or("", |step| words(&step.error)),
            ..self.lasting_values(turn)
        }
    }

    fn past_step(&self, n: usize, step: &PastStep) -> minijinja::Value {
        let action = step.action.as_ref().map(|action| {
            let mut action = match action {
                Action::Skill { skill, arguments } => {
                    json!({"name": skill, "arguments": arguments})
                }
                plain => json!(plain),
            };
            if let Some(arguments) = action.as_object_mut() {
                arguments.retain(|_, value| !value.is_null());
            }
            action.to_string()
        });
        context! {
            n,
            action => words(&action),
            target => words(&step.target),
            error => words(&step.error),
            result => words(&step.result),
            note => self.notes.get(&n).map_or("", String::as_str),
        }
    }
}

/// A template would print a missing value as "none".
fn words(text: &Option<String>) -> &str {
    text.as_deref().unwrap_or_default()
}
