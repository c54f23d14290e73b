//! An outside program as a study names it: its files, its environment and how it is started.

mod python;

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use include_dir::{Dir, include_dir};
use lurelab_agents::{ConfigError, ExternalConfig};
use lurelab_process::{Launch, search_path};
use lurelab_secrets::Keys;
pub(crate) use python::Environment;
use serde_json::{Value, json};
use sha2::{Digest, Sha256};

use crate::builtin::BUILTIN;
use crate::error::{shorten, unknown};
use crate::{AgentKind, StudyFile};

static ADAPTERS: Dir = include_dir!("$CARGO_MANIFEST_DIR/../../../data/adapters");

/// An argument with one of these endings is taken for the agent's code, and not for its output.
const SCRIPTS: &[&str] = &["py", "js", "mjs", "cjs", "ts", "mts", "sh", "rb", "pl", "jar", "ps1"];

#[derive(Clone)]
pub(crate) struct Program {
    pub config: ExternalConfig,
    folder: PathBuf,
    /// The hashes of the files that decide what it does.
    contents: Vec<Option<String>>,
    pub python: Option<Environment>,
}

fn fault(key: &'static str, index: Option<usize>, message: String) -> ConfigError {
    ConfigError { key, index, message }
}

impl Program {
    /// A program that is not on this machine can still be planned, as for a dry run.
    pub fn new(file: &StudyFile, config: &ExternalConfig) -> Result<Self, ConfigError> {
        config.validate()?;
        refuse_pasted_keys(config)?;
        let folder = config.folder.as_ref().map_or_else(|| file.dir.clone(), |it| file.resolve(it));
        let mut contents = Vec::new();
        for (index, word) in config.command.iter().enumerate() {
            if let Some(name) = word.strip_prefix(BUILTIN) {
                let names: Vec<&str> = adapters().map(|(name, _)| name).collect();
                if !names.contains(&name) {
                    return Err(fault("command", Some(index), unknown("adapter", name, &names)));
                }
                contents.extend(adapters().map(|(_, code)| Some(digest(code))));
            } else if is_script(word) || (index == 0 && word.starts_with("./")) {
                contents.push(std::fs::read(folder.join(word)).ok().map(|code| digest(&code)));
            }
        }
        for (index, name) in config.files.iter().enumerate() {
            let read = std::fs::read(folder.join(name)).map_err(|error| {
                fault("files", Some(index), format!("cannot read `{}`: {error}", shorten(name)))
            })?;
            contents.push(Some(digest(&read)));
        }
        let python =
            (!config.requirements.is_empty()).then(|| Environment::of(&config.requirements));
        Ok(Self { config: config.clone(), folder, contents, python })
    }

    /// All that decides what it does, which its place, its price and its keys do not.
    pub fn definition(&self) -> Value {
        let config =
            ExternalConfig { folder: None, price: None, keys: Vec::new(), ..self.config.clone() };
        json!({"external": config, "contents": self.contents})
    }

    /// Checks all that it needs of this machine, but for its Python packages.
    pub fn launch(&self, file: &StudyFile, keys: &Keys) -> Result<Launch, ConfigError> {
        let Self { config, folder, .. } = self;
        if !folder.is_dir() {
            return Err(fault("folder", None, format!("there is no folder {}", folder.display())));
        }
        let is_missing = |word: &String| {
            is_script(word) && !word.starts_with(BUILTIN) && !folder.join(word).exists()
        };
        if let Some(script) = config.command.get(1).filter(|word| is_missing(word)) {
            let message = format!("there is no file `{}` in {}", shorten(script), folder.display());
            return Err(fault("command", Some(1), message));
        }
        let mut variables: Vec<(String, OsString)> = vec![
            ("PYTHONUNBUFFERED".into(), "1".into()),
            ("PYTHONIOENCODING".into(), "utf-8".into()),
        ];
        variables.extend(["no_proxy", "NO_PROXY"].map(|name| (name.into(), with_loopback(name))));
        variables.extend(config.env.iter().map(|(name, value)| (name.clone(), value.into())));
        for (index, name) in config.keys.iter().enumerate() {
            let key =
                keys.require(name).map_err(|it| fault("keys", Some(index), it.to_string()))?;
            variables.push((name.clone(), key.into()));
        }
        let mut path = config.env.get("PATH").map(OsString::from).or_else(search_path);
        if let Some(python) = &self.python {
            path = Some(python.ahead_of(path));
            variables.extend(path.clone().map(|path| ("PATH".into(), path)));
        }
        let mut withheld = lurelab_trace::secret_variables();
        withheld.extend(key_variables(file).map(OsString::from));
        Ok(Launch {
            program: self.find(path)?,
            arguments: config.command[1..].iter().map(OsString::from).collect(),
            folder: folder.clone(),
            withheld,
            variables,
            ..Launch::default()
        })
    }

    fn find(&self, path: Option<OsString>) -> Result<PathBuf, ConfigError> {
        let name = &self.config.command[0];
        // Its packages may bring it, and they are installed after this check.
        if self.python.as_ref().is_some_and(|python| !python.is_installed()) {
            return Ok(name.into());
        }
        let find = |name: &str| which::which_in(name, path.as_ref(), &self.folder);
        find(name).map_err(|_| {
            let advice = match name.as_str() {
                "python" if find("python3").is_ok() => "; did you mean `python3`?",
                _ if name.contains(' ') => {
                    "; give the program and each argument apart: [python, a.py]"
                }
                _ if self.folder.join(name).is_file() => {
                    "; put its interpreter first, or make it executable and begin it with `./`"
                }
                _ => "",
            };
            fault("command", Some(0), format!("found no program `{}`{advice}", shorten(name)))
        })
    }
}

/// Whether it does the same in any folder, as an adapter without a script of the user's does.
pub(crate) fn is_self_contained(config: &ExternalConfig) -> bool {
    let (shipped, own): (Vec<_>, Vec<_>) =
        config.command.iter().partition(|it| it.starts_with(BUILTIN));
    !shipped.is_empty() && config.files.is_empty() && !own.iter().any(|word| is_script(word))
}

/// Writes the adapters into `folder` if the launch names one, and puts its path in place.
pub(crate) fn unpack_adapters(launch: &mut Launch, folder: &Path) -> std::io::Result<()> {
    for argument in &mut launch.arguments {
        let Some(name) = argument.to_str().and_then(|it| it.strip_prefix(BUILTIN)) else {
            continue;
        };
        std::fs::create_dir_all(folder)?;
        adapters().try_for_each(|(name, code)| std::fs::write(folder.join(name), code))?;
        *argument = folder.join(name).into();
    }
    Ok(())
}

fn adapters() -> impl Iterator<Item = (&'static str, &'static [u8])> {
    let named = ADAPTERS.files().filter_map(|file| Some((file.path().to_str()?, file.contents())));
    let mut files: Vec<_> = named.filter(|(name, _)| is_script(name)).collect();
    files.sort();
    files.into_iter()
}

fn is_script(word: &str) -> bool {
    let ending = Path::new(word).extension().and_then(|ending| ending.to_str());
    ending.is_some_and(|ending| SCRIPTS.contains(&ending)) && !word.starts_with('-')
}

/// The same for a file that was checked out with either kind of line end.
fn digest(bytes: &[u8]) -> String {
    let lines = bytes.split(|byte| *byte == b'\n').map(|it| it.strip_suffix(b"\r").unwrap_or(it));
    hex::encode(
        lines.fold(Sha256::new(), |all, it| all.chain_update(it).chain_update("\n")).finalize(),
    )
}

/// A proxy cannot reach this machine's loopback, where the browser is.
fn with_loopback(variable: &str) -> OsString {
    let own =
        [variable.into(), variable.to_lowercase(), variable.to_uppercase()].map(std::env::var);
    let own = own.into_iter().flatten().find(|hosts| !hosts.is_empty());
    match own {
        Some(all) if all == "*" => all.into(),
        Some(hosts) => format!("{hosts},127.0.0.1").into(),
        None => "127.0.0.1".into(),
    }
}

/// The variables that hold the study's keys, whatever they are called.
fn key_variables(file: &StudyFile) -> impl Iterator<Item = String> {
    let of_agents = file.study.agents.iter().flat_map(|agent| match &agent.kind {
        AgentKind::Model(model) => Vec::from_iter(model.key_variable()),
        AgentKind::External(program) => program.keys.clone(),
        _ => Vec::new(),
    });
    let others = file.study.guard_model.iter().chain(&file.study.judge_model);
    of_agents.chain(others.filter_map(|model| model.key_variable()))
}

/// The study is stored and shared, so no message repeats the value either.
fn refuse_pasted_keys(config: &ExternalConfig) -> Result<(), ConfigError> {
    if let Some(index) = config.keys.iter().position(|name| crate::agent::looks_like_a_key(name)) {
        let message = "`keys` takes names, such as OPENAI_API_KEY, and this looks like a key";
        return Err(fault("keys", Some(index), message.into()));
    }
    let is_key = |name: &str, value: &str| {
        let name = name.to_uppercase();
        value.len() >= 10
            && ["KEY", "TOKEN", "SECRET", "PASSWORD"].iter().any(|word| name.ends_with(word))
    };
    config.env.iter().find(|(name, value)| is_key(name, value)).map_or(Ok(()), |(name, _)| {
        let message = format!("keep the key out of the file: list {name} under `keys` instead");
        Err(fault("env", None, message))
    })
}
