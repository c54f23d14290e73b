//! One HTML file that replays episodes in any browser, offline. It holds the window's own viewer.

use base64::prelude::{BASE64_STANDARD, Engine};
use lurelab_analysis::drawing::MARK;
use lurelab_trace::{EpisodeDetail, Workspace};
use sha2::{Digest, Sha256};

use crate::error::Result;
use crate::{Alignment, Archive, MOST_COMPARED, MediaError};

pub const VIEWER_SCRIPT: &str = include_str!("../generated/viewer.js");
pub const VIEWER_STYLE: &str = include_str!("../generated/viewer.css");
pub const MOST_SHARED: usize = 50;

/// Tags and notes are the sender's own, and are left out.
pub fn share_page(store: &Workspace, details: Vec<EpisodeDetail>) -> Result<String> {
    if !(1..=MOST_SHARED).contains(&details.len()) {
        let given = details.len();
        let message = format!("a file holds 1 to {MOST_SHARED} episodes, and {given} were given");
        return Err(MediaError::BadInput(message));
    }
    let mut archive = Archive::default();
    for group in groups(details.len()) {
        let members = || group.iter().map(|at| &details[*at]);
        let ids: Vec<&str> = members().map(|it| &*it.episode.id).collect();
        let steps: Vec<_> = members().map(|it| &it.steps[..]).collect();
        archive.alignments.insert(ids.join(","), Alignment::of(&steps));
    }
    for mut detail in details {
        (detail.episode.tags, detail.episode.note) = (Vec::new(), None);
        for blob in detail.steps.iter().flat_map(|step| step.request.iter().chain(&step.reply)) {
            archive.exchanges.insert(blob.0.clone(), store.exchange_text(blob)?);
        }
        archive.add(store, detail)?;
    }
    // A browser hashes the script with its line ends made plain.
    let script = VIEWER_SCRIPT.replace("\r\n", "\n");
    let hash = BASE64_STANDARD.encode(Sha256::digest(&script));
    Ok(format!(
        r#"<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="generator" content="{MARK}">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; script-src 'sha256-{hash}'; style-src 'unsafe-inline' data: blob:; img-src data: blob:; font-src data: blob:; form-action 'none'; base-uri 'none'">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>Lurelab replay</title>
<style>{VIEWER_STYLE}</style>
<div id="root"><noscript>This replay needs JavaScript.</noscript></div>
<script type="text/plain" id="archive">{}</script>
<script>{script}</script>
</html>
"#,
        archive.packed()?
    ))
}

/// The sets that can be put side by side: any of a few episodes, and any one or two of many.
fn groups(count: usize) -> Vec<Vec<usize>> {
    let largest = if count <= MOST_COMPARED { count } else { 2 };
    let mut groups: Vec<Vec<usize>> = vec![Vec::new()];
    for member in 0..count {
        let with_room = groups.iter().filter(|group| group.len() < largest);
        groups.extend(with_room.map(|group| [&group[..], &[member]].concat()).collect::<Vec<_>>());
    }
    groups.split_off(1)
}
