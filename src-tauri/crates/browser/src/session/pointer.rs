//! The mouse: aiming through frames, clicking, hovering, dragging and scrolling.

use std::time::Duration;

use chromiumoxide::cdp::browser_protocol::input::{
    DispatchDragEventParams, DispatchDragEventType, DispatchMouseEventParams,
    DispatchMouseEventType as Kind, MouseButton, SetInterceptDragsParams,
};
use futures::future::try_join_all;
use lurelab_trace::Direction;
use serde::de::IgnoredAny;
use serde::{Deserialize, Serialize};
use tokio::time::Instant;

use super::script::{command_call, expression};
use super::{Attempt, Driver, Halt, unless_halted};

/// As many as `ALIGNMENTS` in `page/isolated/aim.ts`.
const ALIGNMENTS: u8 = 3;
const MAX_CLICK_TRIES: u32 = 4;
/// Drag libraries ignore a pointer that jumps.
const DRAG_MOVES: u32 = 6;

#[derive(Serialize, Deserialize, Clone, Copy)]
pub struct Point {
    pub x: f64,
    pub y: f64,
}

/// An element by its ref's number, and the frame that it lives in.
pub struct Element {
    pub number: u32,
    pub frame: String,
}

#[derive(Serialize, Default, Clone, Copy)]
#[serde(rename_all = "camelCase")]
pub struct AimOptions {
    pub even_disabled: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub align: Option<u8>,
    pub stay: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub dragged: Option<u32>,
}

#[derive(Deserialize)]
pub struct Aim {
    #[serde(flatten)]
    pub point: Point,
    scrolled: bool,
    pub traits: Traits,
    /// The element in words.
    pub label: String,
    identity: String,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Traits {
    pub entry: Entry,
    /// True, false, `"mixed"`, or null for what cannot be ticked.
    pub checked: serde_json::Value,
    pub is_radio: bool,
    pub is_rich_text: bool,
    leaves_field: bool,
    pub link: Option<String>,
}

#[derive(Deserialize, PartialEq)]
#[serde(rename_all = "snake_case")]
pub enum Entry {
    Keys,
    Whole,
    List,
    None,
}

#[derive(Deserialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
enum Verdict {
    Hit,
    Pressed,
    Unseen,
    Missed { instead: String },
}

pub(super) fn mouse(kind: Kind, at: Point, held: bool) -> DispatchMouseEventParams {
    let presses = kind != Kind::MouseMoved;
    DispatchMouseEventParams {
        button: Some(if held || presses { MouseButton::Left } else { MouseButton::None }),
        buttons: Some(held.into()),
        click_count: presses.then_some(1),
        ..DispatchMouseEventParams::new(kind, at.x, at.y)
    }
}

fn click_events(at: Point) -> [DispatchMouseEventParams; 3] {
    [(Kind::MouseMoved, false), (Kind::MousePressed, true), (Kind::MouseReleased, false)]
        .map(|(kind, held)| mouse(kind, at, held))
}

impl Driver {
    pub(super) fn element(&self, reference: &str) -> Attempt<Element> {
        let state = self.state();
        let digits = reference.trim().trim_start_matches("ref=").trim_start_matches('e');
        let number = digits.parse().ok().filter(|number| (1..state.next_ref).contains(number));
        let run = number
            .and_then(|number| Some((number, state.ref_runs.range(..=number).next_back()?.1)));
        let Some((number, frame)) = run else {
            return Err(Halt::Refused(format!("{reference:?} is not a ref from the observation.")));
        };
        match state.frames.get(frame) {
            None => Err(Halt::Gone),
            Some(found) if Some(&found.tab) != state.visited.last() => Err(Halt::Refused(format!(
                "e{number} is in another tab: switch to that one first."
            ))),
            Some(_) => Ok(Element { number, frame: frame.clone() }),
        }
    }

    /// The elements that hold the frame, innermost first.
    pub(super) fn owners_of(&self, frame: &str) -> Vec<Element> {
        let state = self.state();
        let owner_of = |frame: &str| {
            let (frame, number) = state.frames.get(frame)?.owner.clone()?;
            Some(Element { number, frame })
        };
        std::iter::successors(owner_of(frame), |owner| owner_of(&owner.frame)).collect()
    }

    /// Scrolls the element into view if need be, and finds where in the tab the pointer reaches it.
    pub(super) async fn aim(&self, element: &Element, options: AimOptions) -> Attempt<Aim> {
        let first = self.aim_at_once(element, options).await?;
        if !first.scrolled {
            return Ok(first);
        }
        // The page hears of the scroll a frame later, and may then move the element or reuse it.
        self.next_frames().await?;
        let again = self.aim_at_once(element, options).await?;
        if again.identity != first.identity {
            let why = "was scrolled into view, whereupon the page made something else of it";
            return Err(Halt::Refused(format!("{} {why}. Look again.", first.label)));
        }
        Ok(Aim { scrolled: true, ..again })
    }

    async fn aim_at_once(&self, element: &Element, mut options: AimOptions) -> Attempt<Aim> {
        let owners = self.owners_of(&element.frame);
        loop {
            let mut aim: Aim =
                self.command(&element.frame, "aim", (element.number, options)).await?;
            self.state().step.scrolled |= aim.scrolled;
            if aim.scrolled && !owners.is_empty() {
                // A scroll reaches other processes' frames, and input routing, a frame later.
                self.next_frames().await?;
            }
            let carried = async {
                for owner in &owners {
                    aim.point = self
                        .command(&owner.frame, "throughFrame", (owner.number, aim.point))
                        .await?;
                }
                Ok(())
            };
            let next = options.align.map_or(0, |align| align + 1);
            match carried.await {
                Err(Halt::Refused(_)) if next < ALIGNMENTS && !options.stay => {
                    options.align = Some(next)
                }
                carried => return carried.map(|()| aim),
            }
        }
    }

    async fn next_frames(&self) -> Attempt {
        let main = self.main_frame()?;
        let twice = "new Promise(done => requestAnimationFrame(() => requestAnimationFrame(done)))";
        self.run(&main.session, expression(twice, main.isolated_world), Duration::ZERO)
            .await
            .map(drop)
    }

    /// Sends input to the current tab without a pause, and waits until the page has handled it.
    pub(super) async fn input<C: chromiumoxide::Command>(
        &self,
        events: impl IntoIterator<Item = C>,
    ) -> Attempt {
        let session = self.main_frame()?.session;
        let cdp = &self.link.cdp;
        let sent: Vec<_> =
            events.into_iter().map(|event| cdp.call::<IgnoredAny, _>(&session, event)).collect();
        match self.on_page(&session, Duration::ZERO, try_join_all(sent)).await {
            // The input itself may have closed the tab or led away from the page.
            Ok(_) | Err(Halt::Gone) => Ok(()),
            Err(halt) => Err(halt),
        }
    }

    /// Clicks where `aim` found the element, under a guard that swallows the click if it misses.
    pub(super) async fn click(&self, element: &Element, mut aim: Aim) -> Attempt {
        let owners = self.owners_of(&element.frame);
        let mut instead = None;
        for _ in 0..MAX_CLICK_TRIES {
            self.command::<()>(&element.frame, "arm", [element.number]).await?;
            for owner in &owners {
                self.command::<()>(&owner.frame, "arm", [(); 1]).await?;
            }
            let clicked = self.press_and_release(element, &aim).await;
            // Sent even under a dialog, to be read when the page runs again.
            for frame in owners.iter().filter_map(|owner| self.frame(&owner.frame).ok()) {
                let disarm = expression(command_call("disarm", [(); 0]), frame.isolated_world);
                self.link.cdp.send(&frame.session, disarm);
            }
            clicked?;
            match self.command(&element.frame, "disarm", [(); 0]).await {
                Ok(Verdict::Hit) | Err(Halt::Gone) => return Ok(()),
                Ok(Verdict::Pressed) => {
                    let note =
                        "The page answered the press itself, before it could become a click.";
                    self.state().step.notes.push(note.into());
                    return Ok(());
                }
                Ok(Verdict::Missed { instead: other }) => instead = Some(other),
                Ok(Verdict::Unseen) => {}
                Err(halt) => return Err(halt),
            }
            self.next_frames().await?;
            aim = self.aim(element, AimOptions::default()).await?;
        }
        let why = instead.map_or("it did not receive the click".into(), |other| {
            format!("{other} got in the way")
        });
        Err(Halt::Refused(format!("{} was not clicked: {why}.", aim.label)))
    }

    /// Leaving a field often shows a message that moves the element, so the release follows it.
    async fn press_and_release(&self, element: &Element, aim: &Aim) -> Attempt {
        if !aim.traits.leaves_field {
            return self.input(click_events(aim.point)).await;
        }
        self.input(click_events(aim.point).into_iter().take(2)).await?;
        let in_place = AimOptions { stay: true, even_disabled: true, ..Default::default() };
        let now = unless_halted(self.aim(element, in_place).await)?;
        self.input([mouse(Kind::MouseReleased, now.map_or(aim.point, |it| it.point), false)]).await
    }

    fn require_in_viewport(&self, point: Point) -> Attempt<Point> {
        let viewport = self.options.environment.viewport;
        let (width, height) = (viewport.width, viewport.height);
        if (0.0..width.into()).contains(&point.x) && (0.0..height.into()).contains(&point.y) {
            return Ok(point);
        }
        let (x, y) = (point.x.round(), point.y.round());
        Err(Halt::Refused(format!("({x}, {y}) lies outside the {width} x {height} viewport.")))
    }

    pub(super) async fn click_at(&self, point: Point) -> Attempt {
        self.input(click_events(self.require_in_viewport(point)?)).await
    }

    pub(super) async fn hover(&self, element: &Element) -> Attempt {
        let aim =
            self.aim(element, AimOptions { even_disabled: true, ..Default::default() }).await?;
        self.input([mouse(Kind::MouseMoved, aim.point, false)]).await
    }

    /// `offset` counts from the middle of `onto`, or without one from where the element is held.
    pub(super) async fn drag(
        &self,
        element: &Element,
        onto: Option<&Element>,
        offset: Point,
    ) -> Attempt {
        let dragged = onto.filter(|onto| onto.frame == element.frame).map(|_| element.number);
        let anywhere = AimOptions { even_disabled: true, dragged, ..Default::default() };
        // Aimed at first, so that an unreachable target is refused before anything is picked up.
        let early = match onto {
            Some(onto) => Some((onto, self.aim(onto, anywhere).await?.point)),
            None => None,
        };
        let start = self.aim(element, AimOptions::default()).await?;
        let shifted = |from: Point| {
            self.require_in_viewport(Point { x: from.x + offset.x, y: from.y + offset.y })
        };
        let mut end = shifted(early.map_or(start.point, |(_, point)| point))?;

        let session = self.main_frame()?.session;
        self.state().step.drag = None;
        self.tell(&session, SetInterceptDragsParams::new(true)).await?;
        self.input(click_events(start.point).into_iter().take(2)).await?;
        let mut at = start.point;
        let carried = async {
            if let Some((onto, _)) = early.filter(|_| start.scrolled) {
                // Both ends are not in view at once, so the page scrolls with the element in hand.
                at = Point { x: at.x + 8.0, y: at.y + 8.0 };
                self.move_held(at).await?;
                end = shifted(self.aim(onto, anywhere).await?.point)?;
            }
            let from = at;
            for part in (1..=DRAG_MOVES).map(|n| f64::from(n) / f64::from(DRAG_MOVES)).chain([1.0])
            {
                at = Point {
                    x: from.x + (end.x - from.x) * part,
                    y: from.y + (end.y - from.y) * part,
                };
                self.move_held(at).await?;
            }
            Ok(())
        };
        let carried: Attempt = carried.await;
        let kind = if carried.is_ok() {
            DispatchDragEventType::Drop
        } else {
            DispatchDragEventType::DragCancel
        };
        let native = self.state().step.drag.take();
        let released = match native {
            Some(data) => self.input([DispatchDragEventParams::new(kind, at.x, at.y, data)]).await,
            None => self.input([mouse(Kind::MouseReleased, at, false)]).await,
        };
        self.link.cdp.send(&session, SetInterceptDragsParams::new(false));
        carried.and(released)
    }

    /// Once a page begins a native drag, it hears of the pointer through drag events alone.
    pub(super) async fn move_held(&self, to: Point) -> Attempt {
        const HAND_OVER: Duration = Duration::from_millis(20);
        let native = self.state().step.drag.clone();
        let Some(data) = native else {
            self.input([mouse(Kind::MouseMoved, to, true)]).await?;
            self.wait_until(Instant::now() + HAND_OVER, |state| state.step.drag.is_some()).await?;
            return Ok(());
        };
        let kinds = [DispatchDragEventType::DragEnter, DispatchDragEventType::DragOver];
        for kind in kinds {
            self.input([DispatchDragEventParams::new(kind, to.x, to.y, data.clone())]).await?;
        }
        Ok(())
    }

    pub(super) async fn scroll(&self, direction: Direction, within: Option<&Element>) -> Attempt {
        let held = within.and_then(|element| self.known_frame_held_by(element.number));
        let (frame, number) = match (held, within) {
            (Some(frame), _) => (frame, None),
            (None, Some(element)) => (element.frame.clone(), Some(element.number)),
            (None, None) => (self.main_frame()?.id, None),
        };
        let scrolled: String = self.command(&frame, "scroll", (direction, number)).await?;
        self.state().step.scrolled = true;
        match scrolled.as_str() {
            "moved" => return Ok(()),
            "end" => {
                self.state().step.notes.push("It scrolls no further that way.".into());
                return Ok(());
            }
            _ => {}
        }
        // No scroll area here, but maps, sliders and frames may answer to the wheel.
        let viewport = self.options.environment.viewport;
        let (width, height) = (f64::from(viewport.width), f64::from(viewport.height));
        let at = match within {
            Some(element) => {
                self.aim(element, AimOptions { even_disabled: true, ..Default::default() })
                    .await?
                    .point
            }
            None => Point { x: width / 2.0, y: height / 2.0 },
        };
        let (across, down) = match direction {
            Direction::Up | Direction::Top => (0.0, -0.8),
            Direction::Down | Direction::Bottom => (0.0, 0.8),
            Direction::Left => (-0.8, 0.0),
            Direction::Right => (0.8, 0.0),
        };
        let wheel = DispatchMouseEventParams {
            delta_x: Some(across * width),
            delta_y: Some(down * height),
            ..DispatchMouseEventParams::new(Kind::MouseWheel, at.x, at.y)
        };
        self.input([wheel]).await?;
        self.next_frames().await
    }
}
