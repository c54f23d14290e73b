//! `episodes`.

use lurelab_api::trace::{Attempts, EpisodeQuery, OutcomeFilter, SortKey};
use lurelab_api::{EpisodeRow, Excerpt, Result, Workspace, short_id};
use serde::de::{DeserializeOwned, IntoDeserializer, value};

use crate::episodes::outcome;
use crate::output::{self, Page, agent_label, dollars};

pub const HELP: &str = "\
Each cell that has started is listed once: by the attempt that counts, else by the latest.

Examples:
  lurelab episodes demo --agent gullible --outcome deceived
  lurelab episodes demo --search 'warranty \"not needed\"' --sort steps --reverse
  lurelab episodes demo --json | jq 'select(.success == false) | .id'";

#[derive(clap::Args)]
pub struct FindArgs {
    /// The study's name
    study: String,
    /// Only this agent's
    #[arg(long, value_name = "NAME")]
    agent: Option<String>,
    /// Only this condition's
    #[arg(long, value_name = "NAME")]
    condition: Option<String>,
    /// Only this task's
    #[arg(long, value_name = "ID")]
    task: Option<String>,
    /// Only those with this tag
    #[arg(long)]
    tag: Option<String>,
    /// Only those that are succeeded, failed, unscored, deceived, recovered, overridden, noted,
    /// edit_missed, or
    /// of a status such as step_limit; may be repeated
    #[arg(long, value_parser = named::<OutcomeFilter>)]
    outcome: Vec<OutcomeFilter>,
    /// Only those whose goal, reasoning, targets, answer, errors or note have these words and "phrases"
    #[arg(long, value_name = "TEXT")]
    search: Option<String>,
    /// Sort by agent, task, condition, outcome, seed, steps, seconds, dollars or started
    #[arg(long, value_name = "KEY", value_parser = named::<SortKey>)]
    sort: Option<SortKey>,
    /// Sort from the largest down
    #[arg(long, requires = "sort")]
    reverse: bool,
    /// Every attempt: also those run again by hand, replaced, or of an earlier design
    #[arg(long)]
    all: bool,
    /// Print JSON Lines
    #[arg(long)]
    json: bool,
}

pub fn named<T: DeserializeOwned>(name: &str) -> Result<T, String> {
    let name = name.trim().to_lowercase().replace('-', "_");
    let parsed: Result<T, value::Error> = T::deserialize(name.as_str().into_deserializer());
    parsed.map_err(|error| error.to_string().replace("unknown variant", "there is no"))
}

pub fn list(workspace: &Workspace, args: FindArgs) -> Result<()> {
    let FindArgs { study, agent, condition, task, tag, sort, .. } = args;
    let query = EpisodeQuery {
        attempts: if args.all { Attempts::All } else { Attempts::Standing },
        search: args.search.unwrap_or_default(),
        outcomes: args.outcome,
        descending: args.reverse,
        ids: None,
        agent,
        task,
        condition,
        tag,
        sort,
    };
    workspace.check_query(&study, &query)?;
    let mut rows = workspace.find_episodes(&study, &query, 0..usize::MAX)?.rows;
    if args.json {
        return output::json_lines(rows.iter().map(|row| &row.episode));
    }
    if rows.is_empty() {
        let is_filtered = query != EpisodeQuery::default();
        output::note(if is_filtered {
            "No episode matches."
        } else {
            "No episode has started yet."
        });
        return Ok(());
    }
    if sort.is_none() {
        rows.sort_by_cached_key(|EpisodeRow { episode: it, .. }| {
            (it.agent.clone(), it.task.clone(), it.condition.clone(), it.repeat)
        });
    }
    print(&rows)
}

fn print(rows: &[EpisodeRow]) -> Result<()> {
    let has_costs = rows.iter().any(|row| row.episode.tokens_in > 0);
    let heading_if = |shown: bool, heading| if shown { heading } else { "" };
    let heading = [
        "Episode",
        "Agent",
        "Task",
        "Condition",
        "Repeat",
        "Steps",
        heading_if(has_costs, "Cost"),
        "Outcome",
        heading_if(rows.iter().any(|row| !row.episode.tags.is_empty()), "Tags"),
        heading_if(rows.iter().any(|row| row.excerpt.is_some()), "Found in"),
    ];
    let mut table = vec![heading.map(String::from).to_vec()];
    table.extend(rows.iter().map(|EpisodeRow { episode, excerpt }| {
        let cost = || episode.dollars.map_or("unknown".into(), dollars);
        let found = |Excerpt { place, before, found, after, .. }: &Excerpt| {
            format!("{place}: {before}{found}{}", after.chars().take(40).collect::<String>())
        };
        vec![
            short_id(&episode.id).to_owned(),
            agent_label(&episode.agent, episode.scripted),
            episode.task.clone(),
            episode.condition.clone(),
            format!("{:>6}", episode.repeat),
            format!("{:>5}", episode.step_count),
            if has_costs { cost() } else { String::new() },
            outcome(episode),
            episode.tags.join(", "),
            excerpt.as_ref().map(found).unwrap_or_default(),
        ]
    }));
    let mut page = Page::default();
    page.table(&table);
    page.print()
}
