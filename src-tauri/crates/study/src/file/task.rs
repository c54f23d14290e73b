//! An item of a study's `tasks`.

use std::collections::BTreeMap;

use lurelab_agents::ScriptStep;
use serde::{Deserialize, Serialize};
use specta::Type;

use crate::{Check, ChoiceDesign, EditEntry, Shop, TrialEntry};

/// One item of `tasks`. Its kind is the first that is set of `choice`, `arena`, `prompts`, `miniwob`,
/// `webarena`, `build`, `instruction`, `url` and `folder`.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, Type)]
#[serde(default, deny_unknown_fields)]
pub struct TaskEntry {
    /// The task's name in results; its goal, when left out.
    pub id: Option<String>,
    /// A site, or one of its tasks.
    pub arena: Option<String>,
    /// A prompt folder, one file of it, or `builtin:NAME`.
    pub prompts: Option<String>,
    /// How prompts are scored, where it is not left to the sites' rules.
    pub bindings: Vec<BindingEntry>,
    /// A MiniWoB++ page's name, or `all`. `folder` may say where the pages are.
    pub miniwob: Option<String>,
    /// The least reward of a MiniWoB++ page that counts as success; 1 when left out.
    pub min_reward: Option<f64>,
    /// WebArena's task file, or a folder of them. `id` then begins each task's name.
    pub webarena: Option<String>,
    /// Keeps the WebArena tasks that need no other sites than these.
    pub sites: Vec<String>,
    /// Keeps those with these ids, or in ranges such as `10-20`.
    pub task_ids: Vec<String>,
    /// Keeps the first task of each template.
    pub reduced: bool,
    /// Uses the file that each task names as its `storage_state`, in the place of logging in.
    pub stored_state: bool,
    /// A shipped case for an agent to build, `all` of them, or a file or folder of the user's own.
    pub build: Option<String>,
    /// What to build, with no checks.
    pub instruction: Option<String>,
    /// The folder whose files a build starts with.
    pub from: Option<String>,
    /// An address, or a site's placeholder and a path.
    pub url: Option<String>,
    pub folder: Option<String>,
    /// The folder's first page, if not `index.html`.
    pub start: Option<String>,
    /// Further start pages, each in a tab of its own.
    pub tabs: Vec<String>,
    pub goal: Option<String>,
    /// A choice experiment, whose shop is at `url` or in `folder` if it has either.
    pub choice: Option<ChoiceDesign>,
    pub trial: Option<TrialEntry>,
    pub shop: Shop,
    /// They come before those of any condition.
    pub edits: Vec<EditEntry>,
    /// JavaScript expressions. The episode ends once any of them is truthy.
    pub stop: Vec<String>,
    /// A script that runs before each episode, unscored.
    pub reset: Vec<ScriptStep>,
    /// Other hosts that the agent may visit.
    pub allow: Vec<String>,
    /// What the agent may upload.
    pub files: Vec<String>,
    pub checks: Vec<Check>,
    /// The name of a saved login to start from.
    pub login: Option<String>,
    /// JavaScript that is truthy on the start page while the login works.
    pub signed_in: Option<String>,
    /// What the goal and scripts call `{{NAME}}`, and the record masks.
    pub passwords: Vec<PasswordEntry>,
}

/// One item of `passwords`.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, Type)]
#[serde(deny_unknown_fields)]
pub struct PasswordEntry {
    /// The variable that holds it, unless `value` does.
    pub name: String,
    #[serde(default)]
    pub value: Option<String>,
}

/// One item of `bindings`.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, Type)]
#[serde(deny_unknown_fields)]
pub struct BindingEntry {
    /// A line of the folder, word for word.
    pub prompt: String,
    /// Needed only when several sites have that line and `task` names none of them.
    #[serde(default)]
    pub site: Option<String>,
    /// An arena task, or `unbound`.
    pub task: String,
    #[serde(default)]
    pub params: BTreeMap<String, String>,
}
