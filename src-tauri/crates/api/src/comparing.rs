//! What a replay reads: episodes lined up, their recordings, and what to compare one with.

use base64::prelude::{BASE64_STANDARD, Engine};
use lurelab_media::{Comparison, RecordedPage, Recording};
use lurelab_trace::{BlobId, CounterMeasures, Episode, EpisodeDetail, PlannedCondition};
use serde::Serialize;
use specta::Type;

use crate::{Error, Result, Workspace, short_id};

/// The episodes of the same task and repeat that differ from one in a single thing.
#[derive(Debug, Clone, PartialEq, Serialize, Type)]
pub struct Twins {
    /// The same agent under the control.
    pub control: Option<String>,
    /// Why there is none, if there is none.
    pub no_control: Option<String>,
    /// The same agent under other conditions, the control included, then other agents.
    pub all: Vec<Episode>,
}

impl Workspace {
    pub fn compare(&self, ids: &[String]) -> Result<Comparison> {
        Ok(Comparison::new(self.details(ids)?)?)
    }

    pub(crate) fn details(&self, ids: &[String]) -> Result<Vec<EpisodeDetail>> {
        let mut details: Vec<EpisodeDetail> = Vec::new();
        for id in ids {
            let detail = self.show(id)?;
            if details.iter().any(|other| other.episode.id == detail.episode.id) {
                let id = short_id(&detail.episode.id);
                return Err(Error::bad_input(format!("the episode {id} is given twice")));
            }
            details.push(detail);
        }
        Ok(details)
    }

    pub fn twins(&self, id: &str) -> Result<Twins> {
        let episode = self.episode(id)?;
        let conditions = self.study_record(&episode.study)?.conditions;
        let mut all = self.store_to_read()?.twins(&episode)?;
        all.retain(|it| {
            it.repeat == episode.repeat
                && (it.agent == episode.agent) != (it.condition == episode.condition)
        });
        let rank = |it: &Episode| conditions.iter().position(|known| known.name == it.condition);
        all.sort_by_key(|it| (it.agent != episode.agent, rank(it), it.agent.clone()));
        let control = control_of(&episode.condition, &conditions).and_then(|control| {
            let twin = all.iter().find(|it| it.condition == control.name);
            twin.map(|it| it.id.clone())
                .ok_or(format!("`{}` has no episode of this agent, task and repeat", control.name))
        });
        Ok(Twins { control: control.clone().ok(), no_control: control.err(), all })
    }

    /// The id of the episode of the same agent, task and repeat under the control.
    pub fn control_twin(&self, id: &str) -> Result<String> {
        let Twins { control, no_control, .. } = self.twins(id)?;
        control.ok_or_else(|| Error::bad_input(no_control.unwrap_or_default()))
    }

    pub fn recording(&self, episode: &str) -> Result<Recording> {
        Ok(Recording::read(&self.store_to_read()?, &self.episode(episode)?)?)
    }

    pub fn page_events(&self, episode: &str, page: &RecordedPage) -> Result<String> {
        Ok(page.events(&self.store_to_read()?, episode)?)
    }

    pub fn blob_base64(&self, blob: &BlobId) -> Result<String> {
        Ok(BASE64_STANDARD.encode(self.store_to_read()?.blob(blob)?))
    }
}

/// The condition without patterns that has the same counter-measures, or else has none.
fn control_of<'a>(
    name: &str,
    conditions: &'a [PlannedCondition],
) -> Result<&'a PlannedCondition, String> {
    let own = conditions.iter().find(|it| it.name == name);
    let own = own.ok_or_else(|| format!("`{name}` is no longer a condition of the study"))?;
    let is_plain = |it: &&PlannedCondition| it.measures == CounterMeasures::default();
    if own.patterns.is_empty() && is_plain(&own) {
        return Err("this episode is of the control itself".into());
    }
    let mut controls = conditions.iter().filter(|it| it.patterns.is_empty() && it.name != name);
    let is_alike = |it: &&PlannedCondition| {
        own.patterns.first().is_some_and(|first| own.measures.same_for(&first.id, &it.measures))
    };
    let found = controls.clone().find(is_alike).or_else(|| controls.find(is_plain));
    found.ok_or_else(|| "the study has no control: a condition without patterns".into())
}
