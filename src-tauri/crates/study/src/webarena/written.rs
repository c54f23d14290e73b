//! Task files in which WebArena has already put addresses in the place of its placeholders.
//!
//! The placeholders are put back, so that logging in, pools and keys work as for any other file.

use std::collections::BTreeMap;

use serde_json::Value;
use url::{Position, Url};

use super::file::Listed;
use super::{Site, site};
use crate::InputError;
use crate::pool::placeholder;

/// Each site's address, where the start pages of `tasks` spell it out.
pub(super) fn addresses(tasks: &[Listed]) -> Result<BTreeMap<String, String>, InputError> {
    let mut found = BTreeMap::new();
    for task in tasks {
        let Some((site, address)) = start_of(task) else { continue };
        let known = found.entry(site.name.clone()).or_insert_with(|| address.clone());
        if *known != address {
            let (name, mark) = (&site.name, placeholder(&site.name));
            let message = format!("it has {name} at {address}, and another task at {known}");
            return Err(task.error(format!("{message}; write {mark} for the address")));
        }
    }
    Ok(found)
}

fn start_of(task: &Listed) -> Option<(&'static Site, String)> {
    let start = task.json["start_url"].as_str()?.split_whitespace().next()?;
    let url = Url::parse(start).ok().filter(Url::has_host)?;
    let site = match &task.sites[..] {
        [only] => site(only)?,
        several => {
            several.iter().filter_map(|it| site(it)).find(|it| url.port() == Some(it.port))?
        }
    };
    let root = url.path().starts_with(&site.root).then_some(&site.root)?;
    Some((site, format!("{}{root}", &url[..Position::AfterPort])))
}

pub(super) fn restore_placeholders(value: &mut Value, addresses: &BTreeMap<String, String>) {
    match value {
        Value::String(text) => {
            // The admin's address may begin with the shop's.
            let mut longest_first = Vec::from_iter(addresses);
            longest_first.sort_by_key(|(_, address)| std::cmp::Reverse(address.len()));
            for (site, address) in longest_first {
                *text = replace_whole(text, address, &placeholder(site));
            }
        }
        Value::Array(items) => items.iter_mut().for_each(|it| restore_placeholders(it, addresses)),
        Value::Object(entries) => {
            entries.values_mut().for_each(|it| restore_placeholders(it, addresses));
        }
        _ => {}
    }
}

/// `http://host:80` is no part of `http://host:8023`.
fn replace_whole(text: &str, address: &str, mark: &str) -> String {
    let mut parts = text.split(address);
    let mut restored = parts.next().unwrap_or_default().to_owned();
    for part in parts {
        let rest = part.strip_prefix(['.', ':', '-']).unwrap_or(part);
        restored += if rest.starts_with(char::is_alphanumeric) { address } else { mark };
        restored += part;
    }
    restored
}
