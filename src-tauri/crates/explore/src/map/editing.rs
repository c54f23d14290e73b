//! The user's corrections. Later walks keep to them, since a page goes to its most alike place.

use lurelab_study::unknown_name;
use lurelab_trace::{Action as Deed, Mask};

use super::{SiteMap, State};
use crate::error::{Result, bad_input};

type Rule<'a> = &'a dyn Fn(usize, &State) -> bool;

impl SiteMap {
    pub(crate) fn add_state(&mut self) -> usize {
        self.states.push(State { id: uuid::Uuid::new_v4().to_string(), ..State::default() });
        self.states.len() - 1
    }

    /// AI Web Explorer's files, and a user's guidance, may hold the password itself.
    pub(crate) fn conceal(&mut self, mask: &Mask) {
        let hide = |text: &mut String| *text = mask.hide(text).into_owned();
        hide(&mut self.brief.guidance);
        for action in &mut self.actions {
            [&mut action.description, &mut action.key, &mut action.family]
                .into_iter()
                .for_each(hide);
            for step in &mut action.steps {
                if let Deed::Type { text, .. } = &mut step.action {
                    hide(text);
                }
            }
        }
    }

    /// By its number from 1, its id, its title, or a part of one title only.
    pub fn find_state(&self, name: &str) -> Result<usize> {
        let (name, folded) = (name.trim(), name.trim().to_lowercase());
        let rules: [Rule; 5] = [
            &|at, _| name.parse() == Ok(at + 1),
            &|_, state| state.id == name,
            &|_, state| state.title.to_lowercase() == folded,
            &|_, state| name.len() >= 8 && state.id.starts_with(name),
            &|_, state| !name.is_empty() && state.title.to_lowercase().contains(&folded),
        ];
        for rule in rules {
            let found =
                Vec::from_iter(self.states.iter().enumerate().filter(|it| rule(it.0, it.1)));
            match found[..] {
                [] => {}
                [(at, _)] => return Ok(at),
                _ => {
                    let named =
                        found.iter().take(6).map(|(at, it)| format!("{} ({})", at + 1, it.title));
                    let named = Vec::from_iter(named).join(", ");
                    return bad_input(format!(
                        "`{name}` fits several states; give a number: {named}"
                    ));
                }
            }
        }
        bad_input(unknown_name(
            "state",
            name,
            &Vec::from_iter(self.states.iter().map(|it| &it.title)),
        ))
    }

    pub fn rename(&mut self, state: &str, title: &str) -> Result<()> {
        let title = Vec::from_iter(title.split_whitespace()).join(" ");
        if title.is_empty() {
            return bad_input("the title is empty");
        }
        let state = self.find_state(state)?;
        let state = &mut self.states[state];
        (state.title, state.is_named, state.embedding) = (title, true, Vec::new());
        Ok(())
    }

    /// The pages and actions of `gone` become those of `kept`.
    pub fn merge(&mut self, kept: &str, gone: &str) -> Result<()> {
        let (kept, gone) = (self.find_state(kept)?, self.find_state(gone)?);
        if kept == gone {
            return bad_input("a state cannot be merged with itself");
        }
        let (kept_id, gone_id) = (self.states[kept].id.clone(), self.states[gone].id.clone());
        let goals = self.cases.iter_mut().flat_map(|case| &mut case.goal.through);
        goals.filter(|id| **id == gone_id).for_each(|id| id.clone_from(&kept_id));
        self.states[kept].is_named = true;
        self.states.remove(gone);
        for place in &mut self.places {
            let state = if place.state == gone { kept } else { place.state };
            place.state = state - usize::from(state > gone);
        }
        Ok(())
    }

    /// Makes a new state of some of a state's pages, by their numbers from 1.
    pub fn split(&mut self, state: &str, pages: &[u32]) -> Result<()> {
        let state = self.find_state(state)?;
        let (all, title) = (self.pages_of(state), &self.states[state].title);
        if let Some(stray) = pages.iter().find(|it| !(1..=all.len() as u32).contains(it)) {
            return bad_input(format!("`{title}` has pages 1 to {}, and no {stray}", all.len()));
        }
        if pages.is_empty() || (1..=all.len() as u32).all(|it| pages.contains(&it)) {
            return bad_input(format!(
                "choose some of the pages of `{title}`, and leave one to it"
            ));
        }
        let new = self.add_state();
        for place in pages.iter().flat_map(|page| &all[*page as usize - 1]) {
            (self.places[*place].state, self.places[*place].is_surveyed) = (new, false);
        }
        self.retitle();
        Ok(())
    }

    /// A state's places, with those together that look the same.
    pub(crate) fn pages_of(&self, state: usize) -> Vec<Vec<usize>> {
        let mut pages: Vec<Vec<usize>> = Vec::new();
        for (number, place) in self.places_of(state) {
            match pages.iter_mut().find(|page| self.places[page[0]].look == place.look) {
                Some(page) => page.push(number),
                None => pages.push(vec![number]),
            }
        }
        pages
    }
}
