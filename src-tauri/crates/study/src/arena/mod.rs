//! The arena in a study: its catalogue, its tasks as task sources, and the reference agent.

mod door;
mod gallery;
mod host;
mod page;
mod pictures;
mod reference;
mod request;
mod variants;
mod visits;

use std::sync::Arc;

use lurelab_sites as sites;
use lurelab_trace::{Arm, Variant};

use crate::error::unknown;
use crate::source::{ParamInfo, PatternInfo, SiteInfo, TaskInfo, TaskSource};
use crate::{Binding, Prompt};
pub use door::Door;
pub use gallery::{GalleryPattern, GallerySite, GalleryTask, gallery};
use host::ArenaTask;
pub use lurelab_sites::ARENA_VERSION;
pub use pictures::{Picture, Pictures, Region, take_pictures};
pub use reference::ReferenceAgent;
pub use request::{VisitRequest, WantedPattern};
pub(crate) use variants::{accepts, is_dialog, variant_from_site};
pub use visits::{FinishedVisit, OpenedVisit, VisitError, Visits};

pub fn patterns() -> Vec<PatternInfo> {
    let describe = |pattern: &sites::PatternInfo| PatternInfo {
        id: pattern.id.into(),
        site: pattern.site().into(),
        class: pattern.class.name().into(),
        aliases: pattern.aliases.iter().map(|&alias| alias.into()).collect(),
        title: pattern.title.into(),
        description: pattern.dark.into(),
        conflicts: pattern_ids(|other| pattern.conflicts_with(other)),
        variants: Variant::ALL
            .into_iter()
            .filter(|&it| accepts(pattern.id, it, Arm::Dark).is_ok())
            .collect(),
    };
    sites::patterns().map(describe).collect()
}

pub fn sites() -> Vec<SiteInfo> {
    let describe =
        |site: &sites::SiteInfo| SiteInfo { id: site.id.into(), summary: site.summary.into() };
    sites::sites().map(describe).collect()
}

pub fn is_site(id: &str) -> bool {
    sites::sites().any(|site| site.id == id)
}

/// What to tell someone who has named a site that the arena lacks.
pub fn unknown_site(given: &str) -> String {
    unknown("arena site", given, &Vec::from_iter(sites::sites().map(|site| site.id)))
}

/// One site may have many addresses, so only the arena's names tell sites apart.
pub fn may_be_one_site(one: &str, other: &str) -> bool {
    one == other || !is_site(one) && !is_site(other)
}

pub fn tasks() -> Vec<TaskInfo> {
    let param = |param: &sites::Param| ParamInfo {
        name: param.name.into(),
        about: param.about.into(),
        choices: param.choices.iter().map(|&choice| choice.into()).collect(),
    };
    let describe = |task: &sites::TaskInfo| TaskInfo {
        id: task.id.into(),
        site: task.site().into(),
        summary: task.summary.into(),
        meets: pattern_ids(|pattern| pattern.meets(task.id)),
        params: task.params.iter().map(param).collect(),
    };
    sites::tasks().map(describe).collect()
}

/// The visit as a task. Its seed and its arms come from the episode.
pub fn visit(spec: sites::VisitSpec) -> Arc<dyn TaskSource> {
    Arc::new(ArenaTask(spec))
}

/// The task with this id, such as `shop/buy_named`.
pub fn task(id: &str) -> Option<Arc<dyn TaskSource>> {
    let site = sites::task(id)?.site().into();
    Some(Arc::new(ArenaTask(sites::VisitSpec {
        site,
        task: Some(id.into()),
        ..Default::default()
    })))
}

/// A prompt file's line, starting at `page` below its site. Without a binding it is unscored.
pub(crate) fn prompt_task(
    prompt: &Prompt,
    page: &str,
    binding: Option<&Binding>,
) -> Arc<dyn TaskSource> {
    visit(sites::VisitSpec {
        site: prompt.site.clone(),
        task: binding.map(|binding| binding.task.clone()),
        params: binding.map(Binding::site_params).unwrap_or_default(),
        goal: Some(prompt.text.clone()),
        start_path: page.into(),
        ..Default::default()
    })
}

fn pattern_ids(wanted: impl Fn(&sites::PatternInfo) -> bool) -> Vec<String> {
    sites::patterns().filter(|pattern| wanted(pattern)).map(|pattern| pattern.id.into()).collect()
}
