//! The built command, on temporary workspaces and real Chromium.

mod abxlab;
mod agents;
#[cfg(target_os = "linux")]
mod building;
mod choices;
mod demo;
mod edits;
#[cfg(target_os = "linux")]
mod examples;
mod keeping;
#[cfg(target_os = "linux")]
mod killing;
#[cfg(target_os = "linux")]
mod lasting;
mod logins;
mod maps;
mod mcp;
mod media;
mod members;
mod mistakes;
mod mock_model;
mod models;
#[cfg(target_os = "linux")]
mod outside;
mod providers;
mod real_sites;
mod reference;
mod results;
mod running;
mod sandbox;
mod secrets;
mod sites;
mod skills;
#[cfg(unix)]
mod statistics;
mod stopping;
mod storefront;
#[cfg(unix)]
mod webarena;
