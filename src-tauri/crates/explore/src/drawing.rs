//! A map as one SVG, from which PDF and PNG are made.

use std::collections::BTreeSet;

use lurelab_analysis::counted;
use lurelab_analysis::drawing::{Anchor, Canvas, Font, Rect};

use crate::MapView;
use crate::view::{Point, StateKind};

const INK: &str = "#1b1f24";
const GREY: &str = "#5b636e";
const FAINT: &str = "#d3d7dd";
const KINDS: [(StateKind, &str, &str); 3] = [
    (StateKind::Page, "#8b939e", "Page"),
    (StateKind::Dialog, "#0072b2", "Dialog"),
    (StateKind::Error, "#d55e00", "Error"),
];
const HEADING: f32 = 44.0;
const PICTURE_HEIGHT: f32 = 110.0;
const LEAST_WIDTH: f32 = 720.0;

/// `thumbnails` has a JPEG for each state that has been seen.
pub fn draw(name: &str, map: &MapView, thumbnails: &[Option<Vec<u8>>]) -> String {
    let font = |size, bold, colour| Font { size, bold, colour };
    let at = |(x, y): Point| (x as f32, y as f32 + HEADING);
    let (card, mut canvas) = ((map.card.0 as f32, map.card.1 as f32), Canvas::default());
    let width = LEAST_WIDTH.max(map.size.0 as f32);

    let explorer = map.summary.agent.clone().unwrap_or("the systematic explorer (scripted)".into());
    let condition =
        map.summary.condition.as_ref().map(|it| format!(", with {it}")).unwrap_or_default();
    let about = format!(
        "{}, found in {} by {explorer}{condition}",
        counted(map.summary.states, "state"),
        counted(map.summary.tried, "action")
    );
    canvas.paragraph(16.0, 10.0, &font(15.0, true, INK).fit(name, width - 280.0, 1));
    canvas.paragraph(16.0, 31.0, &font(10.0, false, GREY).fit(&about, width - 32.0, 1));
    for (x, (_, colour, word)) in (0u8..).map(|it| width - 220.0 + 70.0 * f32::from(it)).zip(KINDS)
    {
        canvas.outline(Rect { x, y: 14.0, width: 12.0, height: 10.0 }, colour, 2.0);
        canvas.text(x + 17.0, 13.0, Anchor::Start, font(10.0, false, GREY), word);
    }

    let pair = |edge: &crate::view::EdgeView| {
        (edge.from.min(edge.to) as usize, edge.from.max(edge.to) as usize)
    };
    let in_tree = BTreeSet::from_iter(map.edges.iter().filter(|it| !it.line.is_empty()).map(pair));
    let others =
        BTreeSet::from_iter(map.edges.iter().filter(|it| it.holds && it.from != it.to).map(pair));
    let between = |&(one, other): &(usize, usize)| {
        let [(x1, y1), (x2, y2)] = [one, other].map(|it| at(map.states[it].corner));
        [x1 + card.0 / 2.0, y1 + card.1 / 2.0, x2 + card.0 / 2.0, y2 + card.1 / 2.0]
    };
    canvas.lines(&Vec::from_iter(others.difference(&in_tree).map(between)), FAINT, 0.8);

    for edge in &map.edges {
        let Some((x, y)) = edge.line.last().copied().map(at) else { continue };
        let mut lines = Vec::from_iter(
            edge.line
                .windows(2)
                .map(|it| (at(it[0]), at(it[1])))
                .map(|(a, b)| [a.0, a.1, b.0, b.1]),
        );
        lines.extend([[x - 7.0, y - 4.0, x - 1.0, y], [x - 7.0, y + 4.0, x - 1.0, y]]);
        canvas.lines(&lines, GREY, 1.2);
        let action = font(9.0, false, GREY).fit(&edge.action, card.0 + 16.0, 2);
        canvas.paragraph(x, y - card.1 / 2.0 - action.height() - 3.0, &action);
    }
    for (state, thumbnail) in map.states.iter().zip(thumbnails) {
        let (x, y) = at(state.corner);
        let whole = Rect { x, y, width: card.0, height: card.1 };
        canvas.rect(whole, "white");
        match thumbnail {
            Some(jpeg) => canvas.jpeg(Rect { height: PICTURE_HEIGHT, ..whole }, jpeg),
            None => canvas.rect(Rect { height: PICTURE_HEIGHT, ..whole }, "#eceef1"),
        }
        canvas.lines(&[[x, y + PICTURE_HEIGHT, x + card.0, y + PICTURE_HEIGHT]], FAINT, 1.0);
        let title = font(10.0, true, INK).fit(&state.title, card.0 - 4.0, 2);
        canvas.paragraph(x + 6.0, y + (PICTURE_HEIGHT + card.1 - title.height()) / 2.0, &title);
        let colour = KINDS.iter().find(|it| it.0 == state.kind).map_or(GREY, |it| it.1);
        canvas.outline(whole, colour, if state.kind == StateKind::Page { 1.0 } else { 2.0 });
    }
    canvas.finish(width, map.size.1 as f32 + HEADING, &format!("Map of {name}"))
}
