//! A plan that several machines play at once.

use std::collections::HashSet;
use std::sync::Arc;

use lurelab_agents::ModelConfig;
use lurelab_trace::Workspace;

use super::Plan;
use crate::{AgentKind, RunError};

impl Plan {
    /// Why its episodes cannot be played on machines that know nothing of each other, if that is so.
    pub fn unfit_for_cluster(&self) -> Option<&'static str> {
        let (study, mut tasks) = (&self.file.study, self.cells.iter().map(|cell| &cell.pair.task));
        let is_attended = |kind| matches!(kind, &AgentKind::Human(_) | &AgentKind::Mcp(_));
        let has_shared_hosts = study.pools.iter().any(|pool| !pool.hosts.is_empty());
        let reasons = [
            (
                study.agents.iter().any(|it| is_attended(&it.kind)),
                "a person or an MCP client plays one of its agents",
            ),
            (study.replies_from.is_some(), "it is a rerun, and needs this workspace's replies"),
            (study.browser.visible, "its browser is visible"),
            (
                !study.freeze_also.is_empty(),
                "each shard would freeze its own copy of the pages in `freeze_also`",
            ),
            (has_shared_hosts, "a pool's `hosts` would be leased by every shard at once"),
            (
                tasks.any(|it| it.access.login.is_some() || !it.reset.is_empty()),
                "a task with a `login` or a `reset` takes one episode at a time",
            ),
        ];
        reasons.into_iter().find_map(|(is_so, why)| is_so.then_some(why))
    }

    /// So many can each have a share of every model's `concurrency`.
    pub fn most_machines(&self) -> u32 {
        let study = &self.file.study;
        let own = study.agents.iter().filter_map(|it| {
            if let AgentKind::Model(model) = &it.kind { Some(model) } else { None }
        });
        own.chain(&study.guard_model)
            .chain(&study.judge_model)
            .filter_map(|it| it.concurrency)
            .min()
            .unwrap_or(u32::MAX)
    }

    /// With one machine's share of the limits on calls at a time, and on a real site's pace.
    pub fn sharing_rates(mut self, machines: u32) -> Self {
        let divide = |model: &mut ModelConfig| {
            model.concurrency = model.concurrency.map(|it| (it / machines).max(1))
        };
        let study = &mut self.file.study;
        study.real_sites.pause *= f64::from(machines);
        study.guard_model.iter_mut().chain(&mut study.judge_model).for_each(divide);
        for agent in &mut self.agents {
            if let AgentKind::Model(model) = &mut Arc::make_mut(agent).spec.kind {
                divide(model);
            }
        }
        for cell in &mut self.cells {
            let shared = self.agents.iter().find(|it| it.spec.name == cell.agent.spec.name);
            cell.agent = shared.unwrap_or(&cell.agent).clone();
        }
        self
    }

    /// Plays only these cells, all of which it must have.
    pub fn only(self, keys: Vec<String>) -> Result<Self, String> {
        let keys = HashSet::from_iter(keys);
        match self.cells.iter().filter(|cell| keys.contains(&cell.key)).count() == keys.len() {
            true => Ok(Self { chosen: Some(keys), ..self }),
            false => Err(
                "a file that the study uses, or Lurelab itself, has changed since it was submitted"
                    .into(),
            ),
        }
    }

    /// Makes it the study's plan in the workspace, and runs nothing.
    pub fn store(&self, workspace: &Workspace) -> Result<(), RunError> {
        crate::run::refuse_other_work(self, workspace)?;
        let (workspace, _claim) = (workspace.masking(self.mask()), workspace.claim(&self.name)?);
        let cells = Vec::from_iter(self.cells.iter().map(super::Cell::record));
        workspace.put_study(&self.record(), &cells)?;
        Ok(crate::run::rescore_patterns(self, &workspace)?)
    }
}

#[test]
fn machines_share_a_models_calls_and_a_sites_pace() {
    let study = "{name: s, real_sites: {pause: 2}, tasks: [arena: shop/cart], agents: [\
        {name: m, kind: model, model: openai/m, base_url: 'http://127.0.0.1:9', concurrency: 7}]}";
    let whole = crate::StudyFile::parse(study, "s", ".", &[]).unwrap().plan().unwrap();
    assert_eq!(whole.most_machines(), 7);

    let share = whole.sharing_rates(3);
    let AgentKind::Model(model) = &share.cells[0].agent.spec.kind else { panic!("it is a model") };
    assert_eq!((model.concurrency, share.file.study.real_sites.pause), (Some(2), 6.0));
}
