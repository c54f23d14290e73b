//! Scales with round ticks.

use super::canvas::{Anchor, Canvas};
use super::colours::INK;
use super::page::SMALL;
use crate::data::Unit;

/// Costs that differ by more than this factor would crowd into a corner of a linear scale.
const WIDE_SPAN: f64 = 30.0;

#[derive(Debug, Clone)]
pub(super) struct Axis {
    low: f64,
    high: f64,
    /// Between ticks. None on a logarithmic scale.
    step: Option<f64>,
    /// By which a value is multiplied to be written.
    scale: f64,
}

impl Axis {
    /// Shares run from 0 to 100%, and anything else from 0 to its largest value.
    pub fn for_values(unit: Unit, values: impl Iterator<Item = f64>) -> Self {
        match unit {
            Unit::Share => Self { low: 0.0, high: 1.0, step: Some(0.25), scale: 100.0 },
            _ => Self::around_zero(unit, values),
        }
    }

    /// The shortest with round ends that holds 0 and the values.
    pub fn around_zero(unit: Unit, values: impl Iterator<Item = f64>) -> Self {
        let (low, high) =
            values.fold((0.0f64, 0.0f64), |(low, high), it| (low.min(it), high.max(it)));
        let high = if high - low < 1e-12 { 1.0 } else { high };
        let magnitude = 10f64.powf(((high - low) / 4.0).log10().floor());
        let steps = [1.0, 2.0, 2.5, 5.0, 10.0].map(|it| it * magnitude);
        let step = steps.into_iter().find(|step| (high - low) / step <= 5.0).unwrap_or(steps[4]);
        Self {
            low: (low / step + 1e-9).floor() * step,
            high: (high / step - 1e-9).ceil() * step,
            step: Some(step),
            scale: if unit == Unit::Share { 100.0 } else { 1.0 },
        }
    }

    /// A logarithmic one, if the values are all above 0 and far apart.
    pub fn logarithmic(values: impl Iterator<Item = f64>) -> Option<Self> {
        let (low, high) =
            values.fold((f64::MAX, 0.0f64), |(low, high), it| (low.min(it), high.max(it)));
        let (start, end) = (10f64.powf(low.log10().floor()), 10f64.powf(high.log10().ceil()));
        (low > 0.0 && high / low > WIDE_SPAN).then_some(Self {
            low: start,
            high: end,
            step: None,
            scale: 1.0,
        })
    }

    /// From 0 to 1.
    pub fn place(&self, value: f64) -> f32 {
        let map = |it: f64| if self.step.is_some() { it } else { it.ln() };
        let value = value.clamp(self.low, self.high);
        ((map(value) - map(self.low)) / (map(self.high) - map(self.low))) as f32
    }

    /// Each with its place and its label.
    pub fn ticks(&self) -> Vec<(f32, String)> {
        let values: Vec<f64> = match self.step {
            Some(step) => {
                let (first, last) =
                    ((self.low / step).round() as i32, (self.high / step).round() as i32);
                (first..=last).map(|at| f64::from(at) * step).collect()
            }
            None => (self.low.log10().round() as i32..=self.high.log10().round() as i32)
                .map(|power| 10f64.powi(power))
                .collect(),
        };
        let label = |value: f64| {
            let digits = format!("{:.9}", value * self.scale);
            digits.trim_end_matches('0').trim_end_matches('.').replace('-', "−")
        };
        values.into_iter().map(|value| (self.place(value), label(value))).collect()
    }

    /// How far a label at an end sticks out.
    pub fn overhang(&self) -> f32 {
        self.ticks().iter().map(|(_, label)| SMALL.width(label)).fold(0.0, f32::max) / 2.0
    }

    /// Returns the y of its lower edge.
    pub fn draw(&self, canvas: &mut Canvas, left: f32, width: f32, top: f32) -> f32 {
        let ticks = self.ticks();
        let xs = ticks.iter().map(|(place, _)| left + place * width);
        let mut lines = Vec::from_iter(xs.map(|x| [x, top, x, top + 3.0]));
        lines.push([left, top, left + width, top]);
        canvas.lines(&lines, INK, 0.7);
        // Where they are crowded, only every few are labelled, 0 among them.
        let room = width / (ticks.len() - 1) as f32;
        let every = ((2.0 * self.overhang() + 4.0) / room).ceil().max(1.0) as usize;
        let zero = ticks.iter().position(|(_, label)| label == "0").unwrap_or_default();
        for (place, label) in ticks.iter().skip(zero % every).step_by(every) {
            canvas.text(left + place * width, top + 4.0, Anchor::Middle, SMALL, label);
        }
        top + 4.0 + SMALL.line_height()
    }
}
