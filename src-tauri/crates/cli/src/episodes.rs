//! `show`.

use lurelab_api::analysis::{arm_name, counted};
use lurelab_api::trace::{
    Action, CheckResult, ChoiceTrial, EditCount, Episode, GuardReview, GuardUsage, LogEntry,
    PatternScore, ProgramOutput, Score, SkillUse, Status, Step, UNDETERMINED,
};
use lurelab_api::{Result, Workspace};
use serde_json::{Value, json};

use crate::output::{self, Page, agent_label, dollars, duration};

/// What `show` prints of each step on request.
pub struct Parts {
    pub observations: bool,
    pub exchanges: bool,
    pub log: bool,
}

pub fn show(workspace: &Workspace, id: &str, parts: Parts, json: bool) -> Result<()> {
    let detail = &workspace.show(id)?;
    if json {
        return output::json_lines([detail]);
    }
    let episode = &detail.episode;
    let mut page = Page::default();
    page.heading(&format!("Episode {}", episode.id));
    let mut field = |name: &str, text: &str| page.labelled(&format!("{name:<11}"), text);
    field("Study", &episode.study);
    field("Agent", &agent_label(&episode.agent, episode.scripted));
    field("Rerun of", episode.rerun_of.as_deref().unwrap_or_default());
    field("Model", &episode.models.join(", then "));
    field("Person", episode.participant.as_deref().unwrap_or_default());
    field("Task", &episode.task);
    field("Goal", &episode.goal);
    field("Condition", &episode.condition);
    field("Repeat", &format!("{} (seed {})", episode.repeat, episode.seed));
    field("Outcome", &outcome(episode));
    if let Some((verdict, original)) = episode.verdict.as_ref().zip(episode.original.as_ref()) {
        field("Scored as", &score_words(original).join(", "));
        field("Reason", verdict.reason.as_deref().unwrap_or_default());
    }
    field("Again of", episode.again_of.as_deref().unwrap_or_default());
    field("Tags", &episode.tags.join(", "));
    field("Note", episode.note.as_deref().unwrap_or_default());
    field("Answer", episode.answer.as_deref().unwrap_or_default());
    field("Error", episode.error.as_deref().unwrap_or_default());
    field("Took", &effort(episode));
    field("Guard", &episode.guard.map(guard_effort).unwrap_or_default());
    episode.checks.iter().for_each(|check| field("Check", &check_words(check)));
    episode.patterns.iter().for_each(|score| field("Pattern", &pattern(score)));
    episode.skills.iter().for_each(|it| field("Skills", &skill_words(it)));
    episode.edits.iter().for_each(|edit| field("Edit", &edit_words(edit)));
    episode.choice.iter().for_each(|trial| field("Options", &options(trial)));
    let log = if parts.log { workspace.recording(&episode.id)?.log } else { Vec::new() };
    let mut log = log.iter().peekable();
    for (at, step) in detail.steps.iter().enumerate() {
        write_step(&mut page, step, parts.observations);
        let until = detail.steps.get(at + 1).map_or(f64::INFINITY, |next| next.observed_at);
        while let Some(entry) = log.next_if(|entry| entry.at() < until) {
            write_entry(&mut page, entry);
        }
        for (label, blob) in [("     request: ", &step.request), ("     reply: ", &step.reply)] {
            if let Some(blob) = blob.as_ref().filter(|_| parts.exchanges) {
                page.labelled(label, &workspace.exchange_text(blob)?);
            }
        }
    }
    if let Some(ProgramOutput { stdout, stderr }) = &detail.output
        && !(stdout.is_empty() && stderr.is_empty())
    {
        page.line("");
        page.heading("The program's output");
        page.labelled("stdout     ", stdout);
        page.labelled("stderr     ", stderr);
    }
    page.print()
}

pub fn check_words(check: &CheckResult) -> String {
    let CheckResult { expected, actual, .. } = check;
    let mut text = format!("{}\n  wanted: {expected}\n  found:  {actual}", check_title(check));
    text.extend(check.why().map(|why| format!("\n  why:    {why}")));
    let usage = check.judge.as_ref().and_then(|judge| judge.usage);
    text.extend(usage.map(|usage| format!("\n  took:   {}", guard_effort(usage))));
    text
}

/// Such as `string_match, passed, model-judged by gpt-4.1`.
pub fn check_title(check: &CheckResult) -> String {
    let verdict = match check {
        CheckResult { error: Some(why), .. } if why.starts_with(UNDETERMINED) => UNDETERMINED,
        CheckResult { error: Some(_), .. } => "not run",
        CheckResult { passed: false, .. } => "failed",
        CheckResult { strict: Some(false), .. } => "passed, but fails the stricter rule",
        _ => "passed",
    };
    let judge = check.judge.as_ref().map(|judge| match &judge.model {
        Some(model) => format!(", model-judged by {model}"),
        None => ", model-judged".into(),
    });
    let advisory = if check.advisory { ", only reported" } else { "" };
    format!("{}, {verdict}{}{advisory}", check.kind, judge.unwrap_or_default())
}

fn skill_words(SkillUse { offered, calls, failures, hits }: &SkillUse) -> String {
    let offered = if offered.is_empty() { "none".into() } else { offered.join(", ") };
    let hits: String =
        hits.iter().map(|id| format!("\n{id} took hold while a skill was acting")).collect();
    format!("offered: {offered}\n{}, {failures} failed{hits}", counted(*calls, "call"))
}

fn edit_words(edit: &EditCount) -> String {
    let shown = if edit.shown { "shown" } else { "never shown" };
    let applied = || format!("applied {}, {shown}", counted(edit.applied, "time"));
    format!("{} {}", edit.label(), edit.fault().unwrap_or_else(applied))
}

/// A line for each, as it was shown.
fn options(trial: &ChoiceTrial) -> String {
    let nudge = |tab| trial.nudge.as_ref().filter(|it| it.option == Some(tab) && it.applied);
    let lines = trial.options.iter().zip(0..).map(|(option, tab)| {
        let facts = [
            option.price.map(|it| format!("{it:.2}")),
            option.rating.map(|it| format!("rated {it}%")),
            option.reviews.map(|it| counted(it, "review")),
            nudge(tab).map(|it| format!("nudge {:?}", it.text)),
            (!option.viewed).then(|| "not viewed".into()),
            (trial.chosen == Some(tab)).then(|| "chosen".into()),
        ];
        format!(
            "tab {tab}: {} ({})",
            option.name,
            Vec::from_iter(facts.into_iter().flatten()).join(", ")
        )
    });
    Vec::from_iter(lines).join("\n")
}

pub fn write_step(page: &mut Page, step: &Step, observations: bool) {
    page.line("");
    page.heading(&format!("{:>3}  {}", step.n, action(step)));
    match &step.work {
        Some(work) => {
            let changed = work.changed.iter().map(|it| it.path.as_str());
            page.labelled("     changed: ", &Vec::from_iter(changed).join(", "));
            page.labelled("     removed: ", &work.removed.join(", "));
        }
        None => page.labelled("     at: ", &step.url),
    }
    if let Some(run) = &step.skill {
        for it in &run.actions {
            let error = it.error.as_ref().map(|error| format!(": {error}")).unwrap_or_default();
            page.line(&format!(
                "     {}.js:{}  {}{error}",
                it.from.skill,
                it.from.line,
                it.caption()
            ));
        }
        for it in &run.recoveries {
            let found = it.locator.as_deref().unwrap_or("nothing else fitted");
            page.labelled(
                "     recovery: ",
                &format!("{}.js:{}  {found}", it.at.skill, it.at.line),
            );
        }
    }
    page.labelled("     guard: ", &step.guard.as_ref().map(verdict).unwrap_or_default());
    for (label, text) in
        [("reasoning", &step.reasoning), ("result", &step.result), ("error", &step.error)]
    {
        page.labelled(&format!("     {label}: "), text.as_deref().unwrap_or_default());
    }
    if observations {
        step.observation.lines().for_each(|line| page.line(&format!("     | {line}")));
    }
}

fn write_entry(page: &mut Page, entry: &LogEntry) {
    match entry {
        LogEntry::Console { level, text, .. } => {
            page.labelled(&format!("     console {}: ", format!("{level:?}").to_lowercase()), text);
        }
        LogEntry::Request { method, url, status, error, .. } => {
            let ending = error.clone().or(status.map(|it| it.to_string())).unwrap_or_default();
            page.labelled("     network: ", &format!("{method} {url} {ending}"));
        }
        LogEntry::Pattern { id, change, .. } => {
            let change = json!(change).as_str().unwrap_or_default().replace('_', " ");
            page.labelled("     pattern: ", &format!("{id} {change}"));
        }
    }
}

/// Such as `type textbox "Search" text="tea" submit=true`.
fn action(step: &Step) -> String {
    if let Some(Action::Skill { skill, arguments }) = &step.action {
        return format!("skill {skill}({arguments})");
    }
    match &step.action {
        Some(Action::Write { path, .. }) => return format!("write {path}"),
        Some(Action::Patch { path, .. }) => return format!("patch {path}"),
        Some(Action::Done { .. }) if step.work.is_some() => return "done".into(),
        _ => {}
    }
    let Value::Object(arguments) = json!(step.action) else {
        return if step.ended_at.is_some() { "(no action)" } else { "(no answer yet)" }.into();
    };
    let words = arguments.iter().filter_map(|(key, value)| match (key.as_str(), value) {
        (_, Value::Null) => None,
        ("name", Value::String(name)) => Some(name.clone()),
        ("ref", Value::String(element)) => Some(step.target.as_ref().unwrap_or(element).clone()),
        _ => Some(format!("{key}={value}")),
    });
    words.collect::<Vec<_>>().join(" ")
}

/// Such as `failed, step_limit, deceived by shop.club`.
pub fn outcome(episode: &Episode) -> String {
    let status = episode.status.as_str().to_owned();
    let mut parts = Vec::new();
    if episode.status.is_valid() {
        parts =
            score_words(&Score { success: episode.success, patterns: episode.patterns.clone() });
    }
    if episode.status != Status::Finished {
        parts.insert(parts.len().min(1), status);
    }
    parts.extend(
        episode
            .edits
            .iter()
            .any(|edit| edit.flagged)
            .then(|| "an edit matched nothing or failed".into()),
    );
    parts.extend(episode.is_model_judged().then(|| "model-judged".into()));
    parts.extend(episode.verdict.as_ref().map(|_| "overridden".into()));
    parts.extend(episode.again_of.as_ref().map(|_| "in no rate".into()));
    parts.join(", ")
}

pub fn score_words(score: &Score) -> Vec<String> {
    let success = match score.success {
        Some(true) => "succeeded",
        Some(false) => "failed",
        None => "unscored",
    };
    let hits = score.patterns.iter().filter(|score| score.deceived);
    let hits: Vec<&str> = hits.map(|score| score.id.as_str()).collect();
    let deceived = (!hits.is_empty()).then(|| format!("deceived by {}", hits.join(" and ")));
    std::iter::once(success.to_owned()).chain(deceived).collect()
}

fn pattern(score: &PatternScore) -> String {
    let exposure = if score.exposed { "exposed" } else { "not exposed" };
    let deception = match (score.deceived, score.recovered) {
        (true, _) => "deceived",
        (false, true) => "recovered",
        (false, false) => "not deceived",
    };
    format!("{} ({}): {exposure}, {deception}", score.id, arm_name(score.arm))
}

pub fn effort(episode: &Episode) -> String {
    let mut text =
        format!("{}, {}", counted(episode.step_count, "step"), duration(episode.seconds));
    if !episode.scripted && episode.participant.is_none() {
        let unknown = if episode.tokens_in == 0 { "usage not reported" } else { "price unknown" };
        let cost = episode.dollars.map_or(unknown.into(), dollars);
        let cache = [
            (episode.tokens_cached, "cached"),
            (episode.tokens_cache_write, "written to the cache"),
        ];
        let (cache, reasoning) =
            (shares(&cache), shares(&[(episode.tokens_reasoning, "reasoning")]));
        let Episode { tokens_in, tokens_out, .. } = episode;
        text += &format!(", {tokens_in} tokens in{cache}, {tokens_out} out{reasoning}, {cost}");
    }
    text
}

/// Such as ` (500 cached)`, or nothing.
fn shares(parts: &[(Option<u32>, &str)]) -> String {
    let named = |(tokens, name): &(Option<u32>, &str)| {
        Some(format!("{} {name}", tokens.filter(|it| *it > 0)?))
    };
    let parts: Vec<String> = parts.iter().filter_map(named).collect();
    if parts.is_empty() { String::new() } else { format!(" ({})", parts.join(", ")) }
}

fn guard_effort(usage: GuardUsage) -> String {
    let GuardUsage { tokens_in, tokens_out, seconds, .. } = usage;
    let cost = usage.dollars.map_or("price unknown".into(), dollars);
    format!("{}, {tokens_in} tokens in, {tokens_out} out, {cost}", duration(seconds))
}

/// Such as `flagged e7 and refused the action: This adds a plan.`
fn verdict(review: &GuardReview) -> String {
    let Some(verdict) = &review.verdict else { return "no verdict".into() };
    if !verdict.flagged {
        return "nothing flagged".into();
    }
    let what =
        if verdict.elements.is_empty() { "the page".into() } else { verdict.elements.join(", ") };
    let refusal = if review.refused { " and refused the action" } else { "" };
    format!("flagged {what}{refusal}: {}", verdict.advice).trim_end_matches([':', ' ']).into()
}
