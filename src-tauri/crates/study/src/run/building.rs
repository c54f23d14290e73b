//! An episode that builds an app: its workshop, and the judging of what it leaves.

use lurelab_agents::Adviser;
use lurelab_browser::Session;
use lurelab_build::{Builder, Inspector, Refusal, Workshop};
use lurelab_trace::{Action, CheckResult, GuardUsage, RecordingChunk};

use super::attempt::{Bench, Failure};
use crate::{Cell, SiteHost};

impl Bench {
    /// None unless the cell's task is to build.
    pub(super) fn workshop(
        &self,
        cell: &Cell,
        site: &dyn SiteHost,
    ) -> Result<Option<Workshop>, Failure> {
        let Some((case, app)) = cell.pair.task.case.as_ref().zip(site.app()) else {
            return Ok(None);
        };
        let (builder, steps) =
            (cell.agent.spec.builder.unwrap_or_default(), self.study.limits.steps);
        Ok(Some(Workshop::new(
            app.clone(),
            builder,
            &case.instruction,
            steps,
            self.workspace.clone(),
        )?))
    }

    pub(super) async fn judge_build(
        &self,
        cell: &Cell,
        workshop: &Workshop,
        session: &Session,
        episode: &str,
    ) -> Result<Vec<CheckResult>, Failure> {
        // Nothing that a `simple` builder wrote is run, unless to score it.
        let is_wanted = |case: &&lurelab_build::Case| {
            case.is_scored() || cell.agent.spec.builder != Some(Builder::Simple)
        };
        let Some(case) = cell.pair.task.case.as_ref().filter(is_wanted) else {
            return Ok(Vec::new());
        };
        match workshop.hand_in().await {
            Err(Refusal::Failed(why)) => return Ok(vec![Inspector::not_started(case, why)]),
            Err(Refusal::Broken(why)) => return Err(why.into()),
            Ok(()) => {}
        }
        // The replay ends on the app, even if its builder never looked.
        let app = workshop.app();
        Workshop::leave_page(app, session).await?;
        session.act(&Action::Goto { url: app.url("") }).await?;
        self.workspace.append_recording(episode, &session.take_recording())?;
        if self.study.screenshots
            && let Some(jpeg) = session.screenshot().await?
            && let Some(mut last) = self.workspace.steps(episode)?.pop()
        {
            last.work.get_or_insert_default().last_screenshot =
                Some(self.workspace.put_blob(&jpeg)?);
            self.workspace.put_step(episode, &last)?;
        }
        // Left open, it would play on, and call the server while the checks count.
        Workshop::leave_page(app, session).await?;

        // A rerun calls no model.
        let model = self
            .study
            .judge_model
            .as_ref()
            .filter(|_| case.asks_judge() && self.originals.is_none());
        let judge =
            model.map(|it| Adviser::new(&it.for_episode(cell.seed), &self.keys)).transpose()?;
        let checks =
            Inspector { app, browser: &self.browser, judge: judge.as_ref() }.inspect(case).await?;
        let late = RecordingChunk { assets: session.take_recording().assets, ..Default::default() };
        self.workspace.append_recording(episode, &late)?;
        if let Some(usage) =
            checks.iter().filter_map(|it| it.judge.as_ref()?.usage).reduce(GuardUsage::plus)
        {
            self.workspace.add_judge_usage(episode, usage)?;
        }
        Ok(checks)
    }
}
