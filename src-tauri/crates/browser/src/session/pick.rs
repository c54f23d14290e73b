//! Selectors for the element at a point, for someone who is writing an edit.

use std::time::Duration;

use serde::{Deserialize, Serialize};
use specta::Type;

use super::pointer::Point;
use super::script::expression;
use super::snapshot::Wanted;
use super::{Halt, Session, unless_halted};
use crate::Result;

const PICKER: &str = include_str!("../../generated/picker.js");

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, Type)]
pub struct Picked {
    /// One for the element alone, then one for all that are like it, if there are any.
    pub selectors: Vec<Selector>,
    pub text: String,
    /// That of the frame which holds it.
    #[serde(default)]
    pub url: String,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, Type)]
pub struct Selector {
    pub select: String,
    pub matches: u32,
}

impl Session {
    /// The point is in the viewport, in CSS pixels.
    pub async fn pick(&self, x: f64, y: f64) -> Result<Option<Picked>> {
        let driver = &self.0;
        // A look ties each frame to the element that holds it.
        driver.look(Wanted::default()).await?;
        let picking = async {
            let (frame, point, _) = driver.descend(Some(Point { x, y })).await?;
            let (frame, Point { x, y }) = (driver.frame(&frame)?, point.ok_or(Halt::Gone)?);
            let call = expression(format!("{PICKER};lurelabPick({x}, {y})"), frame.isolated_world);
            let json = driver.run(&frame.session, call, Duration::ZERO).await?.value;
            let picked = serde_json::from_str(json.as_str().unwrap_or_default());
            Ok(Picked { url: frame.url, ..picked.map_err(|_| Halt::Gone)? })
        };
        unless_halted(picking.await)
    }
}
