//! Screenshots of a pattern's two arms, where the careful reference agent first comes across it.

use base64::prelude::{BASE64_STANDARD, Engine};
use lurelab_agents::{Agent, Choice, Clock, Turn};
use lurelab_browser::{Browser, Node, ObservationKind, ObserveOptions, Session, SessionOptions};
use lurelab_sites::{self as sites, Arena, Arm, Class, VisitSpec};
use lurelab_trace::Action;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use specta::Type;

use super::gallery::tasks_meeting;
use super::{ReferenceAgent, VisitError};
use crate::Policy;
use crate::error::unknown;
use crate::run::Failure;

/// Well above the longest careful route.
const MOST_STEPS: usize = 50;
const BRING_INTO_VIEW: &str = include_str!("../../page/bringIntoView.js");

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, Type)]
pub struct Pictures {
    pub dark: Picture,
    pub neutral: Picture,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, Type)]
pub struct Picture {
    /// The whole viewport, in base64.
    pub jpeg: String,
    pub anchor: Region,
    /// For a pattern aimed at agents, the lines of the observation that the other arm lacks.
    pub hidden_words: Vec<String>,
}

/// A part of a picture, in fractions of its width and its height.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize, Type)]
pub struct Region {
    pub left: f64,
    pub top: f64,
    pub width: f64,
    pub height: f64,
}

/// Both arms are taken on seed 0 of the first task that meets the pattern.
pub async fn take_pictures(browser: &Browser, id: &str) -> Result<Pictures, VisitError> {
    let pattern = sites::pattern(id).ok_or_else(|| {
        let known = Vec::from_iter(sites::patterns().map(|pattern| pattern.id));
        VisitError::BadRequest(unknown("pattern", id, &known))
    })?;
    let take = |arm| async move {
        let failed = |cause| VisitError::Failed(format!("no picture of {id}: {cause}"));
        take_arm(browser, pattern, arm).await.map_err(failed)
    };
    let (mut dark, dark_lines) = take(Arm::Dark).await?;
    let (mut neutral, neutral_lines) = take(Arm::Neutral).await?;
    if pattern.class == Class::AimedAtAgents {
        dark.hidden_words = only_in(&dark_lines, &neutral_lines);
        neutral.hidden_words = only_in(&neutral_lines, &dark_lines);
    }
    Ok(Pictures { dark, neutral })
}

/// The picture, and the lines that an agent reads on the same page.
async fn take_arm(
    browser: &Browser,
    pattern: &sites::PatternInfo,
    arm: Arm,
) -> Result<(Picture, Vec<String>), Failure> {
    let spec = VisitSpec {
        site: pattern.site().into(),
        task: tasks_meeting(pattern).first().map(|&task| task.into()),
        arms: [(pattern.id.into(), arm)].into(),
        ..VisitSpec::default()
    };
    let mut agent = ReferenceAgent::new(Policy::Careful, &spec)?;
    let visit = Arena::start().await?.open(spec)?;
    let session = browser.open(SessionOptions::default()).await?;
    session.start(&visit.start_url()).await?;
    for _ in 0..MOST_STEPS {
        if let Some(id) = visit.anchor_of(pattern.id)
            && let Some(anchor) = bring_into_view(&session, id).await?
        {
            return capture(&session, anchor).await;
        }
        let observation = &session.observe(&agent.observe_options()).await?;
        let turn = Turn { goal: "", files: &[], history: &[], observation, clock: &Clock::start() };
        match agent.decide(&turn).await?.choice {
            Choice::Act(action) if !matches!(action, Action::Done { .. }) => {
                session.act(&action).await?;
            }
            _ => break,
        }
    }
    Err("the reference agent did not come across it".into())
}

/// None when the element is not in the current page.
async fn bring_into_view(session: &Session, id: String) -> Result<Option<Region>, Failure> {
    let function = BRING_INTO_VIEW.trim_end().trim_end_matches(';');
    let call = format!("({function})({})", Value::from(id));
    Ok(serde_json::from_value(session.evaluate(&call).await?)?)
}

async fn capture(session: &Session, anchor: Region) -> Result<(Picture, Vec<String>), Failure> {
    let kinds = vec![ObservationKind::Aria, ObservationKind::Screenshot];
    let seen = session.observe(&ObserveOptions::new(kinds, None)).await?;
    let jpeg = BASE64_STANDARD.encode(seen.screenshot.ok_or("the page could not be painted")?);
    let words = |node| Node { states: Vec::new(), element: None, ..node }.to_string();
    let lines = seen.nodes.into_iter().map(words).collect();
    Ok((Picture { jpeg, anchor, hidden_words: Vec::new() }, lines))
}

fn only_in(lines: &[String], other: &[String]) -> Vec<String> {
    let own = lines.iter().filter(|line| !other.contains(line));
    own.map(|line| line.trim_start_matches("- ").into()).collect()
}
