//! The agents that a study's entries come to, and what the workspace keeps of each.

use std::collections::BTreeMap;

use lurelab_trace::PlannedAgent;
use serde_json::json;

use super::cell::hash_json;
use crate::agent::ResolvedAgent;
use crate::file::label_of;
use crate::yaml::{Entry, Node, Value};
use crate::{AgentKind, AgentSpec, InputError, StudyFile};

pub(super) type Levels = BTreeMap<String, String>;

impl StudyFile {
    /// The study as if each combination of levels were written out, with each agent's levels.
    /// A rerun leaves out the agents that it cannot play back.
    pub(super) fn crossed(
        &self,
        warnings: &mut Vec<String>,
    ) -> Result<(Self, Vec<Levels>), InputError> {
        let (mut agents, mut levels, mut nodes) = (Vec::new(), Vec::new(), Vec::new());
        let written = self.tree.as_ref().and_then(|tree| tree.entry("agents"));
        for (index, entry) in self.study.agents.iter().enumerate() {
            if self.study.replies_from.is_some() && entry.observe_options().is_none() {
                let name = &entry.name;
                warnings.push(format!("`{name}` is left out: it has no replies to play back"));
                continue;
            }
            let fail = |message| self.error(&format!("agents.{index}.vary"), message);
            let node = written.and_then(|list| list.node.items().get(index));
            let node = node.map(|node| pointing_at_factors(node, entry));
            for crossed in entry.crossed().map_err(fail)? {
                agents.push(crossed.spec);
                levels.push(crossed.levels);
                nodes.extend(node.clone());
            }
        }
        if let (Some(original), true) = (&self.study.replies_from, agents.is_empty()) {
            let message = format!("no agent of `{original}` has replies to play back");
            return Err(self.error("agents", message));
        }
        let mut file = self.clone();
        file.study.agents = agents;
        if let Some(list) = file.tree.as_mut().and_then(|tree| tree.get_mut("agents")) {
            list.value = Value::List(nodes);
        }
        Ok((file, levels))
    }
}

/// So that a mistake in a varied setting is given the line of its factor.
fn pointing_at_factors(written: &Node, agent: &AgentSpec) -> Node {
    let mut node = written.clone();
    for factor in &agent.vary {
        let Some(entry) = written.entry("vary").and_then(|vary| vary.node.entry(&factor.name))
        else {
            continue;
        };
        for (key, _) in factor.levels.iter().flat_map(|level| level.settings()) {
            let origin = entry.origin.clone();
            node.put(Entry {
                key,
                origin: origin.clone(),
                node: Node { value: Value::Null, origin },
            });
        }
    }
    node
}

pub(super) fn record(agent: &ResolvedAgent, mut factors: Levels) -> PlannedAgent {
    if let AgentKind::Model(model) = &agent.spec.kind {
        factors.entry("model".into()).or_insert_with(|| model.model.clone());
        factors.entry("observe".into()).or_insert_with(|| label_of(&json!(model.observe)));
    }
    let mut definition = agent.definition();
    definition["agent"]["name"].take();
    let mut unskilled = definition.clone();
    let has_skills = !unskilled["skills"].take().is_null();
    PlannedAgent {
        without_skills: has_skills.then(|| hex::encode(hash_json(unskilled))),
        name: agent.spec.name.clone(),
        scripted: agent.scripted(),
        factors,
        fingerprint: hex::encode(hash_json(definition)),
    }
}
