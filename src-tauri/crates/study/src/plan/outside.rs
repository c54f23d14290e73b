//! What a study may not ask of outside programs and people, and what to know before they run.

use std::collections::HashSet;
use std::sync::Arc;

use lurelab_browser::Operator;
use lurelab_trace::GuardMode;

use crate::agent::ResolvedAgent;
use crate::{AgentKind, InputError, Plan, StudyFile};

impl Plan {
    /// What would keep a program or a site from starting on this machine, though the study is sound.
    pub fn obstacles(&self) -> Vec<String> {
        let (file, keys) = (&self.file, self.file.keys());
        let obstacle = |agent: &Arc<ResolvedAgent>| {
            let error = agent.program.as_ref()?.launch(file, &keys).err()?;
            Some(agent.locate(file, error).to_string())
        };
        let sites = self.site_supplies().into_iter().filter(|site| site.missing);
        let sites = sites.map(|it| format!("a run needs the site {}: {}", it.site, it.detail));
        self.agents.iter().filter_map(obstacle).chain(sites).collect()
    }
}

/// Fails on a factor that would silently do nothing. Returns the warnings.
pub(super) fn review(
    file: &StudyFile,
    agents: &[Arc<ResolvedAgent>],
) -> Result<Vec<String>, InputError> {
    let mut conditions = file.study.conditions.iter().enumerate();
    let guarded = conditions.find(|(_, condition)| condition.guard != GuardMode::Off);
    let outsider = agents.iter().find(|agent| agent.operator() != Operator::Lurelab);
    if let Some(((index, condition), agent)) = guarded.zip(outsider) {
        let message = format!(
            "`{}` has a `guard`, which cannot advise or stop `{}`: that agent works the browser \
             itself. Give it a study without the guard",
            condition.name, agent.spec.name
        );
        return Err(file.error(&format!("conditions.{index}.guard"), message));
    }
    let (mut warnings, mut told) = (Vec::new(), HashSet::new());
    for (agent, program) in agents.iter().filter_map(|it| Some((it, it.program.as_ref()?))) {
        let name = &agent.spec.name;
        let lacking = program.python.as_ref().filter(|python| !python.is_installed());
        if let Some(python) = lacking.filter(|python| told.insert(&python.folder)) {
            warnings.push(format!(
                "the first run of `{name}` installs {} in {}, which may take some minutes",
                program.config.requirements.join(", "),
                python.folder.display()
            ));
        }
        if file.study.limits.dollars.is_some() && !program.config.scripted {
            warnings.push(format!("`limits.dollars` counts only the usage that `{name}` reports"));
        }
    }
    for agent in agents {
        let AgentKind::Human(people) = &agent.spec.kind else { continue };
        let (labels, repeats) = (people.participants.len(), file.study.repeats as usize);
        if labels > 0 && !repeats.is_multiple_of(labels) {
            warnings.push(format!(
                "the {labels} participants of `{}` take a repeat each in turn: for all to play \
                 equally often, set `repeats` to {}",
                agent.spec.name,
                repeats.next_multiple_of(labels)
            ));
        }
    }
    Ok(warnings)
}
