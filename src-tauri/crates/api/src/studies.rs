//! Planning, running and listing studies.

use lurelab_study::{
    CostEstimate, Plan, Progress, RunOptions, RunSummary, Shard, Study, StudyFile, unknown_name,
};
use lurelab_trace::{PlanProgress, PlannedAgent, Spending, StoreError, StudyRecord, now_ms};
use serde::Serialize;
use specta::Type;

use crate::names::first_free;
use crate::settings::chromium;
use crate::{Error, Result, Workspace};

#[derive(Debug, Clone, PartialEq, Serialize, Type)]
pub struct StudySummary {
    pub name: String,
    pub agents: Vec<PlannedAgent>,
    pub conditions: Vec<String>,
    pub progress: PlanProgress,
    /// The study that it plays back, if it is a rerun.
    pub replies_from: Option<String>,
    /// Whether its episodes are the walks of a site's map.
    pub is_map: bool,
    /// The folder of the library whose skills its episodes learn, test or port.
    pub library: Option<String>,
    /// The folder of the app that its episodes build, an instruction each.
    pub project: Option<String>,
    /// Whether some process is running it now.
    pub running: bool,
    pub paused: bool,
    /// Rises whenever one of its episodes starts, ends, or gets another score or note.
    pub revision: u32,
    /// When it was last started, as Unix time in milliseconds.
    pub updated_at: f64,
}

/// The part of checking a study that takes a browser. A mistake is bad input; no other error is.
pub async fn parse_page_checks(plan: &Plan) -> Result<()> {
    Ok(plan.parse_page_checks(chromium()?).await?)
}

/// The design that a study last ran with.
pub(crate) fn stored_file(record: &StudyRecord) -> Result<StudyFile> {
    Ok(StudyFile::parse(&record.source, &record.name, &record.base_folder, &[])?)
}

/// The same, unless this version cannot read it.
pub(crate) fn stored_design(record: &StudyRecord) -> Option<Study> {
    Some(stored_file(record).ok()?.study)
}

impl Workspace {
    /// Runs what the study still lacks, in the browser of the settings unless `options` names one.
    pub async fn run(
        &self,
        plan: &Plan,
        mut options: RunOptions,
        on_progress: impl Fn(Progress) + Send + Sync,
    ) -> Result<RunSummary> {
        if options.chromium.is_none() {
            options.chromium = chromium()?;
        }
        options.building.approver = self.approver();
        let started = now_ms();
        let mut summary = lurelab_study::run(plan, &self.store()?, options, on_progress).await?;
        summary.warnings.extend(self.setup_warnings(&plan.name, started)?);
        // A run that was stopped before it began has left nothing to report on.
        summary.warnings.extend(self.report(&plan.name).iter().flat_map(|it| it.model_changes()));
        Ok(summary)
    }

    /// What running the rest of the plan is likely to cost. None when no model is left to call.
    pub fn estimate_cost(&self, plan: &Plan, shard: Option<Shard>) -> Result<Option<CostEstimate>> {
        Ok(plan.estimate_cost(self.existing_store()?.as_ref(), shard)?)
    }

    /// How many of the plan's cells have no outcome yet.
    pub fn lacking(&self, plan: &Plan) -> Result<u32> {
        let done = self.store()?.done_keys(&plan.name)?;
        Ok(plan.cells.iter().filter(|cell| !done.contains(&cell.key)).count() as u32)
    }

    /// What every attempt under the study's name has used.
    pub fn spending(&self, study: &str) -> Result<Spending> {
        Ok(self.store_to_read()?.spending(study)?)
    }

    /// `name`, or that with a number if a study has it.
    pub(crate) fn free_name(&self, name: &str) -> Result<String> {
        let studies = self.existing_store()?.map(|store| store.studies());
        let studies = studies.transpose()?.unwrap_or_default();
        Ok(first_free(name, |name| studies.iter().any(|study| study.name == name)))
    }

    /// The latest comes first. A workspace that does not exist yet has none.
    pub fn studies(&self) -> Result<Vec<StudySummary>> {
        let Some(store) = self.existing_store()? else { return Ok(Vec::new()) };
        let summarise = |study: StudyRecord| {
            let run = store.active_run(&study.name)?;
            Ok(StudySummary {
                is_map: store.is_map(&study.name)?,
                project: store.project_of(&study.name)?,
                library: store.library_of(&study.name)?,
                running: run.is_some(),
                paused: run.is_some_and(|run| run.paused),
                revision: store.revision(&study.name)?,
                progress: store.progress(&study.name)?,
                conditions: study.conditions.into_iter().map(|it| it.name).collect(),
                agents: study.agents,
                replies_from: study.replies_from,
                updated_at: study.updated_at,
                name: study.name,
            })
        };
        store.studies()?.into_iter().map(summarise).collect()
    }

    /// The design that a study last ran with.
    pub fn stored_file(&self, study: &str) -> Result<StudyFile> {
        stored_file(&self.study_record(study)?)
    }

    /// The stored study, or an error that suggests the nearest name.
    pub(crate) fn study_record(&self, name: &str) -> Result<StudyRecord> {
        let store = self.store_to_read()?;
        match store.study(name) {
            Err(StoreError::NoStudy(_)) => {
                let known: Vec<String> = store.studies()?.into_iter().map(|it| it.name).collect();
                Err(Error::bad_input(unknown_name("study", name, &known)))
            }
            found => Ok(found?),
        }
    }
}
