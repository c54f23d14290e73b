//! `compare`, and `again`, which ends in one.

use lurelab_api::media::{ComparedEpisode, Comparison, PartingCause, shortened};
use lurelab_api::trace::now_ms;
use lurelab_api::{Result, Workspace, short_id};
use serde_json::json;

use crate::episodes::outcome;
use crate::output::{self, Page, agent_label};
use crate::run::{execute, verdict};

pub const HELP: &str = "\
Steps are lined up as in a diff. * marks the first divergence, and ! each later difference. The \
numbers on the left are those that `filmstrip --steps` takes.

Examples:
  lurelab compare 3f9c21ab 77d0e5c2
  lurelab compare 3f9c21ab --control";

pub const AGAIN_HELP: &str = "\
The new episode counts in no rate, and `episodes --all` lists it. What it costs counts toward the \
study's limits.dollars. It is printed beside the first, or with --json as `show --json` prints it.";

const WIDEST_COLUMN: usize = 72;

#[derive(clap::Args)]
pub struct Chosen {
    /// Each episode's id, or its first few characters
    #[arg(required = true, value_name = "EPISODE")]
    episodes: Vec<String>,
    /// Add the first episode's twin: the same agent, task and repeat under the control
    #[arg(long)]
    control: bool,
}

impl Chosen {
    pub fn ids(mut self, workspace: &Workspace) -> Result<Vec<String>> {
        if self.control {
            self.episodes.push(workspace.control_twin(&self.episodes[0])?);
        }
        Ok(self.episodes)
    }
}

pub fn compare(workspace: &Workspace, chosen: Chosen, json: bool) -> Result<()> {
    let comparison = workspace.compare(&chosen.ids(workspace)?)?;
    if !json {
        return print(&comparison);
    }
    let Comparison { episodes, alignment } = comparison;
    let rows = alignment.rows.iter().map(|row| {
        let numbers: Vec<_> = row.steps.iter().map(|step| step.map(|index| index + 1)).collect();
        json!({"steps": numbers, "differs": row.differs})
    });
    output::json_lines([json!({
        "episodes": episodes.iter().map(|it| &it.detail.episode.id).collect::<Vec<_>>(),
        "rows": rows.collect::<Vec<_>>(),
        "divergence": alignment.parting.map(|it| json!({"row": it.row + 1, "by": it.by})),
    })])
}

pub async fn again(workspace: &Workspace, id: String, json: bool) -> Result<()> {
    let (plan, since) = (workspace.plan_again(&id)?, now_ms());
    let summary = execute(workspace, &plan, Some(1), None).await?;
    match workspace.ran_again(&plan, since)? {
        Some(new) if json => output::json_lines([workspace.show(&new)?])?,
        Some(new) => print(&workspace.compare(&[id, new])?)?,
        None => {}
    }
    verdict(&summary)
}

fn print(Comparison { episodes, alignment }: &Comparison) -> Result<()> {
    let width = match console::Term::stdout().size_checked() {
        Some((_, columns)) => (usize::from(columns).saturating_sub(8) / episodes.len()).max(22) - 2,
        None => WIDEST_COLUMN,
    };
    let line = |start: String, text: &dyn Fn(usize, &ComparedEpisode) -> String| {
        let fields =
            episodes.iter().enumerate().map(|(place, it)| text(place, it).replace('\n', " "));
        let fields = fields.map(|field| console::truncate_str(&field, width, "…").into_owned());
        std::iter::once(start).chain(fields).collect::<Vec<_>>()
    };
    let mut table = vec![line(String::new(), &|_, ComparedEpisode { detail, .. }| {
        let episode = &detail.episode;
        let agent = agent_label(&shortened(&episode.agent, width / 3), episode.scripted);
        format!("{} {agent}, {}", short_id(&episode.id), episode.condition)
    })];
    for (row, at) in alignment.rows.iter().zip(0..) {
        let is_first = alignment.parting.is_some_and(|parting| parting.row == at);
        let mark = if is_first {
            '*'
        } else if row.differs {
            '!'
        } else {
            ' '
        };
        table.push(line(format!("{mark} {:>3}", at + 1), &|place, it| match row.steps[place] {
            None => "-".into(),
            Some(step) if it.detail.steps[step as usize].error.is_some() => {
                format!("(failed) {}", it.captions[step as usize])
            }
            Some(step) => it.captions[step as usize].clone(),
        }));
    }
    table.push(line("  end".into(), &|_, it| outcome(&it.detail.episode)));
    let mut page = Page::default();
    page.table(&table);
    if episodes.len() > 1 {
        page.line("");
        page.line(&match alignment.parting.map(|it| (it.by, it.row + 1)) {
            Some((PartingCause::Action, row)) => {
                format!("They first act differently at step {row}.")
            }
            Some((PartingCause::Page, row)) => {
                format!("They act alike. Their pages first differ at step {row}.")
            }
            None if episodes.iter().any(|it| !it.detail.episode.status.is_valid()) => {
                "They see the same pages, and act alike, as far as all got.".into()
            }
            None => "They see the same pages, and act alike.".into(),
        });
    }
    page.print()
}
