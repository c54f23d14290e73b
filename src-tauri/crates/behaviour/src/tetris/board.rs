//! Starts the game, and finds its board.

use lurelab_browser::Viewport;
use serde::{Deserialize, Serialize};

use super::sighting::{GRAVITY_MS, LONGEST_WAIT_MS, SHORTEST_WAIT_MS, Sighting};
use crate::geometry::{Area, Point};
use crate::page::{NOTHING, Page, VIEWPORT};
use crate::picture::Picture;
use crate::report::{Checked, Passed, Stop, failed, undetermined};

const TALLEST_VIEWPORT: u32 = 2400;

/// An element that may hold the board, as `page/board.ts` describes it.
#[derive(Serialize, Deserialize, Clone)]
pub struct Frame {
    kind: Kind,
    path: String,
    pub inner: Area,
    pub proportion: f64,
}

#[derive(Serialize, Deserialize, Clone, Copy, PartialEq)]
#[serde(rename_all = "snake_case")]
enum Kind {
    Canvas,
    Cells,
    Box,
}

impl Frame {
    /// Lets time pass, and takes its picture. None if it is no longer shown.
    pub async fn after(&self, page: &Page, milliseconds: u32) -> Checked<Option<Picture>> {
        match page.ask("fieldAfter", (milliseconds, self)).await? {
            Some(area) => Ok(Some(page.picture(Some(area)).await?)),
            None => Ok(None),
        }
    }

    /// Many grids of elements end in an extra row that stands for the floor.
    pub fn may_hold_floor(&self) -> bool {
        self.kind == Kind::Cells
    }
}

#[derive(Clone, Copy)]
pub enum Start {
    Button,
    Key(&'static str),
    ClickOnPage,
}

/// The button comes twice, since in a game that starts by itself it may pause.
const STARTS: [Start; 5] =
    [Start::Button, Start::Button, Start::Key("Enter"), Start::Key("Space"), Start::ClickOnPage];

impl Start {
    pub async fn perform(self, page: &Page) -> Checked<()> {
        match self {
            Self::Button => {
                if let Some(at) = page.ask("aimAtStart", NOTHING).await? {
                    page.click(at).await?;
                    // The button may lead to another page, or ask the server for a game.
                    page.browser.settle().await?;
                    // Off the board, where hovering might colour a cell.
                    page.browser.move_mouse(0.0, 0.0, false).await?;
                }
            }
            Self::Key(key) => page.browser.press(&[key]).await?,
            Self::ClickOnPage => {
                let canvases: Vec<Area> = page.ask("canvases", NOTHING).await?;
                page.click(canvases.first().unwrap_or(&VIEWPORT).centre()).await?;
            }
        }
        page.advance(SHORTEST_WAIT_MS).await?;
        page.ask("focusGame", NOTHING).await
    }
}

pub async fn find(page: &Page) -> Passed<Sighting> {
    page.always("liftCanvasText").await?;
    let mut best = failed("Nothing moves on a board, after a click on start, Enter or Space.");
    for (index, start) in STARTS.into_iter().enumerate() {
        start.perform(page).await?;
        make_room(page).await?;
        match moving_frame(page).await {
            Ok(None) => {}
            Ok(Some(frame)) => {
                let sighting = Sighting::watch(page, frame, &STARTS[..=index]).await?;
                let falls = sighting.has_fallen();
                best = Ok(sighting);
                if falls {
                    break;
                }
            }
            Err(doubt @ Stop::Undetermined(_)) => best = best.or(Err(doubt)),
            Err(stop) => return Err(stop),
        }
    }
    let sighting = best?;
    let Area { width, height, .. } = sighting.frame.inner;
    Ok((sighting, format!("Pixels change in a field of {width:.0} x {height:.0} px.")))
}

/// A screenshot shows only what is in the viewport, so that grows to hold a tall board.
async fn make_room(page: &Page) -> Checked<()> {
    let height = page.ask::<u32>("heightNeeded", NOTHING).await?.min(TALLEST_VIEWPORT);
    if f64::from(height) > VIEWPORT.height {
        page.browser.resize(Viewport { width: VIEWPORT.width as u32, height }).await?;
        page.picture(None).await?;
    }
    Ok(())
}

async fn moving_frame(page: &Page) -> Checked<Option<Frame>> {
    let before = page.picture(None).await?;
    let (mut elapsed, mut is_doubtful) = (0, false);
    while elapsed < GRAVITY_MS {
        let wait = (2 * elapsed).clamp(4 * SHORTEST_WAIT_MS, 2 * LONGEST_WAIT_MS);
        page.advance(wait).await?;
        elapsed += wait;
        let changes = page.picture(None).await?.changes(&before);
        if changes.is_empty() {
            continue;
        }
        let frames: Vec<(Frame, Area)> = page.ask("frames", NOTHING).await?;
        let inside = |area: &Area| {
            let points = changes.iter().map(|&(x, y)| Point { x: x.into(), y: y.into() });
            points.filter(|it| area.contains(*it)).count()
        };
        let (boxes, likely): (Vec<_>, Vec<_>) =
            frames.into_iter().partition(|(frame, _)| frame.kind == Kind::Box);
        is_doubtful = likely.is_empty();
        // The largest canvas or grid is no preview; the smallest plain box is no wrapper.
        let likely = likely.into_iter().rev().find(|(_, area)| inside(area) > 0);
        let plain = || boxes.into_iter().find(|(_, area)| 2 * inside(area) > changes.len());
        if let Some((frame, _)) = likely.or_else(plain) {
            return Ok(Some(frame));
        }
    }
    match is_doubtful {
        true => {
            undetermined("Something moves, but not in a canvas or grid that is taller than wide.")
        }
        false => Ok(None),
    }
}
