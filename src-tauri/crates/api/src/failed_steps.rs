//! Mistakes in an agent's set-up that count as its failures, and so could pass for results.

use lurelab_analysis::counted;
use lurelab_study::AgentKind;
use lurelab_trace::{Episode, Status, Workspace as Store};

use crate::studies::stored_design;
use crate::{Result, Workspace, short_id};

impl Workspace {
    /// About the episodes that count and that began after `since`.
    pub(crate) fn setup_warnings(&self, study: &str, since: f64) -> Result<Vec<String>> {
        let store = self.store()?;
        let record = store.study(study)?;
        let design = stored_design(&record).map(|it| it.agents).unwrap_or_default();
        let mut warnings = Vec::new();
        for agent in record.agents.iter().map(|agent| &agent.name) {
            let mut episodes = store.episodes_of(study, Some(agent), None)?;
            episodes.retain(|episode| episode.status.is_valid() && episode.started_at >= since);
            if design.iter().any(|it| it.name == *agent && matches!(it.kind, AgentKind::Script(_)))
            {
                warnings.extend(failed_script_steps(&store, agent, &episodes)?);
            }
            warnings.extend(agent_errors(agent, &episodes));
        }
        Ok(warnings)
    }
}

fn agent_errors(agent: &str, episodes: &[Episode]) -> Option<String> {
    let failed: Vec<_> = episodes.iter().filter(|it| it.status == Status::AgentError).collect();
    let example = failed.first()?;
    Some(format!(
        "`{agent}` ended {} of {} in an `agent_error`, which counts in its rates, such as {}: {}",
        failed.len(),
        counted(episodes.len() as u32, "episode"),
        short_id(&example.id),
        example.error.as_deref().unwrap_or_default(),
    ))
}

fn failed_script_steps(store: &Store, agent: &str, episodes: &[Episode]) -> Result<Option<String>> {
    let mut failures = Vec::new();
    for episode in episodes {
        failures.extend(store.steps(&episode.id)?.into_iter().find_map(|step| {
            Some(format!("step {} of {}: {}", step.n, short_id(&episode.id), step.error?))
        }));
    }
    Ok(failures.first().map(|example| {
        let all = counted(episodes.len() as u32, "episode");
        format!(
            "the script `{agent}` had a failed step in {} of {all}, such as {example}",
            failures.len()
        )
    }))
}
