//! MP4 and GIF: a frame for each step, drawn here and encoded by ffmpeg.

use std::ffi::OsString;
use std::io::Write;
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};

use ffmpeg_sidecar::command::FfmpegCommand;
use lurelab_analysis::drawing::{self, Anchor, Canvas, Font, MARK, Rect};
use lurelab_process::find_program;

use crate::error::Result;
use crate::storyboard::{INK, MUTED};
use crate::{MediaError, Storyboard};

const MARGIN: f32 = 20.0;
const HEADER: f32 = 62.0;
const CAPTION: f32 = 96.0;
const FOOTER: f32 = 44.0;
/// Wider ones get too large to put in a slide or an issue.
const WIDEST_GIF: f32 = 1440.0;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum VideoFormat {
    Mp4,
    Gif,
}

/// The program that `LURELAB_FFMPEG` names, else the one on the `PATH`.
pub fn find_ffmpeg() -> Result<PathBuf> {
    if let Some(named) = std::env::var_os("LURELAB_FFMPEG").filter(|name| !name.is_empty()) {
        return find_program(&named).ok_or_else(|| {
            MediaError::Failed(format!(
                "LURELAB_FFMPEG names {}, which is no program",
                named.display()
            ))
        });
    }
    find_program("ffmpeg").ok_or_else(|| {
        let how = match std::env::consts::OS {
            "macos" => "`brew install ffmpeg`",
            "windows" => "`winget install Gyan.FFmpeg`",
            _ => "`sudo apt install ffmpeg`, or your system's like of it",
        };
        MediaError::Failed(format!(
            "videos need ffmpeg, which was not found: install it with {how}, or name it in \
             LURELAB_FFMPEG"
        ))
    })
}

/// Shows each step for `seconds`, and the end for twice that. `on_frame` is told how many frames
/// are done, of how many, and may break off.
pub fn write_video(
    board: &Storyboard,
    (format, seconds): (VideoFormat, f64),
    path: &Path,
    mut on_frame: impl FnMut(usize, usize) -> ControlFlow<()>,
) -> Result<()> {
    let layout = Layout::of(board);
    let scale = if format == VideoFormat::Gif { (WIDEST_GIF / layout.width).min(1.0) } else { 1.0 };
    // H.264 takes only even sizes.
    let even = |length: f32| (length * scale / 2.0).ceil() as u32 * 2;
    let size = (even(layout.width), even(layout.height));

    let mut command = encoder(format, size, seconds, path)?;
    let started = command.spawn();
    let mut ffmpeg =
        started.map_err(|it| MediaError::Failed(format!("ffmpeg did not start: {it}")))?;
    let mut input = ffmpeg.take_stdin().expect("its input is a pipe");
    let events = ffmpeg.iter().map_err(MediaError::failed)?;
    let listener = std::thread::spawn(move || events.filter_errors().collect::<Vec<_>>());

    let mut feed = || {
        for (done, row) in board.rows.iter().enumerate() {
            if on_frame(done, board.rows.len()).is_break() {
                return Err(MediaError::Cancelled);
            }
            let svg = layout.draw(board, *row)?;
            let pixels = drawing::pixels(&svg, size, scale).map_err(MediaError::failed)?;
            let times = if done + 1 == board.rows.len() { 2 } else { 1 };
            // If it stops reading, its exit status tells why.
            if (0..times).try_for_each(|_| input.write_all(&pixels)).is_err() {
                break;
            }
        }
        Ok(())
    };
    let fed = feed();
    drop(input);
    if fed.is_err() {
        let _ = ffmpeg.kill();
    }
    let (errors, status) = (listener.join().unwrap_or_default(), ffmpeg.wait());
    fed?;
    match status.map_err(MediaError::failed)? {
        status if status.success() => Ok(()),
        status => {
            Err(MediaError::Failed(format!("ffmpeg failed ({status}): {}", errors.join("; "))))
        }
    }
}

fn encoder(
    format: VideoFormat,
    (width, height): (u32, u32),
    seconds: f64,
    path: &Path,
) -> Result<FfmpegCommand> {
    let encoding = match format {
        VideoFormat::Mp4 => {
            "-vf scale=out_color_matrix=bt709,format=yuv420p,fps=10 -colorspace bt709 -c:v h264 \
             -preset veryfast -crf 20 -movflags +faststart -f mp4"
        }
        VideoFormat::Gif => {
            "-vf split[a][b];[a]palettegen=stats_mode=single[p];[b][p]paletteuse=new=1:dither=none \
             -f gif"
        }
    };
    // Without the prefix, a name with a colon in it would be taken for a protocol.
    let mut output = OsString::from("file:");
    output.push(path);
    let mut command = FfmpegCommand::new_with_path(find_ffmpeg()?);
    command.hide_banner().overwrite().format("rawvideo").pix_fmt("rgba").size(width, height);
    command.args(["-framerate", &format!("1000/{:.0}", seconds * 1000.0)]).input("-");
    command.args(encoding.split_whitespace()).args(["-metadata", &format!("comment={MARK}")]);
    command.arg(output);
    Ok(command)
}

/// One episode fills the frame, two stand side by side, and more make a grid.
struct Layout {
    columns: usize,
    page: (f32, f32),
    width: f32,
    height: f32,
}

impl Layout {
    fn of(board: &Storyboard) -> Self {
        let episodes = board.comparison.episodes.len();
        let (columns, aspect) = (episodes.min(2), board.aspect());
        let page_width: f32 = if columns == 1 && aspect < 1.0 { 1280.0 } else { 930.0 };
        let page = (page_width, (page_width * aspect).round());
        let width = MARGIN + columns as f32 * (page.0 + MARGIN);
        let height = MARGIN + episodes.div_ceil(2) as f32 * (HEADER + page.1 + CAPTION) + FOOTER;
        Self { columns, page, width, height }
    }

    fn draw(&self, board: &Storyboard, row: usize) -> Result<String> {
        let ((width, height), mut canvas) = (self.page, Canvas::default());
        let font = |size, bold, colour| Font { size, bold, colour };
        for episode in 0..board.comparison.episodes.len() {
            let x = MARGIN + (episode % self.columns) as f32 * (width + MARGIN);
            let top = MARGIN + (episode / self.columns) as f32 * (HEADER + height + CAPTION);
            let y = canvas.paragraph(x, top, &board.title(episode, font(22.0, true, INK), width));
            let goal = &board.episode(episode).goal;
            canvas.paragraph(x, y + 2.0, &font(18.0, false, MUTED).fit(goal, width, 1));
            let area = Rect { x, y: top + HEADER, width, height };
            board.draw_page(&mut canvas, (row, episode), area, 4.0)?;

            let mut remarks = board.remarks(row, episode).into_iter();
            let (caption, colour) = remarks.next().unwrap_or((String::new(), INK));
            let caption = font(22.0, false, colour).fit(&caption, width, 2);
            let (y, mut left) = (canvas.paragraph(x, area.y + height + 10.0, &caption) + 2.0, x);
            let share = width / remarks.len().clamp(1, 3) as f32;
            for (words, colour) in remarks.take(3) {
                let remark = font(18.0, false, colour).fit(&words, share - MARGIN, 1);
                canvas.paragraph(left, y, &remark);
                left += remark.width() + MARGIN / 2.0;
            }
        }
        let (heading, colour) = board.heading(row, true);
        let top = self.height - FOOTER;
        canvas.text(
            self.width / 2.0,
            top + 4.0,
            Anchor::Middle,
            font(20.0, true, colour),
            &heading,
        );
        let played = (row + 1) as f32 / (board.comparison.alignment.rows.len() + 1) as f32;
        let bar = Rect { x: 0.0, y: self.height - 6.0, width: self.width * played, height: 6.0 };
        canvas.rect(bar, colour);
        Ok(canvas.finish(self.width, self.height, &heading))
    }
}
