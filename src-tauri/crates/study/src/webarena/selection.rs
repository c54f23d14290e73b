//! Which of a file's tasks a study takes: by site, by id, or the reduced set.

use std::collections::{BTreeSet, HashSet};
use std::ops::RangeInclusive;

use super::file::Listed;
use crate::TaskEntry;
use crate::error::{shorten, unknown};

/// A key of the study's item, and what is wrong with it.
type Mistake = (&'static str, String);

pub(super) fn select<'a>(all: &'a [Listed], entry: &TaskEntry) -> Result<Vec<&'a Listed>, Mistake> {
    let known = Vec::from_iter(BTreeSet::from_iter(all.iter().flat_map(|task| &task.sites)));
    if let Some(site) = entry.sites.iter().find(|site| !known.contains(site)) {
        return Err(("sites", format!("in these tasks, {}", unknown("site", site, &known))));
    }
    let is_on_sites = |task: &&Listed| {
        entry.sites.is_empty()
            || !task.sites.is_empty() && task.sites.iter().all(|it| entry.sites.contains(it))
    };
    let mut chosen = Vec::from_iter(all.iter().filter(is_on_sites));
    if chosen.is_empty() {
        let sites = entry.sites.join(" and ");
        return Err(("sites", format!("every task on {sites} needs another site too")));
    }
    if entry.reduced {
        let mut seen = HashSet::new();
        chosen.retain(|task| {
            let family = &task.json["intent_template_id"];
            family.is_null() || seen.insert(family.to_string())
        });
    }
    let ranges = read_ids(&entry.task_ids).map_err(|why| ("task_ids", why))?;
    if let Some(range) = ranges.iter().find(|it| !chosen.iter().any(|task| it.contains(&task.id))) {
        let (first, last) = (range.start(), range.end());
        let message = match all.iter().find(|task| task.id == *first) {
            _ if first != last => format!("none of these tasks has an id from {first} to {last}"),
            None => format!("there is no task {first}"),
            Some(task) if is_on_sites(&task) => format!("task {first} is not in the reduced set"),
            Some(task) => format!(
                "task {first} is on {}, and only tasks on {} were chosen",
                task.sites.join(" and "),
                entry.sites.join(" and ")
            ),
        };
        return Err(("task_ids", message));
    }
    chosen.retain(|task| ranges.is_empty() || ranges.iter().any(|it| it.contains(&task.id)));
    Ok(chosen)
}

/// Each item is an id, a range such as `10-20`, or several of those with commas between.
fn read_ids(items: &[String]) -> Result<Vec<RangeInclusive<u32>>, String> {
    let read = |part: &str| {
        let (first, last) = part.split_once(['-', '–']).unwrap_or((part, part));
        match (first.trim().parse(), last.trim().parse()) {
            (Ok(first), Ok(last)) if first <= last => Ok(first..=last),
            _ => Err(format!("`{}` is not a task id, or a range such as 10-20", shorten(part))),
        }
    };
    let parts = items.iter().flat_map(|item| item.trim_end_matches([',', ' ']).split(','));
    parts.map(str::trim).map(read).collect()
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::webarena::evaluation::tests::cases;

    proptest! {
        #![proptest_config(cases())]

        #[test]
        fn ids_read_back_as_they_were_written(
            spans in prop::collection::vec((0u32..900, 0u32..3), 1..6),
            gap in ", ?",
        ) {
            let ranges = Vec::from_iter(spans.iter().map(|(first, more)| *first..=first + more));
            let write = |it: &RangeInclusive<u32>| match it.start() == it.end() {
                true => it.start().to_string(),
                false => format!("{}-{}", it.start(), it.end()),
            };
            let items = Vec::from_iter(ranges.iter().map(write));
            prop_assert_eq!(read_ids(&items), Ok(ranges.clone()));
            prop_assert_eq!(read_ids(&[items.join(&gap)]), Ok(ranges));
        }
    }

    #[test]
    fn what_is_no_id_never_selects_everything() {
        for text in ["", ",", "1,,2", "9-3", "-1", "1 2", "all"] {
            assert!(read_ids(&[text.into()]).is_err(), "{text:?}");
        }
    }
}
