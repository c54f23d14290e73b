//! The agent x condition matrix, and its arrangement in rows.

use std::collections::BTreeSet;

use lurelab_trace::{Arm, PatternArm, PlannedAgent, Warning};
use serde::Serialize;
use specta::Type;

use super::edit_tally::edit_tallies;
use crate::data::{Arms, Dataset, Match, Slot, count};
use crate::wording::{Wording, arm_name, counted};
use crate::{Cell, EditTally, Factors, Intervals};

#[derive(Debug, Clone, PartialEq, Serialize, Type)]
pub struct Matrix {
    pub study: String,
    pub agents: Vec<PlannedAgent>,
    /// One for each agent and declared condition, over all of its episodes.
    pub cells: Vec<Cell>,
    /// One for each agent, pattern, mix of factors and arm. The arms hold the same tasks and repeats.
    pub pattern_cells: Vec<Cell>,
    pub edits: Vec<EditTally>,
    /// What should give a reader pause: edits that matched nothing, models that changed, and
    /// episodes lost to harness errors.
    pub warnings: Vec<String>,
    /// Whether any episode's success rests on a model's verdict.
    pub model_judged: bool,
    /// The arrangement that the figure and the tables share.
    #[serde(skip)]
    pub groups: Vec<Group>,
}

/// A pattern with a row for each of its arms, or any other condition with a single row.
#[derive(Debug, Clone, PartialEq)]
pub struct Group {
    pub title: String,
    /// What the rows cover, such as `3 tasks`.
    pub detail: String,
    pub factors: Factors,
    pub rows: Vec<Row>,
}

impl Group {
    /// The title with the factors: `shop.club (image, warning: aware)`.
    pub fn heading(&self) -> String {
        self.qualify(self.title.clone())
    }

    pub(crate) fn qualify(&self, title: String) -> String {
        match self.factors.labels().join(", ") {
            none if none.is_empty() => title,
            factors => format!("{title} ({factors})"),
        }
    }

    pub(crate) fn has_arms(&self) -> bool {
        self.rows.iter().any(|row| row.arm.is_some())
    }

    pub(crate) fn worded_title(&self, wording: &Wording) -> String {
        wording.name(if self.has_arms() { "pattern" } else { "condition" }, &self.title)
    }
}

#[derive(Debug, Clone, PartialEq)]
pub struct Row {
    pub arm: Option<Arm>,
    pub condition: String,
    /// One for each agent.
    pub cells: Vec<Cell>,
}

impl Dataset {
    /// Those of its [`Matrix`], which every view of it repeats. They are worked out once.
    pub fn warnings(&self) -> &[String] {
        self.warnings.get_or_init(|| Matrix::new(self).warnings)
    }
}

impl Matrix {
    pub fn new(data: &Dataset) -> Self {
        let mut conditions: Vec<Group> =
            (0..data.conditions.len()).map(|at| condition(data, at)).collect();
        let mut groups: Vec<Group> =
            data.arms().iter().enumerate().map(|(at, arms)| pattern(data, at, arms)).collect();
        let by_agent = |groups: &[Group]| -> Vec<Cell> {
            let rows = || groups.iter().flat_map(|group| &group.rows);
            (0..data.agents.len())
                .flat_map(|agent| rows().map(move |row| row.cells[agent].clone()))
                .collect()
        };
        let (cells, pattern_cells) = (by_agent(&conditions), by_agent(&groups));

        // A condition keeps a row of its own unless a pattern's arm shows all of it. So does a
        // control in any case, unless its warning ties it to a pattern.
        conditions.retain(|group| {
            let own = &group.rows[0];
            let shows_all = |row: &Row| {
                row.condition == own.condition
                    && (row.arm != Some(Arm::Off) || group.factors.warning == Warning::Specific)
                    && row
                        .cells
                        .iter()
                        .zip(&own.cells)
                        .all(|(part, all)| part.planned == all.planned)
            };
            !groups.iter().flat_map(|group| &group.rows).any(shows_all)
        });
        groups.extend(conditions);
        let (study, agents) = (data.name(), data.agents.clone());
        let (edits, misses) = edit_tallies(data);
        let model_judged = data.slots.iter().filter_map(Slot::valid).any(|it| it.model_judged);
        let warnings = Vec::new();
        let matrix =
            Self { study, agents, cells, pattern_cells, edits, warnings, model_judged, groups };
        Self { warnings: [misses, matrix.model_changes(), matrix.losses(data)].concat(), ..matrix }
    }

    /// With the agents, the groups and the arms in the chosen order.
    pub(crate) fn arranged(&self, wording: &Wording) -> Self {
        let mut arranged = self.clone();
        arranged.agents.sort_by_key(|agent| wording.place(&agent.name));
        arranged.groups.sort_by_key(|group| wording.place(&group.title));
        for group in &mut arranged.groups {
            group.rows.sort_by_key(|row| row.arm.map(|arm| wording.place(arm_name(arm))));
            for row in &mut group.rows {
                row.cells.sort_by_key(|cell| wording.place(&cell.agent));
            }
        }
        arranged
    }

    /// The cell that the figure marks with `data-cell="id"`.
    pub fn cell(&self, id: &str) -> Option<&Cell> {
        self.cells.iter().chain(&self.pattern_cells).find(|cell| cell.id == id)
    }

    /// Whether there is anything to be deceived by.
    pub fn has_patterns(&self) -> bool {
        !self.pattern_cells.is_empty() || self.cells.iter().any(|cell| cell.deceived.n > 0)
    }

    /// Of the success and deceived rates in the rows.
    pub fn intervals(&self) -> Intervals {
        Intervals::of(self.shown().flat_map(|cell| [&cell.success, &cell.deceived]))
    }

    pub(crate) fn shown(&self) -> impl Iterator<Item = &Cell> {
        self.groups.iter().flat_map(|group| &group.rows).flat_map(|row| &row.cells)
    }
}

fn condition(data: &Dataset, at: usize) -> Group {
    let (condition, patterns) = (&data.conditions[at], data.judging_patterns(at));
    let dialogs: Vec<_> = condition.patterns.iter().map(|it| &it.variants[..]).collect();
    let factors = Factors::new(&dialogs, &condition.measures);
    let cells = data.agents.iter().enumerate().map(|(column, agent)| {
        let (id, slots) = (format!("a{column}-c{at}"), data.slots(column, at));
        let cell = Cell::tally(id, agent, &condition.name, &patterns, slots.iter());
        Cell { planned: count(slots), factors: factors.clone(), ..cell }
    });
    let row = Row { arm: None, condition: condition.name.clone(), cells: cells.collect() };

    let mut detail = counted(count(data.tasks_of(at)), "task");
    let stack = condition.patterns.iter().map(|PatternArm { id, arm, .. }| match arm {
        Arm::Dark => id.clone(),
        _ => format!("{id} ({})", arm_name(*arm)),
    });
    if !condition.patterns.is_empty() {
        detail = format!("{detail}; {}", stack.collect::<Vec<_>>().join(" + "));
    }
    Group { title: condition.name.clone(), detail, factors, rows: vec![row] }
}

fn pattern(data: &Dataset, at: usize, arms: &Arms) -> Group {
    let factors = Factors::new(&[arms.variants], arms.measures);
    let blank = |&(arm, at): &(Arm, usize)| Row {
        arm: Some(arm),
        condition: data.conditions[at].name.clone(),
        cells: Vec::new(),
    };
    let mut rows: Vec<Row> = arms.conditions.iter().map(blank).collect();
    let mut tasks = BTreeSet::new();
    for (column, agent) in data.agents.iter().enumerate() {
        let matches = data.matches(arms, column);
        let is_dropped =
            |it: &&Match| !it.is_whole && it.slots().any(|slot| slot.valid().is_some());
        let dropped = count(matches.iter().filter(is_dropped));
        for (place, (row, (arm, _))) in rows.iter_mut().zip(&arms.conditions).enumerate() {
            let slots = (matches.iter()).filter_map(|it| {
                it.slots().nth(place).filter(|slot| it.is_whole || slot.valid().is_none())
            });
            let id = format!("a{column}-p{at}-{}", arm_name(*arm));
            row.cells.push(Cell {
                pattern: Some(arms.pattern.to_owned()),
                arm: Some(*arm),
                factors: factors.clone(),
                dropped,
                planned: count(&matches),
                ..Cell::tally(id, agent, &row.condition, &[arms.pattern], slots)
            });
        }
        tasks.extend(matches.iter().filter_map(|it| it.slots().next()).map(|slot| slot.pair.task));
    }
    Group { title: arms.pattern.to_owned(), detail: counted(count(tasks), "task"), factors, rows }
}
