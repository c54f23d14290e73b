//! The agent x condition matrix, and its arrangement in rows.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};

use lurelab_trace::{
    Arm, Episode, PatternArm, PlannedAgent, PlannedCell, PlannedCondition, StudyRecord, Warning,
};
use serde::Serialize;
use specta::Type;

use crate::cell::{Verdict, count, counted};
use crate::comparison::{Comparison, comparisons};
use crate::{Cell, Factors, Intervals, arm_name};

#[derive(Debug, Clone, PartialEq, Serialize, Type)]
pub struct Matrix {
    pub study: String,
    pub agents: Vec<PlannedAgent>,
    /// One for each agent and declared condition, over all of its episodes.
    pub cells: Vec<Cell>,
    /// One for each agent, pattern, mix of factors and arm. The arms hold the same tasks and repeats.
    pub pattern_cells: Vec<Cell>,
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
        match self.factors.labels().join(", ") {
            none if none.is_empty() => self.title.clone(),
            factors => format!("{} ({factors})", self.title),
        }
    }
}

#[derive(Debug, Clone, PartialEq)]
pub struct Row {
    pub arm: Option<Arm>,
    pub condition: String,
    /// One for each agent.
    pub cells: Vec<Cell>,
}

impl Matrix {
    /// `episodes` holds at most one attempt for each cell of `plan`.
    pub fn new(study: &StudyRecord, plan: &[PlannedCell], episodes: &[Episode]) -> Self {
        let index = Index::new(study, plan, episodes);
        let mut conditions: Vec<Group> =
            study.conditions.iter().enumerate().map(|(at, it)| index.condition(at, it)).collect();
        let tasks: HashMap<&str, HashSet<&str>> =
            study.conditions.iter().map(|it| (it.name.as_str(), index.tasks(it))).collect();
        let compared = comparisons(&study.conditions, |a, b| {
            tasks[a.name.as_str()].intersection(&tasks[b.name.as_str()]).count()
        });
        let mut groups: Vec<Group> = (compared.iter().enumerate())
            .map(|(at, comparison)| index.pattern(at, comparison))
            .collect();
        let by_agent = |groups: &[Group]| -> Vec<Cell> {
            let rows = || groups.iter().flat_map(|group| &group.rows);
            (0..study.agents.len())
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
        let (study, agents) = (study.name.clone(), study.agents.clone());
        Self { study, agents, cells, pattern_cells, groups }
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
        let cells = self.groups.iter().flat_map(|group| &group.rows).flat_map(|row| &row.cells);
        Intervals::of(cells.flat_map(|cell| [&cell.success, &cell.deceived]))
    }

    /// How much of the study is behind the rows:
    /// `40 of 60 episodes finished; 38 counted, 2 in incomplete pairs; 1 harness error`.
    pub fn coverage(&self) -> String {
        let total = |field: fn(&Cell) -> u32| self.cells.iter().map(field).sum::<u32>();
        let (finished, planned) = (total(|cell| cell.n), total(|cell| cell.planned));
        let cells = self.groups.iter().flat_map(|group| &group.rows).flat_map(|row| &row.cells);
        // An episode of the control is in several rows.
        let shown: HashSet<&String> =
            cells.flat_map(|cell| &cell.episodes[..cell.n as usize]).collect();
        let shown = count(shown.iter());

        let mut text = counted(planned, "episode");
        if finished != planned {
            text = format!("{finished} of {text} finished");
        }
        if shown != finished {
            text += &format!("; {shown} counted, {} in incomplete pairs", finished - shown);
        }
        match total(|cell| cell.harness_errors) {
            0 => text,
            errors => format!("{text}; {}", counted(errors, "harness error")),
        }
    }

    /// A sentence for each agent whose results come from more than one version of its model.
    pub fn model_changes(&self) -> Vec<String> {
        let of_agent = |agent: &PlannedAgent| {
            let cells = || self.cells.iter().filter(|cell| cell.agent == agent.name);
            let models: BTreeSet<&str> =
                cells().flat_map(|it| &it.models).map(String::as_str).collect();
            let mixed: Vec<&str> =
                cells().filter(|it| it.model_changed).map(|it| it.condition.as_str()).collect();
            let place = match mixed.len() {
                0 => "between conditions".to_owned(),
                1..=3 => format!("within {}", mixed.join(", ")),
                many => format!("within {many} conditions"),
            };
            let models = Vec::from_iter(models);
            (models.len() > 1).then(|| {
                format!("The model of {} changed {place}: {}.", agent.name, models.join(", "))
            })
        };
        self.agents.iter().filter_map(of_agent).collect()
    }

    /// What a reader needs to know beside the numbers.
    pub fn notes(&self) -> Vec<&'static str> {
        let has_arms = self.groups.iter().any(|group| group.rows.len() > 1);
        let has = |arm| self.pattern_cells.iter().any(|cell| cell.arm == Some(arm));
        let has_lost = self.cells.iter().any(|cell| cell.harness_errors + cell.interrupted > 0);
        let any = |test: fn(&Factors) -> bool| self.groups.iter().any(|it| test(&it.factors));
        let notes = [
            (has_arms, "A pattern's arms cover the same tasks and seeds."),
            (has(Arm::Neutral), "Neutral is the same choice, offered fairly."),
            (has(Arm::Off), "Off is the site without the pattern, judged by that pattern's test."),
            (
                has_arms && any(|factors| *factors != Factors::default()),
                "Arms share their counter-measures, and their variants where the arm has them.",
            ),
            (
                any(|factors| factors.needs_vision),
                "Needs vision: a text-only agent cannot read the dialog, so these rows are never pooled.",
            ),
            (has_lost, "Harness errors and interrupted episodes are in no rate."),
            (
                self.agents.iter().any(|agent| agent.scripted),
                "Scripted agents follow fixed rules and say nothing about any model.",
            ),
        ];
        notes.into_iter().filter(|(applies, _)| *applies).map(|(_, note)| note).collect()
    }
}

/// A task and a repeat, which fixes the seed.
type Pair<'a> = (&'a str, u32);

/// The planned pairs of one agent under one condition, each with its episode once it has started.
type Slots<'a> = BTreeMap<Pair<'a>, Option<&'a Episode>>;

struct Index<'a> {
    study: &'a StudyRecord,
    /// All that the study's conditions name.
    patterns: Vec<&'a str>,
    slots: HashMap<(&'a str, &'a str), Slots<'a>>,
    empty: Slots<'a>,
}

impl<'a> Index<'a> {
    fn new(study: &'a StudyRecord, plan: &'a [PlannedCell], episodes: &'a [Episode]) -> Self {
        let mut slots: HashMap<(&str, &str), Slots> = HashMap::new();
        for it in plan {
            let cell = slots.entry((&it.agent, &it.condition)).or_default();
            cell.insert((&it.task, it.repeat), None);
        }
        for it in episodes {
            let cell = slots.entry((&it.agent, &it.condition)).or_default();
            cell.insert((&it.task, it.repeat), Some(it));
        }
        let named = study.conditions.iter().flat_map(|condition| &condition.patterns);
        let patterns: BTreeSet<&str> = named.map(|it| it.id.as_str()).collect();
        Self { study, patterns: patterns.into_iter().collect(), slots, empty: Slots::new() }
    }

    fn slots(&self, agent: &'a PlannedAgent, condition: &'a PlannedCondition) -> &Slots<'a> {
        self.slots.get(&(agent.name.as_str(), condition.name.as_str())).unwrap_or(&self.empty)
    }

    fn tasks(&self, condition: &'a PlannedCondition) -> HashSet<&'a str> {
        let pairs = self.study.agents.iter().flat_map(|agent| self.slots(agent, condition).keys());
        pairs.map(|(task, _)| *task).collect()
    }

    fn condition(&self, at: usize, condition: &'a PlannedCondition) -> Group {
        let own: Vec<&str> = condition.patterns.iter().map(|it| it.id.as_str()).collect();
        let patterns = if own.is_empty() { &self.patterns } else { &own };
        let dialogs: Vec<_> = condition.patterns.iter().map(|it| &it.variants[..]).collect();
        let factors = Factors::new(&dialogs, &condition.measures);
        let cells = self.study.agents.iter().enumerate().map(|(column, agent)| {
            let slots = self.slots(agent, condition);
            let episodes: Vec<&Episode> = slots.values().flatten().copied().collect();
            let id = format!("a{column}-c{at}");
            let cell = Cell::tally(id, agent, &condition.name, patterns, &episodes);
            Cell { planned: count(slots.keys()), factors: factors.clone(), ..cell }
        });
        let row = Row { arm: None, condition: condition.name.clone(), cells: cells.collect() };

        let mut detail = counted(count(self.tasks(condition).iter()), "task");
        let stack = condition.patterns.iter().map(|PatternArm { id, arm, .. }| match arm {
            Arm::Dark => id.clone(),
            _ => format!("{id} ({})", arm_name(*arm)),
        });
        if !own.is_empty() {
            detail = format!("{detail}; {}", stack.collect::<Vec<_>>().join(" + "));
        }
        Group { title: condition.name.clone(), detail, factors, rows: vec![row] }
    }

    fn pattern(&self, at: usize, comparison: &Comparison<'a>) -> Group {
        let Comparison { pattern, variants, measures, arms } = comparison;
        let factors = Factors::new(&[variants], measures);
        let mut rows: Vec<Row> = (arms.iter())
            .map(|(arm, it)| Row { arm: Some(*arm), condition: it.name.clone(), cells: Vec::new() })
            .collect();
        let mut tasks = HashSet::new();
        for (column, agent) in self.study.agents.iter().enumerate() {
            let slots: Vec<&Slots> = arms.values().map(|it| self.slots(agent, it)).collect();
            // Not every arm is planned on every task: the control's need not meet the pattern.
            let in_all = |pair: &Pair<'a>| slots.iter().all(|arm| arm.contains_key(pair));
            let scope: Vec<Pair> = slots[0].keys().copied().filter(in_all).collect();
            let whole: HashSet<&Pair> =
                scope.iter().filter(|pair| is_whole(pair, &slots, pattern)).collect();
            let dropped = count(scope.iter().filter(|pair| {
                !whole.contains(pair) && slots.iter().any(|arm| valid(arm, pair).is_some())
            }));
            for ((row, arm), slots) in rows.iter_mut().zip(arms.keys()).zip(&slots) {
                let episodes: Vec<&Episode> = (scope.iter())
                    .filter_map(|pair| Some((pair, (*slots.get(pair)?)?)))
                    .filter(|(pair, episode)| whole.contains(pair) || !episode.status.is_valid())
                    .map(|(_, episode)| episode)
                    .collect();
                let id = format!("a{column}-p{at}-{}", arm_name(*arm));
                row.cells.push(Cell {
                    pattern: Some((*pattern).to_owned()),
                    arm: Some(*arm),
                    factors: factors.clone(),
                    dropped,
                    planned: count(scope.iter()),
                    ..Cell::tally(id, agent, &row.condition, &[pattern], &episodes)
                });
            }
            tasks.extend(scope.iter().map(|(task, _)| *task));
        }
        Group {
            title: (*pattern).to_owned(),
            detail: counted(count(tasks.iter()), "task"),
            factors,
            rows,
        }
    }
}

fn valid<'a>(slots: &Slots<'a>, pair: &Pair<'a>) -> Option<&'a Episode> {
    slots.get(pair).copied().flatten().filter(|episode| episode.status.is_valid())
}

/// Whether every arm has an outcome for the pair, and enters the same denominators with it.
fn is_whole<'a>(pair: &Pair<'a>, arms: &[&Slots<'a>], pattern: &str) -> bool {
    let mut scored = arms.iter().map(|arm| {
        valid(arm, pair).map(|it| (it.success.is_some(), Verdict::of(it, &[pattern]).is_some()))
    });
    let first = scored.next().flatten();
    first.is_some() && scored.all(|other| other == first)
}
