//! A map as AI Web Explorer writes it. What Lurelab knows besides is under the key `lurelab`, which
//! that tool ignores.

mod calls;
mod reading;

use std::fmt::Write;
use std::str::FromStr;

pub use reading::restore;
use serde::{Deserialize, Serialize};
use serde_json::ser::{PrettyFormatter, Serializer};
use serde_json::{Value, json};
use specta::Type;

use crate::identity::Sections;
use crate::map::{Action, ActionStatus, Edge, Place, SiteMap};
use crate::step::Step;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, Type)]
#[serde(rename_all = "lowercase")]
pub enum Output {
    Dot,
    Json,
    JsonSimple,
}

impl FromStr for Output {
    type Err = String;

    fn from_str(name: &str) -> Result<Self, String> {
        match &*name.to_lowercase() {
            "dot" | "digraph" => Ok(Self::Dot),
            "json" => Ok(Self::Json),
            "jsonsimple" => Ok(Self::JsonSimple),
            _ => Err("choose from dot, json and jsonsimple".into()),
        }
    }
}

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
struct OfState {
    /// Each with its number in the map.
    places: Vec<(usize, Place)>,
    is_named: bool,
    is_advised: bool,
    /// In the first state only.
    #[serde(skip_serializing_if = "Option::is_none")]
    site: Option<OfSite>,
}

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
struct OfSite {
    start: usize,
    opening: Vec<Step>,
    sections: Sections,
    error_lines: Vec<String>,
    embedded_by: Option<String>,
}

#[derive(Serialize, Deserialize)]
struct OfAction {
    action: Action,
    /// In a transition's copy of the action.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    edge: Option<(usize, Edge)>,
}

impl SiteMap {
    pub fn write(&self, output: Output) -> String {
        if output == Output::Dot {
            return self.dot();
        }
        let listed = self.listed();
        let states =
            (0..self.states.len()).map(|at| self.state_json(at, &listed, output == Output::Json));
        let mut json = Vec::new();
        let mut writer =
            Serializer::with_formatter(&mut json, PrettyFormatter::with_indent(b"    "));
        Vec::from_iter(states).serialize(&mut writer).expect("JSON values can be written");
        let mut ascii = String::new();
        for unit in String::from_utf8_lossy(&json).encode_utf16() {
            match u8::try_from(unit) {
                Ok(byte @ ..0x7f) => ascii.push(byte.into()),
                _ => drop(write!(ascii, "\\u{unit:04x}")),
            }
        }
        ascii + "\n"
    }

    fn state_json(&self, at: usize, listed: &[bool], is_whole: bool) -> Value {
        let state = &self.states[at];
        let is_own = |action: usize| self.places[self.actions[action].place].state == at;
        let action = |number: usize, edge: Option<(usize, Edge)>| {
            let action = &self.actions[number];
            let whole = |it: f64| if it.fract() == 0.0 { json!(it as i64) } else { json!(it) };
            let done = if action.status == ActionStatus::None { &[][..] } else { &action.steps };
            match is_whole {
                false => json!(action.description),
                true => json!({
                    "description": action.description,
                    "part": whole(action.part),
                    "priority": whole(action.priority),
                    "status": action.status,
                    "function_calls": calls::write(done, action.turn),
                    "lurelab": OfAction { action: action.clone(), edge },
                }),
            }
        };
        let actions = (0..self.actions.len()).filter(|it| listed[*it] && is_own(*it));
        let transitions = self
            .edges
            .iter()
            .enumerate()
            .filter(|(_, edge)| is_own(edge.action))
            .map(|(number, edge)| {
                let own = Some((number, Edge { seen: None, ..edge.clone() }));
                json!({"action": action(edge.action, own), "state_new": self.state_at(edge.to).id})
            });
        let undescribed = [json!({"basic_purpose": state.title, "sections": []})];
        let mut json = json!({
            "ws_id": state.id,
            "title": state.title,
            "urls": self.addresses_of(at),
            "description": if state.description.is_empty() { &undescribed[..] } else { &state.description },
            "actions": Vec::from_iter(actions.map(|it| action(it, None))),
            "transitions": Vec::from_iter(transitions),
        });
        if is_whole {
            // Episodes are of one workspace, and the numbers of edges may change as a file is read.
            let portable = |(number, it): (usize, &Place)| {
                (number, Place { seen: None, checked: None, ..it.clone() })
            };
            let site = (at == 0).then(|| OfSite {
                start: self.start,
                opening: self.opening.clone(),
                sections: self.sections.clone(),
                error_lines: self.error_lines.clone(),
                embedded_by: self.embedded_by.clone(),
            });
            let places = self.places_of(at).map(portable).collect();
            json["title_embedding"] = json!(state.embedding);
            json["lurelab"] = json!(OfState {
                places,
                is_named: state.is_named,
                is_advised: state.is_advised,
                site
            });
        }
        json
    }

    fn dot(&self) -> String {
        let node =
            |id: &str| format!("ws_{}", id.replace(|it: char| !it.is_ascii_alphanumeric(), ""));
        let mut dot = String::from("digraph G {\n");
        for state in &self.states {
            let _ = writeln!(dot, "{} [label={}]", node(&state.id), label(&state.title));
        }
        for edge in &self.edges {
            let [from, to] = [self.origin_of(edge), edge.to].map(|it| node(&self.state_at(it).id));
            let _ = writeln!(
                dot,
                "{from} -> {to} [label={}]",
                label(&self.actions[edge.action].description)
            );
        }
        dot + "}\n"
    }
}

/// Graphviz reads a backslash as the start of a command, and an ampersand as that of an entity.
fn label(text: &str) -> String {
    let mut pieces = text.split('&');
    let mut escaped = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        let is_entity = piece.split_once(';').is_some_and(|(name, _)| !name.contains(' '));
        escaped.extend([if is_entity { "&amp;" } else { "&" }, piece]);
    }
    format!(
        "\"{}\"",
        escaped.replace('\\', "\\\\").replace('"', "\\\"").replace(char::is_control, " ")
    )
}

#[cfg(test)]
mod tests {
    use proptest::collection::vec;
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;
    use crate::{Brief, Goal};

    /// Any titles, and any edges between them, as AI Web Explorer would write them.
    fn files() -> impl Strategy<Value = Value> {
        vec((r#"["\\&;\n<a-c茶😀 ]{0,8}"#, vec(0..150usize, 0..6)), 1..150).prop_map(|states| {
            let count = states.len();
            let state = |(at, (title, leads)): (usize, (String, Vec<usize>))| {
                let action = |to: &usize| json!({"description": format!("{title} {to}"), "part": 0, "priority": 1, "status": "success", "function_calls": []});
                let transition = |to| json!({"action": action(to), "state_new": (to % count).to_string()});
                json!({
                    "ws_id": at.to_string(), "title": title, "urls": [format!("http://a.test/{at}")],
                    "description": [{}], "actions": Vec::from_iter(leads.iter().map(action)),
                    "transitions": Vec::from_iter(leads.iter().map(transition)), "title_embedding": [0.5],
                })
            };
            states.into_iter().enumerate().map(state).collect()
        })
    }

    fn restored(text: &str) -> crate::Result<SiteMap> {
        restore(text, "map.json", Brief { site: "a.test".into(), ..Brief::default() })
    }

    proptest! {
        #![proptest_config(ProptestConfig { cases: 16, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

        #[test]
        fn a_restored_map_is_written_and_read_again_unchanged(file in files()) {
            let map = restored(&file.to_string()).unwrap();
            prop_assert_eq!(&restored(&map.write(Output::Json)).unwrap(), &map);
            prop_assert_eq!(map.write(Output::Dot).lines().count(), 2 + map.states.len() + map.edges.len());
        }

        #[test]
        fn no_two_states_overlap_and_every_path_is_unbroken(file in files()) {
            let map = restored(&file.to_string()).unwrap();
            let view = map.view();
            for (at, state) in view.states.iter().enumerate() {
                let (x, y) = state.corner;
                prop_assert!(x >= 0 && y >= 0 && x + view.card.0 <= view.size.0 && y + view.card.1 <= view.size.1);
                let is_clear = |(left, top): (i32, i32)| (x - left).abs() > view.card.0 || (y - top).abs() > view.card.1;
                prop_assert!(view.states[..at].iter().all(|other| is_clear(other.corner)));
                let path = map.path_view(&Goal { through: vec![(at + 1).to_string()], edge: None });
                prop_assert_eq!(path.is_ok(), state.steps.is_some());
                if let Ok(path) = path {
                    let mut edges = path.edges.iter().map(|it| &view.edges[*it as usize]);
                    prop_assert_eq!(edges.try_fold(0, |here, edge| (edge.from == here).then_some(edge.to)), Some(at as u32));
                }
            }
        }

        #[test]
        fn a_file_that_is_cut_short_is_refused(file in files(), share in 0.0..1.0) {
            let text = file.to_string();
            let end = text.floor_char_boundary((share * text.len() as f64) as usize);
            prop_assert!(restored(&text[..end]).is_err());
        }
    }
}
