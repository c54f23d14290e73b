//! One episode of an exploration: from a fresh start, it goes where there is something to try,
//! and tries it, until the next thing can only be reached from the start again.

mod arriving;
mod choosing;
mod hand;
mod trying;

use choosing::Errand;
pub(crate) use hand::{Hand, Manner, Page};
use lurelab_agents::Decision;
use lurelab_study::Outing;
use lurelab_trace::Action as Deed;

use crate::error::{ExploreError, Result};
use crate::map::Edge;
use crate::run::Explorer;

/// A longer walk would make a slow replay.
const MOST_STEPS: u32 = 120;

struct Walk<'a, 'b> {
    explorer: &'a mut Explorer<'b>,
    hand: Hand,
    here: usize,
    /// The places that the browser's Back leads through, the nearest last.
    behind: Vec<usize>,
    /// The edges taken since the start. None once it has gone back.
    trail: Option<Vec<usize>>,
}

/// Says whether there is more to do, which takes another walk.
pub(crate) async fn walk(explorer: &mut Explorer<'_>, outing: Outing) -> Result<bool> {
    let hand = Hand::take(
        outing,
        Manner { error_lines: explorer.map.error_lines.clone(), ..explorer.manner.clone() },
    )
    .await;
    if !std::mem::replace(&mut explorer.has_begun, true) {
        explorer.watcher.begun();
    }
    let mut walk = Walk { explorer, hand, here: 0, behind: Vec::new(), trail: Some(Vec::new()) };
    let outcome = walk.run().await;
    if let Err(ExploreError::Model(failure)) = &outcome {
        walk.hand.fail(failure.clone()).await;
    }
    outcome
}

impl Walk<'_, '_> {
    async fn run(&mut self) -> Result<bool> {
        self.begin().await?;
        while let Some(errand) = self.choose() {
            let is_under_way = self.hand.moment().step < MOST_STEPS || errand.place() == self.here;
            let goes_on = match errand {
                _ if !is_under_way => false,
                Errand::Try { action, place } => {
                    self.go_to(place).await? && self.try_action(action).await?
                }
                Errand::Survey(place) if place == self.here => {
                    self.survey(None).await.map(|()| true)?
                }
                Errand::Survey(place) => self.go_to(place).await?,
                Errand::Check(place) => self.check(place).await?,
            };
            if !goes_on {
                return Ok(self.choose().is_some());
            }
        }
        Ok(false)
    }

    /// By the shortest known path, or by Back. False if the walk cannot go on.
    async fn go_to(&mut self, place: usize) -> Result<bool> {
        let way = self.explorer.map.allowed_ways_from(self.here).to(place);
        if way.is_none() && self.behind.contains(&place) {
            while let Some(previous) = self.behind.pop().filter(|_| self.here != place) {
                if !self.go_back_to(previous).await {
                    return Ok(false);
                }
                if previous == place {
                    break;
                }
            }
            return Ok(true);
        }
        let Some(way) = way else { return Ok(false) };
        self.follow(&way).await
    }

    async fn go_back_to(&mut self, place: usize) -> bool {
        let why = format!("Back to “{}”", self.explorer.map.state_at(place).title);
        let went = self.hand.decide(Decision::from(Deed::Back).because(why)).await;
        (self.here, self.trail) = (place, None);
        went.is_ok()
            && self.hand.page.look.address == self.explorer.map.places[place].look.address
            && self.is_at(place)
    }

    /// Plays a place's shortest path from the start, to see that it holds.
    async fn check(&mut self, place: usize) -> Result<bool> {
        let way = self.explorer.map.allowed_ways().to(place).unwrap_or_default();
        match self.trail.as_ref().and_then(|trail| way.strip_prefix(&trail[..])) {
            Some(rest) => self.follow(rest).await,
            None => Ok(false),
        }
    }

    async fn follow(&mut self, edges: &[usize]) -> Result<bool> {
        for &edge in edges {
            if !self.replay(edge).await? {
                return Ok(false);
            }
        }
        self.note_check();
        Ok(true)
    }

    /// Says whether the edge led where it did before.
    async fn replay(&mut self, edge: usize) -> Result<bool> {
        let Edge { action, to, .. } = self.explorer.map.edges[edge];
        let why = format!("Return to “{}”", self.explorer.map.state_at(to).title);
        let (from, seen, tab) = (self.here, self.hand.moment(), self.hand.page.tab);
        let mut played = Vec::new();
        for step in self.explorer.map.actions[action].steps.clone() {
            match self.hand.play(&step, &why).await {
                Ok(step) => played.push(step),
                Err(_) => {
                    self.explorer.map.edges[edge].misses += 1;
                    return self.explorer.save().map(|()| false);
                }
            }
        }
        self.await_loading().await;
        played.extend(self.answer_banner().await?);
        if !self.is_at(to) {
            played.extend(self.answer_known_dialogs().await);
        }
        self.explorer.map.actions[action].steps = played;
        if !self.is_at(to) {
            self.explorer.map.edges[edge].misses += 1;
            self.arrive_by(action, seen, tab, None).await?;
            return Ok(false);
        }
        // Tests expect the words that the site used last.
        let (map, page) = (&mut self.explorer.map, &self.hand.page);
        map.edges[edge].seen.get_or_insert(seen);
        map.edges[edge].notice = map.edges[edge].notice.as_ref().and(page.notice.clone());
        if map.places[to].look.is_in_condition_of(&page.look) {
            map.places[to].look.error.clone_from(&page.look.error);
        }
        self.move_along(edge, from, tab);
        self.recognise().await?;
        Ok(true)
    }

    fn move_along(&mut self, edge: usize, from: usize, tab: u32) {
        let map = &self.explorer.map;
        self.here = map.edges[edge].to;
        let (before, now) = (&map.places[from], &map.places[self.here]);
        let can_go_back = before.effects == now.effects
            && before.look.dialog.is_none()
            && tab == self.hand.page.tab;
        if !can_go_back {
            self.behind.clear();
        } else if before.look.address != now.look.address {
            self.behind.push(from);
        }
        self.trail.iter_mut().for_each(|trail| trail.push(edge));
        self.note_check();
    }

    fn note_check(&mut self) {
        if self.trail.is_some() && self.trail == self.explorer.map.allowed_ways().to(self.here) {
            self.explorer.map.places[self.here].checked.clone_from(&self.trail);
        }
    }
}
