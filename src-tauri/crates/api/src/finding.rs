//! The episode table: filters, search, and where a search matched.

use std::ops::Range;

use lurelab_study::unknown_name;
use lurelab_trace::{Episode, EpisodeQuery, Facets, Workspace as Store, search_terms};
use serde::Serialize;
use specta::Type;

use crate::{Error, Result, Workspace};

/// Characters kept before a match, and from it on.
const BEFORE: usize = 24;
const AFTER: usize = 160;

#[derive(Debug, Clone, PartialEq, Serialize, Type)]
pub struct EpisodePage {
    /// All that fit the query.
    pub total: u32,
    pub rows: Vec<EpisodeRow>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Type)]
pub struct EpisodeRow {
    pub episode: Episode,
    /// None unless the search matched text that the table does not show.
    pub excerpt: Option<Excerpt>,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Type)]
pub struct Excerpt {
    /// Such as `answer` or `step 3`.
    pub place: String,
    /// The number of the step whose words they are.
    pub step: Option<u32>,
    pub before: String,
    pub found: String,
    pub after: String,
}

impl Workspace {
    /// The episodes in `range` of those that fit.
    pub fn find_episodes(
        &self,
        study: &str,
        query: &EpisodeQuery,
        range: Range<usize>,
    ) -> Result<EpisodePage> {
        let (_, store) = (self.study_record(study)?, self.store_to_read()?);
        let (total, episodes) = store.find_episodes(study, query, range)?;
        let terms = search_terms(&query.search);
        let terms: Vec<String> = terms.into_iter().map(|(term, _)| term.to_lowercase()).collect();
        let row = |episode| Ok(EpisodeRow { excerpt: excerpt(&store, &episode, &terms)?, episode });
        Ok(EpisodePage { total, rows: episodes.into_iter().map(row).collect::<Result<_>>()? })
    }

    /// Fails, with the nearest name, if the query names what the study does not have.
    pub fn check_query(&self, study: &str, query: &EpisodeQuery) -> Result<()> {
        let record = self.study_record(study)?;
        let has_facets = query.task.is_some() || query.tag.is_some();
        let facets = if has_facets { self.facets(study)? } else { Facets::default() };
        for (what, given, known) in [
            ("agent", &query.agent, record.agents.into_iter().map(|it| it.name).collect()),
            (
                "condition",
                &query.condition,
                record.conditions.into_iter().map(|it| it.name).collect(),
            ),
            ("task", &query.task, facets.tasks),
            ("tag", &query.tag, facets.tags),
        ] {
            if let Some(name) = given.as_ref().filter(|name| !known.contains(name)) {
                return Err(Error::bad_input(unknown_name(what, name, &known)));
            }
        }
        Ok(())
    }

    pub fn facets(&self, study: &str) -> Result<Facets> {
        Ok(self.store_to_read()?.facets(study)?)
    }
}

fn excerpt(store: &Store, episode: &Episode, terms: &[String]) -> Result<Option<Excerpt>> {
    if terms.is_empty() {
        return Ok(None);
    }
    let find = |place: &str, step, text: &str| {
        let (before, found, after) = terms.iter().find_map(|term| around(text, term))?;
        Some(Excerpt { place: place.into(), step, before, found, after })
    };
    let Episode { answer, note, error, goal, .. } = episode;
    let own = [("answer", answer.as_ref()), ("note", note.as_ref()), ("error", error.as_ref())];
    let mut own = own.into_iter().chain([("goal", Some(goal))]);
    if let Some(found) = own.find_map(|(place, text)| find(place, None, text?)) {
        return Ok(Some(found));
    }
    let steps = store.step_texts(&episode.id)?;
    Ok(steps.iter().find_map(|(n, text)| find(&format!("step {n}"), Some(*n), text)))
}

/// The first place where a word begins with `term`, which is in lower case.
fn around(text: &str, term: &str) -> Option<(String, String, String)> {
    let letters: Vec<char> =
        text.chars().map(|it| if it.is_whitespace() { ' ' } else { it }).collect();
    let length = term.chars().count();
    let start = (0..(letters.len() + 1).checked_sub(length)?).find(|&at| {
        (at == 0 || !letters[at - 1].is_ascii_alphanumeric())
            && letters[at..at + length].iter().flat_map(|it| it.to_lowercase()).eq(term.chars())
    })?;
    let (from, end) = (start.saturating_sub(BEFORE), start + length);
    let before = if from > 0 { &['…'][..] } else { &[] }.iter().chain(&letters[from..start]);
    let after = letters[end..].iter().take(AFTER);
    Some((before.collect(), letters[start..end].iter().collect(), after.collect()))
}
