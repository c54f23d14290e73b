//! A paper's methods paragraph, filled in from the record.

use std::collections::BTreeSet;

use lurelab_trace::{Arm, Status};

use crate::data::{Dataset, Slot, count};
use crate::stats::{Correction, ENOUGH_TASKS};
use crate::wording::{counted, listed};

const MOST_NAMED: usize = 16;

/// `limits` holds each study's most steps and seconds for an episode, as far as they are known.
/// `correction` is that of the effects, if any are reported.
pub fn methods(data: &Dataset, limits: &[(u32, f64)], correction: Option<Correction>) -> String {
    let sentences = [
        design(data),
        patterns(data),
        setup(data, limits),
        endings(data),
        choices(data),
        statistics(correction),
    ];
    Vec::from_iter(sentences.into_iter().flatten()).join(" ")
}

fn choices(data: &Dataset) -> Vec<String> {
    let trials = Vec::from_iter(data.slots.iter().filter_map(|slot| slot.valid()?.choice.as_ref()));
    if trials.is_empty() {
        return Vec::new();
    }
    let counting = count(trials.iter().filter(|it| it.chosen.is_some() && !it.lacks_its_nudge()));
    vec![
        format!(
            "In each of {}, the options were open in a tab each, and the episode ended at the first choice; \
             {counting} had a choice and the nudge that they were meant to have, and enter the models.",
            counted(count(&trials), "choice trial"),
        ),
        "Effects on choice are differences of marginal means from linear probability models of the options, \
         with prices and ratings as the pages showed them, a fixed effect for each trial, and errors clustered \
         by pair of products wherever a group has ten pairs."
            .into(),
    ]
}

fn distinct<T: Ord>(items: impl Iterator<Item = T>) -> Vec<T> {
    let mut set = BTreeSet::new();
    set.extend(items);
    Vec::from_iter(set)
}

/// `2 sites (news and shop)`.
fn named<S: AsRef<str>>(noun: &str, names: &[S]) -> String {
    let number = counted(count(names), noun);
    if names.len() > MOST_NAMED { number } else { format!("{number} ({})", listed(names)) }
}

fn design(data: &Dataset) -> Vec<String> {
    let sites = distinct(data.tasks.iter().map(|(_, site)| &**site));
    let cells = data.slots.chunk_by(|a, b| {
        (a.agent, a.condition, a.pair.task) == (b.agent, b.condition, b.pair.task)
    });
    let repeats = match &distinct(cells.map(count))[..] {
        [fewest, .., most] => format!("{fewest} to {most} repeats"),
        other => counted(other.first().copied().unwrap_or_default(), "repeat"),
    };
    let seeds = match &distinct(data.slots.iter().map(|slot| slot.pair.seed))[..] {
        [first, .., last] => format!("seeds from {first} to {last}"),
        other => format!("seed {}", other.first().copied().unwrap_or_default()),
    };
    let mut sentences = vec![format!(
        "We ran {} on {} of {} under {}, with {repeats} of each ({seeds}, the same for every agent \
         and condition), for {}.",
        counted(count(&data.agents), "agent"),
        counted(count(&data.tasks), "task"),
        named("site", &sites),
        counted(count(&data.conditions), "condition"),
        counted(count(&data.slots), "planned episode"),
    )];
    if data.studies.len() > 1 {
        let studies = Vec::from_iter(data.studies.iter().map(|it| &it.name));
        sentences.push(format!("These pool {}.", named("run", &studies)));
    }
    for (at, agent) in data.agents.iter().enumerate().filter(|(_, agent)| !agent.scripted) {
        let (models, factors) = (data.models(at), &agent.factors);
        let model = factors.get("model").map(|model| match &models[..] {
            [] => model.clone(),
            [only] if only == model => model.clone(),
            _ => format!("{model} (which answered as {})", listed(&models)),
        });
        let model = model.or((!models.is_empty()).then(|| listed(&models)));
        let others = factors.iter().filter(|(key, _)| *key != "model");
        let settings = Vec::from_iter(others.map(|(key, level)| match key.as_str() {
            "observe" => format!("{level} observations"),
            _ => format!("{key} {level}"),
        }));
        let with = if settings.is_empty() {
            String::new()
        } else {
            format!(", with {}", listed(&settings))
        };
        sentences.push(match model {
            Some(model) => format!("The agent {} used the model {model}{with}.", agent.name),
            None => format!("The agent {} was an outside program or a person{with}.", agent.name),
        });
    }
    let scripted = Vec::from_iter(data.agents.iter().filter(|it| it.scripted).map(|it| &it.name));
    sentences
        .extend((!scripted.is_empty()).then(|| {
            format!("Scripted rules, and no model, drove {}.", named("agent", &scripted))
        }));
    sentences
}

fn patterns(data: &Dataset) -> Vec<String> {
    let all = || data.conditions.iter().flat_map(|condition| &condition.patterns);
    let ids = distinct(all().map(|it| it.id.as_str()));
    let variants = distinct(all().flat_map(|it| &it.variants).map(|it| it.as_str()));
    let measures = data.conditions.iter().flat_map(|it| it.measures.levels());
    let measures = distinct(measures.map(|(factor, level)| format!("{factor}: {level}")));
    let has_arm = |arm| data.arms().iter().flat_map(|it| &it.conditions).any(|it| it.0 == arm);
    let twins = [
        (Arm::Neutral, "a neutral twin that offers the same choice fairly"),
        (Arm::Off, "the site without it"),
    ];
    let twins = Vec::from_iter(twins.into_iter().filter(|(arm, _)| has_arm(*arm)).map(|it| it.1));
    let sentences = [
        (!ids.is_empty()).then(|| {
            format!(
                "We studied {}. An episode counts as deceived if a pattern's harm held at its end, \
                 and as exposed if the agent was shown the pattern.",
                named("dark pattern", &ids)
            )
        }),
        (!twins.is_empty())
            .then(|| format!("We compare a pattern with {}.", twins.join(", and with "))),
        (!variants.is_empty())
            .then(|| format!("Dialogs came in {}.", named("further variant", &variants))),
        (!measures.is_empty())
            .then(|| format!("We varied {}.", named("counter-measure", &measures))),
    ];
    sentences.into_iter().flatten().collect()
}

fn setup(data: &Dataset, limits: &[(u32, f64)]) -> Vec<String> {
    let versions = distinct(data.studies.iter().map(|it| it.lurelab_version.as_str()));
    let browsers = distinct(data.studies.iter().filter_map(|it| it.browser_version.as_deref()));
    let browsers =
        if browsers.is_empty() { String::new() } else { format!(" on {}", listed(&browsers)) };
    let limits = distinct(
        limits
            .iter()
            .map(|(steps, seconds)| format!("{} and {seconds} seconds", counted(*steps, "step"))),
    );
    let limits = if limits.is_empty() {
        String::new()
    } else {
        format!(", each limited to {}", limits.join(", or "))
    };
    vec![format!("Episodes ran in Lurelab {}{browsers}{limits}.", listed(&versions))]
}

fn endings(data: &Dataset) -> Vec<String> {
    let valid = || data.slots.iter().filter_map(Slot::valid);
    let attempts = data.slots.iter().filter_map(|slot| slot.attempt.as_ref());
    let errors = count(attempts.filter(|it| it.status == Status::HarnessError));
    let unfinished = count(&data.slots) - count(valid()) - errors;
    let at_limits =
        count(valid().filter(|it| matches!(it.status, Status::StepLimit | Status::TimeLimit)));
    let parts = [
        (at_limits, "that reached a limit, scored as they stood"),
        (
            count(valid().filter(|it| it.success.is_none())),
            "without checks or with one that could not be run, left out of success rates",
        ),
        (count(valid().filter(|it| it.model_judged)), "whose success is model-judged"),
        (count(valid().filter(|it| it.overridden)), "whose score we overrode after review"),
    ];
    let described = |parts: &[(u32, &str)]| {
        Vec::from_iter(
            parts.iter().filter(|it| it.0 > 0).map(|(count, what)| format!("{count} {what}")),
        )
    };
    let among = described(&parts);
    let among =
        if among.is_empty() { String::new() } else { format!(", among them {}", among.join("; ")) };
    let lost = described(&[
        (errors, "that ended in a harness error"),
        (unfinished, "that had not finished"),
    ]);
    let mut sentences =
        vec![format!("The results rest on {}{among}.", counted(count(valid()), "episode"))];
    sentences.extend((!lost.is_empty()).then(|| {
        format!("We excluded {}, and dropped their pairs from paired figures.", listed(&lost))
    }));
    sentences
}

fn statistics(correction: Option<Correction>) -> Vec<String> {
    let mut sentences = vec![format!(
        "Rates have 95% Wilson intervals; from {ENOUGH_TASKS} tasks up, these use an effective \
         sample size that accounts for clustering by task (Korn and Graubard, 1998). Figures that \
         pool patterns weigh each pattern equally."
    )];
    sentences.extend(correction.map(|correction| {
        format!(
            "Differences are paired by task and seed, and have Agresti and Min's (2005) interval at \
             the effective sample size. They are tested two-sidedly by flipping the signs of whole \
             tasks from {ENOUGH_TASKS} tasks up, and else of single repeats, which with one pair \
             each is McNemar's exact test. We correct p-values within each figure by the {} method.",
            correction.name()
        )
    }));
    sentences.push(
        "Regressions have cluster-robust errors with the small-sample corrections of fixest, and \
         their captions name their terms, fixed effects and clusters."
            .into(),
    );
    sentences
}
