//! Small things that several figures draw.

use std::f32::consts::TAU;

use super::canvas::{Canvas, Rect};
use super::colours::{INK, ink_on};

/// A line with a cap at each end, across or upright.
pub(super) fn whisker(canvas: &mut Canvas, [x1, y1, x2, y2]: [f32; 4], colour: &str) {
    let (dx, dy) = if y1 == y2 { (0.0, 2.5) } else { (2.5, 0.0) };
    let cap = |x: f32, y: f32| [x - dx, y - dy, x + dx, y + dy];
    canvas.lines(&[[x1, y1, x2, y2], cap(x1, y1), cap(x2, y2)], colour, 0.9);
}

/// A circle for `kind` 0, then a square, a triangle, a diamond and a triangle on its tip.
pub(super) fn marker(canvas: &mut Canvas, (x, y): (f32, f32), kind: usize, size: f32, fill: &str) {
    let polygon = |corners: u8, first: f32, radius: f32| {
        let corner = |at: u8| {
            let (sin, cos) = ((first + f32::from(at) / f32::from(corners)) * TAU).sin_cos();
            format!("{:.1} {:.1}", x + radius * sin, y - radius * cos)
        };
        format!("M{}Z", Vec::from_iter((0..corners).map(corner)).join("L"))
    };
    let path = match kind % 5 {
        0 => {
            let half = |dx: f32| format!("a{size} {size} 0 1 0 {dx:.1} 0");
            format!("M{:.1} {y:.1}{}{}Z", x - size, half(2.0 * size), half(-2.0 * size))
        }
        1 => polygon(4, 0.125, size * 1.25),
        2 => polygon(3, 0.0, size * 1.35),
        3 => polygon(4, 0.0, size * 1.3),
        _ => polygon(3, 0.5, size * 1.35),
    };
    canvas.shape(&path, fill, INK);
}

/// Slanting lines over a fill of this colour.
pub(super) fn hatch(canvas: &mut Canvas, area: Rect, fill: &str) {
    const SPACING: f32 = 4.0;
    let Rect { x, y, width, height } = area;
    let line = |at: u32| {
        // It rises from where it would meet the bottom edge, and is cut at both sides.
        let foot = at as f32 * SPACING - height;
        let (from, to) = (foot.max(0.0), (foot + height).min(width));
        [x + from, y + height - (from - foot), x + to, y + height - (to - foot)]
    };
    let lines = Vec::from_iter((1..((width + height) / SPACING).ceil() as u32).map(line));
    canvas.lines(&lines, ink_on(fill), 0.7);
}
