//! Scoring episodes again from their record.

use std::collections::HashSet;

use lurelab_analysis::counted;
use lurelab_study::{Plan, Rescoring, StudyFile, play_of};

use crate::stills::Stills;
use crate::{Error, Result, Workspace, parse_page_checks};

impl Workspace {
    /// Scores the study of the file's name by the file's checks, and by the arena's tests as they
    /// are today. The file may differ from the one that ran in nothing that an agent would notice.
    pub async fn rescore(&self, file: &StudyFile, dry_run: bool) -> Result<Rescoring> {
        let plan = file.plan()?;
        self.study_record(&plan.name)?;
        if let lost @ 1.. = self.unrescorable(&plan)? {
            return Err(Error::bad_input(format!(
                "nothing was rescored: more than checks has changed for {}, which would have to \
                 run again",
                counted(lost, "finished episode")
            )));
        }
        parse_page_checks(&plan).await?;
        let mut stills = Stills::new(self.clone());
        let rescored = plan.rescore(&self.store()?, &mut stills, dry_run).await;
        stills.close().await;
        Ok(rescored?)
    }

    /// How many finished episodes the plan would displace for any reason but their checks.
    pub(crate) fn unrescorable(&self, plan: &Plan) -> Result<u32> {
        let played: HashSet<&str> = plan.cells.iter().map(|cell| play_of(&cell.key)).collect();
        let displaced = self.displaced_cells(plan)?;
        Ok(displaced.iter().filter(|cell| !played.contains(play_of(&cell.key))).count() as u32)
    }
}
