//! `map`: all that is done with a site's map once it is there.

use std::path::PathBuf;

use lurelab_api::explore::{Goal, Output};
use lurelab_api::study::find_agent;
use lurelab_api::{Error, MapEdit, Result, Workspace, save_text, short_id};

use crate::explore::progress;
use crate::output::{self, Page};

pub const HELP: &str = "\
`lurelab explore` makes a map. A STATE is its number in `map show`, its title, or a part of that. \
A map's episodes are a study's: `lurelab episodes MAP` lists them, and `lurelab study` stops, renames \
or deletes it.

Examples:
  lurelab map show shop-map
  lurelab map export shop-map -o map.pdf
  lurelab map task shop-map Checkout -o checkout.yaml
  lurelab map tests shop-map -o shop.spec.ts
  lurelab map compare plain maze";

#[derive(clap::Subcommand)]
pub enum Command {
    /// List the workspace's maps
    List {
        /// Print JSON Lines
        #[arg(long)]
        json: bool,
    },
    /// List a map's states, or show one with its path, pages and actions
    Show {
        map: String,
        state: Option<String>,
        /// Print the whole map as one JSON object
        #[arg(long, conflicts_with = "state")]
        json: bool,
    },
    /// Save a map as .svg, .pdf, .png, .dot or .json
    Export {
        map: String,
        #[arg(short, long, value_name = "FILE")]
        output: PathBuf,
        /// dot, json or jsonsimple, whatever the extension
        #[arg(long)]
        format: Option<Output>,
    },
    /// Give a state another title
    Rename { map: String, state: String, title: String },
    /// Make two states one, which keeps the first one's title
    Merge { map: String, kept: String, gone: String },
    /// Make a new state of some of a state's pages
    Split {
        map: String,
        state: String,
        /// Their numbers in `map show MAP STATE`
        #[arg(required = true)]
        pages: Vec<u32>,
    },
    /// Turn a path into a study: a task with a check, and a script that does it
    Task(PathArgs),
    /// Turn a path, or with none the whole map, into Playwright tests
    Tests(PathArgs),
    /// Have a model suggest test cases, which `map tests` then includes
    Suggest {
        map: String,
        /// A preset, a saved agent, or a YAML file holding one
        #[arg(long, value_name = "NAME")]
        agent: String,
    },
    /// Say what changed between two maps of a site, and how many steps each goal takes
    Compare {
        before: String,
        after: String,
        /// Print one JSON object
        #[arg(long)]
        json: bool,
    },
    /// Split the titles confirmed with `explore -t` into lines for fine-tuning: 75% and 25%
    Ft {
        train: PathBuf,
        test: PathBuf,
        /// Read this titles.jsonl, such as AI Web Explorer's, in place of the workspace's
        #[arg(long, value_name = "FILE")]
        from: Option<PathBuf>,
    },
}

#[derive(clap::Args)]
pub struct PathArgs {
    map: String,
    /// The states that the path goes through, in order
    #[arg(value_name = "STATE")]
    through: Vec<String>,
    /// End with this action, by its number in `map show MAP STATE`
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..))]
    edge: Option<u32>,
    /// Where to save it [default: print it]
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
}

impl PathArgs {
    fn goal(&self) -> Option<Goal> {
        let goal = Goal { through: self.through.clone(), edge: self.edge.map(|it| it - 1) };
        Some(goal).filter(|it| *it != Goal::default())
    }

    fn deliver(&self, text: &str) -> Result<()> {
        if let Some(path) = &self.output {
            return save_text(path, text)
                .map(|()| output::note(&format!("Saved {}", path.display())));
        }
        let mut page = Page::default();
        text.lines().for_each(|line| page.line(line));
        page.print()
    }
}

pub async fn perform(workspace: &Workspace, command: Command) -> Result<()> {
    match command {
        Command::List { json: true } => output::json_lines(workspace.maps()?),
        Command::List { .. } => list(workspace),
        Command::Show { map, json: true, .. } => output::json_lines([workspace.map(&map)?.view()]),
        Command::Show { map, state: None, .. } => show(workspace, &map),
        Command::Show { map, state: Some(state), .. } => show_state(workspace, &map, state),
        Command::Export { map, output, format } => {
            workspace.export_map(&map, &output, format)?;
            output::note(&format!("Saved {}", output.display()));
            Ok(())
        }
        Command::Rename { map, state, title } => {
            edit(workspace, &map, MapEdit::Rename { state, title })
        }
        Command::Merge { map, kept, gone } => edit(workspace, &map, MapEdit::Merge { kept, gone }),
        Command::Split { map, state, pages } => {
            edit(workspace, &map, MapEdit::Split { state, pages })
        }
        Command::Task(args) => {
            let goal = args.goal().ok_or_else(|| {
                Error::bad_input("name a STATE, or an --edge, for the task to end at")
            })?;
            let folder = args.output.as_deref().and_then(|it| it.parent()).unwrap_or(".".as_ref());
            args.deliver(&workspace.map_task(&args.map, &goal)?.moved_to(folder).study.to_yaml())
        }
        Command::Tests(args) => {
            args.deliver(&workspace.map_tests(&args.map, args.goal().as_slice())?)
        }
        Command::Suggest { map, agent } => suggest(workspace, &map, &agent).await,
        Command::Compare { before, after, json: true } => {
            output::json_lines([workspace.compare_maps(&before, &after)?])
        }
        Command::Compare { before, after, .. } => compare(workspace, before, after),
        Command::Ft { train, test, from } => {
            let [trained, tested] = workspace.export_titles(from.as_deref(), [&train, &test])?;
            output::note(&format!(
                "Saved {trained} to {} and {tested} to {}",
                train.display(),
                test.display()
            ));
            Ok(())
        }
    }
}

fn edit(workspace: &Workspace, map: &str, edit: MapEdit) -> Result<()> {
    workspace.edit_map(map, edit)?;
    show(workspace, map)
}

fn list(workspace: &Workspace) -> Result<()> {
    let maps = workspace.maps()?;
    if maps.is_empty() {
        output::note("There are no maps yet: `lurelab explore SITE` makes one.");
        return Ok(());
    }
    let mut rows =
        vec![["Map", "Site", "Condition", "Explorer", "Progress"].map(String::from).to_vec()];
    rows.extend(maps.into_iter().map(|it| {
        let progress = progress(&it.summary) + if it.running { " Running." } else { "" };
        let explorer = it.summary.agent.unwrap_or("systematic (scripted)".into());
        vec![it.name, it.summary.site, it.summary.condition.unwrap_or_default(), explorer, progress]
    }));
    let mut page = Page::default();
    page.table(&rows);
    page.print()
}

fn steps(count: Option<u32>) -> String {
    count.map_or("-".into(), |it| it.to_string())
}

fn show(workspace: &Workspace, name: &str) -> Result<()> {
    let (map, mut page) = (workspace.map(name)?.view(), Page::default());
    let mut rows = vec![["", "State", "Steps", "Address"].map(String::from).to_vec()];
    rows.extend(
        (1..).zip(&map.states).map(|(n, it)| {
            vec![format!("{n}"), it.title.clone(), steps(it.steps), it.shape.clone()]
        }),
    );
    page.table(&rows);
    page.line("");
    page.line(&progress(&map.summary));
    map.notes.iter().for_each(|note| page.line(note));
    page.print()
}

fn show_state(workspace: &Workspace, name: &str, state: String) -> Result<()> {
    let (map, mut page) = (workspace.map(name)?, Page::default());
    let (at, view) = (map.find_state(&state)?, map.view());
    let shown = &view.states[at];
    page.heading(&format!("{}  {}", at + 1, shown.title));
    shown.purpose.iter().for_each(|purpose| page.line(purpose));
    let lead = |edge: usize| {
        format!("{} → {}", view.edges[edge].action, view.states[view.edges[edge].to as usize].title)
    };
    let path = map.path_view(&Goal { through: vec![state], edge: None });
    let path = path.map_or(vec!["None holds.".into()], |it| {
        Vec::from_iter(it.edges.iter().map(|it| lead(*it as usize)))
    });
    let pages =
        (1..).zip(&shown.pages).map(|(n, it)| format!("{n:>3}  {}  {}", it.address, it.heading));
    let edges = view.edges.iter().enumerate().filter(|(_, edge)| edge.from as usize == at).map(
        |(n, edge)| {
            let seen = edge
                .seen
                .as_ref()
                .map(|it| format!("  (episode {}, step {})", short_id(&it.episode), it.step));
            let says = edge.notice.as_ref().map(|it| format!(": {it}")).unwrap_or_default();
            format!("{:>3}  {}{says}{}", n + 1, lead(n), seen.unwrap_or_default())
        },
    );
    let others = shown.other_actions.iter().map(|it| {
        let skipped = it.risk.map(|risk| format!("skipped ({})", risk.word()));
        format!("{}: {}", it.description, skipped.or(it.note.clone()).unwrap_or("not tried".into()))
    });
    for (heading, lines) in [
        ("Shortest path", path),
        ("Pages", pages.collect()),
        ("Edges", edges.collect()),
        ("Other actions", others.collect()),
    ] {
        if !lines.is_empty() {
            page.line("");
            page.heading(heading);
            lines.iter().for_each(|line| page.line(&format!("  {line}")));
        }
    }
    page.print()
}

async fn suggest(workspace: &Workspace, map: &str, agent: &str) -> Result<()> {
    let (cases, dropped) = workspace.suggest_tests(map, &find_agent(agent)?).await?;
    let mut rows = vec![["Edge", "Case", "The model expects"].map(String::from).to_vec()];
    rows.extend(
        cases
            .into_iter()
            .map(|it| vec![steps(it.goal.edge.map(|it| it + 1)), it.title, it.expects]),
    );
    if dropped > 0 {
        output::warning(&format!(
            "suggestions that repeat another or have no path were dropped: {dropped}"
        ));
    }
    let mut page = Page::default();
    page.table(&rows);
    page.print()
}

fn compare(workspace: &Workspace, before: String, after: String) -> Result<()> {
    let (found, mut page) = (workspace.compare_maps(&before, &after)?, Page::default());
    found.warnings.iter().for_each(|warning| output::warning(warning));
    let changed = found.changed.iter().flat_map(|it| {
        let title = format!("{}{}", it.title, if it.is_rebuilt { " (rebuilt)" } else { "" });
        let signed = |sign: char, controls: &[String]| {
            Vec::from_iter(controls.iter().map(|it| format!("  {sign} {it}")))
        };
        [vec![title], signed('+', &it.gained), signed('-', &it.lost)].concat()
    });
    let changed = changed.collect();
    for (heading, lines) in [
        (format!("Only in {after}"), found.added),
        (format!("Only in {before}"), found.removed),
        ("Changed".into(), changed),
    ] {
        if !lines.is_empty() {
            page.heading(&heading);
            lines.iter().for_each(|line| page.line(&format!("  {line}")));
            page.line("");
        }
    }
    let mut rows = vec![vec![before, after, "Change".into(), "Steps to".into()]];
    rows.extend(found.goals.into_iter().map(|it| {
        let change =
            it.before.zip(it.after).map(|(before, after)| i64::from(after) - i64::from(before));
        let change = change.filter(|it| *it != 0).map(|it| format!("{it:+}")).unwrap_or_default();
        vec![
            steps(it.before),
            steps(it.after),
            change,
            if it.is_outcome { format!("“{}”", it.goal) } else { it.goal },
        ]
    }));
    page.table(&rows);
    page.print()
}
