//! The full-text index of episodes.

use rusqlite::{Connection, params};

use super::execute;
use crate::Episode;
use crate::error::Result;

/// Each step's number, with its reasoning, its target and its error.
pub(super) const STEP_TEXTS: &str =
    "SELECT n, concat_ws(' ', reasoning, target, error) FROM steps WHERE episode = ? ORDER BY n";

pub(super) fn index(database: &Connection, episode: &Episode) -> Result<()> {
    let Episode { id, agent, task, condition, goal, answer, error, note, tags, .. } = episode;
    let mut statement = database.prepare_cached(STEP_TEXTS)?;
    let reasoning = statement.query_map([id], |row| row.get::<_, String>(1))?;
    let reasoning = reasoning.collect::<rusqlite::Result<Vec<_>>>()?;
    let reason = episode.verdict.iter().flat_map(|verdict| &verdict.reason);
    let parts = [id, agent, task, condition, goal].into_iter();
    let parts = parts.chain([answer, error, note, &episode.participant].into_iter().flatten());
    let parts: Vec<&str> =
        parts.chain(tags).chain(reason).chain(&reasoning).map(|it| &**it).collect();
    let sql =
        "INSERT OR REPLACE INTO search (rowid, text) SELECT number, ? FROM episodes WHERE id = ?";
    execute(database, sql, params![with_word_breaks(&parts.join("\n")), id]).map(drop)
}

/// What a user typed, as an FTS5 query in which nothing is syntax. None when it has no word.
pub(super) fn expression(typed: &str) -> Option<String> {
    let terms = terms(typed).into_iter().map(|(term, is_phrase)| {
        // One letter begins too many words to be of use.
        let prefix = if is_phrase || term.chars().count() < 2 { "" } else { "*" };
        format!("\"{}\"{prefix}", with_word_breaks(term))
    });
    Some(terms.collect::<Vec<_>>().join(" ")).filter(|query| !query.is_empty())
}

/// The words and the quoted phrases of a search, each with whether it is a phrase.
pub fn terms(typed: &str) -> Vec<(&str, bool)> {
    let mut terms = Vec::new();
    for (part, is_phrase) in typed.split(['"', '“', '”']).zip([false, true].into_iter().cycle())
    {
        match is_phrase {
            true => terms.push((part.trim(), true)),
            false => terms.extend(part.split_whitespace().map(|word| (word, false))),
        }
    }
    terms.retain(|(term, _)| term.contains(char::is_alphanumeric));
    terms
}

/// Chinese, Japanese and Thai have no spaces, so each character is indexed as a word.
fn with_word_breaks(text: &str) -> String {
    let mut broken = String::with_capacity(text.len());
    for letter in text.chars() {
        match letter {
            '\u{e00}'..='\u{eff}'
            | '\u{3040}'..='\u{30ff}'
            | '\u{3400}'..='\u{9fff}'
            | '\u{20000}'..='\u{3ffff}' => broken.extend([' ', letter, ' ']),
            '\0' => broken.push(' '),
            _ => broken.push(letter),
        }
    }
    broken
}
