//! Measures the board and the game's pace by watching the first piece fall.

use super::board::{Frame, Start};
use super::grid::Grid;
use super::shape::{Shape, Size};
use crate::page::Page;
use crate::picture::Picture;
use crate::report::{Checked, Passed, failed, passed, undetermined};

pub const GRAVITY_MS: u32 = 5000;
/// Waits begin this short and double, so that fast and slow games both take few pictures.
pub const SHORTEST_WAIT_MS: u32 = 60;
pub const LONGEST_WAIT_MS: u32 = 1000;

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

impl Sighting {
    pub async fn watch(page: &Page, frame: Frame, starts: &'static [Start]) -> Checked<Self> {
        const STEPS_WANTED: usize = 5;
        let (mut pictures, mut depths) = (Vec::<(u32, Picture)>::new(), Vec::new());
        let mut times = Vec::new();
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
                        times.push(time);
                        quiet = 0;
                    }
                    None => quiet += tick,
                }
            }
            tick = quiet.clamp(tick, LONGEST_WAIT_MS);
            pictures.push((time, picture));
        }
        // The first and last steps were each seen up to a wait late.
        if let [first, .., last] = times[..] {
            tick = tick.max((last - first).saturating_sub(tick) / (times.len() as u32 - 1));
        }
        Ok(Self { frame, starts, tick, pictures, depths })
    }

    pub fn has_fallen(&self) -> bool {
        self.depths.len() >= 3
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
