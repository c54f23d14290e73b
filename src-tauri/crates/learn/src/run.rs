//! A run of iterations on one library, from its start to its end.

use std::collections::BTreeSet;
use std::collections::HashSet;
use std::path::Path;

use futures::future::join_all;
use lurelab_agents::{
    Advice, Adviser, Choice, Decision, HarnessFailure, Question, Remote, Sight,
    UNUSABLE_ANSWER_LIMIT,
};
use lurelab_browser::ObserveOptions;
use lurelab_secrets::Keys;
use lurelab_skills::{Library, Shelf, Skill, Standing, TestOutcome, Version};
use lurelab_study::{AgentSpec, Cell, Outing, RunOptions, Series, Stop, arena, unknown_name};
use lurelab_trace::{Action, Arguments, Episode, Status, Workspace};
use parking_lot::Mutex;
use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;
use serde::Deserialize;
use serde::de::DeserializeOwned;
use specta::Type;

use crate::brief::model_of;
use crate::error::{LearnError, Result, bad_input};
use crate::progress::Ledger;
use crate::schedule::draw_by_softmax;
use crate::{Brief, Ending, Learning, Outcome, Site, Watcher};

/// After so many errors in a row, the next iteration would fail too.
const MOST_ERRORS: u32 = 3;
/// A version that has not passed in so many tests is left alone, as is a skill after so many mends.
const MOST_TRIES: usize = 3;

pub struct Lesson {
    /// Where its episodes and its progress are kept.
    pub study: String,
    pub library: Library,
    pub brief: Brief,
    pub job: Job,
    /// What a map says of the site, a line for each state.
    pub map: Vec<String>,
    pub options: RunOptions,
}

pub enum Job {
    Learn { iterations: u32 },
    Test(Practice),
}

#[derive(Debug, Clone, Default, Deserialize, Type)]
#[serde(default)]
pub struct Practice {
    /// With none, all of the library's.
    pub skills: Vec<String>,
    /// For one skill. Each test takes the next, and a mended version needs new ones.
    pub arguments: Vec<Arguments>,
    /// Whether a skill that fails is mended and tested again.
    pub mend: bool,
}

pub(crate) struct Tutor<'a> {
    pub brief: &'a Brief,
    pub library: Library,
    pub ledger: &'a Ledger<'a>,
    pub series: &'a Series,
    pub map: Vec<String>,
    /// The skills that a worker is testing, and those that this run has found no way to test.
    set_aside: Mutex<HashSet<String>>,
}

/// Returns the progress as far as it got, with why it ended.
pub async fn learn(
    lesson: Lesson,
    workspace: &Workspace,
    watcher: &dyn Watcher,
) -> Result<Learning> {
    let Lesson { study, library, mut brief, job, map, options } = lesson;
    brief.check()?;
    let shelf = library.read()?;
    let (site, count) = match &job {
        Job::Learn { iterations } => (brief.site_to_learn()?, *iterations),
        Job::Test(practice) => {
            let names = practice.names(&shelf)?;
            brief.saved_login = login_to_test(&brief, &shelf, &names)?;
            let sites = names
                .iter()
                .map(|name| site_to_test(&brief, &library, &shelf.entries[name].newest().0, name));
            (sites.collect::<Result<Vec<_>>>()?.swap_remove(0), names.len() as u32)
        }
    };
    let plan = brief.opening_plan(&study, &site)?;
    let series = Series::open(&plan, workspace, options).await?;
    let is_learning = matches!(job, Job::Learn { .. });
    let learned = async {
        let ledger = &Ledger::open(
            series.workspace(),
            (&study, library.folder()),
            &brief,
            (count, is_learning),
            watcher,
        )?;
        let tutor = Tutor {
            brief: &brief,
            library: library.clone(),
            ledger,
            series: &series,
            map,
            set_aside: Mutex::default(),
        };
        let ended = match &job {
            Job::Learn { .. } => {
                join_all((0..brief.workers).map(|_| tutor.work(&site))).await.into_iter().collect()
            }
            Job::Test(practice) => tutor.practise(practice).await,
        };
        ledger.close(ended)
    }
    .await;
    series.close().await.iter().for_each(|warning| watcher.warn(warning));
    learned
}

fn site_to_test(brief: &Brief, library: &Library, version: &Version, name: &str) -> Result<Site> {
    match (brief.site.trim(), &version.origin.site) {
        ("", None) => bad_input(format!(
            "`{name}` does not say where it was learned: name the site to test it on"
        )),
        ("", Some(own)) => Site::new(own, library.folder()),
        (given, _) => Site::new(given, Path::new(&brief.dir)),
    }
}

/// On their own site, skills are tested under the login that they were learned under.
fn login_to_test(brief: &Brief, shelf: &Shelf, names: &[String]) -> Result<Option<String>> {
    if brief.saved_login.is_some() || !brief.site.trim().is_empty() {
        return Ok(brief.saved_login.clone());
    }
    let logins = names.iter().map(|name| &shelf.entries[name].newest().0.origin.login);
    match Vec::from_iter(BTreeSet::from_iter(logins))[..] {
        [] => Ok(None),
        [login] => Ok(login.clone()),
        _ => bad_input(
            "these skills were not all learned under one login: test them apart, or choose a saved login",
        ),
    }
}

impl Practice {
    /// Those that others call come first, since a caller's test depends on their versions.
    fn names(&self, shelf: &Shelf) -> Result<Vec<String>> {
        let known = shelf.names();
        if let Some(name) = self.skills.iter().find(|it| !shelf.entries.contains_key(*it)) {
            let broken =
                shelf.mistakes.iter().find(|it| it.file.file_stem() == Some(name.as_ref()));
            return bad_input(
                broken.map_or_else(|| unknown_name("skill", name, &known), ToString::to_string),
            );
        }
        let mut names = if self.skills.is_empty() {
            shelf.entries.keys().cloned().collect()
        } else {
            self.skills.clone()
        };
        names.sort_by_cached_key(|name| shelf.callees(&shelf.entries[name].newest().1).len());
        match (&names[..], &self.arguments[..]) {
            ([], _) => return bad_input("the library has no skill to test"),
            ([name], given) => {
                let skill = &shelf.entries[name].newest().1;
                given
                    .iter()
                    .try_for_each(|it| skill.bind(it).map(drop))
                    .map_err(LearnError::BadInput)?;
            }
            (_, []) => {}
            _ => return bad_input("arguments are for one skill: name it"),
        }
        Ok(names)
    }
}

impl Tutor<'_> {
    async fn work(&self, site: &Site) -> Result<()> {
        let Some(agent) = &self.brief.agent else { return Ok(()) };
        let mut errors = 0;
        while self.ledger.has_room() {
            self.go_on()?;
            let number = self.ledger.next_number();
            let random = &mut ChaCha8Rng::seed_from_u64(
                u64::from(self.brief.seeds.first) << 32 | u64::from(number),
            );
            let shelf = self.library.read()?;
            let tested = self
                .brief
                .schedule
                .is_test(number - 1, random)
                .then(|| self.draw(&shelf, site, random))
                .flatten();
            let outcome = match tested {
                Some(tested @ (_, Skill { name, .. })) => {
                    self.set_aside.lock().insert(name.clone());
                    let entry = self.ledger.begin("test", name)?;
                    let outcome = entry.end(self.test(&entry, site, tested, None, true).await);
                    let has_run = self
                        .library
                        .read()?
                        .entries
                        .get(name)
                        .is_some_and(|it| it.newest().0 != tested.0);
                    self.set_aside.lock().retain(|it| it != name || !has_run);
                    outcome?
                }
                None => {
                    let entry = self.ledger.begin("explore", "")?;
                    entry.end(self.explore(&entry, site, agent).await)?
                }
            };
            errors = if outcome == Outcome::Error { errors + 1 } else { 0 };
            if errors == MOST_ERRORS {
                let last = self.ledger.read(|it| {
                    it.iterations.iter().rev().find_map(|it| {
                        it.steps.last().filter(|_| it.outcome == Some(Outcome::Error)).cloned()
                    })
                });
                return Err(LearnError::Failed(format!(
                    "{MOST_ERRORS} iterations in a row failed. {}",
                    last.map(|it| it.text).unwrap_or_default()
                )));
            }
        }
        Ok(())
    }

    /// An unverified skill: more likely the more it does, and the fewer versions it has had.
    fn draw<'s>(
        &self,
        shelf: &'s Shelf,
        site: &Site,
        random: &mut ChaCha8Rng,
    ) -> Option<&'s (Version, Skill)> {
        let here = site.name_in(&self.library);
        let is_due = |entry: &&lurelab_skills::Entry| {
            let newest @ (version, skill) = entry.newest();
            let tries = version
                .tests
                .iter()
                .rev()
                .take_while(|it| it.outcome != TestOutcome::Passed)
                .count();
            let failed = |(it, _): &&(Version, Skill)| {
                it.deciding_test().is_none_or(|it| it.outcome == TestOutcome::Failed)
            };
            let is_here =
                version.origin.site.as_ref().is_none_or(|own| arena::may_be_one_site(own, &here));
            shelf.standing(newest) != Standing::Verified
                && is_here
                && skill.has_postcondition
                && tries < MOST_TRIES
                && entry.versions.iter().rev().take_while(failed).count() <= MOST_TRIES + 1
                && !self.set_aside.lock().contains(&skill.name)
        };
        let due = Vec::from_iter(shelf.entries.values().filter(is_due).map(|it| it.newest()));
        let scores = due
            .iter()
            .map(|(version, skill)| f64::from(skill.action_count) - f64::from(version.number));
        draw_by_softmax(&Vec::from_iter(scores), random).map(|at| due[at])
    }

    async fn practise(&self, practice: &Practice) -> Result<()> {
        for name in practice.names(&self.library.read()?)? {
            let mut given = practice.arguments.iter();
            for round in 0.. {
                self.go_on()?;
                let shelf = self.library.read()?;
                let Some(tested) = shelf.entries.get(&name).map(|it| it.newest()) else { break };
                let site = site_to_test(self.brief, &self.library, &tested.0, &name)?;
                let last =
                    practice.arguments.last().filter(|_| self.brief.acting_model().is_none());
                let arguments = given.next().or(last).and_then(|it| tested.1.bind(it).ok());
                self.ledger.change(|it| it.target += u32::from(round > 0))?;
                let entry = self.ledger.begin("test", &name)?;
                let mends = practice.mend && round < MOST_TRIES;
                let outcome =
                    entry.end(self.test(&entry, &site, tested, arguments.as_ref(), mends).await)?;
                if outcome != Outcome::Mended && given.len() == 0 {
                    break;
                }
            }
        }
        Ok(())
    }

    fn go_on(&self) -> Result<()> {
        match self.series.stopped()? {
            Some(Stop::Budget) => Err(LearnError::Stopped(Ending::Budget)),
            Some(_) => Err(LearnError::Stopped(Ending::Stopped)),
            None => Ok(()),
        }
    }

    pub async fn unless_stopped<T>(&self, work: impl Future<Output = Result<T>>) -> Result<T> {
        match self.series.unless_stopped(work).await? {
            Some(outcome) => outcome,
            None => self.go_on().and(Err(LearnError::Stopped(Ending::Stopped))),
        }
    }

    /// An episode whose ending was not the agent's own says nothing of a task or a skill.
    pub fn valid(&self, episode: Episode) -> Result<Episode> {
        let cause = episode.error.clone().unwrap_or_default();
        match episode.status {
            Status::Interrupted => self.go_on().and(Err(LearnError::Stopped(Ending::Stopped))),
            Status::HarnessError if self.series.is_held(&episode) => Err(LearnError::Failed(cause)),
            Status::HarnessError => Err(HarnessFailure::new(cause).into()),
            _ => Ok(episode),
        }
    }

    /// Those of the site's own tasks that can meet the brief's patterns.
    pub fn own_tasks(&self, site: &Site) -> Vec<String> {
        let meets = |id: &String| {
            arena::task(id)
                .is_some_and(|task| self.brief.patterns.iter().all(|it| task.meets(&it.id)))
        };
        site.own_tasks().into_iter().filter(meets).collect()
    }

    pub fn adviser(&self, agent: &AgentSpec, seed: u32) -> Result<Option<Adviser>> {
        let connect = |model: &lurelab_agents::ModelConfig| {
            Adviser::new(&model.for_episode(seed), &Keys::beside(&self.brief.dir))
        };
        Ok(model_of(agent).map(connect).transpose()?)
    }

    /// An episode in which the model looks at the start page, and answers one question.
    pub async fn consult<T: DeserializeOwned>(
        &self,
        cell: Cell,
        agent: &AgentSpec,
        question: Question<'_>,
        read: impl Fn(T) -> Result<String, String>,
    ) -> Result<(Episode, Option<String>)> {
        let adviser = self.adviser(agent, cell.seed)?;
        let drive = async |Outing { mut remote, .. }| {
            let (start, Some(adviser)) = (remote.look().await, &adviser) else { return };
            let read = |it| read(it).map(|answer| Action::Done { answer: Some(answer) });
            if let Err(failure) =
                decide_by_asking(&mut remote, start, adviser, (question, observing(agent)), read)
                    .await
            {
                remote.fail(failure).await;
            }
        };
        let episode = self.valid(self.series.drive(cell, observing(agent), drive).await?.0)?;
        let answer = episode.answer.clone();
        Ok((episode, answer))
    }
}

pub(crate) fn observing(agent: &AgentSpec) -> ObserveOptions {
    model_of(agent).map_or_else(ObserveOptions::default, |it| {
        ObserveOptions::new(it.observe.clone(), it.observation_tokens)
    })
}

/// Asks about the page until the answer makes an action, and takes that. Each try is a step.
pub(crate) async fn decide_by_asking<T: DeserializeOwned>(
    remote: &mut Remote,
    mut sight: Sight,
    adviser: &Adviser,
    (question, options): (Question<'_>, ObserveOptions),
    read: impl Fn(T) -> Result<Action, String>,
) -> Result<Option<Sight>, HarnessFailure> {
    for _ in 0..UNUSABLE_ANSWER_LIMIT {
        let page = &sight.observation;
        let mistake = sight
            .last
            .as_ref()
            .and_then(|it| it.error.as_ref())
            .map(|it| format!("Your last answer was unusable: {it}\n\n"));
        let lead = mistake.unwrap_or_default() + &question.lead;
        let pictures = Vec::from_iter(page.screenshot.as_deref());
        let asked = Question {
            system: question.system,
            lead,
            subject: &page.text,
            pictures,
            properties: question.properties.clone(),
        };
        let Advice { answer, usage, model, exchange, .. } = adviser.ask_once(&asked).await?;
        let action = answer
            .ok_or_else(|| "it is not the JSON object that was asked for".to_owned())
            .and_then(&read);
        let is_usable = action.is_ok();
        let choice = action.map_or_else(Choice::Unusable, Choice::Act);
        let decision =
            Decision { usage, model, exchange: Some(exchange), ..Decision::scripted(choice) };
        sight = remote
            .act(decision, if is_usable { ObserveOptions::default() } else { options.clone() })
            .await;
        if is_usable {
            return Ok(Some(sight));
        }
    }
    Ok(None)
}
