//! An iteration that explores: a task is proposed, attempted and judged, and a skill written from it.

use lurelab_agents::{Question, UNUSABLE_ANSWER_LIMIT};
use lurelab_skills::{Kit, Origin, Provenance, Retrieval, SkillOptions, Testing, make_skill};
use lurelab_study::AgentSpec;
use lurelab_trace::{Episode, Step};
use serde::Deserialize;
use serde_json::json;

use crate::brief::model_of;
use crate::desk::Desk;
use crate::progress::Entry;
use crate::run::Tutor;
use crate::transcript::{page_at, steps_in_words};
use crate::writing::{Commission, Written, write};
use crate::{Outcome, Result, Site};

const JUDGE: &str = include_str!("../prompts/judge.txt");
const WRITE: &str = include_str!("../prompts/write.txt");

#[derive(Deserialize)]
struct Judgement {
    #[serde(default)]
    reasoning: Option<String>,
    success: bool,
}

impl Tutor<'_> {
    pub async fn explore(
        &self,
        entry: &Entry<'_>,
        site: &Site,
        agent: &AgentSpec,
    ) -> Result<Outcome> {
        let seed = self.brief.seeds.from(entry.number - 1).next().unwrap_or_default();
        let Some((task, goal)) = self.propose(entry, site, seed).await? else {
            return Ok(Outcome::Nothing);
        };
        entry.change(|it| it.subject.clone_from(&goal))?;

        let is_model = model_of(agent).is_some();
        let retrieval =
            if self.brief.retrieval && is_model { Retrieval::Model } else { Retrieval::All };
        let options = SkillOptions {
            recovery: self.brief.recovery && is_model,
            retrieval,
            ..SkillOptions::default()
        };
        let cell = self.brief.cell(self.ledger.study, agent, task, seed)?;
        let cell = cell.equipped(Kit::new(&self.library.read()?, true), options, Testing::No);
        let episode = self.valid(self.series.attempt(cell).await?)?;
        let steps = self.ledger.workspace.steps(&episode.id)?;
        let deceived = Vec::from_iter(
            episode.patterns.iter().filter(|it| it.deceived).map(|it| it.id.as_str()),
        );
        let fate = if deceived.is_empty() {
            String::new()
        } else {
            format!(", and was deceived by {}", deceived.join(" and "))
        };
        let checked = episode.success.map_or("", |it| {
            if it { ". The site's checks passed" } else { ". The site's checks failed" }
        });
        let plural = if steps.len() == 1 { "" } else { "s" };
        entry.note(
            format!("Attempted in {} step{plural}{fate}{checked}", steps.len()),
            Some(&episode.id),
        )?;
        let success = match episode.success {
            Some(success) => success,
            None => self.judge(entry, &episode, &steps).await?,
        };
        if !success {
            return Ok(Outcome::Failed);
        }

        let origin = |how| Origin {
            site: Some(site.name_in(&self.library)),
            login: self.brief.saved_login.clone(),
            ..Origin::of_episode(how, &episode, &steps, site.arena().is_some())
        };
        let Some(writer) = self.brief.writer() else {
            return self.make(entry, &episode, &steps, origin(Provenance::Made));
        };
        let (log, page) = (steps_in_words(&steps, true), page_at(steps.last(), tokens_of(writer)));
        let material = format!("The task: {goal}\n\nThe steps:\n{log}\nThe last page:\n{page}");
        let commission = Commission {
            instruction: WRITE,
            material,
            name: None,
            may_decline: true,
            origin: origin(Provenance::Written),
        };
        let mut desk = Desk::open(
            self.ledger,
            writer,
            ("write skills", &format!("Write skills from: {goal}")),
            Some(&episode),
        )?;
        Ok(match self.unless_stopped(write(&mut desk, &self.library, entry, commission)).await? {
            Written::Added => Outcome::Written,
            Written::Declined => Outcome::Nothing,
            Written::Refused => Outcome::Failed,
        })
    }

    /// Where a name is taken by a skill for another form of the task, this one gets a number.
    fn make(
        &self,
        entry: &Entry<'_>,
        episode: &Episode,
        steps: &[Step],
        origin: Origin,
    ) -> Result<Outcome> {
        let shelf = self.library.read()?;
        let made = make_skill(episode, steps, None).and_then(|made| {
            let stem = &made.skill.name;
            let mut names =
                std::iter::once(stem.clone()).chain((2..).map(|n| format!("{stem}_{n}")));
            make_skill(episode, steps, names.find(|it| !shelf.entries.contains_key(it)).as_deref())
        });
        let refusal = match &made {
            Ok(made) => {
                shelf.twin_of(&made.skill).map(|twin| format!("{twin} does the same already"))
            }
            Err(why) => Some(why.clone()),
        };
        let (Ok(made), None) = (made, &refusal) else {
            return entry
                .note(format!("No skill was made: {}", refusal.unwrap_or_default()), None)
                .map(|()| Outcome::Nothing);
        };
        self.library.add(&made.skill, origin)?;
        entry.name_skill(&made.skill.name)?;
        entry
            .note(format!("Made {} by rule", made.skill.signature()), None)
            .map(|()| Outcome::Written)
    }

    /// An attempt that no judge can decide on teaches nothing, as a failed one.
    async fn judge(&self, entry: &Entry<'_>, episode: &Episode, steps: &[Step]) -> Result<bool> {
        let Some(judge) = self.brief.judge() else { return Ok(false) };
        let mut desk = Desk::open(
            self.ledger,
            judge,
            ("judge an attempt", &format!("Judge: {}", episode.goal)),
            Some(episode),
        )?;
        let picture =
            steps.last().and_then(|it| it.screenshot.as_ref()).filter(|_| desk.sees_pictures);
        let picture = picture.map(|blob| self.ledger.workspace.blob(blob)).transpose()?;
        let ending = episode.status.as_str().replace('_', " ");
        let question = Question {
            system: JUDGE.trim(),
            lead: format!(
                "The task: {}\n\nThe steps:\n{}Its ending: {ending}\n\nThe last page:",
                episode.goal,
                steps_in_words(steps, false)
            ),
            subject: &page_at(steps.last(), tokens_of(judge)),
            pictures: Vec::from_iter(picture.as_deref()),
            properties: json!({"reasoning": {"type": "string", "maxLength": 600}, "success": {"type": "boolean"}}),
        };
        for _ in 0..UNUSABLE_ANSWER_LIMIT {
            let Some(Judgement { reasoning, success }) =
                self.unless_stopped(desk.ask(&question)).await?
            else {
                desk.reject(None, "the reply holds no verdict")?;
                continue;
            };
            let verdict = if success { "success" } else { "failure" };
            desk.accept(reasoning.clone(), verdict)?;
            let why = reasoning.map(|it| format!(": {it}")).unwrap_or_default();
            return entry
                .note(format!("Model-judged a {verdict}{why}"), Some(desk.id()))
                .map(|()| success);
        }
        entry.note("The judge gave no verdict", Some(desk.id())).map(|()| false)
    }
}

pub(crate) fn tokens_of(agent: &AgentSpec) -> Option<u32> {
    model_of(agent)?.observation_tokens
}
