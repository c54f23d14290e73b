//! The titles that a user has confirmed, and the fine-tuning lines that are made of them.

use std::collections::HashSet;
use std::io::Write;
use std::path::Path;

use serde::{Deserialize, Serialize};
use serde_json::json;

use crate::error::{ExploreError, Result, bad_input};
use crate::guide::TITLE;

/// In the workspace's folder.
pub const TITLES_FILE: &str = "titles.jsonl";
const LONGEST_PAGE: usize = 80_000;

#[derive(Serialize, Deserialize)]
struct Titled {
    url: String,
    html: String,
    title: String,
}

/// `page` is an observation in HTML, with the lines that come before the markup.
pub(crate) fn keep(folder: &Path, url: &str, page: &str, title: &str) -> Result<()> {
    let markup = page.split_once("\n\n").map_or(page, |(_, markup)| markup);
    let html =
        markup.lines().flat_map(|line| line.trim_start().chars()).take(LONGEST_PAGE).collect();
    let line = format!("{}\n", json!(Titled { url: url.into(), html, title: title.into() }));
    let path = folder.join(TITLES_FILE);
    let file = std::fs::File::options().append(true).create(true).open(&path);
    let written = file.and_then(|mut file| file.write_all(line.as_bytes()));
    written
        .map_err(|cause| ExploreError::Failed(format!("cannot write {}: {cause}", path.display())))
}

/// Chat lines for training and for testing: the first three quarters of the titles, and the rest.
pub fn fine_tuning_lines(titles: &str, label: &str) -> Result<[Vec<String>; 2]> {
    let (mut lines, mut seen) = (Vec::new(), HashSet::new());
    for (number, line) in (1..).zip(titles.lines()).filter(|(_, line)| !line.trim().is_empty()) {
        let mistake = |cause| ExploreError::BadInput(format!("{label}:{number}: {cause}"));
        let Titled { url, html, title } = serde_json::from_str(line).map_err(mistake)?;
        if seen.insert((title.clone(), url)) {
            let user = json!({"role": "user", "content": format!("{TITLE}\n\nThe page:\n{html}")});
            let answer =
                json!({"role": "assistant", "content": json!({"title": title}).to_string()});
            lines.push(json!({"messages": [user, answer]}).to_string());
        }
    }
    if lines.is_empty() {
        return bad_input(format!("{label} holds no titles"));
    }
    let test = lines.split_off((lines.len() * 3 / 4).max(1));
    Ok([lines, test])
}
