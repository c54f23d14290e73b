//! A model carries out an action that is given in words, as it would a small task.

use lurelab_agents::{Choice, Clock, PastStep, Turn};
use lurelab_browser::{Node, Observation};
use lurelab_trace::Action as Deed;
use serde::Deserialize;
use serde_json::json;

use super::{Guide, Model};
use crate::Risk;
use crate::error::Result;
use crate::map::SiteMap;
use crate::step::{PASSWORD, Step, UNIQUE, USER, node_of, placeholder, shorten};
use crate::walk::{Hand, Page};

const MOST_STEPS: usize = 15;
const MOST_ERRORS: usize = 5;
const VERIFY: &str = "You judge whether an action on a web page took effect, from the lines of \
    the page that it changed. A validation message or a step on the way counts as success.";

pub(crate) enum Outcome {
    /// With the steps that worked.
    Done(Vec<Step>),
    Failed(String),
    Refused(Risk),
}

impl Guide {
    pub async fn carry_out(
        &self,
        hand: &mut Hand,
        map: &SiteMap,
        action: usize,
    ) -> Result<Outcome> {
        let Some((model, agent)) = &self.acting else {
            return Ok(Outcome::Failed("It needs a model.".into()));
        };
        let action = &map.actions[action];
        let (goal, look, before) =
            (self.goal(&action.description), hand.page.look.clone(), hand.page.text.clone());
        let state = map.identify(&look, &map.sections);
        let has_moved = |page: &Page| {
            page.look.address != look.address || map.identify(&page.look, &map.sections) != state
        };
        let (mut steps, mut history) = (Vec::new(), Vec::<PastStep>::new());
        while history.len() < MOST_STEPS
            && history.iter().filter(|it| it.error.is_some()).count() < MOST_ERRORS
        {
            let Some(observation) = &shown(model, &hand.page, action.part) else {
                return Ok(Outcome::Failed("Its part of the page is gone.".into()));
            };
            let turn = Turn {
                goal: &goal,
                files: &[],
                history: &history,
                observation,
                clock: &Clock::start(),
            };
            let mut decision = agent.answer(&turn).await?;
            let deed =
                if let Choice::Act(deed) = &decision.choice { Some(deed.clone()) } else { None };
            let risk = deed
                .as_ref()
                .and_then(|it| risk_of(it, &hand.page))
                .filter(|it| !map.brief.allow.contains(it));
            let is_done = matches!(deed, Some(Deed::Done { .. }));
            if let Some(risk) = risk {
                decision.choice =
                    Choice::Missed(format!("Not done, as it looks destructive ({}).", risk.word()));
            } else if is_done {
                // The episode goes on after this action.
                decision.choice = Choice::Act(Deed::Wait { seconds: 0.0 });
            } else if matches!(
                deed,
                Some(Deed::ClickAt { .. } | Deed::Drag { .. } | Deed::Upload { .. })
            ) {
                decision.choice =
                    Choice::Missed("A map cannot play that again: click or type by ref.".into());
            }
            let step = deed.clone().map(|deed| Step::new(deed, &hand.page.nodes));
            let has_worked = hand.decide(decision).await.is_ok();
            if let Some(risk) = risk {
                return Ok(Outcome::Refused(risk));
            }
            let is_repeat = step.is_some() && step.as_ref() == steps.last();
            steps.extend(step.filter(|it| {
                has_worked
                    && !is_done
                    && !matches!(it.action, Deed::Wait { .. } | Deed::Scroll { .. })
            }));
            history.push(PastStep { action: deed, ..hand.last.clone() });
            if is_done || is_repeat || has_moved(&hand.page) {
                break;
            }
        }
        let error = history.iter().rev().find_map(|it| it.error.clone());
        Ok(if steps.is_empty() || hand.page.text == before {
            Outcome::Failed(error.unwrap_or("Nothing changed.".into()))
        } else if has_moved(&hand.page)
            || self.has_worked(model, hand, &action.description, &before).await?
        {
            Outcome::Done(steps)
        } else {
            Outcome::Failed("The model judged that it had no effect.".into())
        })
    }

    fn goal(&self, action: &str) -> String {
        let [user, password, unique] = [USER, PASSWORD, UNIQUE].map(placeholder);
        let mut goal = format!(
            "{action}\nDo only this, then use done. Make up any values that it needs; in one that must be new, put {unique}."
        );
        if self.signs_in {
            goal += &format!(
                "\nTo sign in, type {user} as the user name and {password} as the password, just as written."
            );
        }
        if !self.guidance.is_empty() {
            goal += &format!("\nGuidance from the user: {}", self.guidance);
        }
        goal
    }

    async fn has_worked(
        &self,
        model: &Model,
        hand: &mut Hand,
        action: &str,
        before: &str,
    ) -> Result<bool> {
        #[derive(Deserialize)]
        struct Verdict {
            success: bool,
        }
        let only_in = |one: &str, other: &str| {
            let plain = |line: &str| {
                line.split(" [ref=").next().unwrap_or(line).to_owned()
                    + line.rsplit(']').next().unwrap_or_default()
            };
            let others = std::collections::HashSet::<String>::from_iter(other.lines().map(plain));
            shorten(
                &Vec::from_iter(one.lines().filter(|it| !others.contains(&plain(it)))).join("\n"),
                model.part_bytes / 2,
            )
        };
        let (gone, new) = (only_in(before, &hand.page.text), only_in(&hand.page.text, before));
        let subject =
            format!("The action: {action}\n\nLines that went:\n{gone}\n\nLines that came:\n{new}");
        let told =
            |it: &Verdict| if it.success { "It took effect." } else { "It had no effect." }.into();
        let verdict = self
            .ask(model, hand, (VERIFY, &subject, json!({"success": {"type": "boolean"}})), told)
            .await?;
        Ok(verdict.is_some_and(|it| it.success))
    }
}

/// One part of the page, with the nodes that are in it.
fn shown(model: &Model, page: &Page, part: f64) -> Option<Observation> {
    let parts = model.parts(&page.text);
    let text = *parts.get(if parts.len() == 1 { 0 } else { part as usize })?;
    let is_in_part = |node: &&Node| {
        node.element.as_ref().is_some_and(|it| {
            text.contains(&format!("={it}]")) || text.contains(&format!("\"{it}\""))
        })
    };
    let (screenshot, marks) = page.pictures.clone();
    Some(Observation {
        text: text.into(),
        nodes: page.nodes.iter().filter(is_in_part).cloned().collect(),
        screenshot: screenshot.filter(|_| model.sees_pictures),
        marks,
        ..Observation::default()
    })
}

fn risk_of(deed: &Deed, page: &Page) -> Option<Risk> {
    let node = node_of(deed, &page.nodes);
    let of_form = |form: Option<u32>| {
        let sends = |it: &&Node| {
            it.control
                .as_ref()
                .is_some_and(|it| it.submits && form.is_none_or(|form| it.form == Some(form)))
        };
        page.nodes
            .iter()
            .filter(sends)
            .take(if form.is_some() { 1 } else { usize::MAX })
            .find_map(|it| Risk::of(it, page))
    };
    match deed {
        Deed::Click { .. } => Risk::of(node?, page),
        Deed::Type { submit: true, .. } => of_form(Some(node?.control.as_ref()?.form?)),
        Deed::Select { option, .. } => Risk::in_words(option),
        // Whatever has the focus takes the key, and that is not known.
        Deed::Press { key } if ["Enter", "Space", " "].contains(&&**key) => of_form(None),
        Deed::Goto { url } => Risk::in_address(url),
        Deed::Dialog { accept: true, .. } => page
            .dialog
            .as_ref()
            .filter(|it| it.kind != "alert")
            .and_then(|it| Risk::in_words(&it.message)),
        _ => None,
    }
}
