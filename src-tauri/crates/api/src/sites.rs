//! The arena outside a study: served to other tools, and pictured.

use std::fs;
use std::io::ErrorKind;
use std::path::PathBuf;

use lurelab_study::arena::{self, ARENA_VERSION, Door, Pictures, Visits};
use lurelab_study::write_text;

use crate::settings::launch_browser;
use crate::{Error, Result};

/// Serves the arena on loopback until the future is dropped. Port 0 takes a free one.
pub async fn serve_sites(port: u16, on_ready: impl FnOnce(&str) -> Result<()>) -> Result<()> {
    let door = Door::bind(port).await.map_err(|cause| match cause.kind() {
        ErrorKind::AddrInUse => {
            Error::bad_input(format!("port {port} is in use: choose another, or 0 for a free one"))
        }
        ErrorKind::PermissionDenied => {
            Error::bad_input(format!("this account may not use port {port}: choose a higher one"))
        }
        _ => Error::other(format!("cannot listen on port {port}: {cause}")),
    })?;
    let visits = Visits::start().await?;
    on_ready(&door.url())?;
    door.serve(visits).await.map_err(Error::other)
}

/// The pattern's pictures, if this version of the arena has taken them before.
pub fn cached_pictures(pattern: &str) -> Option<Pictures> {
    serde_json::from_slice(&fs::read(cache_file(pattern)?).ok()?).ok()
}

/// Takes the pattern's pictures in the browser of the settings, and caches them.
pub async fn take_pictures(pattern: &str) -> Result<Pictures> {
    let browser = launch_browser().await?;
    let taken = arena::take_pictures(&browser, pattern).await;
    browser.close().await;
    let pictures = taken?;
    // Without a cache they are only taken again next time.
    let _ = cache(pattern, &pictures);
    Ok(pictures)
}

fn cache(pattern: &str, pictures: &Pictures) -> Option<()> {
    let file = cache_file(pattern)?;
    fs::create_dir_all(file.parent()?).ok()?;
    write_text(&file, &serde_json::to_string(pictures).ok()?).ok()
}

/// None for an unknown pattern, whose name could lead anywhere.
fn cache_file(pattern: &str) -> Option<PathBuf> {
    let id = arena::patterns().into_iter().find(|known| known.id == pattern)?.id;
    // A release can restyle a site without raising the arena's version.
    let version = format!("{}-arena-{ARENA_VERSION}", env!("CARGO_PKG_VERSION"));
    Some(dirs::cache_dir()?.join("lurelab").join("pictures").join(version).join(id + ".json"))
}
