//! Having a model write skills. Nothing that fails a static check reaches the library.

use lurelab_agents::Question;
use lurelab_skills::{Library, MANUAL, Origin, Shelf, Skill, Standing};
use serde::Deserialize;
use serde_json::json;

use crate::Result;
use crate::desk::Desk;
use crate::progress::Entry;

pub(crate) const GENERATIONS: u32 = 10;
/// Of the library's sources. Past it, only signatures are shown.
const MOST_SOURCE_BYTES: usize = 30_000;

pub(crate) struct Commission<'a> {
    pub instruction: &'a str,
    /// What to write from.
    pub material: String,
    /// The one skill that is wanted, if it is one.
    pub name: Option<&'a str>,
    pub may_decline: bool,
    pub origin: Origin,
}

#[derive(Deserialize)]
struct Reply {
    #[serde(default)]
    reasoning: Option<String>,
    skills: Vec<String>,
}

pub(crate) enum Written {
    Added,
    Declined,
    /// No generation passed the checks.
    Refused,
}

pub(crate) async fn write(
    desk: &mut Desk<'_>,
    library: &Library,
    entry: &Entry<'_>,
    commission: Commission<'_>,
) -> Result<Written> {
    let system = format!("{}\n\n{MANUAL}", commission.instruction.trim());
    let (mut subject, mut last_fault) = (commission.material.clone(), String::new());
    for _ in 0..GENERATIONS {
        let question = Question {
            system: &system,
            lead: library_in_words(&library.read()?, commission.name),
            subject: &subject,
            pictures: Vec::new(),
            properties: json!({"reasoning": {"type": "string", "maxLength": 600}, "skills": {"type": "array", "items": {"type": "string"}}}),
        };
        let (reasoning, sources) = desk
            .ask::<Reply>(&question)
            .await?
            .map_or((None, None), |it| (it.reasoning, Some(it.skills)));
        // Another worker may have added to it meanwhile.
        let shelf = library.read()?;
        let checked = sources
            .as_deref()
            .ok_or_else(|| "The reply was not the JSON object that was asked for.".to_owned());
        match checked.and_then(|sources| check(sources, &shelf, &commission)) {
            Ok(skills) => {
                let names = Vec::from_iter(skills.iter().map(|it| it.name.as_str()));
                desk.accept(
                    reasoning.clone(),
                    &if names.is_empty() { "No change".into() } else { names.join(", ") },
                )?;
                if skills.is_empty() {
                    let why = reasoning.map(|it| format!(": {it}")).unwrap_or_default();
                    return entry
                        .note(format!("The writer changed nothing{why}"), Some(desk.id()))
                        .map(|()| Written::Declined);
                }
                for skill in &skills {
                    let version = library.add(
                        skill,
                        Origin { model: Some(desk.model().into()), ..commission.origin.clone() },
                    )?;
                    entry.name_skill(&skill.name)?;
                    entry.note(
                        format!("Wrote {}, version {version}", skill.signature()),
                        Some(desk.id()),
                    )?;
                }
                return Ok(Written::Added);
            }
            Err(faults) => {
                desk.reject(reasoning, &faults)?;
                let sources = sources.unwrap_or_default().join("\n\n");
                subject = format!(
                    "{}\n\nYou wrote:\n{sources}\n\nMend these faults:\n{faults}",
                    commission.material
                );
                last_fault = faults;
            }
        }
    }
    let first = last_fault.lines().next().unwrap_or_default();
    entry.note(
        format!("None of {GENERATIONS} tries passed the static checks. The last: {first}"),
        Some(desk.id()),
    )?;
    Ok(Written::Refused)
}

/// The skills that are new or changed, or every fault, one a line.
fn check(sources: &[String], shelf: &Shelf, commission: &Commission) -> Result<Vec<Skill>, String> {
    let (mut skills, mut faults) = (Vec::<Skill>::new(), Vec::new());
    for (source, n) in sources.iter().filter(|it| !it.trim().is_empty()).zip(1..) {
        match Skill::parse(&unfenced(source)) {
            Ok(skill) if skills.iter().any(|it| it.name == skill.name) => {
                faults.push(format!("{} is there twice", skill.name))
            }
            Ok(skill) => skills.push(skill),
            Err(fault) => faults.push(format!("skill {n}, {fault}")),
        }
    }
    let names =
        Vec::from_iter(shelf.names().into_iter().chain(skills.iter().map(|it| it.name.as_str())));
    for skill in &skills {
        let name = &skill.name;
        faults.extend(skill.faults(&names).iter().map(|fault| format!("{name}, {fault}")));
        faults.extend(
            shelf
                .twin_of(skill)
                .map(|twin| format!("{name} is the library's {twin} under another name")),
        );
        let namesake = names.iter().find(|it| *it != name && it.eq_ignore_ascii_case(name));
        faults.extend(namesake.map(|it| format!("{name} differs from {it} only in its capitals")));
    }
    if faults.is_empty() && !(skills.is_empty() && commission.may_decline) {
        let lacking = commission.name.filter(|name| skills.iter().all(|it| it.name != *name));
        faults.extend(lacking.map(|name| format!("The skill that is wanted is named {name}")));
    }
    skills.retain(|skill| {
        shelf.entries.get(&skill.name).is_none_or(|it| it.newest().1.essence() != skill.essence())
    });
    if faults.is_empty() { Ok(skills) } else { Err(faults.join("\n")) }
}

fn unfenced(source: &str) -> String {
    let lines = source.trim().lines().filter(|line| !line.starts_with("```"));
    lines.map(|line| format!("{line}\n")).collect()
}

fn library_in_words(shelf: &Shelf, apart: Option<&str>) -> String {
    let mut text = notes_in_words(shelf);
    let used =
        shelf.entries.values().map(|it| it.in_use()).filter(|(_, it)| Some(&*it.name) != apart);
    for (at, version @ (_, skill)) in used.enumerate() {
        text += if at == 0 { "The library, whose skills you may call:\n" } else { "" };
        let is_shown = shelf.standing(version) == Standing::Verified
            && text.len() + skill.source.len() < MOST_SOURCE_BYTES;
        text += &if is_shown {
            format!("{}\n", skill.source)
        } else {
            format!("// {}: {}\n", skill.signature(), skill.summary())
        };
    }
    if text.is_empty() { "The library is empty.".into() } else { text }
}

pub(crate) fn notes_in_words(shelf: &Shelf) -> String {
    Some(shelf.notes.trim())
        .filter(|it| !it.is_empty())
        .map(|it| format!("Notes on the site:\n{it}\n\n"))
        .unwrap_or_default()
}
