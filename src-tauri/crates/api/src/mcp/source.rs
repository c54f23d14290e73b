//! Which study a client takes, and as which of its agents.

use std::path::PathBuf;

use lurelab_agents::McpConfig;
use lurelab_skills::SkillOptions;
use lurelab_study::{AgentKind, AgentSpec, Plan, Study, StudyFile, find_agent, unknown_name};

use crate::studies::stored_design;
use crate::{Error, Result, Workspace};

const DEFAULT_NAME: &str = "mcp";

#[derive(Debug, Clone, Default)]
pub struct McpStudy {
    pub file: PathBuf,
    /// Each is `KEY=VALUE`.
    pub overrides: Vec<String>,
    /// Needed only when the study has several `mcp` agents.
    pub agent: Option<String>,
    /// The most tasks that one connection is given.
    pub most_tasks: Option<u32>,
    /// A library for the client, in place of any that its agent has.
    pub skills: Option<(String, SkillOptions)>,
}

/// A study as its file reads now, and the client's part in it.
pub(super) struct Casting {
    pub file: StudyFile,
    pub plan: Plan,
    pub agent: String,
    pub config: McpConfig,
    pub warning: Option<String>,
}

impl McpStudy {
    pub(super) fn cast(&self, workspace: &Workspace) -> Result<Casting> {
        let mut file = StudyFile::open(&self.file, &self.overrides)?;
        let listed: Vec<String> = clients(&file.study).map(|(name, _)| name).collect();
        let mut warning = None;
        let agent = match (&self.agent, listed.as_slice()) {
            (wanted, []) => {
                let name = admit(&mut file.study, wanted.as_deref(), workspace)?;
                warning = Some(format!(
                    "the study lists no `mcp` agent, so the client joins it as `{name}`; for \
                     `lurelab run` to keep its results, add `- {{name: {name}, kind: mcp}}` to `agents`"
                ));
                name
            }
            (Some(name), _) => name.clone(),
            (None, [only]) => only.clone(),
            (None, _) => {
                let names = listed.join(", ");
                let message =
                    format!("the study has several `mcp` agents: give --agent one of {names}");
                return Err(Error::bad_input(message));
            }
        };
        if let Some(own) = file.study.agents.iter_mut().find(|it| it.name == agent) {
            *own = own.clone().with_skills(self.skills.clone());
        } else if self.skills.is_some() && listed.contains(&agent) {
            return Err(Error::bad_input(format!(
                "`{agent}` is a level of a `vary`: give it `skills` in the study"
            )));
        }
        let found = clients(&file.study).find(|(name, _)| *name == agent);
        let unknown = || Error::bad_input(unknown_name("`mcp` agent", &agent, &listed));
        let config = found.ok_or_else(unknown)?.1;
        Ok(Casting { plan: file.plan()?, file, agent, config, warning })
    }
}

fn clients(study: &Study) -> impl Iterator<Item = (String, McpConfig)> {
    let agents = study.agents.iter().flat_map(|agent| agent.crossed().unwrap_or_default());
    agents.filter_map(|agent| match agent.spec.kind {
        AgentKind::Mcp(config) => Some((agent.spec.name, config)),
        _ => None,
    })
}

/// Adds the client to a study that does not list it, beside those that have joined so before.
fn admit(study: &mut Study, wanted: Option<&str>, workspace: &Workspace) -> Result<String> {
    let is_client = |agent: &AgentSpec| matches!(agent.kind, AgentKind::Mcp(_));
    let wanted = wanted.unwrap_or(DEFAULT_NAME);
    let client = match find_agent(wanted) {
        Ok(saved) if is_client(&saved) => saved,
        Err(error) if error.file.is_some() => return Err(error.into()),
        _ => AgentSpec::new(wanted, AgentKind::Mcp(McpConfig::default())),
    };
    let name = client.name.clone();
    if study.agents.iter().any(|agent| agent.name == name) {
        return Err(Error::bad_input(format!(
            "the study's agent `{name}` is not of `kind: mcp`: give --agent another name"
        )));
    }
    let stored = workspace.study_record(&study.name).ok();
    let earlier = stored.as_ref().and_then(stored_design).map(|it| it.agents).unwrap_or_default();
    for agent in earlier.into_iter().filter(is_client).chain([client.clone()]) {
        if study.agents.iter().all(|other| other.name != agent.name) {
            study.agents.push(if agent.name == name { client.clone() } else { agent });
        }
    }
    Ok(name)
}
