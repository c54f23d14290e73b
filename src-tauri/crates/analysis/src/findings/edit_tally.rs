//! What came of each edit, over the episodes that count.

use std::collections::BTreeMap;

use serde::Serialize;
use specta::Type;

use crate::data::Dataset;
use crate::wording::counted;

const MOST_WARNINGS: usize = 10;

/// All but the first three count episodes.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Type)]
pub struct EditTally {
    pub condition: String,
    pub select: String,
    pub name: Option<String>,
    pub episodes: u32,
    pub applied: u32,
    pub shown: u32,
    /// A page had its address, and it matched nothing there.
    pub unmatched: u32,
    /// No page had its address.
    pub unreached: u32,
    pub failed: u32,
}

/// Edits of one name and selector are tallied as one, whatever their addresses. Returns a warning
/// for each that ever matched nothing too.
pub(super) fn edit_tallies(data: &Dataset) -> (Vec<EditTally>, Vec<String>) {
    let mut tallies = BTreeMap::new();
    for (slot, attempt) in data.slots.iter().filter_map(|slot| Some((slot, slot.valid()?))) {
        let mut own = BTreeMap::<_, Vec<_>>::new();
        attempt
            .edits
            .iter()
            .for_each(|edit| own.entry((&edit.name, &edit.select)).or_default().push(edit));
        for (key, edits) in own {
            let (tally, _, error) = tallies.entry((slot.condition, key)).or_insert((
                EditTally::default(),
                edits[0],
                None,
            ));
            let missed = edits
                .iter()
                .filter(|it| it.flagged)
                .max_by_key(|it| (it.error.is_some(), it.pages));
            tally.episodes += 1;
            tally.shown += u32::from(edits.iter().any(|it| it.shown));
            *match missed {
                None => &mut tally.applied,
                Some(it) if it.error.is_some() => &mut tally.failed,
                Some(it) if it.pages > 0 => &mut tally.unmatched,
                Some(_) => &mut tally.unreached,
            } += 1;
            *error = error.or(missed.and_then(|it| it.error.as_ref()));
        }
    }
    let mut warnings = Vec::new();
    let tallies = tallies.into_iter().map(|((condition, (name, select)), (tally, edit, error))| {
        let condition = data.conditions[condition as usize].name.clone();
        let (subject, all) = (
            format!("In `{condition}`, the edit {}", edit.label()),
            counted(tally.episodes, "episode"),
        );
        let faults = [
            (
                tally.failed,
                "failed",
                format!(": {}", error.map_or("", String::as_str).trim_end_matches('.')),
            ),
            (tally.unmatched, "matched nothing on its pages", String::new()),
            (tally.unreached, "matched nothing", ", which never got to its address".into()),
        ];
        let found = faults.into_iter().filter(|it| it.0 > 0);
        warnings.extend(
            found.map(|(count, fault, why)| format!("{subject} {fault} in {count} of {all}{why}.")),
        );
        EditTally { condition, name: name.clone(), select: select.clone(), ..tally }
    });
    let tallies = tallies.collect();
    if warnings.len() > MOST_WARNINGS + 1 {
        let more = warnings.split_off(MOST_WARNINGS).len();
        warnings.push(format!("Edits matched nothing in {more} more ways."));
    }
    (tallies, warnings)
}
