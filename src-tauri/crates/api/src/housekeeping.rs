//! What is done to a stored study as a whole: renaming, copying, deleting, pausing and stopping.

use lurelab_study::{Plan, StudyFile};
use lurelab_trace::{StoreError, StudyRecord};

use crate::studies::stored_file;
use crate::{Error, Result, Workspace, short_id};

impl Workspace {
    /// Returns the new name, tidied. A study file that has the old name still runs under that.
    pub fn rename_study(&self, old: &str, new: &str) -> Result<String> {
        let (record, store) = (self.study_record(old)?, self.store()?);
        let design = self.duplicate_study(old, Some(new))?.study;
        let mut changed =
            vec![StudyRecord { name: design.name.clone(), source: design.to_yaml(), ..record }];
        for rerun in self.reruns_of(old)? {
            let mut played_back = stored_file(&rerun)?.study;
            played_back.replies_from = Some(design.name.clone());
            let source = played_back.to_yaml();
            changed.push(StudyRecord { source, replies_from: played_back.replies_from, ..rerun });
        }
        store.rename_study(old, &changed)?;
        Ok(design.name)
    }

    /// The study's design under a name that no other has, with no episodes. Nothing is stored.
    pub fn duplicate_study(&self, study: &str, name: Option<&str>) -> Result<StudyFile> {
        let mut file = self.stored_file(study)?;
        file.study.name = match name.map(str::trim) {
            None => self.free_name(&format!("{study}-copy"))?,
            Some(name) if self.free_name(name)? == name => name.into(),
            Some(name) => return Err(StoreError::StudyExists(name.into()).into()),
        };
        let file = StudyFile::new(file.study, file.dir);
        file.check_own_name().map_err(Error::bad_input)?;
        Ok(file)
    }

    /// Deletes the study and all its episodes, for good.
    pub fn delete_study(&self, name: &str) -> Result<()> {
        self.study_record(name)?;
        if let Some(rerun) = self.reruns_of(name)?.first() {
            let rerun = &rerun.name;
            return Err(Error::bad_input(format!(
                "`{rerun}` plays `{name}` back: delete that first"
            )));
        }
        Ok(self.store()?.delete_study(name)?)
    }

    fn reruns_of(&self, study: &str) -> Result<Vec<StudyRecord>> {
        let mut studies = self.store()?.studies()?;
        studies.retain(|other| other.replies_from.as_deref() == Some(study));
        Ok(studies)
    }

    /// Has whichever process runs the study start no more episodes, or go on. False if none does.
    pub fn pause_study(&self, name: &str, paused: bool) -> Result<bool> {
        self.study_record(name)?;
        Ok(self.store()?.request_pause(name, paused)?)
    }

    /// Has whichever process runs the study stop. False if none does.
    pub fn stop_study(&self, name: &str) -> Result<bool> {
        self.study_record(name)?;
        Ok(self.store()?.request_stop(name)?)
    }

    /// The plan that a study last ran with, unless running it would displace finished episodes.
    pub fn plan_stored(&self, name: &str) -> Result<Plan> {
        let plan = self.stored_file(name)?.plan()?;
        if !self.displaced_cells(&plan)?.is_empty() {
            return Err(Error::bad_input(
                "the files or the arena that this study uses have changed, so its finished \
                 episodes would no longer count; run it from Design, or from its file, to choose \
                 what to do",
            ));
        }
        Ok(plan)
    }

    /// The plan of one more attempt at an episode's cell, which counts in no rate.
    pub fn plan_again(&self, id: &str) -> Result<Plan> {
        let episode = self.episode(id)?;
        let plan = self.stored_file(&episode.study)?.plan()?;
        plan.again(&episode).map_err(|why| {
            Error::bad_input(format!("{} cannot be run again: {why}", short_id(&episode.id)))
        })
    }

    /// The id of the latest episode that ran this one's cell again, if it began after `since`.
    pub fn ran_again(&self, plan: &Plan, since: f64) -> Result<Option<String>> {
        let key = plan.cells.first().map_or("", |cell| &cell.key);
        let attempts = self.store()?.attempts(&plan.name, key)?.into_iter();
        let mut extra = attempts.filter(|it| it.again_of.is_some() && it.started_at >= since);
        Ok(extra.next_back().map(|it| it.id))
    }
}
