//! The things that might be the box, and where each is now.

use serde::Deserialize;

use crate::geometry::{Area, Point};
use crate::page::{NOTHING, Page, VIEWPORT};
use crate::picture::{Colour, distance};
use crate::report::Checked;

const MOST: usize = 10;
const SIDES: std::ops::RangeInclusive<f64> = 20.0..=400.0;

#[derive(Clone)]
pub struct Candidate {
    kind: Kind,
    /// Where it was last seen.
    pub area: Area,
    /// What it may be confined to.
    pub room: Area,
}

#[derive(Clone)]
enum Kind {
    Element { path: String },
    Patch { colour: Colour },
}

pub async fn find(page: &Page) -> Checked<Vec<Candidate>> {
    #[derive(Deserialize)]
    struct Element {
        path: String,
        room: Area,
    }
    let mut found = Vec::new();
    for room in canvases(page).await? {
        let patches = patches(page, room).await?.into_iter().take(MOST / 2);
        found.extend(patches.map(|(area, colour)| Candidate {
            kind: Kind::Patch { colour },
            area,
            room,
        }));
    }
    let elements: Vec<Element> = page.ask("boxes", NOTHING).await?;
    for Element { path, room } in elements.into_iter().take(MOST) {
        let area: Option<Area> = page.ask("areaAt", [&path]).await?;
        let room = room.within(VIEWPORT).unwrap_or(VIEWPORT);
        found.extend(area.map(|area| Candidate { kind: Kind::Element { path }, area, room }));
    }
    found.retain(|it| VIEWPORT.contains(it.area.centre()));
    found.truncate(MOST);
    Ok(found)
}

async fn canvases(page: &Page) -> Checked<Vec<Area>> {
    let canvases: Vec<Area> = page.ask("canvases", NOTHING).await?;
    Ok(canvases.into_iter().filter_map(|it| it.within(VIEWPORT)).take(MOST).collect())
}

/// Whether anything is drawn on a canvas, within its border.
pub async fn has_drawing(page: &Page) -> Checked<bool> {
    for Area { x, y, width, height } in canvases(page).await? {
        let inner = Area { x: x + 10.0, y: y + 10.0, width: width - 20.0, height: height - 20.0 };
        if inner.within(VIEWPORT).is_some() && !page.picture(Some(inner)).await?.is_flat() {
            return Ok(true);
        }
    }
    Ok(false)
}

/// The patches of a box's size on a canvas, without its background.
async fn patches(page: &Page, canvas: Area) -> Checked<Vec<(Area, Colour)>> {
    let patches = page.picture(Some(canvas)).await?.patches().into_iter();
    let fits = |it: &Area| {
        let is_background = (it.size() - canvas.size()).longer_side() < 16.0;
        SIDES.contains(&it.width) && SIDES.contains(&it.height) && !is_background
    };
    let placed = |it: Area| Area { x: it.x + canvas.x, y: it.y + canvas.y, ..it };
    Ok(patches
        .filter(|(area, _)| fits(area))
        .map(|(area, colour)| (placed(area), colour))
        .collect())
}

impl Candidate {
    /// Its centre. If it cannot be seen, that is where it last was.
    pub async fn locate(&mut self, page: &Page) -> Checked<Point> {
        let now = match &self.kind {
            Kind::Element { path } => page.ask("areaAt", [path]).await?,
            Kind::Patch { colour } => {
                // A box may change its colour while it is held, so that is only a preference.
                let cost = |(area, other): &(Area, Colour)| {
                    (
                        distance(*other, *colour) > 24,
                        (area.centre() - self.area.centre()).length() as u32,
                    )
                };
                let size = self.area.size();
                let is_alike = |it: &Area| (it.size() - size).longer_side() <= 8.0 + size.x / 5.0;
                let patches = patches(page, self.room).await?.into_iter();
                patches.filter(|(area, _)| is_alike(area)).min_by_key(cost).map(|(area, _)| area)
            }
        };
        self.area = now.unwrap_or(self.area);
        Ok(self.area.centre())
    }
}
