//! Exploring a site, with and without a model, and what is made of its map.

mod guided;
mod restoring;
mod site;
mod systematic;

use serde_json::Value;

use crate::sandbox::Sandbox;

fn titles(sandbox: &Sandbox, map: &str) -> Vec<String> {
    let view = &sandbox.json(&format!("map show {map} --json"))[0];
    texts(&view["states"], "title")
}

fn texts(list: &Value, key: &str) -> Vec<String> {
    list.as_array().unwrap().iter().map(|it| it[key].as_str().unwrap().to_owned()).collect()
}

fn sorted(mut texts: Vec<String>) -> Vec<String> {
    texts.sort();
    texts
}

fn keys(object: &Value) -> Vec<&str> {
    object.as_object().unwrap().keys().map(String::as_str).collect()
}
