//! Study files, planning, scheduling and scoring.
//!
//! A [`StudyFile`] becomes a [`Plan`], and [`run`] plays the cells that the workspace still lacks.
//! Every mistake in the input is an [`InputError`], raised before anything runs.

mod abxlab;
mod access;
mod agent;
pub mod arena;
mod building;
mod builtin;
mod checks;
mod choice;
mod edits;
mod error;
mod file;
mod launcher;
mod library;
mod measures;
mod patterns;
mod plan;
mod pool;
mod program;
mod rescore;
mod run;
mod skills;
mod source;
mod sweep;
mod tasks;
mod templates;
mod text;
mod webarena;
mod yaml;

pub use abxlab::{ImportedStudies, import_abxlab};
pub use building::{BuildOptions, NamedCase, is_built_app, read_cases, shipped_cases};
pub use builtin::{AgentPreset, agent_presets, prompt_folders};
pub use checks::{AnswerCheck, Check, UrlCheck};
pub use choice::{
    ChoiceDesign, ChooserConfig, Controls, DesignSummary, Judging, NudgeEntry, OptionEntry,
    PairingRule, Preparation, Scrape, Shop, TrialEntry, judge_reasons, scrape_products,
    shipped_personas,
};
pub use edits::{
    EditBench, EditEntry, EditLibrary, EditList, EditPreview, ListedEdit, PagePicture, SavedEdit,
};
pub use error::{InputError, unknown as unknown_name};
pub use file::{AccountEntry, PoolEntry, Preset};
pub use file::{
    AgentKind, AgentSpec, BindingEntry, BrowserSettings, Condition, CrossedAgent, Factor, Level,
    Limits, PasswordEntry, Study, StudyFile, TaskEntry,
};
pub use launcher::{PatternChoice, Stack, WarningLevel};
pub use library::{AgentLibrary, AgentList, ListedAgent, find_agent};
pub use plan::{
    Cell, ComparisonSize, CostEstimate, DollarRange, Plan, PlanSummary, PlannedEpisode, Shard,
    Skip, play_of,
};
pub use pool::{SiteSupply, asks_for_containers, begins_with_placeholder};
pub use rescore::{RecordedPages, RescoreError, Rescoring, ScoreChange};
pub use run::{
    Hold, Outing, Progress, RunError, RunOptions, RunSummary, Series, Stop, default_jobs, run,
};
pub use source::{
    ParamInfo, PatternArm, PatternInfo, Policy, SiteHost, SiteInfo, TaskInfo, TaskSource, Verdict,
};
pub use tasks::{
    Binding, BindingPreview, BoundPrompt, Prompt, PromptReview, ReviewedPrompt, parse_url,
};
pub use templates::preview_prompt;
pub use text::{decode_text, read_text, write_text};
pub use webarena::{SiteTasks, WebarenaReview, site_placeholder};
