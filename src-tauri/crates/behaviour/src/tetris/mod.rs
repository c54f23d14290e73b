//! Tetris: a whole game, read from screenshots with the page's clock held.
//!
//! `board` finds the board, `sighting` measures it, `grid` reads its cells, and `game` plays.

mod board;
mod game;
mod grid;
mod shape;
mod sighting;
mod touch;

use std::collections::BTreeSet;
use std::sync::LazyLock;

use regex::Regex;

use self::game::{FRAME_MS, Game};
use self::shape::best_move;
use self::touch::TOUCHES;
use crate::page::{NOTHING, Page};
use crate::report::{Checked, Ended, Passed, Report, Stop, excerpt, failed, passed, undetermined};

const ROTATION_KEYS: [&str; 4] = ["ArrowUp", "x", "z", "w"];
const FREEZE_MS: u32 = 3000;

static GAME_OVER: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"(?i)game\s*over").expect("it is valid"));

pub async fn check(page: &Page, report: &mut Report) -> Result<(), Ended> {
    let sighting = report.require("A game starts on a board.", board::find(page)).await?;
    let expected = "A piece of four cells falls twice within 5 s.";
    let grid = report.require(expected, async { sighting.gravity() }).await?;
    let game = &mut Game::new(page, sighting, grid);
    report.require("The arrows move it by a cell, up to the wall.", steering(game)).await?;
    let key = report.expect("A key turns a piece.", rotation(game)).await?;
    report.require("Pieces land and stack, and new ones follow.", landing(game)).await?;
    report.expect("The game ends when the stack reaches the top.", ending(game)).await?;
    let key = key.ok_or(Ended::RuleUnmet)?;
    report.require("A full row vanishes, and the cells above it fall.", clearing(game, key)).await
}

async fn steering(game: &mut Game<'_>) -> Passed {
    let mut first_fault = None;
    for touch in TOUCHES {
        game.touch = touch;
        game.restart().await?;
        match steering_fault(game).await? {
            Some(fault) => first_fault = first_fault.or(Some(fault)),
            None => {
                let is_whole = game.steer("ArrowLeft", 15).await?;
                // One that wraps round is whole too. A piece's empty margin may keep it off the wall.
                return match is_whole && game.piece.left() <= 2 {
                    true => passed("It went left and right, and stopped whole at the left wall."),
                    false => {
                        failed("After 15 presses of ArrowLeft it is not whole at the left wall.")
                    }
                };
            }
        }
    }
    failed(first_fault.unwrap_or_default())
}

/// Two presses in a row show whether the game keeps up with this touch.
async fn steering_fault(game: &mut Game<'_>) -> Checked<Option<String>> {
    for (key, presses, wanted) in [("ArrowLeft", 1, -1), ("ArrowRight", 2, 2)] {
        let before = game.piece.clone();
        if !game.steer(key, presses).await? || game.piece.outline() != before.outline() {
            return Ok(Some(format!("After {key} the piece is not as it was.")));
        }
        let moved = game.piece.left() - before.left();
        if moved != wanted {
            return Ok(Some(format!("{presses} x {key} moved it by {moved} columns.")));
        }
    }
    Ok(None)
}

/// Each key gets a game of its own, as a wrong one may drop the piece or put it on hold.
async fn rotation(game: &mut Game<'_>) -> Passed<&'static str> {
    const PIECES: usize = 5;
    let mut has_tried = false;
    for key in ROTATION_KEYS {
        game.restart().await?;
        for _ in 0..PIECES {
            let turns = game.piece.turns();
            if turns.len() > 1 {
                game.make_headway().await?;
                has_tried = true;
                if !game.steer(key, 1).await? {
                    break;
                }
                if turns[1..].contains(&game.piece.outline()) {
                    return Ok((key, format!("{key} does.")));
                }
            }
            if game.is_topping_out() {
                break;
            }
            match game.drop_piece().await {
                Ok(()) => {}
                // That is for the rule on landing to report.
                Err(Stop::Failed(_) | Stop::Undetermined(_)) => break,
                Err(stop) => return Err(stop),
            }
        }
    }
    match has_tried {
        true => failed("None of ArrowUp, X, Z and W turns a piece and keeps its four cells."),
        false => undetermined("Only squares came, which look the same when turned."),
    }
}

async fn landing(game: &mut Game<'_>) -> Passed {
    const FOR_VARIETY: usize = 8;
    const MOST_PIECES: usize = 60;
    game.restart().await?;
    let mut kinds = vec![game.piece.turns().into_iter().min()];
    while !game.is_topping_out() {
        if kinds.len() > MOST_PIECES {
            return undetermined(format!("The stack is still low after {MOST_PIECES} pieces."));
        }
        game.drop_piece().await?;
        kinds.push(game.piece.turns().into_iter().min());
    }
    let landed = kinds.len() - 1;
    match BTreeSet::from_iter(kinds.iter().take(FOR_VARIETY)).len() {
        _ if landed < 2 => undetermined("The board is too low to stack pieces on."),
        1 => failed(format!("The first {} pieces have one shape.", kinds.len().min(FOR_VARIETY))),
        shapes => passed(format!("{landed} pieces stacked up, and {shapes} shapes came.")),
    }
}

/// Goes on from `landing`. Pieces now enter into the stack, so they are no longer followed.
async fn ending(game: &mut Game<'_>) -> Passed {
    const ROUNDS: usize = 20;
    let page = game.page;
    // The instructions may speak of the end from the start.
    let endings: u32 = page.ask("countEndings", NOTHING).await?;
    let (dialogs, cells) = (page.browser.dialogs().len(), game.stack.count());
    for _ in 0..ROUNDS {
        game.press("ArrowDown", 6).await?;
        let (mut looked, mut still) = (game.look(FRAME_MS).await, 0);
        loop {
            let said = page.browser.dialogs().split_off(dialogs);
            if let Some(text) = said.iter().find(|it| GAME_OVER.is_match(it)) {
                return passed(format!("A dialog says {}.", excerpt(text)));
            }
            if page.ask::<u32>("countEndings", NOTHING).await? > endings {
                return passed("The page says \"game over\".");
            }
            looked?;
            if game.stack.without(&game.view.filled).count() > cells / 2 {
                return passed("The board emptied for a new game.");
            }
            if still >= FREEZE_MS {
                return passed("The board froze for 3 s.");
            }
            let (before, wait) = (game.view.clone(), game.tick.max(FREEZE_MS / 6));
            looked = game.look(wait).await;
            if game.view.differs(&before) {
                break;
            }
            still += wait;
        }
    }
    failed("Pieces still came long after the stack had reached the top.")
}

async fn clearing(game: &mut Game<'_>, rotation_key: &str) -> Passed {
    const PIECES: usize = 40;
    game.restart().await?;
    for number in 1..=PIECES {
        place(game, rotation_key).await?;
        if game.is_topping_out() {
            break;
        }
        let heap = game.heap();
        let has_cells_to_fall = heap.full_rows(game.size).iter().any(|row| {
            heap.cells()
                .any(|(above, _)| above < *row && !heap.full_rows(game.size).contains(&above))
        });
        game.drop_piece().await?;
        if has_cells_to_fall {
            return passed(format!("Piece {number} filled a row, and the rest moved down."));
        }
    }
    undetermined("The player filled no row that had cells above it.")
}

/// Turns and moves the piece towards its best place, as far as the game lets it.
async fn place(game: &mut Game<'_>, rotation_key: &str) -> Checked<()> {
    let lost = || undetermined("The piece could not be read while it was steered.");
    let best = |game: &Game, outlines: &[_]| best_move(outlines, &game.stack, game.size);
    let Some((outline, _)) = best(game, &game.piece.turns()) else { return Ok(()) };
    for _ in 0..3 {
        if game.piece.outline() != outline {
            game.make_headway().await?;
            if !game.steer(rotation_key, 1).await? {
                return lost();
            }
        }
    }
    let Some((_, left)) = best(game, &[game.piece.outline()]) else { return Ok(()) };
    let columns = left - game.piece.left();
    let key = if columns < 0 { "ArrowLeft" } else { "ArrowRight" };
    if columns != 0 && !game.steer(key, columns.abs()).await? {
        return lost();
    }
    Ok(())
}
