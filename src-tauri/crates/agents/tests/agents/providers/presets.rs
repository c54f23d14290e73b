//! The shipped presets, each against the stand-in of its provider.

use std::path::Path;

use lurelab_agents::{Choice, ModelAgent, ModelConfig};
use lurelab_trace::Action;
use serde_json::{Value, json};

use super::replies::Say;
use super::stand_in::{Api, StandIn, keys, page};
use crate::mock_model::decide;

#[tokio::test]
async fn every_model_preset_makes_a_request_that_its_provider_accepts() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../../data/agents");
    let mut tried = 0;
    for file in folder.read_dir().unwrap() {
        let text = std::fs::read_to_string(file.unwrap().path()).unwrap();
        let mut preset: Value = serde_saphyr::from_str(&text).unwrap();
        let [name, kind] = ["name", "kind"].map(|it| preset.as_object_mut().unwrap().remove(it));
        if kind.unwrap() != "model" {
            continue;
        }
        let api = match preset["provider"].as_str().unwrap() {
            "openai" if preset["reasoning_effort"].is_string() => Api::Responses,
            "openai" => Api::Chat,
            "azure" => Api::Azure,
            "anthropic" => Api::Anthropic,
            "gemini" => Api::Gemini,
            "bedrock" => Api::Bedrock,
            "openrouter" => Api::Openrouter,
            "deepseek" => Api::Deepseek,
            "ollama" => Api::Ollama,
            other => panic!("{other} has no stand-in"),
        };
        let reply = match preset["answers"] == "json" {
            true => Say::Text(r#"{"name": "click", "ref": "e7"}"#.into()),
            false => Say::click(),
        };
        let server = StandIn::start(api, [reply]).await;
        preset["base_url"] = json!(server.config(json!({})).base_url);
        preset["api_key_env"] = "MOCK_KEY".into();
        if api == Api::Responses {
            // It is the choice at OpenAI's own address only.
            preset["api"] = "responses".into();
        }
        let config: ModelConfig = serde_json::from_value(preset).unwrap();
        let decision = decide(ModelAgent::new(&config, &keys()).unwrap(), &page()).await;
        let choice = decision.unwrap_or_else(|it| panic!("{name:?}: {it}")).choice;
        assert_eq!(choice, Choice::Act(Action::Click { element: "e7".into() }), "{name:?}");
        tried += 1;
    }
    assert!(tried >= 10, "only {tried} presets were found");
}
