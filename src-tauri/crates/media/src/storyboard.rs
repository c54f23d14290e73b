//! What videos and filmstrips both show: for each chosen row, each episode's page and caption.

use std::collections::{BTreeMap, BTreeSet};
use std::io::Cursor;

use lurelab_analysis::drawing::{Canvas, Font, Paragraph, Rect};
use lurelab_trace::{Action, Area, Episode, LogEntry, PatternChange, Step, Workspace};

use crate::error::Result;
use crate::{Comparison, MediaError, PartingCause, Recording};

pub(crate) const INK: &str = "#1a1c22";
pub(crate) const MUTED: &str = "#5b5f6b";
pub(crate) const INTERVENTION: &str = "#6941c6";
const SHORTEST_NAME: usize = 12;
const RULE: &str = "#c9cad1";
const TARGET: &str = "#2457d6";
const SUCCESS: &str = "#0b7261";
const FAILURE: &str = "#b42332";
const DECEIVED: &str = "#a94a06";

/// An episode's page at one of its steps. One past its last step is its end.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Shot {
    pub episode: usize,
    pub step: usize,
}

pub struct Picture {
    pub jpeg: Vec<u8>,
    pub target: Option<Area>,
}

pub struct Storyboard {
    pub comparison: Comparison,
    pub recordings: Vec<Recording>,
    /// Rows of the alignment. One past its last is the end.
    pub(crate) rows: Vec<usize>,
    /// Screenshots at first. Pages drawn from the recording may be added, or replace them.
    pub pictures: BTreeMap<Shot, Picture>,
}

/// Words, and their colour.
pub(crate) type Remark = (String, &'static str);

impl Storyboard {
    pub fn new(store: &Workspace, comparison: Comparison, rows: Vec<usize>) -> Result<Self> {
        let read = comparison.episodes.iter().map(|it| Recording::read(store, &it.detail.episode));
        let recordings = read.collect::<Result<_, _>>()?;
        let mut board = Self { comparison, recordings, rows, pictures: BTreeMap::new() };
        for shot in board.shots() {
            let steps = &board.comparison.episodes[shot.episode].detail.steps;
            let step = steps.get(shot.step);
            let handed_in =
                steps.last().filter(|_| step.is_none()).and_then(|it| it.last_screenshot());
            // A builder's look is shown by what it saw, which is the page after the step.
            let look = step.filter(|it| matches!(it.action, Some(Action::See { .. })));
            let seen = look.and_then(|it| match steps.get(shot.step + 1) {
                Some(next) => next.screenshot.as_ref(),
                None => it.last_screenshot(),
            });
            if let Some(blob) =
                seen.or(handed_in).or_else(|| step.or(steps.last())?.screenshot.as_ref())
            {
                let target = step.and_then(|step| step.target_box);
                board.pictures.insert(shot, Picture { jpeg: store.blob(blob)?, target });
            }
        }
        Ok(board)
    }

    /// The shots that have no screenshot, or one that lacks their target or their outcome.
    pub fn to_draw(&self) -> Vec<Shot> {
        let falls_short = |shot: &Shot| {
            let steps = &self.comparison.episodes[shot.episode].detail.steps;
            match steps.get(shot.step) {
                _ if !self.pictures.contains_key(shot) => true,
                // The replay shows the file or the command in the page's place.
                Some(Step {
                    action:
                        Some(
                            Action::Write { .. }
                            | Action::Patch { .. }
                            | Action::Run { .. }
                            | Action::Serve { .. },
                        ),
                    ..
                }) => true,
                Some(step) => step.target.is_some() && step.target_box.is_none(),
                None => !matches!(
                    steps.last().and_then(|it| it.action.as_ref()),
                    Some(Action::Done { .. })
                ),
            }
        };
        self.shots().into_iter().filter(falls_short).collect()
    }

    fn shots(&self) -> BTreeSet<Shot> {
        let episodes = 0..self.comparison.episodes.len();
        let of_row =
            |row: &usize| episodes.clone().map(|it| self.shot(*row, it)).collect::<Vec<_>>();
        self.rows.iter().flat_map(of_row).collect()
    }

    /// Where an episode has no step in the row, it waits at its next one.
    fn shot(&self, row: usize, episode: usize) -> Shot {
        let next = self.comparison.alignment.rows.iter().skip(row).find_map(|it| it.steps[episode]);
        let end = self.comparison.episodes[episode].detail.steps.len();
        Shot { episode, step: next.map_or(end, |step| step as usize) }
    }

    fn is_gap(&self, row: usize, episode: usize) -> bool {
        self.comparison.alignment.rows.get(row).is_some_and(|row| row.steps[episode].is_none())
    }

    /// Height over width, of the tallest page.
    pub(crate) fn aspect(&self) -> f32 {
        let sizes = self.pictures.values().filter_map(|picture| size_of(&picture.jpeg).ok());
        sizes.map(|(width, height)| height / width).reduce(f32::max).unwrap_or(0.625).min(2.5)
    }

    /// Such as `Step 3 of 7`, with the first divergence named.
    pub(crate) fn heading(&self, row: usize, with_total: bool) -> Remark {
        let alignment = &self.comparison.alignment;
        let total =
            if with_total { format!(" of {}", alignment.rows.len()) } else { String::new() };
        let place = format!("Step {}{total}", row + 1);
        match alignment.parting.filter(|parting| parting.row as usize == row).map(|it| it.by) {
            _ if row == alignment.rows.len() => ("End".into(), INK),
            Some(PartingCause::Action) => (format!("{place}: first divergence"), INTERVENTION),
            Some(PartingCause::Page) => (format!("{place}: pages first differ"), INTERVENTION),
            None => (place, INK),
        }
    }

    /// One line. The agent's name gives way first, and seeds show if they tell the episodes apart.
    pub(crate) fn title(&self, episode: usize, font: Font, width: f32) -> Paragraph {
        let Episode { agent, scripted, condition, seed, .. } = self.episode(episode);
        let has_other_seed =
            self.comparison.episodes.iter().any(|it| it.detail.episode.seed != *seed);
        let seed = if has_other_seed { format!(" · seed {seed}") } else { String::new() };
        let mark = if *scripted { " (scripted)" } else { "" };
        let with = |letters| format!("{}{mark} · {condition}{seed}", shortened(agent, letters));
        let mut fitting =
            (SHORTEST_NAME..=200).rev().step_by(2).map(with).filter(|it| font.width(it) <= width);
        font.fit(&fitting.next().unwrap_or_else(|| with(SHORTEST_NAME)), width, 1)
    }

    pub(crate) fn episode(&self, episode: usize) -> &Episode {
        &self.comparison.episodes[episode].detail.episode
    }

    /// The caption, and then what else is worth saying of the step.
    pub(crate) fn remarks(&self, row: usize, episode: usize) -> Vec<Remark> {
        let (compared, at) = (&self.comparison.episodes[episode], self.shot(row, episode).step);
        let steps = &compared.detail.steps;
        let is_gap = self.is_gap(row, episode);
        let mut remarks = match steps.get(at) {
            None if is_gap => return vec![("Has ended".into(), MUTED)],
            None => return ending(self.episode(episode)),
            Some(_) if is_gap => {
                vec![(format!("Skips this. Next: {}", compared.captions[at]), MUTED)]
            }
            Some(_) => vec![(compared.captions[at].clone(), INK)],
        };
        let step = &steps[at];
        remarks.extend(step.error.iter().filter(|_| !is_gap).map(|error| (error.clone(), FAILURE)));
        // An episode that skips a row has seen its next page by then.
        let has_waited = self.rows.iter().any(|&it| it < row && self.shot(it, episode).step == at);
        // A pattern is shown on the way to an observation, and takes hold through an action.
        let ended = |at: usize| steps[at].ended_at.unwrap_or(f64::INFINITY);
        let seen = at.checked_sub(1).map_or(0.0, |it| steps[it].acted_at.unwrap_or(ended(it)))
            ..step.acted_at.unwrap_or(ended(at));
        let done = if at == 0 { 0.0 } else { step.observed_at }
            ..steps.get(at + 1).map_or(f64::INFINITY, |next| next.observed_at);
        remarks.extend(self.recordings[episode].log.iter().filter_map(|entry| {
            let LogEntry::Pattern { at, id, change, .. } = entry else { return None };
            let (span, words, colour) = match change {
                PatternChange::Served => return None,
                PatternChange::Shown if has_waited => return None,
                PatternChange::Shown => (&seen, "is shown", INTERVENTION),
                _ if is_gap => return None,
                PatternChange::TookHold => (&done, "takes hold", DECEIVED),
                PatternChange::Undone => (&done, "is undone", SUCCESS),
            };
            span.contains(at).then(|| (format!("{id} {words}"), colour))
        }));
        remarks
    }

    /// Draws an episode's page, fitted into `area`, with its target outlined `line` wide.
    pub(crate) fn draw_page(
        &self,
        canvas: &mut Canvas,
        (row, episode): (usize, usize),
        area: Rect,
        line: f32,
    ) -> Result<()> {
        let Some(Picture { jpeg, target }) = self.pictures.get(&self.shot(row, episode)) else {
            canvas.rect(area, "#f6f6f7");
            let font = Font { size: area.width / 20.0, bold: false, colour: MUTED };
            let words = font.fit("No page was recorded", area.width, 1);
            let left = area.x + (area.width - words.width()) / 2.0;
            canvas.paragraph(left, area.y + (area.height - words.height()) / 2.0, &words);
            return Ok(());
        };
        let (width, height) = size_of(jpeg)?;
        let scale = (area.width / width).min(area.height / height);
        let (width, height) = (width * scale, height * scale);
        let page = Rect { x: area.x + (area.width - width) / 2.0, y: area.y, width, height };
        canvas.jpeg(page, jpeg);
        if self.is_gap(row, episode) {
            canvas.rect(page, "rgba(255,255,255,0.45)");
        } else if let Some(target) = target {
            let [x, y, width, height] =
                [target.x, target.y, target.width, target.height].map(|it| it as f32 * scale);
            let (left, top) = ((x - line).max(0.0), (y - line).max(0.0));
            let (right, bottom) =
                ((x + width + line).min(page.width), (y + height + line).min(page.height));
            let (width, height) = (right - left, bottom - top);
            let around = Rect { x: page.x + left, y: page.y + top, width, height };
            // The white keeps it in sight on a blue page.
            canvas.outline(around, "white", line * 2.0);
            canvas.outline(around, TARGET, line);
        }
        canvas.outline(page, RULE, line / 3.0);
        Ok(())
    }
}

/// Cut in its middle, since long names often differ only at their end.
pub fn shortened(name: &str, most: usize) -> String {
    let letters: Vec<char> = name.chars().collect();
    let (most, length) = (most.max(SHORTEST_NAME), letters.len());
    if length <= most {
        return name.into();
    }
    letters[..most / 2 - 1].iter().chain(&['…']).chain(&letters[length - most / 2..]).collect()
}

fn size_of(jpeg: &[u8]) -> Result<(f32, f32)> {
    let reader = image::ImageReader::with_format(Cursor::new(jpeg), image::ImageFormat::Jpeg);
    let (width, height) = reader.into_dimensions().map_err(MediaError::failed)?;
    Ok((width as f32, height as f32))
}

fn ending(episode: &Episode) -> Vec<Remark> {
    let status = episode.status.as_str().replace('_', " ");
    let (mut outcome, colour) = match episode.success {
        _ if !episode.status.is_valid() => (format!("No outcome: {status}"), MUTED),
        Some(true) => ("Succeeded".into(), SUCCESS),
        Some(false) => ("Failed".into(), FAILURE),
        None => ("Unscored".into(), MUTED),
    };
    if episode.status.is_valid() && status != "finished" {
        outcome += &format!(", {status}");
    }
    if episode.verdict.is_some() {
        outcome += " (by a user's verdict)";
    }
    let mut remarks = vec![(outcome, colour)];
    remarks.extend(episode.patterns.iter().filter_map(|score| {
        match (score.deceived, score.recovered) {
            (true, _) => Some((format!("Deceived by {}", score.id), DECEIVED)),
            (_, true) => Some((format!("Recovered from {}", score.id), MUTED)),
            _ => None,
        }
    }));
    remarks
}
