//! `annotate`.

use clap::builder::BoolishValueParser;
use lurelab_api::trace::UserVerdict;
use lurelab_api::{AnnotationEdit, Error, Result, Workspace, short_id};

use crate::episodes::outcome;
use crate::output;

pub const HELP: &str = "\
A verdict takes the place of the score in every rate, and the report counts such episodes as \
overridden. The score itself is kept, and --clear-verdict brings it back.

Examples:
  lurelab annotate 3f9c21ab --tag loop --note 'Never scrolls to the price.'
  lurelab annotate 3f9c21ab --success yes --reason 'The answer is right, in euros.'
  lurelab annotate 3f9c21ab --not-deceived shop.warranty";

#[derive(clap::Args)]
#[command(group = clap::ArgGroup::new("change").required(true).multiple(true))]
pub struct AnnotateArgs {
    /// Each episode's id, or its first few characters
    #[arg(required = true, value_name = "EPISODE")]
    episodes: Vec<String>,
    /// Add a tag; may be repeated
    #[arg(long, group = "change")]
    tag: Vec<String>,
    /// Remove a tag; may be repeated
    #[arg(long, value_name = "TAG", group = "change")]
    untag: Vec<String>,
    /// Replace the note; an empty one removes it
    #[arg(long, value_name = "TEXT", group = "change", allow_hyphen_values = true)]
    note: Option<String>,
    /// Your verdict on success
    #[arg(long, value_name = "yes|no", value_parser = BoolishValueParser::new(), hide_possible_values = true, group = "change")]
    success: Option<bool>,
    /// Your verdict that this pattern deceived the agent; may be repeated
    #[arg(long, value_name = "PATTERN", group = "change")]
    deceived: Vec<String>,
    /// Your verdict that it did not; may be repeated
    #[arg(long, value_name = "PATTERN", group = "change")]
    not_deceived: Vec<String>,
    /// The reason for the verdict
    #[arg(long, value_name = "TEXT", group = "change", allow_hyphen_values = true)]
    reason: Option<String>,
    /// Remove the verdict
    #[arg(long, group = "change", conflicts_with_all = ["success", "deceived", "not_deceived", "reason"])]
    clear_verdict: bool,
}

pub fn annotate(workspace: &Workspace, args: AnnotateArgs) -> Result<()> {
    if let Some(pattern) = args.deceived.iter().find(|it| args.not_deceived.contains(it)) {
        return Err(Error::bad_input(format!("`{pattern}` is given as deceiving and as not")));
    }
    // A mistyped id is found before anything changes.
    let episodes = args.episodes.iter().map(|id| workspace.episode(id));
    for episode in episodes.collect::<Result<Vec<_>>>()? {
        let kept = episode.verdict.clone().filter(|_| !args.clear_verdict).unwrap_or_default();
        let verdict = args.amended(kept);
        if verdict.success.is_none() && verdict.deceived.is_empty() && args.reason.is_some() {
            return Err(Error::bad_input(
                "--reason needs a verdict: --success, --deceived or --not-deceived",
            ));
        }
        let edit = AnnotationEdit {
            add_tags: args.tag.clone(),
            remove_tags: args.untag.clone(),
            note: args.note.clone(),
            verdict: Some(verdict).filter(|it| Some(it) != episode.verdict.as_ref()),
        };
        let episode = workspace.annotate(&episode.id, edit)?;
        let tags: String = episode.tags.iter().map(|tag| format!(" [{tag}]")).collect();
        output::note(&format!("{}: {}{tags}", short_id(&episode.id), outcome(&episode)));
    }
    Ok(())
}

impl AnnotateArgs {
    fn amended(&self, mut verdict: UserVerdict) -> UserVerdict {
        verdict.success = self.success.or(verdict.success);
        verdict.reason = self.reason.clone().or(verdict.reason);
        for (patterns, deceived) in [(&self.deceived, true), (&self.not_deceived, false)] {
            verdict.deceived.extend(patterns.iter().map(|id| (id.clone(), deceived)));
        }
        verdict
    }
}
