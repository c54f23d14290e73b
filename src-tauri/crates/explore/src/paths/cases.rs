//! Test cases that a model suggests from a map. Only those with a known path are kept.

use std::fmt::Write;

use lurelab_agents::Adviser;
use lurelab_secrets::Keys;
use lurelab_study::AgentSpec;
use serde::Deserialize;
use serde_json::json;

use super::Goal;
use crate::brief::model_of;
use crate::error::Result;
use crate::step::shorten;
use crate::{SiteMap, TestCase};

const SUGGEST: &str = "You plan tests for a web site from its map: numbered states, each with the \
    numbered actions that were tried in it and the state that each led to. Suggest the test cases \
    that matter most: main flows, forms with wrong values, and dialogs. For each give a title, the \
    number of the action that the case ends with, and what should be so afterwards.";
const MOST_CASES: usize = 12;
const USUAL_BYTES: usize = 60_000;

#[derive(Deserialize)]
struct Suggestions {
    cases: Vec<Suggestion>,
}

#[derive(Deserialize)]
struct Suggestion {
    title: String,
    action: i64,
    expects: String,
}

/// Returns the cases, and how many others named no action that has a path.
pub async fn suggest_tests(map: &SiteMap, agent: &AgentSpec) -> Result<(Vec<TestCase>, u32)> {
    let model = model_of(agent)?;
    let adviser = Adviser::new(model, &Keys::beside(&map.brief.dir))?;
    let case = json!({
        "type": "object",
        "properties": {"title": {"type": "string"}, "action": {"type": "integer"}, "expects": {"type": "string"}},
        "required": ["title", "action", "expects"],
        "additionalProperties": false,
    });
    let properties = json!({"cases": {"type": "array", "items": case, "maxItems": MOST_CASES}});
    let outline =
        shorten(&outline(map), model.observation_tokens.map_or(USUAL_BYTES, |it| 3 * it as usize));
    let Suggestions { cases: suggested } =
        adviser.ask(SUGGEST, "The map:".into(), &outline, properties).await?;
    let (count, mut cases) = (suggested.len(), Vec::<TestCase>::new());
    for Suggestion { title, action, expects } in suggested {
        let goal = Goal { edge: u32::try_from(action.saturating_sub(1)).ok(), ..Goal::default() };
        if goal.edge.is_some() && map.path(&goal).is_ok() && cases.iter().all(|it| it.goal != goal)
        {
            cases.push(TestCase {
                title: shorten(title.trim(), 200),
                expects,
                goal,
                by: adviser.model().into(),
            });
        }
    }
    let dropped = (count - cases.len()) as u32;
    Ok((cases, dropped))
}

fn outline(map: &SiteMap) -> String {
    let mut outline = String::new();
    for (at, state) in map.states.iter().enumerate() {
        let _ = writeln!(outline, "State {}: {} ({})", at + 1, state.title, map.shape_of(at));
        let is_own = |it: &(usize, &crate::map::Edge)| {
            it.1.holds() && map.places[map.origin_of(it.1)].state == at
        };
        for (number, edge) in (1..).zip(&map.edges).filter(is_own) {
            let says =
                edge.notice.as_ref().map(|it| format!(", which says: {it}")).unwrap_or_default();
            let _ = writeln!(
                outline,
                "  Action {number}: {} -> {}{says}",
                map.actions[edge.action].description,
                map.state_at(edge.to).title
            );
        }
    }
    outline
}
