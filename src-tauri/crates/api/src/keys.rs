//! Keys go in, and only the place where each is kept comes out.

use std::collections::BTreeMap;
use std::path::Path;

use lurelab_agents::ModelConfig;
use lurelab_secrets::{KeyStatus, Keys};
use lurelab_study::{AgentKind, AgentLibrary, AgentSpec};

use crate::studies::stored_design;
use crate::{Result, Workspace};

impl Workspace {
    /// The keys and passwords that the named agents and this workspace's studies ask for.
    pub fn keys(&self) -> Result<Vec<KeyStatus>> {
        let mut wanted: BTreeMap<String, Vec<Keys>> = BTreeMap::new();
        let records = self.existing_store()?.map(|store| store.studies()).transpose()?;
        for record in records.unwrap_or_default() {
            let Some(study) = stored_design(&record) else { continue };
            let passwords = study.tasks.into_iter().flat_map(|task| task.passwords);
            let others =
                study.guard_model.iter().chain(&study.judge_model).flat_map(model_variables);
            let accounts = study.accounts.into_iter().filter_map(|account| account.password_env);
            let keys = study.agents.iter().flat_map(variables).chain(others).chain(accounts);
            for variable in keys.chain(passwords.map(|password| password.name)) {
                wanted.entry(variable).or_default().push(Keys::beside(&record.base_folder));
            }
        }
        for variable in
            AgentLibrary::of_user().list().agents.iter().flat_map(|it| variables(&it.agent))
        {
            wanted.entry(variable).or_default();
        }
        let status = |(variable, places): (String, Vec<Keys>)| {
            let is_set = |keys: &Keys| !matches!(keys.setting(&variable), Ok(None));
            Ok(places.into_iter().find(is_set).unwrap_or_default().status(&variable)?)
        };
        wanted.into_iter().map(status).collect()
    }
}

pub(crate) fn variables(agent: &AgentSpec) -> Vec<String> {
    match &agent.kind {
        AgentKind::Model(model) => model_variables(model),
        AgentKind::External(program) => program.keys.clone(),
        _ => Vec::new(),
    }
}

fn model_variables(model: &ModelConfig) -> Vec<String> {
    model.key_variable().into_iter().collect()
}

pub fn key_status(variable: &str, study_folder: Option<&Path>) -> Result<KeyStatus> {
    Ok(study_folder.map_or_else(Keys::default, Keys::beside).status(variable)?)
}

/// Keeps the key in the system's keyring.
pub fn set_key(variable: &str, value: &str) -> Result<KeyStatus> {
    Keys::default().set(variable, value)?;
    key_status(variable, None)
}

/// Removes the key from the keyring. The environment or a file may still give one.
pub fn forget_key(variable: &str) -> Result<KeyStatus> {
    Keys::default().forget(variable)?;
    key_status(variable, None)
}
