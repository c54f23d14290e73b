//! How many pairs a plan gives each comparison.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use specta::Type;

use super::Cell;

/// The conditions that run on equally many tasks.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, Type)]
pub struct ComparisonSize {
    pub conditions: Vec<String>,
    pub tasks: u32,
    /// How many a task has in each repeat.
    pub seeds: u32,
}

/// The fewest tasks come first. A control counts only where no condition has a pattern, since it is
/// compared on the other condition's tasks.
pub(super) fn sizes(cells: &[Cell]) -> Vec<ComparisonSize> {
    let Some(first) = cells.first() else { return Vec::new() };
    let has_patterns = |cell: &Cell| {
        !cell.pair.condition.patterns.is_empty() || !cell.pair.condition.edits.is_empty()
    };
    let any_has = cells.iter().any(has_patterns);
    let is_counted = |cell: &&Cell| {
        cell.repeat == 0
            && cell.agent.spec.name == first.agent.spec.name
            && has_patterns(cell) == any_has
    };
    let mut seeds = BTreeMap::<&str, BTreeMap<&str, u32>>::new();
    for Cell { pair, .. } in cells.iter().filter(is_counted) {
        *seeds.entry(&pair.condition.name).or_default().entry(&pair.task.id).or_default() += 1;
    }
    let mut sizes = BTreeMap::<(u32, u32), Vec<String>>::new();
    for (condition, by_task) in seeds {
        let fewest = by_task.values().copied().min().unwrap_or(1);
        sizes.entry((by_task.len() as u32, fewest)).or_default().push(condition.into());
    }
    sizes
        .into_iter()
        .map(|((tasks, seeds), conditions)| ComparisonSize { conditions, tasks, seeds })
        .collect()
}
