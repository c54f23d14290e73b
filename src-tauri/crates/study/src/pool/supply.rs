//! Where each site's instances come from: the study's pool, the task file, or the usual variables.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::time::Duration;

use lurelab_secrets::Keys;
use serde::Serialize;
use specta::Type;
use url::{Position, Url};

use super::command::find_program;
use super::validate::read_address;
use crate::webarena::{self, Site};
use crate::{Cell, Plan, PoolEntry, StudyFile};

const READY_SECONDS: f64 = 300.0;

pub(super) struct Supply {
    /// The study's pool with its preset's commands. Without `start`, it has `hosts`.
    pub pool: PoolEntry,
    pub folder: PathBuf,
    /// The path that each instance's address ends with.
    pub root: &'static str,
    /// Whether any number of episodes may use its one host at once.
    pub is_shared: bool,
    /// What named the hosts.
    pub source: String,
}

/// How a study gets one of its sites, as far as can be told without asking the site.
#[derive(Debug, Clone, PartialEq, Serialize, Type)]
pub struct SiteSupply {
    pub site: String,
    /// Where its instances are, or what is missing.
    pub detail: String,
    pub missing: bool,
    /// Whether one episode finds what the last one did there.
    pub unreset: bool,
    /// Whether `preset: docker` can run it.
    pub has_preset: bool,
}

/// Whether SkillWeaver's `CONTAINER_SETUP` is set to anything but `manual`.
pub fn asks_for_containers(keys: &Keys) -> bool {
    container_setup(keys).is_some_and(|it| it != "manual")
}

fn container_setup(keys: &Keys) -> Option<String> {
    keys.setting("CONTAINER_SETUP").ok()?.map(|it| it.to_lowercase())
}

impl Supply {
    /// `written` is the address that a task's own file gives the site.
    fn find(file: &StudyFile, site: &str, written: Option<&str>) -> Result<Self, String> {
        let (keys, known) = (file.keys(), webarena::site(site));
        let own = file.study.pools.iter().find(|pool| pool.site == site);
        let mut pool = own.cloned().unwrap_or_default();
        let wants_preset = pool.preset.is_some() || own.is_none() && asks_for_containers(&keys);
        if let Some(preset) = known.and_then(|it| it.docker.as_ref()).filter(|_| wants_preset) {
            pool = pool.over(preset);
        }
        if !pool.start.is_empty() && container_setup(&keys).is_some_and(|it| it == "manual") {
            // Its `reset` and `health` were written for its containers.
            pool = PoolEntry::default();
        }
        pool.site = site.into();
        let mut source = "the study's pool".to_owned();
        if pool.start.is_empty() && pool.hosts.is_empty() {
            let (address, named_by) = match written {
                Some(address) => (address.into(), "the task file".into()),
                None => from_variables(site, known, &keys)?,
            };
            (pool.hosts, source) = (vec![address], named_by);
        }
        let root = known.map_or("", |site| &site.root);
        for host in &mut pool.hosts {
            let address = read_address(host).map_err(|why| format!("in {source}, {why}"))?;
            *host = format!("{}{root}", address.strip_suffix(root).unwrap_or(&address));
        }
        let folder = pool.folder.as_ref().map_or_else(|| file.dir.clone(), |it| file.resolve(it));
        for program in pool.commands().map(|words| &words[0]) {
            find_program(program, &folder)?;
        }
        let is_shared = own.is_none() && known.is_some_and(|site| !site.keeps_state);
        Ok(Self { pool, folder, root, is_shared, source })
    }

    pub fn is_managed(&self) -> bool {
        !self.pool.start.is_empty()
    }

    pub fn size(&self) -> usize {
        if self.is_managed() { self.pool.size.unwrap_or(1) as usize } else { self.pool.hosts.len() }
    }

    pub fn patience(&self) -> Duration {
        Duration::from_secs_f64(self.pool.ready_seconds.unwrap_or(READY_SECONDS))
    }

    pub fn is_unreset(&self) -> bool {
        !self.is_shared && !self.is_managed() && self.pool.reset.is_empty()
    }

    fn detail(&self) -> String {
        match self.size() {
            1 if self.is_managed() => format!("1 instance, started by {}", self.pool.start[0]),
            size if self.is_managed() => {
                format!("up to {size} instances, started by {}", self.pool.start[0])
            }
            _ => format!("{}, from {}", self.pool.hosts.join(", "), self.source),
        }
    }
}

/// The address, and the variable that gave it. A usual port is taken only on the host in `IP`.
fn from_variables(
    site: &str,
    known: Option<&Site>,
    keys: &Keys,
) -> Result<(String, String), String> {
    let setting = |name: &str| keys.setting(name).map_err(|error| error.to_string());
    let own = site.to_uppercase();
    let further = known.iter().flat_map(|site| site.variables.clone());
    for variable in [own.clone(), format!("WA_{own}")].into_iter().chain(further) {
        if let Some(address) = setting(&variable)? {
            return Ok((address, variable));
        }
    }
    if let Some(site) = known
        && let Some(host) = setting("IP")?
    {
        let url = read_address(&host).ok().and_then(|it| Url::parse(&it).ok());
        let url = url.filter(|it| it.port().is_none() && it.path() == "/");
        let url = url.ok_or("IP must hold a host alone, such as 10.0.0.5")?;
        let address = format!("{}:{}{}", &url[..Position::AfterHost], site.port, site.landing);
        return Ok((address, "IP".into()));
    }
    Err(format!("{own} is not set"))
}

/// For each site that the cells need, its supply or what is missing.
pub(super) fn supplies<'a>(
    file: &StudyFile,
    cells: impl IntoIterator<Item = &'a Cell>,
) -> BTreeMap<String, Result<Supply, String>> {
    let mut needed = BTreeMap::<&str, Vec<&str>>::new();
    for hosting in cells.into_iter().filter_map(|cell| cell.pair.task.hosting.as_ref()) {
        for site in &hosting.sites {
            let written = needed.entry(site).or_default();
            let address = hosting.written.get(site).map(String::as_str);
            written.extend(address.filter(|it| !written.contains(it)));
        }
    }
    let find = |(site, written): (&str, Vec<&str>)| {
        let supply = match written[..] {
            [one, other, ..] => Err(format!("one task file has it at {one}, another at {other}")),
            _ => Supply::find(file, site, written.first().copied()),
        };
        (site.to_owned(), supply)
    };
    needed.into_iter().map(find).collect()
}

impl Plan {
    /// One for each site that a task names by a placeholder. No site is contacted.
    pub fn site_supplies(&self) -> Vec<SiteSupply> {
        let describe = |(site, supply): (String, Result<Supply, String>)| SiteSupply {
            has_preset: webarena::site(&site).is_some_and(|it| it.docker.is_some()),
            missing: supply.is_err(),
            unreset: supply.as_ref().is_ok_and(Supply::is_unreset),
            detail: supply.map_or_else(|why| why, |it| it.detail()),
            site,
        };
        supplies(&self.file, &self.cells).into_iter().map(describe).collect()
    }
}
