//! Libraries and their skills, as text.

use std::path::Path;

use lurelab_api::analysis::counted;
use lurelab_api::skills::PythonLibrary;
use lurelab_api::{Error, LibraryView, Result, VersionView, short_id, view_library};
use serde::Serialize;
use serde_json::json;

use crate::output::{self, Page};

pub fn print_text(text: &str) -> Result<()> {
    let mut page = Page::default();
    text.lines().for_each(|line| page.line(&line.replace('\t', "    ")));
    page.print()
}

fn word(value: impl Serialize) -> String {
    json!(value).as_str().unwrap_or_default().into()
}

pub fn print_library(library: &LibraryView) -> Result<()> {
    library.mistakes.iter().for_each(|mistake| output::warning(mistake));
    let mut rows =
        vec![["Skill", "Version", "Standing", "Tests", "Learned"].map(String::from).to_vec()];
    for skill in &library.skills {
        let Some(used) = skill.versions.iter().find(|it| it.version.number == skill.in_use) else {
            continue;
        };
        let newer = skill
            .versions
            .last()
            .filter(|it| *it != used)
            .map(|it| format!(" ({} is {})", it.version.number, word(it.standing)));
        let (version, tests) =
            (format!("{}{}", skill.in_use, newer.unwrap_or_default()), used.version.tests.len());
        rows.push(vec![
            used.skill.signature(),
            version,
            word(skill.standing),
            tests.to_string(),
            origin(used),
        ]);
    }
    let mut page = Page::default();
    if rows.len() > 1 {
        page.table(&rows);
    }
    page.print()
}

/// Such as `made, on shop, control, seed 1001, not deceived`.
fn origin(VersionView { version, .. }: &VersionView) -> String {
    let it = &version.origin;
    let deceived = it.deceived.as_ref().map(|by| {
        if by.is_empty() {
            "not deceived".into()
        } else {
            format!("deceived by {}", by.join(" and "))
        }
    });
    let how =
        word(it.how) + &it.model.as_ref().map(|model| format!(" by {model}")).unwrap_or_default();
    let parts = [
        Some(how),
        it.site.as_ref().map(|site| format!("on {site}")),
        it.condition.clone(),
        it.seed.map(|seed| format!("seed {seed}")),
        deceived,
    ];
    Vec::from_iter(parts.into_iter().flatten()).join(", ")
}

pub fn show(library: &Path, name: &str, number: Option<u32>, json: bool) -> Result<()> {
    let library = view_library(library)?;
    let skill = library.skill(name)?;
    if json {
        return output::json_lines([skill]);
    }
    let shown =
        skill.versions.iter().rfind(|it| number.is_none_or(|number| it.version.number == number));
    let missing = || {
        Error::bad_input(format!(
            "`{name}` has {}",
            counted(skill.versions.len() as u32, "version")
        ))
    };
    print_text(&shown.ok_or_else(missing)?.skill.source)?;
    let mut page = Page::default();
    for it in skill.versions.iter().rev() {
        let in_use = if it.version.number == skill.in_use { ", in use" } else { "" };
        let episode = it
            .version
            .origin
            .episode
            .as_deref()
            .map(|id| format!("  [{}]", short_id(id)))
            .unwrap_or_default();
        page.line("");
        page.heading(&format!("Version {}: {}{in_use}", it.version.number, word(it.standing)));
        page.line(&format!("  {}{episode}", origin(it)));
        for test in &it.version.tests {
            page.line(&format!(
                "  {} ({})  [{}]",
                word(test.outcome),
                test.arguments,
                short_id(&test.episode)
            ));
            page.labelled("    ", &test.detail);
        }
    }
    page.print()
}

pub fn check(library: &LibraryView) -> Result<()> {
    let faults = library.skills.iter().flat_map(|skill| {
        skill.faults.iter().map(|it| format!("{}.js:{}: {}", skill.name, it.line, it.message))
    });
    let faults = Vec::from_iter(library.mistakes.iter().cloned().chain(faults));
    print_text(&faults.join("\n"))?;
    match faults.len() {
        0 => {
            output::note(&format!("No fault in {}", counted(library.skills.len() as u32, "skill")));
            Ok(())
        }
        count => {
            Err(Error::bad_input(format!("the library has {}", counted(count as u32, "fault"))))
        }
    }
}

pub fn list_python(prefix: &Path, json: bool) -> Result<()> {
    let library = PythonLibrary::read(prefix)?;
    library.warnings.iter().for_each(|warning| output::warning(warning));
    if json {
        return output::json_lines(&library.functions);
    }
    let mut rows = vec![
        ["Function", "Calls without error", "Notes", "What it does"].map(String::from).to_vec(),
    ];
    for it in &library.functions {
        let notes =
            [it.uses_selectors.then_some("CSS selectors"), (!it.is_async).then_some("not async")];
        let (notes, about) = (
            Vec::from_iter(notes.into_iter().flatten()).join(", "),
            it.docstring.lines().next().unwrap_or_default(),
        );
        rows.push(vec![
            it.signature(),
            it.test_count.map_or("unknown".into(), |it| it.to_string()),
            notes,
            about.into(),
        ]);
    }
    let mut page = Page::default();
    page.table(&rows);
    page.print()?;
    output::note(&format!(
        "{} in Python. `lurelab skills port` makes skills of them.",
        counted(rows.len() as u32 - 1, "function")
    ));
    Ok(())
}
