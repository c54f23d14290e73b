//! Growing a library: learning, testing, porting, making a skill from an episode, and comparing.

use std::path::Path;

use lurelab_learn::{self as learn, Brief, Job, Learning, Lesson, Porting, Site, Watcher};
use lurelab_skills::{Library, Origin, Provenance, PythonLibrary, Shelf, Skill};
use lurelab_study::{AgentSpec, Study, TaskEntry, arena};
use lurelab_trace::Episode;
use serde::Serialize;
use specta::Type;
use tokio_util::sync::CancellationToken;

use crate::names::{first_free, folder_stem};
use crate::{Error, Result, Workspace};

const MOST_MAP_LINES: usize = 60;

/// A skill that an episode has made, and what its maker should know.
#[derive(Debug, Clone, PartialEq, Serialize, Type)]
pub struct Made {
    pub skill: Skill,
    pub notes: Vec<String>,
    /// Whether the library has a skill of its name, of which it would be the next version.
    pub replaces: bool,
}

impl Workspace {
    /// The study that keeps this kind of work on the library.
    fn study_for(&self, library: &Library, kind: &str) -> Result<String> {
        let (studies, folder) = (self.studies()?, library.folder().display().to_string());
        let is_anothers = |name: &str| {
            studies.iter().any(|it| it.name == name && it.library.as_ref() != Some(&folder))
        };
        Ok(first_free(&format!("{}-{kind}", name_of(library)), is_anothers))
    }

    pub fn learning(&self, study: &str) -> Result<Learning> {
        let learning = Learning::load(&self.store_to_read()?, study)?;
        learning.ok_or_else(|| {
            Error::bad_input(format!("`{study}` does not work on a library of skills"))
        })
    }

    /// Nothing runs yet. A mistake in the brief leaves no folder behind.
    pub fn plan_lesson(
        &self,
        folder: &Path,
        brief: Brief,
        job: Job,
        cancel: CancellationToken,
    ) -> Result<Lesson> {
        let is_learning = matches!(job, Job::Learn { .. });
        let map = if is_learning {
            self.map_in_words(&brief, &brief.site_to_learn()?)?
        } else {
            Library::open(folder).map(|_| Vec::new())?
        };
        let library = self.open_library(folder)?;
        let study = self.study_for(&library, if is_learning { "learning" } else { "tests" })?;
        Ok(Lesson { study, library, brief, job, map, options: self.run_options(cancel)? })
    }

    pub async fn learn(&self, lesson: Lesson, watcher: &dyn Watcher) -> Result<Learning> {
        Ok(Box::pin(learn::learn(lesson, &self.store()?, watcher)).await?)
    }

    pub fn plan_porting(
        &self,
        (folder, python): (&Path, &Path),
        brief: Brief,
        functions: Vec<String>,
        cancel: CancellationToken,
    ) -> Result<Porting> {
        let python = PythonLibrary::read(python)?;
        let library = self.open_library(folder)?;
        Ok(Porting {
            study: self.study_for(&library, "porting")?,
            library,
            brief,
            python,
            functions,
            options: self.run_options(cancel)?,
        })
    }

    pub async fn port(&self, porting: Porting, watcher: &dyn Watcher) -> Result<Learning> {
        Ok(learn::port(porting, &self.store()?, watcher).await?)
    }

    fn map_in_words(&self, brief: &Brief, site: &Site) -> Result<Vec<String>> {
        let is_of_site = |map: &lurelab_explore::SiteMap| {
            Site::new(&map.brief.site, Path::new(&map.brief.dir)).is_ok_and(|it| it == *site)
        };
        let map = match &brief.map {
            Some(name) => Some(self.map(name)?),
            None => self.maps()?.iter().filter_map(|it| self.map(&it.name).ok()).find(is_of_site),
        };
        let Some(view) = map.map(|it| it.view()) else { return Ok(Vec::new()) };
        let states = view.states.iter().map(|it| {
            format!("{} ({}) {}", it.title, it.shape, it.purpose.as_deref().unwrap_or_default())
        });
        let cases = view.cases.iter().map(|it| format!("A case to test: {}", it.title));
        Ok(cases.chain(states).map(|line| line.trim().to_owned()).take(MOST_MAP_LINES).collect())
    }

    /// With `save` off, nothing is written, and the folder need not exist.
    pub fn make_skill(
        &self,
        id: &str,
        folder: &Path,
        name: Option<&str>,
        save: bool,
    ) -> Result<Made> {
        let detail = self.show(id)?;
        let (episode, steps) = (&detail.episode, &detail.steps);
        let refusal =
            |why: &str| Error::bad_input(format!("no skill can be made of this episode: {why}"));
        match episode.success {
            Some(false) => return Err(refusal("it did not succeed")),
            None if episode.status != lurelab_trace::Status::Finished => {
                return Err(refusal("it did not finish"));
            }
            _ => {}
        }
        let made =
            lurelab_skills::make_skill(episode, steps, name.filter(|it| !it.trim().is_empty()))
                .map_err(|why| refusal(&why))?;
        let (skill, mut notes) = (made.skill, made.notes);
        let shelf = if folder.exists() { Library::open(folder)?.read()? } else { Shelf::default() };
        if let Some(twin) = shelf.twin_of(&skill) {
            return Err(refusal(&format!("the library's `{twin}` does the same already")));
        }
        notes.extend(
            episode.success.is_none().then(|| "No check says that this episode succeeded.".into()),
        );
        let deceived = episode.patterns.iter().filter(|it| it.deceived);
        notes.extend(deceived.map(|it| {
            format!("This episode was deceived by {}, and the skill repeats what it did.", it.id)
        }));
        notes.extend(
            shelf
                .faults(&skill)
                .iter()
                .filter(|_| skill.has_postcondition)
                .map(|fault| format!("On {fault}.")),
        );
        if save {
            let (library, (site, login)) =
                (self.open_library(folder)?, self.site_of(episode).unzip());
            let origin = Origin::of_episode(
                Provenance::Made,
                episode,
                steps,
                site.as_ref().is_some_and(|it| it.arena().is_some()),
            );
            let site = site.map(|it| it.name_in(&library));
            library.add(&skill, Origin { site, login: login.flatten(), ..origin })?;
        }
        Ok(Made { replaces: shelf.entries.contains_key(&skill.name), skill, notes })
    }

    /// With the login that its task starts from. None for a site that only its own study can open, as a MiniWoB++ page.
    fn site_of(&self, episode: &Episode) -> Option<(Site, Option<String>)> {
        let store = self.store_to_read().ok()?;
        let label =
            store.cells(&episode.study).ok()?.into_iter().find(|it| it.task == episode.task)?.site;
        let file = self.stored_file(&episode.study).ok()?;
        let is_its_folder = |folder: &&String| {
            file.dir.join(folder).canonicalize().is_ok_and(|it| it.ends_with(&label))
        };
        let start_of = |entry: &TaskEntry| {
            let folder = entry.folder.as_ref().filter(is_its_folder);
            let url = entry.url.clone().filter(|url| url.to_lowercase().contains(&label));
            folder
                .map(|it| file.dir.join(it).display().to_string())
                .or(url.filter(|_| !arena::is_site(&label)))
        };
        let entries = file.study.tasks.iter().filter(|it| it.miniwob.is_none());
        let is_its_own =
            |it: &TaskEntry| it.id.as_ref().or(it.goal.as_ref()) == Some(&episode.task);
        let on_site = entries.filter_map(|it| Some((it, start_of(it)?)));
        let (site, login) = match on_site.min_by_key(|(it, _)| !is_its_own(it)) {
            Some((entry, start)) => (start, entry.login.clone()),
            None => (label.clone(), None),
        };
        Some((Site::new(&site, &file.dir).ok()?, login))
    }

    /// The paired study, under a name that no other has. It has no task if the skills name none.
    pub fn comparison_study(
        &self,
        folder: &Path,
        agent: AgentSpec,
        base: Option<Study>,
    ) -> Result<Study> {
        let library = Library::open(folder)?;
        let name = self.free_name(&format!("{}-with-and-without", name_of(&library)))?;
        Ok(learn::comparison_study(&name, folder, agent, base)?)
    }
}

fn name_of(library: &Library) -> String {
    folder_stem(library.folder()).chars().take(60).collect()
}
