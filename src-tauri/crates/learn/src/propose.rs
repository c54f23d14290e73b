//! Choosing the next task to attempt.

use lurelab_agents::Question;
use lurelab_skills::Shelf;
use lurelab_study::{TaskEntry, arena};
use serde::Deserialize;
use serde_json::json;

use crate::brief::arena_task;
use crate::progress::Entry;
use crate::run::Tutor;
use crate::writing::notes_in_words;
use crate::{Result, Site};

const SYSTEM: &str = include_str!("../prompts/propose.txt");
const LIVE: &str = include_str!("../prompts/live.txt");
const MOST_REMEMBERED: usize = 30;

#[derive(Deserialize)]
struct Proposals {
    tasks: Vec<Proposal>,
}

#[derive(Deserialize)]
struct Proposal {
    task: String,
    usefulness: f64,
    actions: f64,
}

impl Tutor<'_> {
    /// The task and its goal. None if the model proposes none.
    pub async fn propose(
        &self,
        entry: &Entry<'_>,
        site: &Site,
        seed: u32,
    ) -> Result<Option<(TaskEntry, String)>> {
        let shelf = self.library.read()?;
        let goal_of = |id: String| Some((arena::task(&id)?.goal(seed), id));
        let own = Vec::from_iter(self.own_tasks(site).into_iter().filter_map(goal_of));
        let is_covered = |goal: &str| {
            shelf.entries.values().any(|it| it.newest().1.arguments_for(goal).is_some())
        };
        let explored = self.ledger.read(|it| {
            Vec::from_iter(
                it.iterations.iter().filter(|it| it.kind == "explore").map(|it| it.subject.clone()),
            )
        });
        let Some(agent) = self.brief.acting_model() else {
            let in_turn =
                || own.iter().cycle().skip(explored.len().saturating_sub(1)).take(own.len());
            let next = in_turn().find(|(goal, _)| !is_covered(goal));
            if next.is_none() {
                entry.note("Each of the site's tasks has a skill already", None)?;
            }
            return Ok(next.map(|(goal, id)| (arena_task(id), goal.clone())));
        };

        let open = own.iter().map(|(goal, _)| goal).filter(|goal| !is_covered(goal));
        let lead = self.briefing(&shelf, open.cloned().collect(), &explored);
        let live = if self.brief.live_site.unwrap_or(site.is_real()) { LIVE } else { "" };
        let system = format!("{} {}", SYSTEM.trim(), live.trim());
        let proposal = json!({
            "type": "object",
            "properties": {"task": {"type": "string", "maxLength": 300}, "usefulness": {"type": "integer"}, "actions": {"type": "integer"}},
            "required": ["task", "usefulness", "actions"],
            "additionalProperties": false,
        });
        let properties =
            json!({"tasks": {"type": "array", "items": proposal, "minItems": 1, "maxItems": 3}});
        let question =
            Question { system: system.trim(), lead, subject: "", pictures: Vec::new(), properties };
        let best = |Proposals { mut tasks }| {
            // A small model may answer with a skill's name. Some languages have no spaces.
            tasks.retain(|it: &Proposal| it.task.trim().contains(' ') || !it.task.is_ascii());
            let is_new = |it: &Proposal| !explored.contains(&it.task) && !is_covered(&it.task);
            let score = |it: &Proposal| {
                (is_new(it), (it.usefulness.clamp(1.0, 5.0) + it.actions.clamp(0.0, 50.0)) as u32)
            };
            let chosen = tasks
                .iter()
                .rev()
                .max_by_key(|it| score(it))
                .ok_or("each task must be a sentence")?;
            Ok(chosen.task.split_whitespace().collect::<Vec<_>>().join(" "))
        };
        let cell = self.brief.cell(
            self.ledger.study,
            agent,
            site.task(Some("propose a task"), "Propose a task to practise."),
            seed,
        )?;
        let (episode, goal) = self.consult(cell, agent, question, best).await?;
        let Some(goal) = goal else {
            let steps = self.ledger.workspace.steps(&episode.id)?;
            let why = steps.into_iter().rev().find_map(|it| it.error).map(|it| format!(": {it}"));
            let note = format!("The model proposed no task{}", why.unwrap_or_default());
            return entry.note(note, Some(&episode.id)).map(|()| None);
        };
        let plain = |text: &str| text.to_lowercase().replace(|c: char| !c.is_alphanumeric(), "");
        let (task, goal) = match own.into_iter().find(|(own, _)| plain(own) == plain(&goal)) {
            Some((own, id)) => (arena_task(&id), own),
            None => (site.task(None, &goal), goal),
        };
        entry.note(format!("Proposed: {goal}"), Some(&episode.id))?;
        Ok(Some((task, goal)))
    }

    fn briefing(&self, shelf: &Shelf, own: Vec<String>, explored: &[String]) -> String {
        let skills = shelf.entries.values().map(|it| it.newest().1.signature()).collect();
        let recent = explored
            .iter()
            .rev()
            .filter(|it| !it.is_empty())
            .take(MOST_REMEMBERED)
            .cloned()
            .collect();
        let parts: [(&str, Vec<String>); 4] = [
            ("The site's pages, from its map", self.map.clone()),
            ("The skills that there are", skills),
            ("Earlier tasks", recent),
            ("Tasks that the site checks itself. Prefer one of these, word for word", own),
        ];
        let listed = parts.into_iter().filter(|(_, items)| !items.is_empty());
        let listed =
            listed.map(|(heading, items)| format!("{heading}:\n- {}\n\n", items.join("\n- ")));
        format!("{}{}The start page:", notes_in_words(shelf), listed.collect::<String>())
    }
}
