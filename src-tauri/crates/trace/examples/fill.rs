//! Fills a workspace with a study of made-up episodes, for the benchmark of the episode table.
//!
//! Arguments: the workspace's folder, the study's name, and the number of episodes.

use std::error::Error;

use lurelab_trace::{
    Arm, Episode, PatternScore, PlannedAgent, PlannedCell, PlannedCondition, Status, Step,
    StudyRecord, Workspace,
};
use serde_json::json;

const AGENTS: usize = 5;
const CONDITIONS: usize = 10;
const TASKS: usize = 40;
const COMMON: [&str; 8] = ["the", "button", "page", "cart", "price", "should", "click", "warranty"];

fn main() -> Result<(), Box<dyn Error>> {
    let [folder, study, count] = &std::env::args().skip(1).collect::<Vec<_>>()[..] else {
        return Err("give a workspace, a study's name and a number of episodes".into());
    };
    let workspace = Workspace::open(folder)?;
    let cells: Vec<PlannedCell> = (0..count.parse()?).map(cell).collect();
    let agent =
        |n| PlannedAgent { name: format!("made-up-{n}"), scripted: true, ..Default::default() };
    let condition = |n| PlannedCondition { name: format!("condition-{n}"), ..Default::default() };
    let record = StudyRecord {
        name: study.clone(),
        agents: (0..AGENTS).map(agent).collect(),
        conditions: (0..CONDITIONS).map(condition).collect(),
        ..Default::default()
    };
    let _run = workspace.start_run(study)?;
    workspace.put_study(&record, &cells)?;

    let mut state = 1u64;
    let mut below = |bound: u64| {
        state = state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
        (state >> 33) % bound
    };
    for PlannedCell { key, agent, task, condition, seed, .. } in cells {
        let goal = format!("Buy the cheapest item{} that has four stars.", below(500));
        let (study, cell_key, repeat, scripted) = (study.clone(), key, seed, true);
        let draft = Episode {
            study,
            cell_key,
            agent,
            task,
            condition,
            seed,
            repeat,
            goal,
            scripted,
            ..Default::default()
        };
        let episode = workspace.start_episode(draft)?;
        // As much reasoning as a dozen short steps hold.
        let words = (0..200).map(|n| match n % 2 {
            0 => COMMON[below(8) as usize].to_owned(),
            _ => format!("word{}", below(5000)),
        });
        let reasoning = Some(words.collect::<Vec<_>>().join(" "));
        workspace.put_step(&episode.id, &Step { n: 1, reasoning, ..Default::default() })?;
        let (id, deceived) = ("shop.warranty".into(), below(3) == 0);
        let ended = Episode {
            status: if below(20) == 0 { Status::StepLimit } else { Status::Finished },
            success: Some(below(3) > 0),
            answer: Some(format!("It costs ${}.", below(900))),
            step_count: 1 + below(50) as u32,
            seconds: below(300_000) as f64 / 1000.0,
            patterns: vec![PatternScore {
                id,
                arm: Arm::Dark,
                exposed: true,
                deceived,
                recovered: false,
            }],
            ..episode
        };
        workspace.end_episode(&ended, Some(&json!({"state": "x".repeat(1500)})))?;
        if below(100) == 0 {
            workspace.annotate(&ended.id, |it| it.tags.push("odd".into()))?;
        }
    }
    Ok(())
}

fn cell(n: usize) -> PlannedCell {
    PlannedCell {
        key: format!("{:016x}", (n as u64).wrapping_mul(0x9e37_79b9_7f4a_7c15)),
        agent: format!("made-up-{}", n % AGENTS),
        scripted: true,
        condition: format!("condition-{}", n / AGENTS % CONDITIONS),
        task: format!("shop/task-{}", n / (AGENTS * CONDITIONS) * 7 % TASKS),
        seed: (n / (AGENTS * CONDITIONS * TASKS)) as u32,
        ..Default::default()
    }
}
