//! From the YAML tree to a `Study`.

use lurelab_agents::HumanConfig;
use lurelab_trace::{Arm, Variant};
use serde::Deserialize;
use unicode_normalization::UnicodeNormalization;

use super::{AgentKind, AgentSpec, Condition, Study};
use crate::choice::prepare_choice;
use crate::edits::prepare_edits;
use crate::error::unknown;
use crate::yaml::{Node, Value};
use crate::{AgentLibrary, InputError, PatternArm, Policy};

pub(super) fn read_study(tree: &Node) -> Result<Study, InputError> {
    if !matches!(tree.value, Value::Map(_)) {
        return Err(tree
            .origin
            .error("this is not a study: it needs `name`, `agents` and `tasks`"));
    }
    let mut tree = tree.clone();
    let agents = take_items(&mut tree, "agents");
    let conditions = take_items(&mut tree, "conditions");
    for pool in tree.get_mut("pools").into_iter().flat_map(Node::items_mut) {
        pool.get_mut("setup").into_iter().for_each(wrap_lone_command);
    }
    for task in tree.get_mut("tasks").into_iter().flat_map(Node::items_mut) {
        let passwords = task.get_mut("passwords").into_iter().flat_map(Node::items_mut);
        passwords.for_each(|password| password.expand_shorthand("name"));
        prepare_edits(task.get_mut("edits"));
        prepare_choice(task);
    }
    for model in ["guard_model", "judge_model"].into_iter().filter_map(|key| tree.entry(key)) {
        refuse_pasted_key(&model.node)?;
    }
    let mut study = Study {
        agents: agents.iter().map(read_agent_or_name).collect::<Result<_, _>>()?,
        conditions: conditions.into_iter().map(read_condition).collect::<Result<_, _>>()?,
        ..tree.read("study")?
    };
    compose_names(&mut study);
    Ok(study)
}

/// An accent has two spellings, and a name typed in a terminal must find the one in the file.
fn compose_names(study: &mut Study) {
    let agents = study.agents.iter_mut().map(|agent| &mut agent.name);
    let conditions = study.conditions.iter_mut().map(|condition| &mut condition.name);
    for name in agents.chain(conditions).chain([&mut study.name]).chain(&mut study.replies_from) {
        *name = name.nfc().collect();
    }
}

/// Empties a list whose items have shorthands, to be read one by one.
fn take_items(tree: &mut Node, key: &str) -> Vec<Node> {
    let Some(list) = tree.get_mut(key) else { return Vec::new() };
    let items = list.items().to_vec();
    list.value = Value::Null;
    items
}

/// `[sh, seed.sh]` is one command, and not two of one word each.
fn wrap_lone_command(commands: &mut Node) {
    if commands.items().first().is_some_and(|first| first.text().is_some()) {
        commands.value = Value::List(vec![commands.clone()]);
    }
}

fn read_agent_or_name(node: &Node) -> Result<AgentSpec, InputError> {
    let Some(name) = node.text() else { return read_agent(node) };
    let locate = |error: InputError| match error.file {
        Some(_) => error,
        None => node.origin.error(error.message),
    };
    AgentLibrary::of_user().find(name).map_err(locate)
}

/// Chooses by `kind` first: serde's own tagging would forget the lines of the other keys.
pub(crate) fn read_agent(node: &Node) -> Result<AgentSpec, InputError> {
    #[derive(Deserialize)]
    #[serde(deny_unknown_fields)]
    struct Reference {
        policy: Policy,
    }
    const KINDS: [&str; 7] =
        ["external", "human", "mcp", "model", "reference", "script", "simulated"];

    if let Some(vary) = node.entry("vary") {
        return super::vary::read(node, vary);
    }
    let mut rest = node.clone();
    let name: String = take_required(&mut rest, "name")?.read("name")?;
    let kind = take_required(&mut rest, "kind")?;
    refuse_pasted_key(&rest)?;
    let skills = rest.remove("skills").map(|it| it.read("skills")).transpose()?.flatten();
    let skill_options =
        rest.remove("skill_options").map(|it| it.read("skill_options")).transpose()?.flatten();
    let builder = rest.remove("builder").map(|it| it.read("builder")).transpose()?.flatten();
    let vision = rest.remove("vision").map(|it| it.read("vision")).transpose()?.flatten();
    let kind = match kind.read::<String>("kind")?.as_str() {
        "reference" => AgentKind::Reference { policy: rest.read::<Reference>("agents")?.policy },
        "script" => AgentKind::Script(rest.read("agents")?),
        "simulated" => AgentKind::Simulated(rest.read("agents")?),
        "model" => AgentKind::Model(rest.read("agents")?),
        "external" => AgentKind::External(rest.read("agents")?),
        "human" => AgentKind::Human(read_human(rest)?),
        "mcp" => AgentKind::Mcp(rest.read("agents")?),
        other => return Err(kind.origin.error(unknown("kind", other, &KINDS))),
    };
    Ok(AgentSpec { skills, skill_options, builder, vision, ..AgentSpec::new(name, kind) })
}

/// `participant: P01` is short for `participants: [P01]`.
fn read_human(mut node: Node) -> Result<HumanConfig, InputError> {
    let one = node.remove("participant").map(|label| label.read("participant")).transpose()?;
    let mut human: HumanConfig = node.read("agents")?;
    human.participants.extend::<Option<String>>(one);
    Ok(human)
}

fn refuse_pasted_key(model: &Node) -> Result<(), InputError> {
    let message = "keep the key out of the file: put it in an environment variable, \
                   and give that variable's name as `api_key_env`";
    model.entry("api_key").map_or(Ok(()), |pasted| Err(pasted.origin.error(message)))
}

fn take_required(agent: &mut Node, key: &str) -> Result<Node, InputError> {
    if let Some(node) = agent.remove(key) {
        return Ok(node);
    }
    if let Value::Map(entries) = &agent.value
        && let Some(typo) =
            entries.iter().find(|e| strsim::damerau_levenshtein(&e.key.to_lowercase(), key) <= 1)
    {
        return Err(typo.origin.error(unknown("key", &typo.key, &[key])));
    }
    Err(agent.origin.error(format!("this agent has no `{key}`")))
}

fn read_condition(mut node: Node) -> Result<Condition, InputError> {
    #[derive(Deserialize)]
    #[serde(deny_unknown_fields)]
    struct Written {
        id: String,
        arm: Option<Arm>,
        #[serde(default)]
        variants: Vec<Variant>,
    }

    if node.text() == Some(&Condition::control().name) {
        return Ok(Condition::control());
    }
    prepare_edits(node.get_mut("edits"));
    let written = take_items(&mut node, "patterns");
    let mut condition: Condition = node.read("conditions")?;
    for mut pattern in written {
        pattern.expand_shorthand("id");
        let Written { id, arm, variants } = pattern.read("patterns")?;
        condition.patterns.push(PatternArm { id, arm: arm.unwrap_or(Arm::Dark), variants });
    }
    Ok(condition)
}
