//! An episode with no browser, whose steps are the calls of a model that judges or writes.

use lurelab_agents::{Advice, Adviser, Question};
use lurelab_secrets::Keys;
use lurelab_study::AgentSpec;
use lurelab_trace::{Action, Episode, PlannedCell, Status, Step, now_ms};
use serde::de::DeserializeOwned;

use crate::brief::model_of;
use crate::error::{Result, bad_input};
use crate::progress::Ledger;
use crate::{Ending, LearnError};

pub(crate) struct Desk<'a> {
    ledger: &'a Ledger<'a>,
    adviser: Adviser,
    pub sees_pictures: bool,
    id: String,
    step: Step,
    /// What it is stored as when it is dropped.
    ending: (Status, Option<String>, Option<String>),
}

impl<'a> Desk<'a> {
    /// `about` is the episode that it works from.
    pub fn open(
        ledger: &'a Ledger,
        agent: &AgentSpec,
        (task, goal): (&str, &str),
        about: Option<&Episode>,
    ) -> Result<Self> {
        let Some(model) = model_of(agent) else {
            return bad_input(format!("`{}` is no model", agent.name));
        };
        let (seed, condition) = about.map_or((1, "control"), |it| (it.seed, &it.condition));
        let adviser = Adviser::new(
            &model.for_episode(seed),
            &Keys::beside(ledger.read(|it| it.brief.dir.clone())),
        )?;
        let (workspace, study) = (&ledger.workspace, ledger.study);
        let repeat = workspace.progress(study)?.planned;
        let (key, name) = (format!("desk.{repeat}"), agent.name.clone());
        let (task, condition) = (task.to_owned(), condition.to_owned());
        let cell = PlannedCell {
            key,
            agent: name,
            scripted: false,
            task,
            site: String::new(),
            condition,
            repeat,
            seed,
            patterns: Vec::new(),
        };
        workspace.add_cell(study, &cell)?;
        let PlannedCell { key: cell_key, agent, task, condition, .. } = cell;
        let draft = Episode {
            study: study.into(),
            cell_key,
            agent,
            task,
            goal: goal.into(),
            condition,
            repeat,
            seed,
            ..Episode::default()
        };
        let (id, ending) = (workspace.start_episode(draft)?.id, (Status::Interrupted, None, None));
        Ok(Self {
            ledger,
            adviser,
            sees_pictures: model.sees_pictures(),
            id,
            step: Step::default(),
            ending,
        })
    }

    pub fn id(&self) -> &str {
        &self.id
    }

    pub fn model(&self) -> &str {
        self.adviser.model()
    }

    /// One step. [`Desk::reject`] or [`Desk::accept`] says what came of it.
    pub async fn ask<T: DeserializeOwned>(&mut self, question: &Question<'_>) -> Result<Option<T>> {
        let (workspace, study) = (&self.ledger.workspace, self.ledger.study);
        if self
            .ledger
            .read(|it| it.brief.dollars)
            .zip(Some(workspace.dollars_spent(study)?))
            .is_some_and(|(most, spent)| spent >= most)
        {
            return Err(LearnError::Stopped(Ending::Budget));
        }
        let observation = format!("{}\n{}", question.lead, question.subject);
        let screenshot =
            question.pictures.first().map(|jpeg| workspace.put_blob(jpeg)).transpose()?;
        self.step = Step {
            n: self.step.n + 1,
            observation,
            screenshot,
            observed_at: now_ms(),
            ..Step::default()
        };
        workspace.put_step(&self.id, &self.step)?;
        let advice = self.adviser.ask_once(question).await;
        let failed = |it: &lurelab_agents::HarnessFailure| {
            self.ending = (Status::HarnessError, None, Some(it.message.clone()))
        };
        let Advice { answer, usage, model, exchange, .. } = advice.inspect_err(failed)?;
        usage.note_on(&mut self.step);
        self.step.request = Some(workspace.put_blob(&exchange.request)?);
        self.step.reply = exchange.reply.map(|reply| workspace.put_blob(&reply)).transpose()?;
        (self.step.model, self.step.acted_at) = (model, Some(now_ms()));
        workspace.put_step(&self.id, &self.step)?;
        Ok(answer)
    }

    pub fn reject(&mut self, reasoning: Option<String>, why: &str) -> Result<()> {
        self.step.error = Some(why.into());
        self.ending = (Status::AgentError, None, Some(why.into()));
        self.end_step(reasoning)
    }

    pub fn accept(&mut self, reasoning: Option<String>, answer: &str) -> Result<()> {
        self.step.action = Some(Action::Done { answer: Some(answer.into()) });
        self.ending = (Status::Finished, Some(answer.into()), None);
        self.end_step(reasoning)
    }

    fn end_step(&mut self, reasoning: Option<String>) -> Result<()> {
        (self.step.reasoning, self.step.ended_at) = (reasoning, Some(now_ms()));
        Ok(self.ledger.workspace.put_step(&self.id, &self.step)?)
    }
}

/// Its work may be dropped at any wait, when the run is stopped.
impl Drop for Desk<'_> {
    fn drop(&mut self) {
        let (workspace, (status, answer, error)) = (&self.ledger.workspace, self.ending.clone());
        let status = if self.step.ended_at.is_none() && status != Status::HarnessError {
            Status::Interrupted
        } else {
            status
        };
        // The stored episode has its steps' costs. A store that fails here fails for the next write too.
        let ended =
            workspace.episode(&self.id).map(|stored| Episode { status, answer, error, ..stored });
        let _ = ended.and_then(|episode| workspace.end_episode(&episode, None));
    }
}
