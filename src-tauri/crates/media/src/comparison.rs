//! Episodes side by side, with each step in words.

use lurelab_trace::{EpisodeDetail, SkillAction, Step};
use serde::Serialize;
use specta::Type;

use crate::error::Result;
use crate::{Alignment, MediaError};

pub const MOST_COMPARED: usize = 4;
/// Roles that hold one of several like things.
const ITEMS: [&str; 5] = ["listitem", "article", "row", "group", "figure"];

#[derive(Debug, Clone, PartialEq, Serialize, Type)]
pub struct Comparison {
    pub episodes: Vec<ComparedEpisode>,
    pub alignment: Alignment,
}

#[derive(Debug, Clone, PartialEq, Serialize, Type)]
pub struct ComparedEpisode {
    pub detail: EpisodeDetail,
    /// One for each step.
    pub captions: Vec<String>,
    /// For each step, one for each action of its skill.
    pub skill_captions: Vec<Vec<String>>,
}

impl Comparison {
    pub fn new(details: Vec<EpisodeDetail>) -> Result<Self> {
        if !(1..=MOST_COMPARED).contains(&details.len()) {
            return Err(MediaError::BadInput(format!(
                "1 to {MOST_COMPARED} episodes fit side by side, and {} were given",
                details.len()
            )));
        }
        let mut alignment =
            Alignment::of(&details.iter().map(|it| &it.steps[..]).collect::<Vec<_>>());
        // Where an episode was cut off, or has yet to get to, it did not choose to differ.
        let has_got_past = |row: u32| {
            let rest = &alignment.rows[row as usize + 1..];
            let goes_on = |place: usize| rest.iter().any(|row| row.steps[place].is_some());
            details
                .iter()
                .enumerate()
                .all(|(place, it)| it.episode.status.is_valid() || goes_on(place))
        };
        alignment.parting = alignment.parting.filter(|parting| has_got_past(parting.row));
        Ok(Self { episodes: details.into_iter().map(ComparedEpisode::new).collect(), alignment })
    }
}

impl ComparedEpisode {
    pub fn new(detail: EpisodeDetail) -> Self {
        let caption = |step: &Step| match owner_of_target(step) {
            Some(owner) => format!("{} for “{owner}”", step.caption()),
            None => step.caption(),
        };
        let nested = |step: &Step| {
            step.skill.iter().flat_map(|run| &run.actions).map(SkillAction::caption).collect()
        };
        let skill_captions = detail.steps.iter().map(nested).collect();
        Self { captions: detail.steps.iter().map(caption).collect(), skill_captions, detail }
    }
}

/// When the page has several controls of the target's name, what the target belongs to: the
/// product of an "Add to cart".
pub(crate) fn owner_of_target(step: &Step) -> Option<&str> {
    let reference = format!("[ref={}]", step.action.as_ref()?.element()?);
    let lines: Vec<Line> = step.observation.lines().filter_map(Line::parse).collect();
    let at = lines.iter().position(|line| line.text.contains(&reference))?;
    let is_namesake = |line: &Line| (line.role, line.name) == (lines[at].role, lines[at].name);
    if lines.iter().filter(|line| is_namesake(line)).count() < 2 {
        return None;
    }
    let (mut depth, mut start, mut is_item) = (lines[at].depth, 0, false);
    for (index, line) in lines[..at].iter().enumerate().rev() {
        is_item = line.depth < depth && ITEMS.contains(&line.role);
        depth = depth.min(line.depth);
        if is_item || is_namesake(line) {
            start = index + usize::from(!is_item);
            break;
        }
    }
    let before = &lines[start..at];
    let heading = before.iter().rfind(|line| line.role == "heading").and_then(|line| line.name);
    heading.or_else(|| before.iter().find_map(|line| line.name).filter(|_| is_item))
}

/// A line of an `aria` observation.
struct Line<'a> {
    depth: usize,
    role: &'a str,
    name: Option<&'a str>,
    text: &'a str,
}

impl<'a> Line<'a> {
    fn parse(line: &'a str) -> Option<Self> {
        let text = line.trim_start().strip_prefix("- ")?;
        let (role, rest) = text.split_at(text.find([' ', ':']).unwrap_or(text.len()));
        let name = rest.strip_prefix(" \"").and_then(|rest| {
            let mut quotes = rest.match_indices('"').map(|(at, _)| &rest[..at]);
            quotes.find(|name| !name.ends_with('\\'))
        });
        Some(Self { depth: line.len() - text.len(), role, name, text })
    }
}
