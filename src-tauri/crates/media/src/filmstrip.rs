//! Chosen steps as a figure for a paper: a row of pages for each episode.

use std::collections::BTreeSet;

use lurelab_analysis::drawing::{Anchor, Canvas, Font, Paragraph, Rect};

use crate::error::Result;
use crate::storyboard::{INK, MUTED};
use crate::{Alignment, MediaError, Storyboard};

/// Seven inches, the width of two columns, in pixels of 3/4 point.
const WIDTH: f32 = 672.0;
const MARGIN: f32 = 2.0;
const GAP: f32 = 8.0;
const SIZE: f32 = 9.0;
const MOST_STEPS: usize = 48;
const MOST_COLUMNS: usize = 8;

/// The rows that a list such as `1,3,5-7,end` names. Without one: the steps around the first
/// divergence, or else some from start to end.
pub fn pick_rows(alignment: &Alignment, list: Option<&str>) -> Result<Vec<usize>> {
    let end = alignment.rows.len();
    let Some(list) = list.filter(|list| !list.trim().is_empty()) else {
        let picked: BTreeSet<usize> = match alignment.parting.map(|it| it.row as usize) {
            Some(row) => (row.saturating_sub(1)..=(row + 1).min(end)).chain([end]).collect(),
            None => (0..8).map(|part| (part * end).div_ceil(7)).collect(),
        };
        return Ok(picked.into_iter().collect());
    };
    let row = |word: &str| match word.parse::<usize>() {
        _ if word.eq_ignore_ascii_case("end") => Ok(end),
        Ok(number) if (1..=end).contains(&number) => Ok(number - 1),
        _ => Err(MediaError::BadInput(format!(
            "`{word}` is no step: there are 1 to {end} and `end`, as in `1,3-5,end`"
        ))),
    };
    let list = list.replace(['–', '−'], "-");
    let list = list.split('-').map(str::trim).collect::<Vec<_>>().join("-");
    let mut rows = BTreeSet::new();
    for item in list.split([',', ';', ' ']).map(str::trim).filter(|item| !item.is_empty()) {
        let (first, last) = item.split_once('-').unwrap_or((item, item));
        let (first, last) = (row(first)?, row(last)?);
        rows.extend(first.min(last)..=first.max(last));
    }
    if !(1..=MOST_STEPS).contains(&rows.len()) {
        let message = format!("a filmstrip holds 1 to {MOST_STEPS} steps, not {}", rows.len());
        return Err(MediaError::BadInput(message));
    }
    Ok(rows.into_iter().collect())
}

/// The figure as SVG, with up to `columns` steps beside each other.
pub fn draw_filmstrip(board: &Storyboard, columns: usize) -> Result<String> {
    if !(1..=MOST_COLUMNS).contains(&columns) {
        return Err(MediaError::BadInput(format!("a filmstrip has 1 to {MOST_COLUMNS} columns")));
    }
    let (columns, inner) = (columns.min(board.rows.len()).max(1), WIDTH - 2.0 * MARGIN);
    let width = (inner + GAP) / columns as f32 - GAP;
    let left = |column: usize| MARGIN + column as f32 * (width + GAP);
    let font = |bold, colour| Font { size: SIZE, bold, colour };
    let (episodes, aspect) = (board.comparison.episodes.len(), board.aspect());
    let (mut canvas, mut y) = (Canvas::default(), MARGIN);

    let goal = |episode| format!("Goal: {}", board.episode(episode).goal);
    let is_one_goal = (1..episodes).all(|episode| goal(episode) == goal(0));
    if episodes == 1 {
        y = canvas.paragraph(MARGIN, y, &board.title(0, font(true, INK), inner));
    }
    if is_one_goal {
        y = canvas.paragraph(MARGIN, y, &font(false, MUTED).fit(&goal(0), inner, 3)) + GAP / 2.0;
    }
    for band in board.rows.chunks(columns) {
        let top = y;
        for (column, row) in band.iter().enumerate() {
            let (heading, colour) = board.heading(*row, false);
            let heading = font(true, colour).fit(&heading, width, 3);
            y = y.max(canvas.paragraph(left(column), top, &heading) + 2.0);
        }
        for episode in 0..episodes {
            if episodes > 1 {
                let title = board.title(episode, font(false, INK), inner - GAP);
                let height = title.height() + 3.0;
                canvas.rect(Rect { x: MARGIN, y, width: inner, height }, "#ececef");
                canvas.text(
                    MARGIN + 3.0,
                    y + 2.0,
                    Anchor::Start,
                    title.font,
                    &title.lines.concat(),
                );
                y += height + 3.0;
            }
            if !is_one_goal {
                y = canvas.paragraph(MARGIN, y, &font(false, MUTED).fit(&goal(episode), inner, 2))
                    + 2.0;
            }
            let top = y;
            for (column, row) in band.iter().enumerate() {
                let area = Rect { x: left(column), y: top, width, height: width * aspect };
                board.draw_page(&mut canvas, (*row, episode), area, 1.4)?;
                let remarks = board.remarks(*row, episode).into_iter();
                let remarks =
                    remarks.map(|(words, colour)| font(false, colour).fit(&words, width, 4));
                let below = |y, remark: Paragraph| canvas.paragraph(area.x, y, &remark);
                y = y.max(remarks.fold(top + area.height + 3.0, below) + GAP / 2.0);
            }
        }
        y += GAP / 2.0;
    }
    Ok(canvas.finish(WIDTH, y - GAP + MARGIN, "Filmstrip"))
}
