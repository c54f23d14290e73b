//! `video`, `filmstrip` and `share`.

use std::path::PathBuf;
use std::sync::Arc;

use indicatif::{ProgressBar, ProgressStyle};
use lurelab_api::{ExportProgress, ExportWatch, Medium, Result, Workspace};

use crate::compare::Chosen;
use crate::output;
use crate::run::cancelled_by_signal;

pub const VIDEO_HELP: &str = "\
Up to four episodes play side by side, lined up by step, each step with its caption and its target \
outlined. It needs ffmpeg, on the PATH or in LURELAB_FFMPEG.

Examples:
  lurelab video 3f9c21ab -o episode.mp4
  lurelab video 3f9c21ab --control -o pair.gif --seconds 1.5";

pub const FILMSTRIP_HELP: &str = "\
The figure is seven inches wide, with a row of pages for each of up to four episodes. Steps are \
numbered as `lurelab compare` prints them.

Examples:
  lurelab filmstrip 3f9c21ab --steps 1,3-4,end -o steps.pdf
  lurelab filmstrip 3f9c21ab --control -o divergence.png";

pub const SHARE_HELP: &str = "\
The file holds the window's replay and up to 50 episodes: their pages, screenshots, reasoning and \
model calls, but not your tags and notes. It opens in any current browser and makes no request.

Example:
  lurelab share 3f9c21ab 77d0e5c2 -o replay.html";

#[derive(clap::Args)]
pub struct ExportArgs {
    #[command(flatten)]
    chosen: Chosen,
    /// The file, whose extension picks the format
    #[arg(short, long, value_name = "FILE")]
    output: PathBuf,
}

pub async fn export(workspace: &Workspace, args: ExportArgs, medium: Medium) -> Result<()> {
    let ids = args.chosen.ids(workspace)?;
    let style = ProgressStyle::with_template("{bar:28.cyan/dim} {percent}%");
    let style = style.expect("the template is valid").progress_chars("━╸─");
    let bar = ProgressBar::new(1).with_style(style);
    let shown = bar.clone();
    let on_progress = Arc::new(move |ExportProgress { done, total }| {
        shown.set_length(total.into());
        shown.set_position(done.into());
    });
    let watch = ExportWatch { on_progress, cancel: cancelled_by_signal() };
    let exported = workspace.export_episodes(&ids, medium, &args.output, watch).await;
    bar.finish_and_clear();
    exported.map(|()| output::note(&format!("Wrote {}", args.output.display())))
}
