//! Starts the game, finds its board, and measures it by watching the first piece fall.

use lurelab_browser::Viewport;
use serde::{Deserialize, Serialize};

use super::grid::Grid;
use super::shape::{Shape, Size};
use crate::geometry::{Area, Point};
use crate::page::{NOTHING, Page, VIEWPORT};
use crate::picture::Picture;
use crate::report::{Checked, Passed, Stop, failed, passed, undetermined};

const GRAVITY_MS: u32 = 5000;
/// Waits begin this short and double, so that fast and slow games both take few pictures.
const SHORTEST_WAIT_MS: u32 = 60;
const LONGEST_WAIT_MS: u32 = 1000;
const TALLEST_VIEWPORT: u32 = 2400;

/// An element that may hold the board, as `page/board.ts` describes it.
#[derive(Serialize, Deserialize, Clone)]
pub struct Frame {
    kind: Kind,
    path: String,
    inner: Area,
    proportion: f64,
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

/// A board on which something has moved.
pub struct Sighting {
    pub frame: Frame,
    /// What starts a game on the page once it has loaded.
    pub starts: &'static [Start],
    /// A time in which a piece falls by at most a row.
    pub tick: u32,
    /// Each with its time.
    pictures: Vec<(u32, Picture)>,
    /// How far down the changes reached, each time that they reached further.
    depths: Vec<u32>,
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
                let falls = sighting.depths.len() >= 3;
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

impl Sighting {
    async fn watch(page: &Page, frame: Frame, starts: &'static [Start]) -> Checked<Self> {
        const STEPS_WANTED: usize = 5;
        let (mut pictures, mut depths) = (Vec::<(u32, Picture)>::new(), Vec::new());
        let (mut time, mut quiet, mut tick) = (0, 0, SHORTEST_WAIT_MS);
        while depths.len() < STEPS_WANTED && time < 2 * GRAVITY_MS {
            let Some(picture) = frame.after(page, tick).await? else { break };
            time += tick;
            if let Some((_, last)) = pictures.last() {
                // A ghost that appears at the bottom is not the piece's step.
                let rows = picture.changes(last).into_iter().map(|(_, y)| y);
                let depth = rows.max().filter(|y| f64::from(*y) < 0.85 * frame.inner.height);
                match depth.filter(|depth| depths.last().is_none_or(|last| *depth > last + 1)) {
                    Some(depth) => {
                        depths.push(depth);
                        quiet = 0;
                    }
                    None => quiet += tick,
                }
            }
            tick = quiet.clamp(tick, LONGEST_WAIT_MS);
            pictures.push((time, picture));
        }
        Ok(Self { frame, starts, tick, pictures, depths })
    }

    /// A cell's height, from the piece's smallest step.
    fn pitch(&self) -> Option<f64> {
        let steps = Vec::from_iter(self.depths.windows(2).map(|pair| f64::from(pair[1] - pair[0])));
        let smallest = steps.iter().copied().reduce(f64::min)?;
        let rows: f64 = steps.iter().map(|step| (step / smallest).round()).sum();
        Some(steps.iter().sum::<f64>() / rows)
    }

    /// The rule on gravity. It gives the grid, since only a true reading shows a piece that falls.
    pub fn gravity(&self) -> Passed<Grid> {
        let Some(pitch) = self.pitch() else { return failed("Nothing on the board falls.") };
        let rows = (self.frame.inner.height / pitch).round();
        let columns = rows * self.frame.proportion;
        let is_whole = (columns - columns.round()).abs() < 0.25;
        if !is_whole || !(10.0..=50.0).contains(&rows) || columns < 5.0 {
            return undetermined(format!(
                "Steps of {pitch:.0} px do not divide the board into cells."
            ));
        }
        let size = Size { rows: rows as i32, columns: columns.round() as i32 };
        let grid = Grid::learn(&Vec::from_iter(self.pictures.iter().map(|(_, it)| it)), size);
        let seen =
            Vec::from_iter(self.pictures.iter().map(|(time, it)| (*time, grid.read(it).filled)));
        let ((), evidence) = falls_twice(&seen, size)?;
        Ok((grid, evidence))
    }
}

fn falls_twice(seen: &[(u32, Shape)], size: Size) -> Passed {
    let piece =
        |(time, filled): &(u32, Shape)| Some((*time, filled.piece_over(&Shape::default(), size)?));
    let mut pieces: Vec<_> = seen.iter().filter_map(piece).collect();
    pieces.dedup_by(|later, earlier| later.1 == earlier.1);
    let fell = |from: &Shape, to: &Shape| (1..size.rows).any(|down| from.moved(down, 0) == *to);
    let runs = pieces.windows(3).filter(|it| fell(&it[0].1, &it[1].1) && fell(&it[1].1, &it[2].1));
    let Size { rows, columns } = size;
    let last = &seen[seen.len() - 1].1;
    match runs.map(|it| it[2].0 - it[0].0).min() {
        Some(..=GRAVITY_MS) => passed(format!("It did, on a board of {columns} x {rows} cells.")),
        Some(time) => failed(format!("Two steps took {:.1} s.", f64::from(time) / 1000.0)),
        None if (1..4).contains(&last.count()) && last.is_connected() => {
            failed(format!("What falls covers {} of the {columns} x {rows} cells.", last.count()))
        }
        None => {
            undetermined(format!("No falling piece could be read in {columns} x {rows} cells."))
        }
    }
}
