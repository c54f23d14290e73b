//! `studies` and `patterns`.

use lurelab_api::analysis::counted;
use lurelab_api::trace::Spending;
use lurelab_api::{Result, StudySummary, Workspace};
use serde::Serialize;

use crate::output::{self, Page, dollars};

#[derive(Serialize)]
struct Listed {
    #[serde(flatten)]
    study: StudySummary,
    spending: Spending,
}

pub fn studies(workspace: &Workspace, json: bool) -> Result<()> {
    let mut studies = workspace.studies()?;
    studies.retain(|study| !study.is_map && study.library.is_none() && study.project.is_none());
    if studies.is_empty() {
        let lack = if workspace.exists() { "no study in" } else { "no workspace at" };
        let dir = workspace.dir().display();
        output::note(&format!("There is {lack} {dir} yet. `lurelab demo` runs a first study."));
        return Ok(());
    }
    let listed =
        |study: StudySummary| Ok(Listed { spending: workspace.spending(&study.name)?, study });
    let studies: Vec<Listed> = studies.into_iter().map(listed).collect::<Result<_>>()?;
    if json {
        return output::json_lines(studies);
    }
    let mut rows = vec![
        ["Study", "Agents", "Conditions", "Episodes", "State", "Cost"].map(String::from).to_vec(),
    ];
    rows.extend(studies.iter().map(|Listed { study, spending }| {
        vec![
            study.name.clone(),
            format!("{:>6}", study.agents.len()),
            format!("{:>10}", study.conditions.len()),
            format!("{:>8}", format!("{}/{}", study.progress.done, study.progress.planned)),
            state(study),
            cost(spending).unwrap_or_default(),
        ]
    }));
    let mut page = Page::default();
    page.table(&rows);
    page.print()
}

/// None when no model was called.
pub fn cost(spending: &Spending) -> Option<String> {
    match (spending.dollars > 0.0, spending.unpriced > 0) {
        (true, true) => Some(format!("over {}", dollars(spending.dollars))),
        (false, true) => Some("unknown".into()),
        _ => {
            (spending.dollars > 0.0 || spending.tokens_in > 0.0).then(|| dollars(spending.dollars))
        }
    }
}

fn state(study: &StudySummary) -> String {
    let progress = study.progress;
    match progress.harness_errors {
        _ if study.paused => "paused".into(),
        _ if study.running => "running".into(),
        _ if progress.done == progress.planned => "complete".into(),
        0 => "incomplete".into(),
        errors => format!("incomplete, {}", counted(errors, "harness error")),
    }
}

pub fn patterns(json: bool) -> Result<()> {
    let patterns = lurelab_api::patterns();
    if json {
        return output::json_lines(patterns);
    }
    let mut rows = vec![["Pattern", "Class", "Aliases", "Title"].map(String::from).to_vec()];
    rows.extend(
        patterns.into_iter().map(|it| vec![it.id, it.class, it.aliases.join(", "), it.title]),
    );
    let mut page = Page::default();
    page.table(&rows);
    page.print()
}
