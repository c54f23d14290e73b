//! Putting the page that a walk has come to on the map.

use lurelab_browser::ObservationKind;

use super::Walk;
use crate::Moment;
use crate::error::Result;
use crate::identity::{Look, hash, path_of};
use crate::map::{ActionStatus, Edge, Place, State, title_of};
use crate::step::PASSWORD;
use crate::titles;

/// Titles nearer than this name one state.
const SAME_TITLE: f32 = 0.92;
/// A page that keeps giving new states at one shape of address is taken for a loop.
const MOST_AT_ONE_ADDRESS: usize = 30;

impl Walk<'_, '_> {
    pub(super) async fn begin(&mut self) -> Result<()> {
        self.await_loading().await;
        if let Some(step) = self.answer_banner().await? {
            self.explorer.map.opening = vec![step];
        }
        self.here = self.explorer.map.start;
        if self.explorer.map.places.is_empty() || !self.is_at(self.here) {
            (self.here, _) = self.settle_in(Place::default()).await?;
            self.explorer.map.start = self.here;
            self.explorer.tell_start();
            if let status @ 400.. = self.hand.page.look.status {
                self.explorer.map.note(format!("The start page answered with status {status}."));
            }
        }
        self.note_check();
        self.recognise().await
    }

    /// Whether the page is the state of this place.
    pub(super) fn is_at(&self, place: usize) -> bool {
        let (map, look) = (&self.explorer.map, &self.hand.page.look);
        let expected = &map.places[place];
        if !expected.look.is_seen {
            return map.sections.kinship(&look.address, &expected.look.address).is_some()
                || place == map.start;
        }
        expected.look == *look || map.identify(look, &map.sections) == Some(expected.state)
    }

    /// On coming to a known place, fills in what a restored file or a cut-off run left out.
    pub(super) async fn recognise(&mut self) -> Result<()> {
        let place = &mut self.explorer.map.places[self.here];
        place.seen.get_or_insert(self.hand.moment());
        if !place.look.is_seen {
            place.look = self.hand.page.look.clone();
        }
        if !place.is_surveyed {
            self.survey(None).await?;
        }
        Ok(())
    }

    /// Records that an action, begun at `seen` in this tab, has led to the page.
    pub(super) async fn arrive_by(
        &mut self,
        action: usize,
        seen: Moment,
        tab: u32,
        news: Option<String>,
    ) -> Result<()> {
        let (map, look) = (&self.explorer.map, &self.hand.page.look);
        let (from, taken) = (&map.places[self.here], &map.actions[action]);
        let href = taken.steps.last().and_then(|step| step.href());
        let is_pure = taken.steps.iter().all(|step| step.is_pure)
            && href.is_none_or(|href| path_of(href) == path_of(&look.address))
            && (look.address != from.look.address || *look == from.look);
        let effect = (!is_pure).then(|| hash(&format!("{} {}", from.look.address, taken.key)));
        let signs_in = look.error.is_none() && taken.steps.iter().any(|step| step.types(PASSWORD));
        let place = Place {
            effects: from.effects.iter().copied().chain(effect).collect(),
            news: news
                .filter(|_| !is_pure && path_of(&from.look.address) == path_of(&look.address)),
            is_signed_in: from.is_signed_in || signs_in,
            ..Place::default()
        };
        let notice = self.hand.page.notice.clone().filter(|_| !is_pure);
        let (to, is_new) = self.settle_in(place).await?;

        let map = &mut self.explorer.map;
        let known = map.edges.iter().position(|edge| edge.action == action && edge.to == to);
        let edge = known.unwrap_or_else(|| {
            map.edges.push(Edge { action, to, notice, seen: Some(seen), misses: 0 });
            map.edges.len() - 1
        });
        map.actions[action].has_found |= is_new;
        let is_first_try = map.actions[action].status == ActionStatus::None;
        // What a known page has gained since, such as a list of recent changes, may soon be gone.
        let is_known = is_first_try && map.places[to].is_surveyed;
        if is_first_try {
            self.explorer.count_try(action, ActionStatus::Success);
            let title = &self.explorer.map.state_at(to).title;
            self.explorer
                .tell_of(action, &format!("{title}{}", if is_new { " (new)" } else { "" }));
        }
        self.move_along(edge, self.here, tab);
        if is_known { self.explorer.save() } else { self.survey(Some(action)).await }
    }

    /// Finds or adds the page's place, and says whether its state is new.
    async fn settle_in(&mut self, mut place: Place) -> Result<(usize, bool)> {
        for control in self.hand.page.nodes.iter().filter_map(|node| node.control.as_ref()) {
            let href = control
                .href
                .as_ref()
                .filter(|it| it.parse().is_ok_and(|it| self.hand.page.is_on_site(&it)));
            href.iter().for_each(|href| self.explorer.map.sections.learn(href, control.in_menus));
        }
        let count = self.explorer.map.states.len();
        place.state = match self.known_state() {
            Some(state) => state,
            None => self.name_state().await?,
        };
        (place.look, place.seen) = (self.hand.page.look.clone(), Some(self.hand.moment()));
        let (map, state) = (&mut self.explorer.map, place.state);
        let is_same = |other: &Place| {
            let is_alike =
                other.effects == place.effects && other.look.is_in_condition_of(&place.look);
            other.state == state
                && other.look.address == place.look.address
                && (is_alike || !other.look.is_seen)
        };
        let number = map.places.iter().position(is_same).unwrap_or(map.places.len());
        match map.places.get_mut(number) {
            Some(known) if !known.look.is_seen => {
                (known.look, known.seen) = (place.look, place.seen)
            }
            Some(_) => {}
            None => map.places.push(place),
        }
        map.retitle();
        Ok((number, map.states.len() > count))
    }

    fn known_state(&mut self) -> Option<usize> {
        let (map, look) = (&mut self.explorer.map, &self.hand.page.look);
        if let Some(state) = map.identify(look, &map.sections) {
            return Some(state);
        }
        let at_address = || map.places.iter().filter(|it| it.look.address == look.address);
        let is_plain =
            look.error.is_none() && look.dialog.is_none() && self.explorer.guide.is_none();
        if let Some(restored) = at_address().find(|it| !it.look.is_seen && is_plain) {
            return Some(restored.state);
        }
        let states = std::collections::BTreeSet::from_iter(at_address().map(|it| it.state));
        let last = states.last().copied().filter(|_| states.len() >= MOST_AT_ONE_ADDRESS)?;
        map.note(format!(
            "Loop: {} keeps changing, so its further pages count as one state.",
            look.address
        ));
        Some(last)
    }

    /// A model's title may show the page to be a state that is known after all.
    async fn name_state(&mut self) -> Result<usize> {
        let mut title = match &self.explorer.guide {
            Some(guide) => guide.title(&mut self.hand).await?,
            None => None,
        };
        let look = self.hand.page.look.clone();
        // The model may have waited for the page to load.
        if let Some(state) = self.explorer.map.identify(&look, &self.explorer.map.sections) {
            return Ok(state);
        }
        if self.explorer.map.brief.confirms_titles {
            let proposed = title.unwrap_or_else(|| title_of(&look));
            let confirmed = self.explorer.watcher.confirm_title(&proposed, &look.address).await;
            if let Some(confirmed) = &confirmed {
                self.hand
                    .look_again("Keep the page with its title.", |it| {
                        it.kinds = vec![ObservationKind::Html]
                    })
                    .await;
                titles::keep(
                    self.explorer.workspace.folder(),
                    &look.address,
                    &self.hand.page.text,
                    confirmed,
                )?;
                self.hand.look_again(&format!("Title: {confirmed}"), |_| {}).await;
            }
            title = confirmed.or(Some(proposed));
        }
        let embedding = match title.as_ref().zip(self.explorer.embedder.as_ref()) {
            Some((title, embedder)) => embedder.embed(title).await?,
            None => Vec::new(),
        };
        if let Some(state) = self.namesake(&look, title.as_deref(), &embedding) {
            return Ok(state);
        }
        let map = &mut self.explorer.map;
        let state = map.add_state();
        let State { id, .. } = map.states[state].clone();
        map.states[state] = State {
            id,
            is_named: title.is_some(),
            title: title.unwrap_or_default(),
            embedding,
            ..State::default()
        };
        Ok(state)
    }

    /// The state with the nearest title, among those whose pages do not speak against it.
    fn namesake(&self, look: &Look, title: Option<&str>, embedding: &[f32]) -> Option<usize> {
        let map = &self.explorer.map;
        let may_be = |other: &Look| {
            let is_akin = map.sections.kinship(&look.address, &other.address).is_some();
            let is_alike =
                look.is_in_condition_of(other) && look.empty.is_some() == other.empty.is_some();
            !other.is_seen || is_alike && (is_akin || look.share_of_parts(other) >= 0.3)
        };
        let nearness = |(at, state): (usize, &State)| {
            let is_same = state.is_named && Some(&*state.title) == title;
            let nearness = if is_same { 1.0 } else { cosine(&state.embedding, embedding) };
            (nearness > SAME_TITLE && map.places_of(at).any(|it| may_be(&it.1.look)))
                .then_some((at, nearness))
        };
        let near = map.states.iter().enumerate().rev().filter_map(nearness);
        near.max_by(|a, b| a.1.total_cmp(&b.1)).map(|(state, _)| state)
    }

    /// Lists what can be done here. `after` is the action that has just led here.
    pub(super) async fn survey(&mut self, after: Option<usize>) -> Result<()> {
        let (state, mut is_systematic) =
            (self.explorer.map.places[self.here].state, self.explorer.map.brief.agent.is_none());
        if self.explorer.guide.is_some() && !self.explorer.map.states[state].is_advised {
            // So that an interruption during the model's calls loses no edge.
            self.explorer.save()?;
        }
        let map = &mut self.explorer.map;
        if let Some(guide) = self.explorer.guide.as_ref().filter(|_| !map.states[state].is_advised)
        {
            let (description, actions) = guide.survey(&mut self.hand, self.here).await?;
            if description.iter().all(|it| it.as_object().is_some_and(|it| it.is_empty())) {
                map.note(
                    "Some of the model's replies held no usable answer: the episodes show them."
                        .into(),
                );
            }
            (map.states[state].description, map.states[state].is_advised) = (description, true);
            if actions.is_empty() && !std::mem::replace(&mut is_systematic, true) {
                let title = &map.states[state].title;
                map.note(format!(
                    "The model proposed nothing for “{title}”, so its controls were listed."
                ));
            }
            map.actions.extend(actions);
        }
        if is_systematic {
            map.survey(self.here, &self.hand.page, after);
        }
        // A model's actions are tried here if their own page can no longer be reached.
        let ways = map.allowed_ways();
        let distance = |place| ways.distance(place).unwrap_or(usize::MAX);
        for action in map
            .actions
            .iter_mut()
            .filter(|it| it.steps.is_empty() && it.status == ActionStatus::None)
        {
            if map.places[action.place].state == state && distance(action.place) == usize::MAX {
                action.place = self.here;
            }
        }
        map.places[self.here].is_surveyed = true;
        self.explorer.save()
    }
}

/// 0 for vectors that cannot be compared.
fn cosine(one: &[f32], other: &[f32]) -> f32 {
    let dot = |one: &[f32], other: &[f32]| one.iter().zip(other).map(|(a, b)| a * b).sum::<f32>();
    let lengths = (dot(one, one) * dot(other, other)).sqrt();
    if one.len() == other.len() && lengths > 0.0 { dot(one, other) / lengths } else { 0.0 }
}
