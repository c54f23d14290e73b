//! An iteration that tests: a skill runs from a fresh start, and is mended if it fails.

use lurelab_agents::{Decision, Question};
use lurelab_browser::ObserveOptions;
use lurelab_skills::{
    Kit, Kitted, Origin, Provenance, Retrieval, Skill, SkillOptions, Test, TestOutcome, Testing,
    Version,
};
use lurelab_study::{Outing, TaskEntry, arena};
use lurelab_trace::{Action, Arguments, Episode, SkillRun, Step, now_ms};
use serde::Deserialize;
use serde_json::{Value, json};

use crate::brief::arena_task;
use crate::desk::Desk;
use crate::exploring::tokens_of;
use crate::progress::Entry;
use crate::run::{Tutor, decide_by_asking, observing};
use crate::transcript::{page_at, steps_in_words};
use crate::writing::{Commission, Written, write};
use crate::{Brief, Outcome, Result, Site};

const ARGUMENTS: &str = include_str!("../prompts/arguments.txt");
const MEND: &str = include_str!("../prompts/mend.txt");
/// How many seeds are searched for a task that the skill says that it does.
const SEEDS_SEARCHED: usize = 300;

#[derive(Deserialize)]
struct Invented {
    arguments: Arguments,
}

/// Where and with what a skill is tested.
struct Setup {
    task: TaskEntry,
    seed: u32,
    /// None leaves them to the model, which sees the start page first.
    arguments: Option<Arguments>,
}

impl Tutor<'_> {
    /// Tests the newest version, or else the one in use. `given` are the user's own arguments.
    pub async fn test(
        &self,
        entry: &Entry<'_>,
        site: &Site,
        tested: &(Version, Skill),
        given: Option<&Arguments>,
        mends: bool,
    ) -> Result<Outcome> {
        let ((version, skill), shelf) = (tested, self.library.read()?);
        entry.name_skill(&skill.name)?;
        let Some(setup) = self.set_up(entry, site, tested, given) else {
            let why =
                "no task of the site fits it with new arguments, and nothing else gave it any";
            return entry.note(format!("Not tested: {why}"), None).map(|()| Outcome::Nothing);
        };
        let model =
            self.brief.acting_model().filter(|_| setup.arguments.is_none() || self.brief.recovery);
        let agent = model.cloned().unwrap_or_else(Brief::tester);
        let options = SkillOptions {
            recovery: self.brief.recovery && model.is_some(),
            retrieval: Retrieval::All,
            ..SkillOptions::default()
        };
        let kit = Kit { skills: vec![Kitted::new(&shelf, tested)] };
        let cell = self.brief.cell(self.ledger.study, &agent, setup.task, setup.seed)?.equipped(
            kit,
            options,
            Testing::Yes,
        );
        let adviser = self.adviser(&agent, setup.seed)?;
        let call = |arguments| Action::Skill { skill: skill.name.clone(), arguments };
        let drive = async |Outing { mut remote, .. }| {
            let start = remote.look().await;
            let after = match (setup.arguments, &adviser) {
                (Some(arguments), _) => {
                    Some(remote.act(call(arguments).into(), ObserveOptions::default()).await)
                }
                (None, Some(adviser)) => {
                    let read = |it: Invented| skill.bind(&it.arguments).map(call);
                    match decide_by_asking(
                        &mut remote,
                        start,
                        adviser,
                        (invention(tested), observing(&agent)),
                        read,
                    )
                    .await
                    {
                        Ok(after) => after,
                        Err(failure) => return remote.fail(failure).await,
                    }
                }
                (None, None) => None,
            };
            let answer = after.and_then(|it| it.last?.returned);
            remote.act(Decision::from(Action::Done { answer }), ObserveOptions::default()).await;
        };
        let episode = self.valid(self.series.drive(cell, observing(&agent), drive).await?.0)?;
        let steps = self.ledger.workspace.steps(&episode.id)?;
        let called = steps.iter().find_map(|step| match (&step.action, &step.skill) {
            (Some(Action::Skill { arguments, .. }), Some(run)) => Some((step, arguments, run)),
            _ => None,
        });
        let Some((step, arguments, run)) = called else {
            return entry
                .note("Not tested: the model gave no arguments that fit", Some(&episode.id))
                .map(|()| Outcome::Nothing);
        };
        entry.change(|it| it.subject = format!("{}({arguments})", skill.name))?;

        let seed = site.arena().map(|_| setup.seed);
        let (mut outcome, mut detail) =
            verdict(&episode, step, run, is_new(tested, arguments, seed));
        let fault = shelf
            .faults(skill)
            .into_iter()
            .next()
            .map(|it| format!("its source has a fault on {it}"));
        let is_unchecked = episode.success.is_none() && self.is_sites_own(site, tested);
        let doubt = is_unchecked.then(|| "its @goal is one of the site's tasks, and none of those had these arguments to check it with".into());
        if let Some(why) = fault.or(doubt).filter(|_| outcome == TestOutcome::Passed) {
            (outcome, detail) = (TestOutcome::Inconclusive, format!("It worked, but {why}."));
        }
        let said = match outcome {
            TestOutcome::Passed => "passed",
            TestOutcome::Failed => "failed",
            TestOutcome::Inconclusive => "was not put to the proof",
        };
        entry.note(format!("Version {} {said}: {detail}", version.number), Some(&episode.id))?;
        let (condition, uses) = (episode.condition.clone(), shelf.uses(skill));
        let test = Test {
            at: now_ms(),
            outcome,
            detail,
            arguments: arguments.clone(),
            episode: episode.id.clone(),
            condition,
            seed,
            uses,
            ..Test::default()
        };
        self.library.record_test(skill, test.clone())?;
        match outcome {
            TestOutcome::Passed => Ok(Outcome::Verified),
            TestOutcome::Inconclusive => Ok(Outcome::Nothing),
            TestOutcome::Failed if mends => {
                self.mend(entry, site, skill, &test, (&episode, &steps)).await
            }
            TestOutcome::Failed => Ok(Outcome::Failed),
        }
    }

    /// Whether its `@goal` is that of a task which the site checks itself.
    fn is_sites_own(&self, site: &Site, (version, skill): &(Version, Skill)) -> bool {
        let own =
            Vec::from_iter(self.own_tasks(site).into_iter().filter_map(|id| arena::task(&id)));
        let mut seeds =
            version.origin.seed.into_iter().chain(self.brief.seeds.from(0).take(SEEDS_SEARCHED));
        skill.goal.is_some()
            && seeds
                .any(|seed| own.iter().any(|task| skill.arguments_for(&task.goal(seed)).is_some()))
    }

    /// A task that the site checks is the best test, so one is looked for first.
    fn set_up(
        &self,
        entry: &Entry<'_>,
        site: &Site,
        tested: &(Version, Skill),
        given: Option<&Arguments>,
    ) -> Option<Setup> {
        let (version, skill) = tested;
        let is_fresh = |seed: &u32| {
            version.origin.seed != Some(*seed)
                && version.tests.iter().all(|it| it.seed != Some(*seed))
        };
        let seeds = || self.brief.seeds.from(entry.number - 1).take(SEEDS_SEARCHED);
        let seed = seeds().find(is_fresh).or(seeds().next())?;
        let own = self.own_tasks(site);
        let usable = seeds().filter(is_fresh).chain(seeds().filter(|_| given.is_some()));
        let checked = usable.filter(|_| skill.goal.is_some()).find_map(|seed| {
            own.iter().find_map(|id| {
                let arguments = skill.arguments_for(&arena::task(id)?.goal(seed))?;
                let is_wanted = given
                    .map_or_else(|| is_new(tested, &arguments, Some(seed)), |it| *it == arguments);
                is_wanted.then(|| Setup { task: arena_task(id), seed, arguments: Some(arguments) })
            })
        });
        let arguments = given.cloned().or(skill.parameters.is_empty().then(Arguments::default));
        let task = site.task(
            Some(&format!("test {}", skill.name)),
            &format!("Test the skill {}.", skill.name),
        );
        checked.or((arguments.is_some() || self.brief.acting_model().is_some()).then_some(Setup {
            task,
            seed,
            arguments,
        }))
    }

    async fn mend(
        &self,
        entry: &Entry<'_>,
        site: &Site,
        skill: &Skill,
        test: &Test,
        (episode, steps): (&Episode, &[Step]),
    ) -> Result<Outcome> {
        let Some(writer) = self.brief.writer() else { return Ok(Outcome::Failed) };
        let numbered: String = skill
            .source
            .lines()
            .zip(1..)
            .map(|(text, line)| format!("{line:>3}  {text}\n"))
            .collect();
        let (log, page) = (steps_in_words(steps, false), page_at(steps.last(), tokens_of(writer)));
        let material = format!(
            "The skill, with line numbers:\n{numbered}\nWhat went wrong: {}\n\nIts test:\n{log}\nThe page afterwards:\n{page}",
            test.detail
        );
        let origin = Origin {
            site: Some(site.name_in(&self.library)),
            login: self.brief.saved_login.clone(),
            ..Origin::of_episode(Provenance::Mended, episode, steps, test.seed.is_some())
        };
        let commission = Commission {
            instruction: MEND,
            material,
            name: Some(&skill.name),
            may_decline: true,
            origin,
        };
        let mut desk = Desk::open(
            self.ledger,
            writer,
            ("mend a skill", &format!("Mend {}.", skill.name)),
            Some(episode),
        )?;
        Ok(match self.unless_stopped(write(&mut desk, &self.library, entry, commission)).await? {
            Written::Added => Outcome::Mended,
            Written::Declined | Written::Refused => Outcome::Failed,
        })
    }
}

/// With no parameters, only the seed can be new, and on a site without seeds the fresh start must do.
fn is_new((version, skill): &(Version, Skill), arguments: &Arguments, seed: Option<u32>) -> bool {
    match skill.parameters.is_empty() {
        true => seed.is_none() || seed != version.origin.seed,
        false => {
            let mut chosen = arguments.clone();
            chosen.0.retain(|name, value| {
                skill
                    .parameters
                    .iter()
                    .all(|it| it.name != *name || it.default.as_ref() != Some(value))
            });
            !version.origin.has_seen(&chosen)
        }
    }
}

fn verdict(episode: &Episode, step: &Step, run: &SkillRun, is_new: bool) -> (TestOutcome, String) {
    use TestOutcome::{Failed, Inconclusive, Passed};
    let failed_check =
        episode.checks.iter().find(|it| !it.passed).filter(|_| episode.success == Some(false));
    let (outcome, detail) = match (&step.error, run.recoveries.first(), failed_check) {
        (Some(error), ..) => {
            return (Failed, error.trim_end_matches(lurelab_skills::FALL_BACK).trim().into());
        }
        (_, Some(it), _) => {
            return (
                Failed,
                format!(
                    "It needed a repair at line {} of {}.js: {}.",
                    it.at.line, it.at.skill, it.error
                ),
            );
        }
        (.., Some(it)) => {
            return (
                Failed,
                format!(
                    "It threw nothing, but the site wanted {}, and found {}.",
                    it.expected, it.actual
                ),
            );
        }
        _ if run.held_after.is_none() => (Inconclusive, "It has no postcondition."),
        _ if run.held_before == Some(true) => {
            (Inconclusive, "Its postcondition held before it ran, and so shows nothing.")
        }
        _ if !is_new => (Inconclusive, "It worked, but on what it was written from."),
        _ if episode.success.is_some() => {
            (Passed, "Its postcondition held, and so did the site's checks.")
        }
        _ => (Passed, "Its postcondition held."),
    };
    (outcome, detail.into())
}

fn invention((version, skill): &(Version, Skill)) -> Question<'static> {
    let mut schema = skill.tool().parameters;
    schema["required"] = skill.parameters.iter().map(|it| Value::from(&*it.name)).collect();
    schema["additionalProperties"] = false.into();
    let earlier = version
        .origin
        .seen
        .iter()
        .cloned()
        .chain(version.tests.iter().map(|it| it.arguments.to_string()));
    let earlier: String = earlier.map(|it| format!("- {it}\n")).collect();
    let lead = format!(
        "The skill: {}: {}\n\nIt has been given:\n{earlier}\nThe start page:",
        skill.signature(),
        skill.summary()
    );
    Question {
        system: ARGUMENTS.trim(),
        lead,
        subject: "",
        pictures: Vec::new(),
        properties: json!({"arguments": schema}),
    }
}
