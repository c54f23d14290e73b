//! Episodes as a video, a filmstrip or a self-contained replay.

use std::io::ErrorKind;
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use lurelab_analysis::drawing;
use lurelab_media::{self as media, MediaError, Storyboard, VideoFormat};
use lurelab_study::unknown_name;
use serde::{Deserialize, Serialize};
use specta::Type;
use tokio_util::sync::CancellationToken;

use crate::stills::Stills;
use crate::{Error, Result, Workspace};

/// 480 dpi, since the pages in a filmstrip are small.
const FILMSTRIP_SCALE: f32 = 5.0;

/// What to make. The file's extension picks the format.
#[derive(Debug, Clone, PartialEq, Deserialize, Type)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum Medium {
    /// `seconds` is how long each step shows.
    Video {
        seconds: f64,
    },
    /// `steps` is a list such as `1,3-5,end`.
    Filmstrip {
        steps: Option<String>,
        columns: u32,
    },
    Share,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Type)]
pub struct ExportProgress {
    pub done: u32,
    /// 0 until it is known.
    pub total: u32,
}

/// Is told of progress, and can cancel.
#[derive(Clone)]
pub struct ExportWatch {
    pub on_progress: Arc<dyn Fn(ExportProgress) + Send + Sync>,
    pub cancel: CancellationToken,
}

impl ExportWatch {
    fn report(&self, done: usize, total: usize) -> ControlFlow<()> {
        (self.on_progress)(ExportProgress { done: done as u32, total: total as u32 });
        if self.cancel.is_cancelled() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    }
}

impl Medium {
    /// The path's extension, once all that can be known to fail beforehand has been ruled out.
    pub(crate) fn check(&self, path: &Path) -> Result<String> {
        let known: &[&str] = match self {
            Self::Video { .. } => &["mp4", "gif"],
            Self::Filmstrip { .. } => &["pdf", "png", "svg"],
            Self::Share => &["html", "htm"],
        };
        let extension = extension_of(path, known)?;
        if path.is_dir() {
            return Err(Error::bad_input(format!("{} is a folder", path.display())));
        }
        if let Self::Video { seconds } = self {
            if !(0.2..=60.0).contains(seconds) {
                return Err(Error::bad_input("a step shows for 0.2 to 60 seconds"));
            }
            media::find_ffmpeg()?;
        }
        Ok(extension)
    }
}

pub(crate) fn extension_of(path: &Path, known: &[&str]) -> Result<String> {
    let problem = match path.extension().map(|it| it.to_string_lossy().to_lowercase()) {
        Some(given) if known.contains(&given.as_str()) => return Ok(given),
        Some(given) => unknown_name("extension", &given, known),
        None => format!("the name needs one of the extensions {}", known.join(", ")),
    };
    Err(Error::bad_input(format!("{}: {problem}", path.display())))
}

impl Workspace {
    /// Writes the file, creating folders as needed. One that is there stays until the new one is whole.
    pub async fn export_episodes(
        &self,
        ids: &[String],
        medium: Medium,
        path: &Path,
        watch: ExportWatch,
    ) -> Result<()> {
        let (extension, store) = (medium.check(path)?, self.store_to_read()?);
        let path = path.to_owned();
        let list = match &medium {
            Medium::Share => {
                let details = self.details(ids)?;
                let page =
                    move || write_export(&path, media::share_page(&store, details)?.as_bytes());
                return tokio::task::spawn_blocking(page).await.map_err(Error::other)?;
            }
            Medium::Filmstrip { steps, .. } => Some(steps.as_deref()),
            Medium::Video { .. } => None,
        };
        let comparison = self.compare(ids)?;
        let rows = match list {
            Some(list) => media::pick_rows(&comparison.alignment, list)?,
            None => (0..=comparison.alignment.rows.len()).collect(),
        };
        let frames = if list.is_some() { 1 } else { rows.len() };
        let mut board = Storyboard::new(&store, comparison, rows)?;
        let drawn = board.to_draw().len();
        let mut stills = Stills::new(self.clone());
        let filled = fill(&mut board, &mut stills, |done| watch.report(done, drawn + frames)).await;
        stills.close().await;
        filled?;

        let write = move || match medium {
            Medium::Video { seconds } => replace_whole(&path, |draft| {
                let format = if extension == "gif" { VideoFormat::Gif } else { VideoFormat::Mp4 };
                let on_frame = |done, total| watch.report(drawn + done, drawn + total);
                Ok(media::write_video(&board, (format, seconds), draft, on_frame)?)
            }),
            Medium::Filmstrip { columns, .. } => {
                let svg = media::draw_filmstrip(&board, columns as usize)?;
                let bytes = match extension.as_str() {
                    "pdf" => drawing::pdf(&svg),
                    "png" => drawing::png(&svg, FILMSTRIP_SCALE),
                    _ => Ok(svg.into_bytes()),
                };
                write_export(&path, &bytes.map_err(Error::other)?)
            }
            Medium::Share => unreachable!("it has no storyboard"),
        };
        tokio::task::spawn_blocking(write).await.map_err(Error::other)?
    }
}

/// Draws from the recording the pages that screenshots do not give.
async fn fill(
    board: &mut Storyboard,
    stills: &mut Stills,
    report: impl Fn(usize) -> ControlFlow<()>,
) -> Result<()> {
    let mut opened = None;
    for (done, shot) in board.to_draw().into_iter().enumerate() {
        if report(done).is_break() {
            return Err(MediaError::Cancelled.into());
        }
        let Some(page) = board.recordings[shot.episode].pages.first() else { continue };
        let drawing = async {
            if opened != Some(shot.episode) {
                stills.open(board.comparison.episodes[shot.episode].detail.clone(), page).await?;
                opened = Some(shot.episode);
            }
            stills.picture(shot.step).await
        };
        match drawing.await {
            Ok(picture) => board.pictures.extend(picture.map(|picture| (shot, picture))),
            // Without a browser, a screenshot will do.
            Err(_) if board.pictures.contains_key(&shot) => {}
            Err(cause) => {
                let lack =
                    "an episode without screenshots is drawn from its recording, which failed";
                return Err(Error::other(format!("{lack}: {cause}")));
            }
        }
    }
    Ok(())
}

pub(crate) fn write_export(path: &Path, bytes: &[u8]) -> Result<()> {
    replace_whole(path, |draft| std::fs::write(draft, bytes).map_err(|it| unwritable(path, it)))
}

/// Has `write` make a draft beside the file, which then takes its place.
pub(crate) fn replace_whole(path: &Path, write: impl FnOnce(&Path) -> Result<()>) -> Result<()> {
    let target = path.canonicalize().unwrap_or_else(|_| path.to_owned());
    let name = target.file_name().unwrap_or_default().to_string_lossy();
    let draft: PathBuf = target.with_file_name(format!(".{name}.{}.part", std::process::id()));
    let made = target.parent().map_or(Ok(()), std::fs::create_dir_all);
    made.and_then(|()| std::fs::write(&draft, "")).map_err(|cause| unwritable(path, cause))?;
    write(&draft)
        .and_then(|()| std::fs::rename(&draft, &target).map_err(|cause| unwritable(path, cause)))
        .inspect_err(|_| drop(std::fs::remove_file(&draft)))
}

pub(crate) fn unwritable(path: &Path, cause: std::io::Error) -> Error {
    let message = format!("cannot write {}: {cause}", path.display());
    match cause.kind() {
        ErrorKind::AlreadyExists
        | ErrorKind::InvalidFilename
        | ErrorKind::IsADirectory
        | ErrorKind::NotADirectory => Error::bad_input(message),
        _ => Error::other(message),
    }
}
