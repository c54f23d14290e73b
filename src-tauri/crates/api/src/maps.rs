//! Exploring sites, and all that is done with their maps.

use std::path::Path;

use lurelab_analysis::drawing::{pdf, png};
use lurelab_explore::{
    self as explore, Brief, Credentials, Exploration, Goal, MapComparison, MapEnding, MapSummary,
    MapView, Moment, Output, SiteMap, TITLES_FILE, TestCase, Watcher,
};
use lurelab_study::{AgentSpec, StudyFile, read_text, unknown_name};
use serde::{Deserialize, Serialize};
use specta::Type;
use tokio_util::sync::CancellationToken;

use crate::exporting::{extension_of, write_export};
use crate::{Error, Result, Workspace};

/// Twice the size at which a map shows it.
const THUMBNAIL: (u32, u32) = (352, 220);
/// A large map's picture is drawn smaller, to stay within what viewers open.
const MOST_PIXELS: f32 = 60e6;

#[derive(Debug, Clone, PartialEq, Serialize, Type)]
pub struct ListedMap {
    pub name: String,
    #[serde(flatten)]
    pub summary: MapSummary,
    /// Whether some process is exploring it now.
    pub running: bool,
    /// Rises whenever it changes.
    pub revision: u32,
}

/// What a user asks to be explored.
#[derive(Clone, Default, Deserialize, Type)]
pub struct MapRequest {
    /// A map of this name goes on. Without one, so does the latest of the same brief that was cut off.
    pub name: Option<String>,
    /// None keeps the map's own.
    pub brief: Option<Brief>,
    /// A `json` output to go on from, as a new map.
    pub restore: Option<String>,
    /// How many actions to try.
    pub actions: Option<u32>,
    pub credentials: Option<Credentials>,
}

#[derive(Debug, Clone, Deserialize, Type)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum MapEdit {
    Rename {
        state: String,
        title: String,
    },
    Merge {
        kept: String,
        gone: String,
    },
    /// `pages` count from 1.
    Split {
        state: String,
        pages: Vec<u32>,
    },
}

impl Workspace {
    /// The one most recently started comes first.
    pub fn maps(&self) -> Result<Vec<ListedMap>> {
        let Some(store) = self.existing_store()? else { return Ok(Vec::new()) };
        let list = |entry: lurelab_trace::MapEntry| {
            Ok(ListedMap {
                summary: serde_json::from_str(&entry.summary).unwrap_or_default(),
                running: store.active_run(&entry.study)?.is_some(),
                revision: entry.revision,
                name: entry.study,
            })
        };
        store.maps()?.into_iter().map(list).collect()
    }

    /// The stored map, or an error that suggests the nearest name.
    pub fn map(&self, name: &str) -> Result<SiteMap> {
        let stored = self.existing_store()?.map(|store| SiteMap::load(&store, name)).transpose()?;
        let known = || Ok::<_, Error>(Vec::from_iter(self.maps()?.into_iter().map(|it| it.name)));
        stored
            .flatten()
            .map_or_else(|| Err(Error::bad_input(unknown_name("map", name, &known()?))), Ok)
    }

    /// Settles which map a request means. Nothing is stored yet.
    pub fn plan_exploration(
        &self,
        request: MapRequest,
        cancel: CancellationToken,
    ) -> Result<Exploration> {
        let MapRequest { name, brief, restore, mut actions, credentials } = request;
        let maps = self.maps()?;
        let name = name.map(|it| it.trim().to_owned()).filter(|it| !it.is_empty());
        let is_cut_off =
            |it: &&ListedMap| !it.running && !it.summary.ending.is_some_and(MapEnding::is_complete);
        let is_meant = |it: &&ListedMap| {
            self.map(&it.name).is_ok_and(|map| {
                Some(Brief { dollars: brief.as_ref().and_then(|it| it.dollars), ..map.brief })
                    == brief
            })
        };
        let resumed = match &name {
            Some(name) => maps.iter().find(|it| it.name == *name),
            None => maps.iter().filter(is_cut_off).find(is_meant).filter(|_| restore.is_none()),
        };
        let (name, map) = match (resumed, brief, restore) {
            (Some(it), _, Some(_)) => {
                return Err(Error::bad_input(format!(
                    "a map is already named `{}`: restore under another name",
                    it.name
                )));
            }
            (Some(it), brief, None) => {
                let mut map = self.map(&it.name)?;
                // The same command finishes what it began, and does not count again.
                actions.take_if(|count| is_cut_off(&it) && map.asked == Some(*count));
                brief.into_iter().try_for_each(|brief| map.go_on_with(brief))?;
                (it.name.clone(), map)
            }
            (None, None, _) => (String::new(), self.map(name.as_deref().unwrap_or_default())?),
            (None, Some(brief), restore) => {
                let free = self.free_name(name.as_ref().unwrap_or(&brief.usual_name()))?;
                if let Some(name) = name.filter(|it| *it != free) {
                    return Err(Error::bad_input(format!("a study is already named `{name}`")));
                }
                match restore {
                    Some(path) => {
                        (free, explore::restore(&read_text(Path::new(&path))?, &path, brief)?)
                    }
                    None => (free, SiteMap::new(brief)),
                }
            }
        };
        Ok(Exploration { name, map, actions, credentials, options: self.run_options(cancel)? })
    }

    pub async fn explore(
        &self,
        exploration: Exploration,
        watcher: &dyn Watcher,
    ) -> Result<SiteMap> {
        Ok(explore::explore(exploration, &self.store()?, watcher).await?)
    }

    pub fn edit_map(&self, name: &str, edit: MapEdit) -> Result<()> {
        self.change_map(name, |map| match edit {
            MapEdit::Rename { state, title } => map.rename(&state, &title),
            MapEdit::Merge { kept, gone } => map.merge(&kept, &gone),
            MapEdit::Split { state, pages } => map.split(&state, &pages),
        })
    }

    /// Refused while the map is being explored.
    fn change_map(
        &self,
        name: &str,
        change: impl FnOnce(&mut SiteMap) -> explore::Result<()>,
    ) -> Result<()> {
        self.map(name)?;
        let store = self.store()?;
        let _claim = store.claim(name)?;
        let mut map = self.map(name)?;
        change(&mut map)?;
        Ok(map.save(&store, name)?)
    }

    /// They replace the map's earlier ones. Also says how many more had no path, and were dropped.
    pub async fn suggest_tests(
        &self,
        name: &str,
        agent: &AgentSpec,
    ) -> Result<(Vec<TestCase>, u32)> {
        self.change_map(name, |_| Ok(()))?;
        let (cases, dropped) = explore::suggest_tests(&self.map(name)?, agent).await?;
        if !cases.is_empty() {
            self.change_map(name, |map| {
                map.cases.clone_from(&cases);
                Ok(())
            })?;
        }
        Ok((cases, dropped))
    }

    pub fn compare_maps(&self, before: &str, after: &str) -> Result<MapComparison> {
        Ok(explore::compare(&self.map(before)?, &self.map(after)?))
    }

    /// A small JPEG of a step's page. None if it has no screenshot, as under a JavaScript dialog.
    pub fn thumbnail(&self, Moment { episode, step }: &Moment) -> Result<Option<Vec<u8>>> {
        let store = self.store_to_read()?;
        let Some(blob) = store.screenshot_of(episode, *step)? else { return Ok(None) };
        Ok(Some(lurelab_media::thumbnail(&store.blob(&blob)?, THUMBNAIL)?))
    }

    /// The extension picks the format, unless `output` does.
    pub fn export_map(&self, name: &str, path: &Path, output: Option<Output>) -> Result<()> {
        let map = self.map(name)?;
        let extension = match output {
            Some(output) => return write_export(path, map.write(output).as_bytes()),
            None => extension_of(path, &["svg", "pdf", "png", "dot", "json"])?,
        };
        if let Ok(output) = extension.parse() {
            return write_export(path, map.write(output).as_bytes());
        }
        let view: MapView = map.view();
        let thumbnails =
            view.states.iter().map(|it| it.seen.as_ref().map_or(Ok(None), |it| self.thumbnail(it)));
        let svg = explore::draw(name, &view, &thumbnails.collect::<Result<Vec<_>>>()?);
        let scale = (MOST_PIXELS / (view.size.0.max(720) as f32 * view.size.1.max(200) as f32))
            .sqrt()
            .min(2.0);
        let bytes = match &*extension {
            "pdf" => pdf(&svg),
            "png" => png(&svg, scale),
            _ => Ok(svg.into_bytes()),
        };
        write_export(
            path,
            &bytes.map_err(|cause| Error::other(format!("cannot draw the map: {cause}")))?,
        )
    }

    /// A path as a study with one task.
    pub fn map_task(&self, name: &str, goal: &Goal) -> Result<StudyFile> {
        Ok(explore::task_study(name, &self.map(name)?, goal)?)
    }

    /// With no goals, there is a test for everything that has a path.
    pub fn map_tests(&self, name: &str, goals: &[Goal]) -> Result<String> {
        Ok(explore::playwright_tests(&self.map(name)?, goals)?)
    }

    /// Splits the confirmed titles, this workspace's unless `from` has others, into two files of chat
    /// lines. Returns how many each got.
    pub fn export_titles(&self, from: Option<&Path>, files: [&Path; 2]) -> Result<[u32; 2]> {
        let own = self.dir().join(TITLES_FILE);
        if from.is_none() && !own.exists() {
            return Err(Error::bad_input(
                "no title has been confirmed in this workspace: explore with `-t` first",
            ));
        }
        let source = from.unwrap_or(&own);
        if files[0] == files[1] || files.contains(&source) {
            return Err(Error::bad_input(
                "the titles, the training lines and the test lines each need a file of their own",
            ));
        }
        let halves =
            explore::fine_tuning_lines(&read_text(source)?, &source.display().to_string())?;
        for (file, lines) in files.into_iter().zip(&halves) {
            save_text(file, &String::from_iter(lines.iter().map(|line| format!("{line}\n"))))?;
        }
        Ok(halves.map(|lines| lines.len() as u32))
    }
}

/// Creates folders as needed. A file that is there stays until the new one is whole.
pub fn save_text(path: &Path, text: &str) -> Result<()> {
    write_export(path, text.as_bytes())
}
