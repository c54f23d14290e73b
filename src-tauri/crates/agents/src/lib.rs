//! Model providers, the agent loop and the kinds of agent.
//!
//! An [`Agent`] only decides. [`run_episode`] is the one loop that shows it the page, carries out
//! its actions and stores each step. Nothing here knows of tasks, patterns or scores.

mod agent;
mod alias;
mod cache;
mod clock;
mod ending;
mod episode;
mod mcp;
mod model;
mod net;
mod outside;
mod playback;
mod remote;
mod resolve;
mod script;
mod toolset;

pub use agent::*;
pub use cache::cache_folder;
pub use clock::Clock;
pub use ending::{Ending, Outage};
pub use episode::{EpisodeSetup, Referee, UNUSABLE_ANSWER_LIMIT, run_episode};
pub use mcp::{McpAgent, McpCall, McpConfig, McpTurn, Seat};
pub use model::building::builder_definition;
pub use model::tools::is_action_name;
pub use model::{
    Advice, Adviser, AnswerFormat, ConnectionTest, Effort, Embedder, Guard, LOCAL_EMBEDDINGS,
    ModelAgent, ModelConfig, OpenaiApi, Price, PriceQuote, ProviderInfo, ProviderKind, Question,
    Seed, SeedSource, guard_definition, prompt_definition, providers, test_connection,
};
pub use model::{PromptPreview, Template, TemplateError, Templates, refuse_prompt_settings};
pub use net::{client_builder, is_loopback, root_cause};
pub use outside::*;
pub use playback::{Playback, page_text};
pub use remote::{Remote, RemoteAgent, Sight};
pub use resolve::{Target, describe, label, resolve};
pub use script::{DoneArguments, NoArguments, ScriptAction, ScriptAgent, ScriptConfig, ScriptStep};
pub use toolset::{Halted, Hands, Offer, Role, ToolSpec, Toolset};
