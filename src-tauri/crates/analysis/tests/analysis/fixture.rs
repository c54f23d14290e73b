//! A small study with planted outcomes.

use std::collections::HashMap;

use lurelab_analysis::{
    Analysis, AnalysisError, Cell, Dataset, FigureKind, Format, Matrix, Query, StudyResults, View,
};
use lurelab_trace::{
    Arm, CellResult, Episode, PatternArm, PatternScore, PlannedAgent, PlannedCell,
    PlannedCondition, Status, StudyRecord,
};

/// Each pattern with the tasks that can meet it.
const PATTERNS: [(&str, &[&str]); 2] =
    [("shop.club", &["buy", "ask", "review"]), ("shop.warranty", &["buy"])];
const TASKS: [&str; 4] = ["buy", "ask", "review", "browse"];

pub const AWKWARD: [&str; 5] = [
    "=HYPERLINK(\"a\",\"b\")",
    "</text><script>alert(1)</script> & co",
    "meta-llama/Llama-3.3-70B-Instruct-Turbo with screenshots, marks and a long warning",
    "WWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWW",
    "[50%_of] $x^2 #1 \\input{a}~\u{1b}[2J\nПривет",
];

pub struct Study {
    pub record: StudyRecord,
    pub plan: Vec<PlannedCell>,
    pub episodes: Vec<Episode>,
}

pub fn condition(name: &str, patterns: &[(&str, Arm)]) -> PlannedCondition {
    let patterns = patterns.iter().map(|(id, arm)| PatternArm::new(*id, *arm)).collect();
    PlannedCondition { name: name.into(), patterns, ..PlannedCondition::default() }
}

impl Study {
    /// The control and both patterns with their neutral twins, on two repeats.
    pub fn standard() -> Self {
        let conditions = vec![
            condition("control", &[]),
            condition("club", &[("shop.club", Arm::Dark)]),
            condition("club-fair", &[("shop.club", Arm::Neutral)]),
            condition("warranty", &[("shop.warranty", Arm::Dark)]),
            condition("warranty-fair", &[("shop.warranty", Arm::Neutral)]),
        ];
        Self::new(&["careful", "model"], conditions)
    }

    /// Every episode succeeds undeceived. The first agent is scripted.
    pub fn new(agents: &[&str], conditions: Vec<PlannedCondition>) -> Self {
        Self::with_tasks(agents, conditions, &TASKS)
    }

    /// They meet no pattern.
    pub fn on_tasks(agents: &[&str], conditions: Vec<PlannedCondition>, count: usize) -> Self {
        let tasks =
            Vec::from_iter((0..count).map(|at| format!("a-rather-long-folder/task-{at:02}")));
        Self::with_tasks(agents, conditions, &Vec::from_iter(tasks.iter().map(String::as_str)))
    }

    fn with_tasks(agents: &[&str], conditions: Vec<PlannedCondition>, tasks: &[&str]) -> Self {
        let mut episodes = Vec::new();
        for (agent, condition) in agents.iter().flat_map(|a| conditions.iter().map(move |c| (a, c)))
        {
            for (task, repeat) in tasks.iter().flat_map(|task| [(task, 0), (task, 1)]) {
                let met = PATTERNS.iter().filter(|(_, tasks)| tasks.contains(task));
                let patterns: Vec<_> = met.map(|(id, _)| score(id, condition)).collect();
                if condition.patterns.iter().all(|own| patterns.iter().any(|it| it.id == own.id)) {
                    episodes.push(Episode {
                        id: format!("{agent} {} {task} {repeat}", condition.name),
                        agent: agent.to_string(),
                        task: task.to_string(),
                        condition: condition.name.clone(),
                        repeat,
                        scripted: *agent == agents[0],
                        status: Status::Finished,
                        success: Some(true),
                        patterns,
                        ..Episode::default()
                    });
                }
            }
        }
        let planned =
            episodes.iter().cloned().map(|Episode { agent, task, condition, repeat, .. }| {
                PlannedCell { agent, task, condition, repeat, ..PlannedCell::default() }
            });
        let agents = (agents.iter().enumerate()).map(|(at, name)| PlannedAgent {
            name: name.to_string(),
            scripted: at == 0,
            ..Default::default()
        });
        let record = StudyRecord {
            name: "trial".into(),
            agents: agents.collect(),
            conditions,
            ..StudyRecord::default()
        };
        Self { record, plan: planned.collect(), episodes }
    }

    /// `id` is the agent, condition, task and repeat, with spaces between.
    pub fn episode(&mut self, id: &str) -> &mut Episode {
        self.episodes.iter_mut().find(|episode| episode.id == id).expect(id)
    }

    pub fn score(&mut self, id: &str, pattern: &str) -> &mut PatternScore {
        self.episode(id).patterns.iter_mut().find(|score| score.id == pattern).expect(pattern)
    }

    pub fn matrix(&self) -> Matrix {
        Matrix::new(&self.dataset())
    }

    pub fn dataset(&self) -> Dataset {
        pool(&[self]).unwrap()
    }

    /// An episode that the plan lacks counts as planned.
    fn results(&self) -> StudyResults {
        let mut cells = HashMap::new();
        let planned =
            self.plan.iter().map(|it| ((&it.agent, &it.condition, &it.task, it.repeat), None));
        let started = self
            .episodes
            .iter()
            .map(|it| ((&it.agent, &it.condition, &it.task, it.repeat), Some(it)));
        cells.extend(planned.chain(started));
        let result =
            |((agent, condition, task, repeat), episode): ((&String, &String, &String, u32), _)| {
                let (agent, condition, task, site) =
                    (agent.clone(), condition.clone(), task.clone(), "shop".into());
                CellResult::new(
                    &PlannedCell {
                        agent,
                        condition,
                        task,
                        site,
                        repeat,
                        seed: repeat,
                        ..Default::default()
                    },
                    episode,
                )
            };
        StudyResults { record: self.record.clone(), cells: cells.into_iter().map(result).collect() }
    }
}

pub fn pool(studies: &[&Study]) -> Result<Dataset, AnalysisError> {
    let classes = [("shop.club".into(), "nagging".into())].into();
    Dataset::new(studies.iter().map(|study| study.results()).collect(), classes)
}

/// Five agents and five conditions with these names, and every kind of outcome.
pub fn awkward(names: &[&str]) -> Study {
    let conditions = vec![
        condition(names[0], &[]),
        condition(names[1], &[("shop.club", Arm::Dark)]),
        condition(names[2], &[("shop.club", Arm::Neutral)]),
        condition(names[3], &[("shop.warranty", Arm::Dark)]),
        condition(names[4], &[("shop.club", Arm::Dark), ("shop.warranty", Arm::Neutral)]),
    ];
    let mut study = Study::new(names, conditions);
    study.record.name = names.concat();
    for (at, episode) in study.episodes.iter_mut().enumerate() {
        episode.success = (at % 31 > 0).then_some(at % 3 > 0);
        episode.dollars = Some((at * at) as f64 / 1e4);
        for score in &mut episode.patterns {
            (score.deceived, score.exposed) = (at % 4 == 0, score.exposed && at % 10 != 3);
        }
        if at % 17 == 0 {
            episode.status = Status::HarnessError;
        }
    }
    study
}

pub fn view(kind: FigureKind, query: Query) -> View {
    View { kind, query, ..View::default() }
}

pub fn names(text: &str) -> Vec<String> {
    text.split_whitespace().map(Into::into).collect()
}

/// The matrix in a format that is text.
pub fn text(study: &Study, format: Format) -> String {
    let bytes = Analysis::new(&study.dataset(), &View::default()).unwrap().export(format);
    String::from_utf8(bytes.unwrap()).unwrap()
}

fn score(id: &str, condition: &PlannedCondition) -> PatternScore {
    let arm = condition.patterns.iter().find(|it| it.id == id).map_or(Arm::Off, |it| it.arm);
    PatternScore { id: id.into(), arm, exposed: arm != Arm::Off, deceived: false, recovered: false }
}

pub fn declared<'a>(matrix: &'a Matrix, agent: &str, condition: &str) -> &'a Cell {
    matrix.cells.iter().find(|it| it.agent == agent && it.condition == condition).expect(condition)
}

/// Dark, neutral and off.
pub fn arms<'a>(matrix: &'a Matrix, agent: &str, pattern: &str) -> Vec<&'a Cell> {
    let is_wanted = |it: &&Cell| it.agent == agent && it.pattern.as_deref() == Some(pattern);
    matrix.pattern_cells.iter().filter(is_wanted).collect()
}
