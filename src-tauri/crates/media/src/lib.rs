//! Comparisons of episodes, and their videos, filmstrips and self-contained replays.
//!
//! All of it is made from the record. Start at [`Comparison`].

mod align;
mod archive;
mod comparison;
mod error;
mod filmstrip;
mod recording;
mod share;
mod storyboard;
mod thumbnail;
mod video;

pub use align::{Alignment, Parting, PartingCause, Row};
pub use archive::Archive;
pub use comparison::{ComparedEpisode, Comparison, MOST_COMPARED};
pub use error::MediaError;
pub use filmstrip::{draw_filmstrip, pick_rows};
pub use recording::{RecordedAsset, RecordedPage, Recording};
pub use share::{MOST_SHARED, VIEWER_SCRIPT, VIEWER_STYLE, share_page};
pub use storyboard::{Picture, Shot, Storyboard, shortened};
pub use thumbnail::thumbnail;
pub use video::{VideoFormat, find_ffmpeg, write_video};
