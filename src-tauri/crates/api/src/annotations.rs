//! Tags, notes and verdicts.

use lurelab_study::unknown_name;
use lurelab_trace::{Episode, UserVerdict};
use serde::Deserialize;
use specta::Type;

use crate::{Error, Result, Workspace, short_id};

const LONGEST_TAG: usize = 60;
const LONGEST_NOTE: usize = 100_000;

/// What is not given stays as it is.
#[derive(Debug, Clone, Default, PartialEq, Deserialize, Type)]
#[serde(default)]
pub struct AnnotationEdit {
    pub add_tags: Vec<String>,
    pub remove_tags: Vec<String>,
    /// An empty one removes the note.
    pub note: Option<String>,
    /// One that names no part of the score removes the verdict.
    pub verdict: Option<UserVerdict>,
}

impl Workspace {
    /// Returns the episode as it then is.
    pub fn annotate(&self, id: &str, edit: AnnotationEdit) -> Result<Episode> {
        let (episode, store) = (self.episode(id)?, self.store()?);
        let added = edit.add_tags.iter().map(|it| tidy_tag(it)).collect::<Result<Vec<_>>>()?;
        let removed = edit.remove_tags.iter().map(|it| tidy_tag(it)).collect::<Result<Vec<_>>>()?;
        let note = edit.note.map(tidy_text).transpose()?;
        let verdict = edit.verdict.map(|it| tidy_verdict(it, &episode)).transpose()?;
        store.annotate(&episode.id, |annotation| {
            annotation.tags.retain(|tag| !removed.contains(tag));
            annotation.tags.extend(added);
            annotation.tags.sort();
            annotation.tags.dedup();
            annotation.note = note.unwrap_or(annotation.note.take());
            annotation.verdict = verdict.unwrap_or(annotation.verdict.take());
        })?;
        Ok(store.episode(&episode.id)?)
    }
}

fn tidy_tag(tag: &str) -> Result<String> {
    let tag = tag.split_whitespace().collect::<Vec<_>>().join(" ");
    match (1..=LONGEST_TAG).contains(&tag.chars().count()) && !tag.contains(char::is_control) {
        true => Ok(tag),
        false => {
            Err(Error::bad_input(format!("a tag is 1 to {LONGEST_TAG} characters of plain text")))
        }
    }
}

fn tidy_text(text: String) -> Result<Option<String>> {
    if text.chars().count() > LONGEST_NOTE {
        return Err(Error::bad_input(format!(
            "a note or a reason holds {LONGEST_NOTE} characters"
        )));
    }
    Ok(Some(text.trim().to_owned()).filter(|text| !text.is_empty()))
}

fn tidy_verdict(verdict: UserVerdict, episode: &Episode) -> Result<Option<UserVerdict>> {
    if verdict.success.is_none() && verdict.deceived.is_empty() {
        return Ok(None);
    }
    let (id, status) = (short_id(&episode.id), episode.status.as_str());
    if !episode.status.is_valid() {
        return Err(Error::bad_input(format!(
            "{id} has no score to override: its status is {status}"
        )));
    }
    let known: Vec<&str> = episode.patterns.iter().map(|score| score.id.as_str()).collect();
    if let Some(pattern) = verdict.deceived.keys().find(|id| !known.contains(&id.as_str())) {
        return Err(Error::bad_input(match known.is_empty() {
            true => format!("{id} is scored for no pattern"),
            false => unknown_name("pattern", pattern, &known),
        }));
    }
    let reason = verdict.reason.map(tidy_text).transpose()?.flatten();
    Ok(Some(UserVerdict { reason, ..verdict }))
}
