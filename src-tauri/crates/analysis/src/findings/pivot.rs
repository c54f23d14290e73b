//! Metrics for each combination of some factors' levels.

use super::{Caption, Estimate, Point};
use crate::Intervals;
use crate::data::{Catalogue, Entry, Factor, Level, Metric, Scope, Selection, Tally, Unit};
use crate::defaults::Resolved;
use crate::error::Result;
use crate::stats::{pass_all, pass_any};
use crate::wording::{counted, listed, plainly};

pub(crate) struct Pivot {
    pub metrics: Vec<Metric>,
    pub cells: Vec<PivotCell>,
    pub intervals: Intervals,
    pub caption: Caption,
}

pub(crate) struct PivotCell {
    pub row: Vec<Level>,
    pub column: Vec<Level>,
    pub scripted: bool,
    pub tally: Tally,
    /// One for each metric,
    pub estimates: Vec<Estimate>,
    /// as is this: the slots for which it holds.
    pub holding: Vec<Vec<u32>>,
    /// Those that count, then those without an outcome.
    pub slots: Vec<u32>,
}

impl PivotCell {
    /// It stays the same while the study runs, and in any order of the levels.
    pub fn id(&self) -> String {
        self.levels().fold("g".into(), |id, level| format!("{id}-{}", level.index))
    }

    pub fn name(&self) -> String {
        let labels = plainly(|it| [it.levels(&self.row), it.levels(&self.column)].concat());
        if labels.is_empty() { "All episodes".into() } else { labels.join(", ") }
    }

    pub fn levels(&self) -> impl Iterator<Item = &Level> {
        self.row.iter().chain(&self.column)
    }
}

impl Pivot {
    pub fn new(catalogue: &Catalogue, query: &Resolved) -> Result<Self> {
        let (rows, columns) = (catalogue.all(&query.by)?, catalogue.all(&query.across)?);
        let mut named = [&rows[..], &columns].concat();
        named.extend(query.by_pattern.then(|| catalogue.get("pattern")).transpose()?);
        let selection = Selection::new(catalogue, &named, &query.only)?;
        let rows = selection.split_rows(&rows)?;
        let by = [&rows[..], &columns].concat();
        let groups = selection.groups(&by);
        let fewest_repeats = || {
            let each = groups.iter().flat_map(|(_, entries)| repeats(entries, &|_| 0));
            each.map(|(_, repeats)| repeats).min().unwrap_or(1)
        };
        let settle =
            |it: &Metric| if it.k() == Some(0) { it.with_k(fewest_repeats()) } else { *it };
        let metrics: Vec<Metric> = query.metrics.iter().map(settle).collect();
        let cell = |(mut row, entries): (Vec<Level>, Vec<Entry>)| PivotCell {
            column: row.split_off(rows.len()),
            row,
            scripted: selection.is_scripted(&entries),
            tally: Tally::of(&entries),
            estimates: metrics.iter().map(|it| estimate(*it, &entries, &selection)).collect(),
            holding: (metrics.iter())
                .map(|metric| slots(&entries, |it| it.value(*metric) == Some(1.0)))
                .collect(),
            slots: [
                slots(&entries, |it| it.counted().is_some()),
                slots(&entries, |it| it.slot.valid().is_none()),
            ]
            .concat(),
        };
        let cells: Vec<PivotCell> = groups.into_iter().map(cell).collect();
        let intervals = Estimate::kinds(cells.iter().flat_map(|cell| &cell.estimates));
        let caption = caption(&selection, &by, &metrics, intervals);
        Ok(Self { metrics, cells, intervals, caption })
    }
}

fn slots(entries: &[Entry], is_wanted: impl Fn(&Entry) -> bool) -> Vec<u32> {
    let mut slots = Vec::from_iter(entries.iter().filter(|it| is_wanted(it)).map(|it| it.slot.at));
    slots.sort_unstable();
    slots.dedup();
    slots
}

fn estimate(metric: Metric, entries: &[Entry], selection: &Selection) -> Estimate {
    let stratum = selection.strata(metric);
    let over_repeats = |chance: fn(u32, u32, u32) -> Option<f64>, k| {
        let points = repeats(entries, &stratum).into_iter().filter_map(|(point, repeats)| {
            Some(Point { value: chance(point.value as u32, repeats, k)?, ..point })
        });
        Estimate { count: None, ..Estimate::mean(points.collect(), Unit::Share) }
    };
    match metric {
        Metric::PassAny(k) => over_repeats(pass_any, k),
        Metric::PassAll(k) => over_repeats(pass_all, k),
        _ => {
            let point = |entry: &Entry| {
                let (task, unit) = (entry.slot.pair.task, entry.slot.at.into());
                Some(Point { task, unit, stratum: stratum(entry), value: entry.value(metric)? })
            };
            Estimate::mean(entries.iter().filter_map(point).collect(), metric.unit())
        }
    }
}

/// For each agent, condition and task: its successes, and how many scored repeats it has.
fn repeats(entries: &[Entry], stratum: &dyn Fn(&Entry) -> u32) -> Vec<(Point, u32)> {
    let key = |it: &Entry| (it.comparison, it.slot.agent, it.slot.condition, it.slot.pair.task);
    let mut scored: Vec<(&Entry, f64)> =
        entries.iter().filter_map(|it| Some((it, it.value(Metric::Success)?))).collect();
    scored.sort_by_key(|(entry, _)| key(entry));
    let tally = |run: &[(&Entry, f64)]| {
        let (first, value) = (run[0].0, run.iter().map(|(_, success)| success).sum());
        let unit = u64::from(first.slot.agent) << 32 | u64::from(first.slot.condition);
        (
            Point { task: first.slot.pair.task, unit, stratum: stratum(first), value },
            run.len() as u32,
        )
    };
    scored.chunk_by(|a, b| key(a.0) == key(b.0)).map(tally).collect()
}

fn caption(selection: &Selection, by: &[&Factor], metrics: &[Metric], kinds: Intervals) -> Caption {
    let is_share = |metric: &Metric| metric.unit() == Unit::Share;
    let independent = match (metrics.iter().any(is_share), metrics.iter().all(is_share)) {
        (_, true) => "Wilson",
        (true, _) => "Wilson's or Student",
        _ => "Student",
    };
    let mut notes = selection.notes(by, metrics);
    notes.extend(metrics.iter().filter_map(|metric| {
        let (k, name) = (metric.k()?, metric.name());
        let which = if *metric == Metric::PassAny(k) { "at least one" } else { "each" };
        Some(format!(
            "{name} is the chance that {which} of {} succeeds; its n counts tasks, once for each \
             agent and condition, that have as many scored repeats.",
            counted(k, "attempt")
        ))
    }));
    let names = Vec::from_iter(by.iter().map(|it| &it.name).filter(|it| *it != "vision"));
    Caption {
        title: if names.is_empty() { String::new() } else { format!(" by {}", listed(&names)) },
        coverage: selection.coverage(),
        key: format!("Each estimate has its n, and {}.", kinds.phrase(independent)),
        notes,
        musts: selection.musts(by.iter().any(|it| it.scope == Scope::Agent)),
        caveats: selection.caveats(metrics),
    }
}
