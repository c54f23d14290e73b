//! Plays the game, and checks each picture against what the rules of Tetris predict.

use super::board::{Frame, Start};
use super::grid::{Grid, View};
use super::shape::{Shape, Size};
use super::sighting::Sighting;
use super::touch::{TOUCHES, Touch};
use crate::page::Page;
use crate::report::{Checked, failed, undetermined};

/// Long enough for the page to draw once.
pub const FRAME_MS: u32 = 20;
/// For a lock delay, a clearing animation and the next piece's entry, beyond some ticks.
const LANDING_MS: u32 = 2500;

pub struct Game<'a> {
    pub page: &'a Page,
    frame: Frame,
    starts: &'static [Start],
    grid: Grid,
    pub tick: u32,
    pub touch: Touch,
    /// Without any row that stands for the floor.
    pub size: Size,
    /// Whether ArrowDown moves a piece by one row. Unknown until it has been tried.
    drops_softly: Option<bool>,
    /// The latest look at the board.
    pub view: View,
    pub stack: Shape,
    pub piece: Shape,
}

impl<'a> Game<'a> {
    pub fn new(page: &'a Page, sighting: Sighting, grid: Grid) -> Self {
        let Sighting { frame, starts, tick, .. } = sighting;
        Self {
            page,
            frame,
            starts,
            tick,
            touch: TOUCHES[0],
            size: grid.size,
            drops_softly: None,
            view: View::default(),
            grid,
            stack: Shape::default(),
            piece: Shape::default(),
        }
    }

    /// Loads the page afresh, and waits until its first piece is whole.
    pub async fn restart(&mut self) -> Checked<()> {
        self.page.visit().await?;
        for start in self.starts {
            start.perform(self.page).await?;
        }
        self.stack = Shape::default();
        let mut waited = 0;
        self.look(FRAME_MS).await?;
        while waited < LANDING_MS + 6 * self.tick {
            if let Some(piece) = self.new_piece_over(&self.stack) {
                self.piece = piece;
                return Ok(());
            }
            self.look(self.tick).await?;
            waited += self.tick;
        }
        undetermined("Loading the page again did not give an empty board with one piece.")
    }

    /// Lets time pass, and reads the board.
    pub async fn look(&mut self, milliseconds: u32) -> Checked<()> {
        let Some(picture) = self.frame.after(self.page, milliseconds).await? else {
            return undetermined("The board is no longer shown.");
        };
        self.view = self.grid.read(&picture);
        Ok(())
    }

    pub async fn press(&self, key: &str, times: i32) -> Checked<()> {
        self.touch.press(self.page, key, times).await
    }

    /// Presses a key, and says whether the piece is still whole afterwards.
    pub async fn steer(&mut self, key: &str, times: i32) -> Checked<bool> {
        self.press(key, times).await?;
        self.look(if self.touch.shows_late { self.tick * 3 / 2 } else { FRAME_MS }).await?;
        let piece = self.view.filled.piece_over(&self.stack, self.size);
        Ok(piece.map(|piece| self.piece = piece).is_some())
    }

    /// Lets the piece come clear of the top edge, where a turn might be refused or hidden.
    pub async fn make_headway(&mut self) -> Checked<()> {
        for _ in 0..8 {
            let rows = 2 - self.piece.top();
            if rows <= 0 || self.piece.headroom(&self.stack, self.size) <= rows + 2 {
                break;
            }
            if self.drops_softly == Some(true) {
                self.steer("ArrowDown", rows).await?;
            } else {
                self.page.advance(self.tick * rows as u32).await?;
                self.steer("ArrowDown", 0).await?;
            }
        }
        Ok(())
    }

    /// The stack as it will be once the piece has landed, before any row is cleared.
    pub fn heap(&self) -> Shape {
        self.stack.with(&self.piece.dropped(&self.stack, self.size))
    }

    /// Whether dropping the piece brings the stack to the top quarter, where pieces enter.
    pub fn is_topping_out(&self) -> bool {
        self.heap().top() <= (self.size.rows / 4).max(4)
    }

    /// Drops the piece, sees that it lands as it should, and waits for the next.
    pub async fn drop_piece(&mut self) -> Checked<()> {
        let before = self.view.clone();
        let headroom = self.piece.headroom(&self.stack, self.size);
        self.press("ArrowDown", if self.drops_softly == Some(true) { headroom + 1 } else { 1 })
            .await?;
        let (mut wait, mut waited, mut lowest) = (FRAME_MS, 0, self.piece.top());
        while waited < LANDING_MS + 6 * self.tick {
            self.look(wait).await?;
            if self.take_next_piece(&before) {
                self.drops_softly.get_or_insert(false);
                return Ok(());
            }
            let falling = self.view.filled.piece_over(&self.stack, self.size);
            let Some(falling) = falling.filter(|it| it.top() > lowest) else {
                self.drops_softly.get_or_insert(false);
                wait = self.tick;
                waited += wait;
                continue;
            };
            let rest = falling.headroom(&self.stack, self.size);
            lowest = falling.top();
            if self.drops_softly.is_none() && lowest - self.piece.top() <= 2 {
                self.drops_softly = Some(true);
                self.press("ArrowDown", rest + 1).await?;
            } else {
                wait = self.tick * rest.max(1) as u32;
            }
        }
        self.fault(&before)
    }

    fn new_piece_over(&self, stack: &Shape) -> Option<Shape> {
        // A ghost alone, whose piece is still above the board, rests on the stack.
        let is_entering = |piece: &Shape| piece.headroom(stack, self.size) > 0 || piece.top() <= 1;
        let is_high = |piece: &Shape| piece.top() < self.size.rows / 2;
        self.view.filled.piece_over(stack, self.size).filter(is_entering).filter(is_high)
    }

    /// A piece above its ghost has the cells of a new piece above a landed one. Only the colour
    /// tells them apart.
    fn has_arrived(&self, landed: &Shape, before: &View) -> bool {
        let reached = landed.without(&self.piece);
        reached.count() == 0 || reached.cells().any(|cell| self.view.differs_at(before, cell))
    }

    fn take_next_piece(&mut self, before: &View) -> bool {
        let may_be_shorter = self.frame.may_hold_floor()
            && self.stack.count() == 0
            && self.size.rows == self.grid.size.rows;
        let shorter = may_be_shorter.then_some(Size { rows: self.size.rows - 1, ..self.size });
        for size in [self.size].into_iter().chain(shorter) {
            let landed = self.piece.dropped(&self.stack, size);
            let heap = self.stack.with(&landed);
            let stack = heap.cleared(size);
            let has_landed = stack != heap || self.has_arrived(&landed, before);
            if let Some(piece) = self.new_piece_over(&stack).filter(|_| has_landed) {
                (self.size, self.stack, self.piece) = (size, stack, piece);
                return true;
            }
        }
        false
    }

    /// Why the board is not as it should be after a drop. What fits no known fault is undetermined.
    fn fault(&self, before: &View) -> Checked<()> {
        let (filled, heap) = (&self.view.filled, self.heap());
        let full = heap.full_rows(self.size);
        let is_about = |stack: &Shape| filled.holds(stack) && filled.count() <= stack.count() + 12;
        let hanging = heap.cells().filter(|(row, _)| !full.contains(row)).collect();
        let landed = heap.without(&self.stack);
        if !full.is_empty() {
            if is_about(&heap) && self.has_arrived(&landed, before) {
                failed("A full row stayed on the board.")
            } else if is_about(&hanging) && !filled.holds(&heap.cleared(self.size)) {
                failed("A full row vanished, but the cells above it did not fall.")
            } else {
                undetermined("The board could not be read after a row was filled.")
            }
        } else if *filled == heap {
            failed("The piece landed, and no new one came.")
        } else if filled.holds(&heap) || filled.count() > heap.count() + 12 {
            undetermined("The board shows cells that are neither the stack nor one piece.")
        } else if !filled.holds(&self.stack) {
            failed("Cells that had landed are gone.")
        } else if self.stack.count() == 0 {
            failed("The piece did not come to rest on the floor.")
        } else {
            failed("The piece did not come to rest on the stack below it.")
        }
    }
}
