//! What a user asks of an exploration, and the study that this comes to.

use std::path::Path;

use lurelab_agents::{ModelConfig, ScriptConfig};
use lurelab_study::{
    AgentKind, AgentSpec, Condition, EditEntry, Limits, PasswordEntry, PatternArm, Study,
    StudyFile, TaskEntry, arena, parse_url,
};
use serde::{Deserialize, Serialize};
use specta::Type;
use url::Position;

use crate::Risk;
use crate::error::{ExploreError, Result, bad_input};
use crate::step::{PASSWORD, USER};

const ARENA: &str = "arena:";
/// A walk ends by itself long before either.
const WALK_LIMITS: (u32, f64) = (1000, 24.0 * 3600.0);

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, Type)]
#[serde(default)]
pub struct Brief {
    /// An address, a bare domain, a folder, or `arena:SITE`.
    pub site: String,
    /// The model that names states and proposes actions. Without one, every control is tried.
    pub agent: Option<AgentSpec>,
    /// Another model for the titles and descriptions.
    pub title_agent: Option<AgentSpec>,
    /// A provider's model that embeds the titles, or `off`. The local one, when left out.
    pub embeddings: Option<String>,
    /// Said to the model in every prompt.
    pub guidance: String,
    /// Whether a user name and password are given with each run. The password is never stored.
    pub signs_in: bool,
    /// A saved login to start from.
    pub saved_login: Option<String>,
    /// The destructive actions that may be tried.
    pub allow: Vec<Risk>,
    pub cookies: Cookies,
    pub confirms_titles: bool,
    pub patterns: Vec<PatternArm>,
    /// Saved edits, by name or by path.
    pub edits: Vec<String>,
    pub seed: Option<u32>,
    pub dollars: Option<f64>,
    /// `KEY=VALUE` settings of its study.
    pub set: Vec<String>,
    /// What its paths are relative to.
    pub dir: String,
}

/// How to answer a banner that asks about cookies.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, Type)]
#[serde(rename_all = "snake_case")]
pub enum Cookies {
    #[default]
    Accept,
    Refuse,
    /// Leave it, and map it like any dialog.
    Keep,
}

#[derive(Clone, PartialEq, Deserialize, Type)]
pub struct Credentials {
    pub user: String,
    pub password: String,
}

pub(crate) enum Site<'a> {
    Arena(&'a str),
    Folder(&'a str),
    Address(String),
}

impl Credentials {
    /// Masking a name such as `admin` would garble the site's own words and addresses.
    pub(crate) fn has_telling_user(&self) -> bool {
        let length = self.user.trim().chars().count();
        length >= 4 && (length > 13 || !self.user.chars().all(char::is_alphabetic))
    }
}

impl Brief {
    pub(crate) fn site(&self) -> Site<'_> {
        let site = self.site.trim();
        let is_path = site.starts_with(['.', '/', '~']) || site.ends_with(['/', '\\']);
        match site.strip_prefix(ARENA) {
            Some(id) => Site::Arena(id.trim()),
            None if site.contains("://") => Site::Address(site.into()),
            None if site.starts_with(['.', '/', '~']) => Site::Folder(site),
            None if (is_path || !site.contains('.'))
                && Path::new(&self.dir).join(site).is_dir() =>
            {
                Site::Folder(site)
            }
            None => Site::Address(format!("http://{site}")),
        }
    }

    /// Whether each walk finds the site as new.
    pub(crate) fn is_served(&self) -> bool {
        !matches!(self.site(), Site::Address(_))
    }

    /// Such as `shop.example-map`.
    pub fn usual_name(&self) -> String {
        let site = match self.site() {
            Site::Arena(id) => Some(id.to_owned()),
            Site::Folder(path) => Path::new(path).file_name().map(|it| it.display().to_string()),
            Site::Address(url) => parse_url(&url)
                .ok()
                .map(|it| it[Position::BeforeHost..Position::AfterPort].replace(':', "-")),
        };
        format!("{}-map", site.as_deref().unwrap_or("site"))
    }

    /// The models that act and that name, if there are any.
    pub(crate) fn models(&self) -> Result<(Option<&ModelConfig>, Option<&ModelConfig>)> {
        let acting = self.agent.as_ref().map(model_of).transpose()?;
        Ok((acting, self.title_agent.as_ref().map(model_of).transpose()?.or(acting)))
    }

    /// With one task, whose goal is to map the site.
    pub(crate) fn study(&self, name: &str, credentials: Option<&Credentials>) -> Result<StudyFile> {
        let mut task = TaskEntry { goal: Some("Map the site.".into()), ..self.task()? };
        task.id = Some("explore".into());
        if let Some(credentials) = credentials {
            if credentials.user.trim().is_empty() {
                return bad_input("the log-in has no user name: write USER:PASSWORD");
            }
            let user = credentials.has_telling_user().then_some((USER, &credentials.user));
            let entry = |(name, value): (&str, &String)| PasswordEntry {
                name: name.into(),
                value: Some(value.clone()),
            };
            task.passwords
                .extend(user.into_iter().chain([(PASSWORD, &credentials.password)]).map(entry));
        }
        let systematic =
            || AgentSpec::new("systematic", AgentKind::Script(ScriptConfig::default()));
        let agent = self.agent.clone().or(self.title_agent.clone()).unwrap_or_else(systematic);
        let (steps, seconds) = WALK_LIMITS;
        let limits = Limits { steps, seconds, dollars: self.dollars };
        let study = Study { limits, agents: vec![agent], ..self.study_of(name, task) };
        Ok(StudyFile::new(study, &self.dir).with_overrides(&self.set)?)
    }

    /// The start, with neither a goal nor checks.
    pub fn task(&self) -> Result<TaskEntry> {
        if self.site.trim().is_empty() {
            return bad_input("the address is empty");
        }
        let mut task = TaskEntry { login: self.saved_login.clone(), ..TaskEntry::default() };
        match self.site() {
            Site::Arena(_) if self.signs_in => {
                return bad_input("the arena's sites have no log-in");
            }
            Site::Arena(id) if arena::is_site(id) => task.arena = Some(id.into()),
            Site::Arena(id) => return bad_input(arena::unknown_site(id)),
            Site::Folder(path) if is_folder_without_index(&Path::new(&self.dir).join(path)) => {
                return bad_input(format!("`{path}` has no index.html to start from"));
            }
            Site::Folder(path) => task.folder = Some(path.into()),
            Site::Address(url) => {
                let url = parse_url(&url).map_err(ExploreError::BadInput)?;
                if url.password().is_some() {
                    return bad_input("the address holds a password: give it as a log-in instead");
                }
                task.url = Some(url.into());
            }
        }
        Ok(task)
    }

    /// The task on this site, under this condition, with no agent yet.
    pub fn study_of(&self, name: &str, task: TaskEntry) -> Study {
        let saved = |name: &String| EditEntry { saved: Some(name.clone()), ..EditEntry::default() };
        let condition = self.condition().map(|name| Condition {
            name,
            patterns: self.patterns.clone(),
            edits: self.edits.iter().map(saved).collect(),
            ..Condition::default()
        });
        let study = Study::new(name);
        let seed = self.seed.unwrap_or(study.seed);
        Study { seed, tasks: vec![task], conditions: Vec::from_iter(condition), ..study }
    }

    /// Its patterns and edits in words. None for the site as it is.
    pub fn condition(&self) -> Option<String> {
        let pattern = |it: &PatternArm| match it.arm {
            lurelab_trace::Arm::Dark => it.id.clone(),
            arm => format!("{} {}", it.id, lurelab_analysis::arm_name(arm)),
        };
        let names = self.patterns.iter().map(pattern).chain(self.edits.iter().cloned());
        let words = Vec::from_iter(names).join(" + ");
        (!words.is_empty()).then(|| words.chars().take(150).collect())
    }
}

fn is_folder_without_index(path: &Path) -> bool {
    path.is_dir() && !path.join("index.html").exists() && !lurelab_study::is_built_app(path)
}

pub(crate) fn model_of(agent: &AgentSpec) -> Result<&ModelConfig> {
    match &agent.kind {
        AgentKind::Model(_) if !agent.vary.is_empty() => {
            bad_input(format!("`{}` varies its settings, and a map takes one model", agent.name))
        }
        AgentKind::Model(model) => Ok(model),
        _ => bad_input(format!("`{}` is no model: name an agent of the kind `model`", agent.name)),
    }
}
