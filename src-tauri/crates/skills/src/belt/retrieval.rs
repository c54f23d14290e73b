//! Choosing the skills that may help with a goal.

use std::collections::HashSet;

use lurelab_agents::{Adviser, HarnessFailure, Question, Usage};
use serde::Deserialize;
use serde_json::json;

use super::Retrieval;
use crate::{Kitted, Skill};

/// So many cost less to offer than to choose among.
const FEW: usize = 8;
pub(super) const SYSTEM: &str = "A web agent is about to work on a task, and has a library of skills \
    for the site. Name those that may help with the task or with a part of it, and no others.";

#[derive(Deserialize)]
struct Chosen {
    skills: Vec<String>,
}

pub(super) async fn choose<'a>(
    skills: &'a [Kitted],
    goal: &str,
    retrieval: Retrieval,
    adviser: Option<&Adviser>,
) -> Result<(Vec<&'a Skill>, Option<Usage>), HarnessFailure> {
    let mut all = Vec::from_iter(skills.iter().map(|it| &it.skill));
    if all.is_empty()
        || retrieval == Retrieval::All
        || retrieval == Retrieval::Auto && all.len() <= FEW
    {
        return Ok((all, None));
    }
    let Some(adviser) = adviser else { return Ok((by_words(all, goal), None)) };
    let listed = all.iter().map(|it| format!("- {}: {}\n", it.signature(), it.summary()));
    let question = Question {
        system: SYSTEM,
        lead: format!("The skills:\n{}", listed.collect::<String>()),
        subject: &format!("The task: {goal}"),
        pictures: Vec::new(),
        properties: json!({"skills": {"type": "array", "items": {"type": "string"}}}),
    };
    let advice = adviser.ask_once::<Chosen>(&question).await?;
    match advice.answer {
        Some(chosen) => all.retain(|it| chosen.skills.contains(&it.name)),
        None => all = by_words(all, goal),
    }
    Ok((all, Some(advice.usage)))
}

/// A word weighs less the more skills have it.
fn by_words<'a>(skills: Vec<&'a Skill>, goal: &str) -> Vec<&'a Skill> {
    let words = |text: &str| -> HashSet<String> {
        text.split(|c: char| !c.is_alphanumeric())
            .filter(|it| !it.is_empty())
            .map(str::to_lowercase)
            .collect()
    };
    let about = |it: &&Skill| {
        words(&format!("{} {} {}", it.name, it.summary(), it.goal.as_deref().unwrap_or_default()))
    };
    let (wanted, texts) = (words(goal), Vec::from_iter(skills.iter().map(about)));
    let weight = |word: &String| 1000 / texts.iter().filter(|it| it.contains(word)).count();
    let score = |skill: &Skill, text: &HashSet<String>| {
        (skill.arguments_for(goal).is_some(), text.intersection(&wanted).map(weight).sum::<usize>())
    };
    let mut scored =
        Vec::from_iter(skills.into_iter().zip(&texts).map(|(it, text)| (score(it, text), it)));
    scored.retain(|(score, _)| *score > (false, 0));
    scored.sort_by_key(|(score, _)| std::cmp::Reverse(*score));
    scored.into_iter().take(FEW).map(|(_, skill)| skill).collect()
}
