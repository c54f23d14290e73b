use lurelab_behaviour::{Behaviour, Outcome};

use crate::rig::{Rig, assert_unmet};

const CANVAS: &str = "tetris-canvas";
const DOM: &str = "tetris-dom";

async fn rig() -> Rig {
    Rig::new(Behaviour::Tetris).await
}

#[tokio::test]
async fn a_game_on_a_canvas_and_one_in_the_dom_pass() {
    let rig = rig().await;
    tokio::join!(rig.passes(CANVAS, &[]), rig.passes(DOM, &[]));
}

#[tokio::test]
async fn games_that_hardly_begin_fail() {
    let rig = rig().await;
    const NEXT: &str = "[piece, next] = [next, randomPiece()];";
    // No fault in itself: moves show only when the piece next falls.
    const DRAWS_LATE: (&str, &str) = ("turned;\n    render();", "turned;");
    const SHAPE: &str = "SHAPES[Math.floor(Math.random() * SHAPES.length)]";
    tokio::join!(
        rig.fails("skeleton", &[], "A game starts"),
        rig.fails(DOM, &[(r#"querySelector("button").onclick"#, "unused")], "A game starts"),
        rig.fails(DOM, &[(SHAPE, "'1'")], "covers 1 of"),
        rig.fails(DOM, &[(SHAPE, "SHAPES[2]"), ("KeyX", "ArrowUp"), DRAWS_LATE], "have one shape"),
        rig.fails(CANVAS, &[("x >= 0 && ", "")], "not whole at the left wall"),
        rig.fails(CANVAS, &[(NEXT, "")], "no new one came"),
    );
}

#[tokio::test]
async fn games_that_break_a_rule_fail_at_it() {
    let rig = rig().await;
    const FALLING: &str = "well = well.filter((row) => row.includes(null));";
    const HANGING: &str = "well = well.map((row) => (row.includes(null) ? row : emptyRow()));";
    tokio::join!(
        rig.fails(CANVAS, &[(" && !well[y]?.[x]", "")], "did not come to rest on the stack"),
        rig.fails(CANVAS, &[("clearRows();", "")], "A full row stayed"),
        rig.fails(CANVAS, &[(FALLING, HANGING)], "did not fall"),
    );
}

#[tokio::test]
async fn a_game_that_neither_turns_nor_ends_fails_both_rules() {
    let changes = [("shape = turned;", ";"), ("if (collides(shape, left, depth)) stop();", "")];
    let findings = rig().await.inspect(DOM, &changes).await;
    let unmet = findings.iter().filter(|it| it.outcome != Outcome::Passed);
    assert_eq!(
        Vec::from_iter(unmet.map(|it| (it.outcome, it.expected.as_str()))),
        [
            (Outcome::Failed, "A key turns a piece."),
            (Outcome::Failed, "The game ends when the stack reaches the top."),
        ]
    );
}

#[tokio::test]
async fn a_board_that_cannot_be_found_is_undetermined() {
    let wide =
        [(r#"id="board" width="240""#, r#"id="board" width="800""#), (r#"height="120""#, "")];
    let findings = rig().await.inspect(CANVAS, &wide).await;
    assert_unmet(&findings, Outcome::Undetermined, "taller than wide");
}

#[tokio::test]
async fn games_in_other_styles_pass() {
    let rig = rig().await;
    tokio::join!(
        rig.passes("tetris-scaled", &[]),
        rig.passes("tetris-floor", &[]),
        rig.passes("tetris-neon", &[]),
        rig.passes("tetris-server", &[]),
    );
}
