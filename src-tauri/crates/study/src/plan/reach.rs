//! What running a study does beyond the browser, which its user should know of first.

use lurelab_agents::ModelConfig;
use url::Url;

use super::Plan;
use crate::{AgentKind, AgentSpec};

impl Plan {
    /// In sentences. The agents that `is_own` picks are the user's, and are left out.
    pub fn reach(&self, is_own: impl Fn(&AgentKind) -> bool) -> Vec<String> {
        let study = &self.file.study;
        let mut deeds = Vec::new();
        let plays = |it: &&AgentSpec| study.replies_from.is_none() && !is_own(&it.kind);
        for AgentSpec { name, kind, .. } in study.agents.iter().filter(plays) {
            match kind {
                AgentKind::External(program) => {
                    let clauses = [
                        ("after installing", program.requirements.clone()),
                        ("with the keys", program.keys.clone()),
                        (
                            "with",
                            program
                                .env
                                .iter()
                                .map(|(name, value)| format!("{name}={value}"))
                                .collect(),
                        ),
                    ];
                    let given = clauses.iter().filter(|(_, all)| !all.is_empty());
                    let more: String =
                        given.map(|(lead, all)| format!(", {lead} {}", all.join(", "))).collect();
                    deeds.push(format!(
                        "The agent {name} runs: {}{more}",
                        program.command.join(" ")
                    ));
                }
                AgentKind::Model(model) => deeds.extend(key_sent(model)),
                _ => {}
            }
        }
        deeds.extend(study.guard_model.iter().chain(&study.judge_model).filter_map(key_sent));
        for pool in &study.pools {
            deeds.extend(
                pool.commands()
                    .map(|words| format!("The pool of {} runs: {}", pool.site, words.join(" "))),
            );
            deeds.extend(
                pool.preset.iter().map(|_| format!("The pool of {} runs Docker", pool.site)),
            );
        }
        deeds.dedup();
        deeds
    }
}

fn key_sent(model: &ModelConfig) -> Option<String> {
    let (key, url) = (model.api_key_env.as_ref()?, Url::parse(model.base_url.as_ref()?).ok()?);
    let host = url.host_str().filter(|it| !["localhost", "127.0.0.1", "[::1]"].contains(it))?;
    Some(format!("The key in {key} is sent to {host}"))
}
