//! What a user can do: all that the window and the command call.
//!
//! Start at [`Workspace`]. Each module adds the methods of one subject to it.

pub mod agents;
mod annotations;
mod apps;
mod attempt;
mod benchmark;
mod building;
mod bundle;
mod choices;
mod cluster;
mod comparing;
mod doctor;
mod episodes;
mod error;
mod exporting;
mod failed_steps;
mod figures;
mod finding;
mod housekeeping;
mod keeping;
mod keys;
mod learning;
mod libraries;
mod logins;
mod maps;
mod mcp;
mod names;
mod power;
mod records;
mod redefinition;
mod rerun;
mod rescoring;
mod settings;
mod sites;
mod stills;
mod studies;
mod templates;
pub mod window;
mod workspace;

pub use annotations::AnnotationEdit;
pub use apps::{CheckedApp, FileAtStep};
pub use benchmark::{Benchmark, BenchmarkAgent, BenchmarkScore};
pub use building::{BUILD_STEPS, BuildBrief, BuildHistory, Building};
pub use bundle::Bundle;
pub use choices::{
    Import, ImportedFile, import_abxlab_study, prepare_choices, save_prepared, scrape_products,
};
pub use cluster::{ClusterFolder, ClusterOptions, ClusterProgress, Submitted};
pub use comparing::Twins;
pub use doctor::{Finding, FindingState};
pub use episodes::short_id;
pub use error::{Error, ErrorCode, Result};
pub use exporting::{ExportProgress, ExportWatch, Medium};
pub use figures::{Shown, format_of, save_figure};
pub use finding::{EpisodePage, EpisodeRow, Excerpt};
pub use keys::{forget_key, key_status, set_key};
pub use learning::Made;
pub use libraries::{
    LibraryView, SkillView, VersionView, remove_skill, restore_skill, review_skill, save_skill,
    view_library,
};
pub use logins::{import_login, logins, remove_login, sign_in};
pub use lurelab_analysis as analysis;
pub use lurelab_browser as browser;
pub use lurelab_build as build;
pub use lurelab_explore as explore;
pub use lurelab_learn as learn;
pub use lurelab_media as media;
pub use lurelab_secrets as secrets;
pub use lurelab_skills as skills;
pub use lurelab_study as study;
pub use lurelab_study::arena::patterns;
pub use lurelab_trace as trace;
pub use lurelab_trace::EpisodeDetail;
pub use maps::{ListedMap, MapEdit, MapRequest, save_text};
pub use mcp::{McpStudy, SittingSummary};
pub use names::file_stem;
pub use power::{Power, PowerLine, power};
pub use rerun::{Divergence, RerunEpisode};
pub use settings::Settings;
pub use sites::{cached_pictures, serve_sites, take_pictures};
pub use studies::{StudySummary, parse_page_checks};
pub use templates::{copy_templates, shipped_templates};
pub use tokio_util::sync::CancellationToken;
pub use workspace::Workspace;
