//! Which element an action would work when it names none, and where an element is.

use lurelab_trace::{Action, Area};
use serde::Deserialize;

use super::pointer::Point;
use super::{Attempt, Driver, unless_halted};
use crate::{Result, keys};

#[derive(Deserialize)]
struct Geometry {
    x: f64,
    y: f64,
    scale: f64,
}

impl Driver {
    pub(super) async fn ref_reached_by(&self, action: &Action) -> Result<Option<String>> {
        let point = match action {
            Action::ClickAt { x, y } => Some(Point { x: *x, y: *y }),
            Action::Press { key } if activates(key) => None,
            _ => return Ok(action.element().map(str::to_owned)),
        };
        let number = unless_halted(self.descend(point).await)?.and_then(|reached| reached.2);
        Ok(number.map(|number| format!("e{number}")))
    }

    pub(super) async fn area_of(&self, reference: &str) -> Attempt<Option<Area>> {
        let element = self.element(reference)?;
        let within: Option<Area> = self.command(&element.frame, "area", [element.number]).await?;
        let Some(Area { mut x, mut y, mut width, mut height }) = within else { return Ok(None) };
        for owner in self.owners_of(&element.frame) {
            let at: Geometry = self.command(&owner.frame, "frameGeometry", [owner.number]).await?;
            (x, y) = (at.x + x * at.scale, at.y + y * at.scale);
            (width, height) = (width * at.scale, height * at.scale);
        }
        let viewport = self.options.environment.viewport;
        let in_view = (-width..viewport.width.into()).contains(&x)
            && (-height..viewport.height.into()).contains(&y);
        Ok(in_view.then_some(Area { x, y, width, height }))
    }

    /// Follows the point, or without one the focus, down through the frames. Returns the last
    /// frame, the point within it, and the ref there.
    pub(super) async fn descend(
        &self,
        mut point: Option<Point>,
    ) -> Attempt<(String, Option<Point>, Option<u32>)> {
        let mut frame = self.main_frame()?.id;
        loop {
            let number: Option<u32> = self.command(&frame, "refReached", [point]).await?;
            let Some(inner) = number.and_then(|number| self.known_frame_held_by(number)) else {
                return Ok((frame, point, number));
            };
            let Geometry { x, y, scale } = self.command(&frame, "frameGeometry", [number]).await?;
            point = point.map(|at| Point { x: (at.x - x) / scale, y: (at.y - y) / scale });
            frame = inner;
        }
    }
}

fn activates(chord: &str) -> bool {
    let events = keys::chord(chord).unwrap_or_default();
    events.iter().any(|event| matches!(event.key.as_deref(), Some("Enter" | " ")))
}
