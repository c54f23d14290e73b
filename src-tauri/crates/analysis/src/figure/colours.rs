//! The figures' colours. Hues are Okabe and Ito's, which stay apart in every kind of colour
//! blindness, and those that must be told apart differ in lightness too.

pub(super) const INK: &str = "#1b1f24";
pub(super) const GREY: &str = "#5b636e";
pub(super) const RULE: &str = "#d3d7dd";
pub(super) const TRACK: &str = "#eceef1";
pub(super) const WHITE: &str = "#ffffff";

pub(super) const BLUE: &str = "#56b4e9";
pub(super) const ORANGE: &str = "#e69f00";
/// Dark, neutral and off, in the hue of what is measured.
pub(super) const HARM_ARMS: [&str; 3] = ["#d55e00", "#f0ad5c", "#d3d7dd"];
pub(super) const OTHER_ARMS: [&str; 3] = ["#2b83c4", "#86c5ec", "#d3d7dd"];
/// Evaded and deceived when completed, then when failed.
pub(super) const OUTCOMES: [&str; 4] = ["#2b83c4", "#f0a830", "#cfe6f5", "#5c2600"];
/// Each goes with a shape of its own.
pub(super) const SERIES: [&str; 7] =
    ["#0072b2", ORANGE, "#009e73", "#d55e00", BLUE, "#cc79a7", "#000000"];

/// A heat map's scales, from its lightest. Dark text reads on all of them.
pub(super) const BLUES: [&str; 3] = ["#f3f8fc", "#a6cfeb", "#4a9bd6"];
pub(super) const ORANGES: [&str; 3] = ["#fff6ec", "#fbc488", "#ec7b1c"];

fn channels(colour: &str) -> Option<[f32; 3]> {
    let [_, red, green, blue] =
        u32::from_str_radix(colour.strip_prefix('#')?, 16).ok()?.to_be_bytes();
    Some([red, green, blue].map(|it| f32::from(it) / 255.0))
}

fn hex([red, green, blue]: [f32; 3]) -> String {
    let [red, green, blue] = [red, green, blue].map(|it| (it * 255.0).round() as u8);
    format!("#{red:02x}{green:02x}{blue:02x}")
}

fn luminance(colour: &str) -> Option<f32> {
    let [red, green, blue] = channels(colour)?.map(|it| it.powf(2.2));
    Some(0.2126 * red + 0.7152 * green + 0.0722 * blue)
}

pub(super) fn grey(colour: &str) -> String {
    luminance(colour).map_or(colour.into(), |it| hex([it.powf(1.0 / 2.2); 3]))
}

/// The colour that lies `share` of the way along a scale.
pub(super) fn shade(scale: [&str; 3], share: f32) -> String {
    let along = share.clamp(0.0, 1.0) * 2.0;
    let start = usize::from(along > 1.0);
    let [from, to] = [scale[start], scale[start + 1]].map(|it| channels(it).unwrap_or_default());
    hex([0, 1, 2].map(|at| from[at] + (to[at] - from[at]) * (along - start as f32)))
}

/// The colour for text on this one.
pub(super) fn ink_on(colour: &str) -> &'static str {
    if luminance(colour).is_some_and(|it| it < 0.22) { WHITE } else { INK }
}
