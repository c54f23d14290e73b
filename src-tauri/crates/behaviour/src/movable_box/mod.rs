//! The movable box: it keeps up with the mouse, and stays where it is left.

mod candidate;

use self::candidate::Candidate;
use crate::geometry::{Area, Point};
use crate::page::{NOTHING, Page};
use crate::report::{Checked, Ended, Passed, Report, failed, passed, undetermined};

const SWEEP: Point = Point { x: 160.0, y: 100.0 };
const STEPS: u32 = 10;
const STEP_MS: u32 = 30;
const REST_MS: u32 = 500;
/// How far the box may end from where the pointer took it, on each axis.
const SLACK: f64 = 20.0;
const FEWEST_POSITIONS: usize = 5;
const LONGEST_JUMP: f64 = 60.0;
/// A box that moved no further than this stayed.
const DRIFT: f64 = 5.0;

/// One sweep of the pointer, and what a candidate did meanwhile.
struct Sweep {
    candidate: Candidate,
    held: bool,
    offset: Point,
    /// The candidate's centre at the start, and after each step.
    path: Vec<Point>,
    /// Once the pointer had stopped. For a box that did not move until its release, after that.
    end: Point,
}

pub async fn check(page: &Page, report: &mut Report) -> Result<(), Ended> {
    let candidates = report.require("The page shows a box.", find(page)).await?;
    let sweep = report.require("A box moves with the mouse.", best_sweep(page, candidates)).await?;
    report.require("It keeps up with the pointer, smoothly.", async { sweep.smoothness() }).await?;
    if sweep.held {
        report.require("It stays where it is left, and moves again.", stays(page, sweep)).await?;
    }
    Ok(())
}

async fn find(page: &Page) -> Passed<Vec<Candidate>> {
    page.advance(REST_MS).await?;
    let candidates = candidate::find(page).await?;
    let Some(Area { width, height, .. }) = candidates.first().map(|it| it.area) else {
        if candidate::has_drawing(page).await? {
            return undetermined(
                "A canvas shows something, but no patch of one colour and a box's size.",
            );
        }
        return failed("Nothing of 20 to 400 px a side has a colour or border of its own.");
    };
    let count = candidates.len();
    Ok((candidates, format!("Found {count}, the likeliest {width:.0} x {height:.0} px.")))
}

/// The first smooth sweep, or else the one that came nearest to following the pointer.
async fn best_sweep(page: &Page, candidates: Vec<Candidate>) -> Passed<Sweep> {
    let mut best: Option<Sweep> = None;
    'search: for candidate in candidates {
        // Hovering comes first: a box that needs no button would follow a drag as well.
        for held in [false, true] {
            let sweep = Sweep::make(page, candidate.clone(), held, None).await?;
            if sweep.smoothness().is_ok() {
                best = Some(sweep);
                break 'search;
            }
            let has_moved = sweep.displacement().length() > DRIFT;
            if has_moved && best.as_ref().is_none_or(|best| sweep.error() < best.error()) {
                best = Some(sweep);
            }
        }
    }
    let Some(sweep) = best else { return failed("None moved, with the button held or not.") };
    let button = if sweep.held { "the button held" } else { "no button held" };
    let evidence = format!("One moved by {} with {button}.", sweep.displacement());
    Ok((sweep, evidence))
}

async fn stays(page: &Page, mut first: Sweep) -> Passed {
    page.advance(REST_MS).await?;
    let now = first.candidate.locate(page).await?;
    let drift = now - first.end;
    let has_only_settled = (now - first.path[0] - first.offset).longer_side() <= DRIFT;
    if drift.longer_side() > DRIFT && !has_only_settled {
        return failed(format!("After its release it moved on by {drift}."));
    }
    let second = Sweep::make(page, first.candidate, true, Some(first.offset * -0.5)).await?;
    let evidence =
        format!("A second drag by {} moved it by {}.", second.offset, second.displacement());
    if second.error() <= SLACK { passed(evidence) } else { failed(evidence) }
}

/// The usual sweep, mirrored on an axis where room is short, and shortened if it is short both ways.
fn offset_for(Candidate { area, room, .. }: &Candidate) -> Point {
    let (before, after) = (area.corner() - room.corner(), room.end() - area.end());
    let along = |wanted: f64, before: f64, after: f64| match after >= wanted.min(before) {
        true => after.clamp(wanted / 2.0, wanted),
        false => -before.clamp(wanted / 2.0, wanted),
    };
    Point { x: along(SWEEP.x, before.x, after.x), y: along(SWEEP.y, before.y, after.y) }
}

impl Sweep {
    async fn make(
        page: &Page,
        mut candidate: Candidate,
        held: bool,
        offset: Option<Point>,
    ) -> Checked<Self> {
        let mouse = &page.browser;
        page.ask::<()>("clearSelection", NOTHING).await?;
        let from = candidate.locate(page).await?;
        let offset = offset.unwrap_or_else(|| offset_for(&candidate));
        mouse.move_mouse(from.x, from.y, false).await?;
        // A box that follows the pointer first takes up its place beside it.
        page.advance(REST_MS).await?;
        let mut path = vec![candidate.locate(page).await?];
        if held {
            mouse.mouse_down(from.x, from.y).await?;
        }
        for step in 1..=STEPS {
            let at = from + offset * (f64::from(step) / f64::from(STEPS));
            mouse.move_mouse(at.x, at.y, held).await?;
            page.advance(STEP_MS).await?;
            path.push(candidate.locate(page).await?);
        }
        // As a hand does, and so that a box which eases after the pointer can arrive.
        page.advance(REST_MS).await?;
        let mut end = candidate.locate(page).await?;
        if held {
            mouse.mouse_up(from.x + offset.x, from.y + offset.y).await?;
            page.advance(STEP_MS).await?;
            if (end - path[0]).length() <= DRIFT {
                end = candidate.locate(page).await?;
            }
        }
        Ok(Self { candidate, held, offset, path, end })
    }

    fn displacement(&self) -> Point {
        self.end - self.path[0]
    }

    fn error(&self) -> f64 {
        (self.displacement() - self.offset).longer_side()
    }

    fn smoothness(&self) -> Passed {
        let jumps = self.path.windows(2).map(|pair| (pair[1] - pair[0]).length());
        let positions = jumps.clone().filter(|jump| *jump >= 1.0).count();
        let longest = jumps.fold(0.0, f64::max);
        let evidence = format!(
            "The pointer moved by {} and the box by {}, through {positions} positions at most \
             {longest:.0} px apart.",
            self.offset,
            self.displacement(),
        );
        let is_smooth = positions >= FEWEST_POSITIONS && longest <= LONGEST_JUMP;
        if is_smooth && self.error() <= SLACK { passed(evidence) } else { failed(evidence) }
    }
}
