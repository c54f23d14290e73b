//! An exploration from its start to its end, walk after walk.

use async_trait::async_trait;
use lurelab_agents::{Embedder, LOCAL_EMBEDDINGS, ModelConfig};
use lurelab_browser::{ObservationKind, ObserveOptions};
use lurelab_secrets::Keys;
use lurelab_study::{RunOptions, Series, Stop, find_agent};
use lurelab_trace::{Status as EpisodeStatus, Workspace};

use crate::brief::model_of;
use crate::error::{ExploreError, Result, bad_input};
use crate::guide::Guide;
use crate::map::ActionStatus;
use crate::step::{PASSWORD, USER};
use crate::walk::{Manner, walk};
use crate::{Brief, Cookies, Credentials, MapEnding, SiteMap};

/// After this many walks in a row that add nothing, another would not either.
const MOST_IDLE_WALKS: u32 = 3;

/// Whoever follows an exploration.
#[async_trait]
pub trait Watcher: Send + Sync {
    /// Called once the map is in the workspace, and its site has answered.
    fn begun(&self) {}

    fn tell(&self, news: &str);

    /// The title as the user wants it. None when nobody answers.
    async fn confirm_title(&self, proposed: &str, address: &str) -> Option<String>;
}

pub struct Exploration {
    pub name: String,
    /// A new one, a restored one, or one that is to go on.
    pub map: SiteMap,
    /// How many more actions to try. None keeps the limit of a map that was cut off.
    pub actions: Option<u32>,
    /// Read from `LOGIN_USER` and `LOGIN_PASSWORD` if the brief signs in and there are none.
    pub credentials: Option<Credentials>,
    pub options: RunOptions,
}

pub(crate) struct Explorer<'a> {
    pub map: SiteMap,
    pub workspace: Workspace,
    pub watcher: &'a dyn Watcher,
    pub guide: Option<Guide>,
    pub embedder: Option<Embedder>,
    pub manner: Manner,
    /// Whether the trying is over, and the paths are being played once more.
    pub is_checking: bool,
    pub has_asked_about_banner: bool,
    pub has_begun: bool,
    name: String,
}

/// Returns the map as far as it got, with why it ended. It is stored after every action.
pub async fn explore(
    exploration: Exploration,
    workspace: &Workspace,
    watcher: &dyn Watcher,
) -> Result<SiteMap> {
    let Exploration { name, mut map, actions, credentials, options } = exploration;
    // A path that signs in must not be played with the placeholders in place of the log-in.
    let mut steps = map.actions.iter().flat_map(|action| &action.steps);
    let signs_in =
        map.brief.signs_in || credentials.is_some() || steps.any(|step| step.types(PASSWORD));
    map.go_on_with(Brief { signs_in, ..map.brief.clone() })?;
    let keys = Keys::beside(&map.brief.dir);
    let credentials = credentials_for(&map.brief, credentials, &keys)?;
    let file = map.brief.study(&name, credentials.as_ref())?;
    let plan = file.plan()?;
    let (acting, naming) = map.brief.models()?;
    if map.brief.dollars.is_some() && acting.iter().chain(&naming).any(|it| !it.has_known_cost()) {
        return bad_input(
            "the model's price is unknown, so no budget can hold: give its agent a `price`",
        );
    }
    let guide = naming.map(|naming| Guide::new(acting, naming, &map.brief, &keys)).transpose()?;
    let mut kinds = acting.or(naming).map(|it| it.observe.clone()).unwrap_or_default();
    kinds.extend(
        naming.iter().flat_map(|it| &it.observe).filter(|it| **it == ObservationKind::Screenshot),
    );
    kinds.extend((!kinds.contains(&ObservationKind::Html)).then_some(ObservationKind::Aria));
    let embedder = match naming.cloned() {
        Some(model) => embedder(&mut map, &model, &keys, watcher).await?,
        None => None,
    };
    if actions.is_some() || map.ending.is_some_and(MapEnding::is_complete) {
        (map.limit, map.asked) = (actions.map(|more| map.tried.saturating_add(more)), actions);
    }
    map.ending = None;
    // What misled the last run, such as a mistyped password, need not mislead this one.
    map.edges.iter_mut().for_each(|edge| edge.misses = 0);
    map.plain_user =
        credentials.as_ref().filter(|it| !it.has_telling_user()).map(|it| it.user.clone());

    let is_new = !workspace.is_map(&name)?;
    let series = Series::open(&plan, workspace, options).await?;
    map.conceal(series.workspace().mask());
    let manner = Manner {
        options: ObserveOptions { survey: true, ..ObserveOptions::new(kinds, None) },
        mask: series.workspace().mask().clone(),
        user: credentials.map(|it| it.user),
        allow: map.brief.allow.clone(),
        error_lines: Vec::new(),
        keeps_banner: map.brief.cookies == Cookies::Keep,
    };
    let (workspace, is_checking, has_asked_about_banner) =
        (series.workspace().clone(), false, false);
    let mut explorer = Explorer {
        map,
        workspace,
        watcher,
        guide,
        embedder,
        manner,
        is_checking,
        has_asked_about_banner,
        has_begun: false,
        name,
    };
    let ending = explorer.run(&series).await;
    explorer.map.ending = Some(*ending.as_ref().unwrap_or(&MapEnding::Failed));
    let saved = explorer.save();
    series.close().await;
    if is_new && !explorer.has_begun {
        explorer.workspace.delete_study(&explorer.name)?;
    }
    ending.and(saved).map(|()| explorer.map)
}

fn credentials_for(
    brief: &Brief,
    given: Option<Credentials>,
    keys: &Keys,
) -> Result<Option<Credentials>> {
    if given.is_some() || !brief.signs_in {
        return Ok(given);
    }
    match keys.setting(USER).ok().flatten().zip(keys.password(PASSWORD).ok()) {
        Some((user, password)) => Ok(Some(Credentials { user, password })),
        None => bad_input(format!(
            "this map signs in, and its log-in is not stored: give it again, or set {USER} and {PASSWORD}"
        )),
    }
}

/// A name that is no agent's is a model at the provider of the one that gives the titles.
async fn embedder(
    map: &mut SiteMap,
    naming: &ModelConfig,
    keys: &Keys,
    watcher: &dyn Watcher,
) -> Result<Option<Embedder>> {
    match map.brief.embeddings.clone().as_deref().map(str::trim) {
        Some("off") => Ok(None),
        None | Some("" | "local") => {
            let local = Embedder::local(|| {
                watcher.tell(&format!("Downloading {LOCAL_EMBEDDINGS} (91 MB), once"))
            })
            .await;
            let warn = |failure| map.note(format!("Only equal titles were merged: {failure}"));
            Ok(local.map_err(warn).ok())
        }
        Some(name) => {
            let config = match find_agent(name) {
                Ok(agent) => model_of(&agent)?.clone(),
                Err(error) if name.ends_with(".yaml") => return Err(error.into()),
                Err(_) => naming.sibling(name),
            };
            Ok(Some(Embedder::hosted(&config, keys)?))
        }
    }
}

impl Explorer<'_> {
    async fn run(&mut self, series: &Series) -> Result<MapEnding> {
        self.embed_titles().await?;
        self.save()?;
        let mut idle = 0;
        loop {
            match series.stopped()? {
                Some(Stop::Budget) => return Ok(MapEnding::Budget),
                Some(_) => return Ok(MapEnding::Stopped),
                None => {}
            }
            let (before, options) = (self.progress(), self.manner.options.clone());
            let (episode, walked) = series.play(options, |outing| walk(self, outing)).await?;
            if walked.transpose()? == Some(false) {
                let is_cut_short = self.map.limit.is_some_and(|it| self.map.tried >= it)
                    && !self.map.open_actions().is_empty();
                return Ok(if is_cut_short { MapEnding::Limit } else { MapEnding::Exhausted });
            }
            idle = if self.progress() == before { idle + 1 } else { 0 };
            let is_hopeless = !self.has_begun || series.is_held(&episode);
            if idle == MOST_IDLE_WALKS
                || episode.status == EpisodeStatus::HarnessError && is_hopeless
            {
                let cause = "the site is different on every visit, so no path can be played again";
                return Err(ExploreError::Failed(episode.error.unwrap_or(cause.into())));
            }
        }
    }

    /// Changes with whatever a walk adds to the map.
    fn progress(&self) -> [usize; 5] {
        let map = &self.map;
        let misses = map.edges.iter().map(|edge| usize::from(edge.misses)).sum();
        let done = |place: &crate::map::Place| {
            usize::from(place.is_surveyed)
                + place.checked.iter().flatten().map(|it| it + 1).sum::<usize>()
        };
        [
            map.tried as usize,
            map.open_actions().len(),
            misses,
            map.places.iter().map(done).sum(),
            usize::from(self.is_checking),
        ]
    }

    /// Vectors of different models cannot be compared, and a restored file does not name its own.
    async fn embed_titles(&mut self) -> Result<()> {
        let Some(embedder) = &self.embedder else { return Ok(()) };
        let is_same_model = self.map.embedded_by.as_deref() == Some(embedder.model());
        for state in
            self.map.states.iter_mut().filter(|it| !is_same_model || it.embedding.is_empty())
        {
            state.embedding = embedder.embed(&state.title).await?;
        }
        self.map.embedded_by = Some(embedder.model().into());
        Ok(())
    }

    pub fn save(&self) -> Result<()> {
        self.map.save(&self.workspace, &self.name)
    }

    pub fn count_try(&mut self, action: usize, status: ActionStatus) {
        self.map.tried += 1;
        let action = &mut self.map.actions[action];
        (action.status, action.turn) = (status, self.map.tried);
    }

    pub fn tell_start(&self) {
        self.watcher.tell(&format!("Start: {}", self.map.state_at(self.map.start).title));
    }

    pub fn tell_of(&self, action: usize, outcome: &str) {
        let action = &self.map.actions[action];
        let from = &self.map.state_at(action.place).title;
        self.watcher
            .tell(&format!("{:>4}  {from}: {} → {outcome}", self.map.tried, action.description));
    }
}
