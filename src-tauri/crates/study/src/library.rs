//! The agents that have a name outside any study: the presets, and the user's own.

use std::path::{Path, PathBuf};

use serde::Serialize;
use specta::Type;
use unicode_normalization::UnicodeNormalization;

use crate::error::unknown;
use crate::file::read_agent;
use crate::yaml::Node;
use crate::{AgentSpec, InputError, Study, StudyFile, agent_presets, read_text, write_text};

const LONGEST_STEM: usize = 60;

/// A folder with a YAML file for each of the user's agents.
#[derive(Debug, Clone)]
pub struct AgentLibrary {
    /// None when the account has no folder for settings.
    dir: Option<PathBuf>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Type)]
pub struct ListedAgent {
    pub agent: AgentSpec,
    pub description: String,
    /// None for a preset.
    pub file: Option<String>,
}

#[derive(Debug, Clone, Default)]
pub struct AgentList {
    /// The user's own by name, then the presets.
    pub agents: Vec<ListedAgent>,
    /// One for each file that cannot be used.
    pub mistakes: Vec<InputError>,
}

/// What `--agent` takes: the name of a preset or of a saved agent, or the path of a YAML file.
/// Paths in the agent are made absolute, so it means the same in any study.
pub fn find_agent(name_or_path: &str) -> Result<AgentSpec, InputError> {
    let path = Path::new(name_or_path);
    match AgentLibrary::of_user().find(name_or_path) {
        Err(_) if is_yaml(path) || path.is_file() => Ok(read_file(path)?.agent),
        found => found,
    }
}

impl AgentLibrary {
    /// The folder named by `LURELAB_AGENTS`, else one in the user's configuration directory.
    pub fn of_user() -> Self {
        Self { dir: user_folder("LURELAB_AGENTS", "agents") }
    }

    pub fn at(dir: impl Into<PathBuf>) -> Self {
        Self { dir: Some(dir.into()) }
    }

    pub fn list(&self) -> AgentList {
        let presets = presets();
        let mut list = AgentList::default();
        for path in yaml_files(self.dir.as_deref()) {
            let read = read_file(&path).and_then(|own| {
                match presets.iter().chain(&list.agents).find(|it| it.agent.name == own.agent.name)
                {
                    Some(other) => Err(InputError::new(path.display(), None, taken(other))),
                    None => Ok(own),
                }
            });
            match read {
                Ok(own) => list.agents.push(own),
                Err(mistake) => list.mistakes.push(mistake),
            }
        }
        list.agents.sort_by_key(|own| own.agent.name.to_lowercase());
        list.agents.extend(presets);
        list
    }

    /// An error that names no file means that there is no such agent.
    pub fn find(&self, name: &str) -> Result<AgentSpec, InputError> {
        let name: String = name.nfc().collect();
        let is_it = |listed: &&ListedAgent| listed.agent.name == name;
        if let Some(preset) = presets().iter().find(is_it) {
            return Ok(preset.agent.clone());
        }
        let AgentList { agents, mistakes } = self.list();
        if let Some(own) = agents.iter().find(is_it) {
            return Ok(own.agent.clone());
        }
        let is_its_file = |file: &String| Path::new(file).file_stem() == Some(stem(&name).as_ref());
        let broken = mistakes.into_iter().find(|it| it.file.as_ref().is_some_and(is_its_file));
        let names: Vec<&str> = agents.iter().map(|listed| listed.agent.name.as_str()).collect();
        Err(broken.unwrap_or_else(|| mistake(unknown("agent", &name, &names))))
    }

    /// Saves a new agent, or one in the place of the saved agent named `replacing`.
    pub fn save(
        &self,
        agent: &AgentSpec,
        description: &str,
        replacing: Option<&str>,
    ) -> Result<ListedAgent, InputError> {
        let dir = self.dir.as_ref().ok_or_else(|| {
            mistake("this account has no directory for settings: set LURELAB_AGENTS".into())
        })?;
        let agent = AgentSpec { name: agent.name.trim().nfc().collect(), ..agent.clone() };
        agent.check(dir)?;
        let listed = self.list().agents;
        let old = listed.iter().find(|it| Some(&*it.agent.name) == replacing && it.file.is_some());
        if let Some(other) =
            listed.iter().find(|it| it.agent.name == agent.name && Some(*it) != old)
        {
            return Err(mistake(taken(other)));
        }
        let words: Vec<&str> = description
            .split(|c: char| c.is_whitespace() || c.is_control())
            .filter(|word| !word.is_empty())
            .collect();
        let comment =
            if words.is_empty() { String::new() } else { format!("# {}\n", words.join(" ")) };
        let old = old.and_then(|old| Some((&*old.agent.name, old.file.as_deref()?)));
        read_file(&save_named(dir, &agent.name, &(comment + &agent.to_yaml()), old)?)
    }

    /// Studies that have run keep their own copy.
    pub fn delete(&self, name: &str) -> Result<(), InputError> {
        let own = self.list().agents.into_iter().find(|listed| listed.agent.name == name);
        match own.and_then(|own| own.file) {
            Some(file) => remove(Path::new(&file)),
            None => Err(mistake(format!("you have no saved agent named `{name}`"))),
        }
    }
}

pub(crate) fn yaml_files(dir: Option<&Path>) -> Vec<PathBuf> {
    let entries = dir.and_then(|dir| dir.read_dir().ok()).into_iter().flatten().flatten();
    let shown = entries.filter(|entry| !entry.file_name().to_string_lossy().starts_with('.'));
    let mut files: Vec<_> = shown.map(|entry| entry.path()).filter(|it| is_yaml(it)).collect();
    // By stem, so that a file manager's "name copy.yaml" comes after the file that it copies.
    files.sort_by(|a, b| a.file_stem().cmp(&b.file_stem()));
    files
}

impl AgentSpec {
    /// Reads one agent from text. `label` names it in errors.
    pub fn parse(text: &str, label: &str) -> Result<Self, InputError> {
        let agent = read_agent(&Node::parse(text, label)?)?;
        Ok(Self { name: agent.name.nfc().collect(), ..agent })
    }

    /// With its paths, which are relative to `dir`, made absolute.
    pub fn anchored(self, dir: &Path) -> Self {
        let alone = Study { agents: vec![self], ..Study::new("") };
        StudyFile::new(alone, dir).anchored().agents.remove(0)
    }

    /// Finds what planning a study in `dir` would find wrong with the agent.
    pub fn check(&self, dir: &Path) -> Result<(), InputError> {
        let sample = "{name: sample, agents: [], tasks: [{arena: shop/cart}]}";
        let study = StudyFile::parse(sample, "sample", dir, &[])?.study;
        StudyFile::new(Study { agents: vec![self.clone()], ..study }, dir).plan().map(drop)
    }
}

/// A file's opening comment.
pub(crate) fn description_in(text: &str) -> String {
    text.lines().map_while(|line| line.strip_prefix("# ")).collect::<Vec<_>>().join(" ")
}

fn presets() -> Vec<ListedAgent> {
    let presets = agent_presets().into_iter();
    presets
        .map(|it| ListedAgent { agent: it.agent, description: it.description, file: None })
        .collect()
}

fn read_file(path: &Path) -> Result<ListedAgent, InputError> {
    let (text, file) = (read_text(path)?, path.display().to_string());
    let agent = AgentSpec::parse(&text, &file)?.anchored(path.parent().unwrap_or(path));
    Ok(ListedAgent { agent, description: description_in(&text), file: Some(file) })
}

pub(crate) fn is_yaml(path: &Path) -> bool {
    path.extension()
        .is_some_and(|it| it.eq_ignore_ascii_case("yaml") || it.eq_ignore_ascii_case("yml"))
}

/// A name made fit for a file on any system.
fn stem(name: &str) -> String {
    let fit = |c: char| if c.is_alphanumeric() || matches!(c, '_' | '.') { c } else { '-' };
    let stem: String = name.chars().map(fit).take(LONGEST_STEM).collect();
    match stem.trim_matches(['-', '.']) {
        "" => "unnamed".into(),
        stem if lurelab_trace::is_device_name(stem) => format!("_{stem}"),
        stem => stem.into(),
    }
}

/// The folder that the variable names, else `name` in the user's configuration directory.
pub(crate) fn user_folder(variable: &str, name: &str) -> Option<PathBuf> {
    let named = std::env::var_os(variable).filter(|dir| !dir.is_empty());
    named.map(PathBuf::from).or_else(|| Some(dirs::config_dir()?.join("lurelab").join(name)))
}

/// `old` is the name and the file of what it replaces. A new name gets a new file.
pub(crate) fn save_named(
    dir: &Path,
    name: &str,
    text: &str,
    old: Option<(&str, &str)>,
) -> Result<PathBuf, InputError> {
    let path = match old {
        Some((old_name, file)) if old_name == name => file.into(),
        _ => free_path(dir, name),
    };
    let failed =
        |cause| InputError::new(path.display(), None, format!("cannot be written: {cause}"));
    std::fs::create_dir_all(dir).and_then(|()| write_text(&path, text)).map_err(failed)?;
    old.map(|(_, file)| Path::new(file)).filter(|old| *old != path).map_or(Ok(()), remove)?;
    Ok(path)
}

fn free_path(dir: &Path, name: &str) -> PathBuf {
    let endings = std::iter::once(String::new()).chain((2u32..).map(|n| format!("-{n}")));
    let mut paths = endings.map(|ending| dir.join(format!("{}{ending}.yaml", stem(name))));
    paths.find(|path| !path.exists()).expect("the numbers outlast the files")
}

pub(crate) fn remove(path: &Path) -> Result<(), InputError> {
    std::fs::remove_file(path).map_err(|cause| {
        InputError::new(path.display(), None, format!("cannot be deleted: {cause}"))
    })
}

fn taken(other: &ListedAgent) -> String {
    let what = if other.file.is_some() { "one of your agents" } else { "a preset" };
    format!("{what} is already named `{}`: choose another name", other.agent.name)
}

pub(crate) fn mistake(message: String) -> InputError {
    InputError { file: None, line: None, message }
}
