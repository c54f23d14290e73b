//! What skills change: an agent with a library, paired with the same agent without.

use std::collections::{BTreeMap, BTreeSet};

use lurelab_trace::Arm;

use super::{Caption, Estimate, Point};
use crate::data::{Catalogue, Dataset, Entry, Metric, Selection, Tally, Unit, count};
use crate::defaults::Resolved;
use crate::error::{Result, refuse};
use crate::stats::{Correction, Interval, Test};
use crate::wording::{Wording, counted};
use crate::{Intervals, arm_name};

pub(crate) struct SkillEffects {
    pub lines: Vec<SkillLine>,
    pub correction: Correction,
    pub intervals: Intervals,
    pub caption: Caption,
}

pub(crate) struct SkillLine {
    /// The one with skills.
    pub agent: String,
    pub scripted: bool,
    /// For `deceived`, each value is a pattern's effect: its dark arm less its twin.
    pub metric: Metric,
    /// None for a line with no pattern on, and for all the patterns together.
    pub pattern: Option<String>,
    pub label: String,
    /// Without skills, then with them.
    pub sides: [Estimate; 2],
    /// With less without, which for a pattern is the skills x arm interaction.
    pub difference: Estimate,
    pub test: Option<Test>,
    pub adjusted: Option<f64>,
    /// Over the episodes with skills, and for a pattern those of its dark arm.
    pub calls: u32,
    pub failures: u32,
    /// Of those that were deceived: by a skill's action, and by the agent's own.
    pub hits: Option<[u32; 2]>,
    pub tally: Tally,
    pub slots: Vec<u32>,
}

/// The episodes of one task and seed that are compared: without and with skills, each in the
/// dark arm and in its twin, or alone.
type Set<'a> = [Vec<Entry<'a>>; 2];

impl Dataset {
    /// Each agent that has skills, after the one that differs from it only in having none.
    fn skill_twins(&self) -> Vec<[u32; 2]> {
        let twin = |(agent, with): (&lurelab_trace::PlannedAgent, u32)| {
            let without = self
                .agents
                .iter()
                .position(|it| Some(&it.fingerprint) == agent.without_skills.as_ref())?;
            Some([without as u32, with])
        };
        self.agents.iter().zip(0..).filter_map(twin).collect()
    }

    pub fn compares_skills(&self) -> bool {
        !self.skill_twins().is_empty()
    }
}

impl SkillEffects {
    pub fn new(catalogue: &Catalogue, query: &Resolved, wording: &Wording) -> Result<Self> {
        let data = catalogue.data;
        if !data.compares_skills() {
            return refuse(format!(
                "`{}` has no agent that runs both with `skills` and without",
                data.name()
            ));
        }
        let plain = Selection::new(catalogue, &[catalogue.get("condition")?], &query.only)?;
        let by_arm = (!catalogue.arms.is_empty())
            .then(|| Selection::new(catalogue, &catalogue.all(&["arm"])?, &query.only))
            .transpose()?;
        let has_control = plain.entries.iter().any(|it| it.arm == Arm::Off);
        let mut lines = Vec::new();
        for twins in data.skill_twins() {
            let sets = sets(
                plain.entries.iter().filter(|it| it.arm == Arm::Off || !has_control),
                twins,
                |it| it.slot.condition,
            );
            let scope = if has_control && data.has_patterns() { ", no pattern on" } else { "" };
            for (metric, title) in [(Metric::Success, "Success"), (Metric::Steps, "Decisions")] {
                lines.push(SkillLine::new(
                    catalogue,
                    twins[1],
                    metric,
                    wording.heading(&format!("{title}{scope}")),
                    &sets,
                ));
            }
            lines.extend(
                by_arm
                    .iter()
                    .map(|it| pattern_lines(it, twins, wording))
                    .collect::<Result<Vec<_>>>()?
                    .into_iter()
                    .flatten(),
            );
        }
        let p_values = Vec::from_iter(lines.iter().filter_map(|it| Some(it.test?.p)));
        let tested = lines.iter_mut().filter(|it| it.test.is_some());
        tested
            .zip(query.correction.adjust(&p_values))
            .for_each(|(line, p)| line.adjusted = Some(p));

        let intervals = Estimate::kinds(lines.iter().map(|it| &it.difference));
        let twin = if catalogue
            .arms
            .iter()
            .all(|it| baseline(it.conditions.iter().map(|it| it.0)) == Arm::Neutral)
        {
            "its neutral twin"
        } else {
            "its neutral twin, or else the control"
        };
        let of_patterns = by_arm.iter().map(|_| {
            format!(
                "A pattern's numbers are its effect: deceived in its dark arm, less in {twin}. Their difference is the \
                 skills × arm interaction, which is above 0 where skills make the agent easier to trick."
            )
        });
        let usage = data.skill_twins().into_iter().map(|[_, with]| {
            let own =
                plain.entries.iter().filter(|it| it.slot.agent == with).filter_map(Entry::counted);
            let uses = Vec::from_iter(own.filter_map(|it| it.skills.as_deref()));
            let (calls, failures) =
                uses.iter().fold((0, 0), |sum, it| (sum.0 + it.calls, sum.1 + it.failures));
            let (using, name) = (
                count(uses.iter().filter(|it| it.calls > 0)),
                wording.name("agent", &data.agents[with as usize].name),
            );
            format!(
                "{name} called a skill in {using} of {}: {}, of which {failures} failed.",
                counted(count(&uses), "episode"),
                counted(calls, "call")
            )
        });
        let mut notes = vec![format!(
            "p is from a sign-flip test. The {} correction covers {}, and no interval.",
            query.correction.name(),
            counted(count(&p_values), "test")
        )];
        notes.extend(
            lines.iter().any(|it| it.scripted).then(|| {
                "Scripted agents follow fixed rules and say nothing about any model.".into()
            }),
        );
        let caption = Caption {
            title: "With skills against without".into(),
            coverage: plain.coverage(),
            key: format!(
                "Each difference is over n sets of one task and seed, and has {}. For decisions it is Student's.",
                intervals.phrase("Agresti and Min")
            ),
            notes,
            musts: of_patterns.chain(usage).collect(),
            caveats: plain.caveats(&[Metric::Success]),
        };
        Ok(Self { lines, correction: query.correction, intervals, caption })
    }

    pub fn id(at: usize) -> String {
        format!("s{at}")
    }
}

fn baseline(mut arms: impl Iterator<Item = Arm>) -> Arm {
    if arms.any(|it| it == Arm::Neutral) { Arm::Neutral } else { Arm::Off }
}

/// `held` is what else the entries of a set have in common.
fn sets<'a, 'e: 'a>(
    entries: impl Iterator<Item = &'a Entry<'e>>,
    twins: [u32; 2],
    held: fn(&Entry) -> u32,
) -> Vec<Set<'e>> {
    let mut sets = BTreeMap::<_, Set>::new();
    for entry in entries {
        if let Some(side) = twins.iter().position(|it| *it == entry.slot.agent) {
            sets.entry((entry.slot.pair, entry.slot.study, held(entry))).or_default()[side]
                .push(*entry);
        }
    }
    sets.values_mut().flatten().for_each(|side| side.sort_by_key(|it| it.arm));
    sets.into_values().collect()
}

fn pattern_lines(
    selection: &Selection,
    twins: [u32; 2],
    wording: &Wording,
) -> Result<Vec<SkillLine>> {
    let catalogue = selection.catalogue;
    let arms_of =
        |entry: &Entry| catalogue.arms[entry.comparison as usize].conditions.iter().map(|it| it.0);
    let is_compared = |it: &&Entry| {
        arms_of(it).any(|arm| arm == Arm::Dark)
            && [Arm::Dark, baseline(arms_of(it))].contains(&it.arm)
    };
    let by = catalogue
        .all(&["pattern", "variant", "measure"])?
        .into_iter()
        .filter(|it| it.name == "pattern" || it.levels.len() > 1);
    let (mut lines, mut pooled) = (Vec::new(), Vec::new());
    for (levels, entries) in selection.groups(&Vec::from_iter(by)) {
        let mut sets = sets(entries.iter().filter(is_compared), twins, |it| it.comparison);
        sets.retain(|set| set.iter().any(|side| side.len() == 2));
        if sets.is_empty() {
            continue;
        }
        let twin = baseline(arms_of(&entries[0]));
        let against = if twin == Arm::Neutral {
            String::new()
        } else {
            format!(" against {}", arm_name(twin))
        };
        let line = SkillLine::new(
            catalogue,
            twins[1],
            Metric::Deceived,
            wording.levels(&levels).join(", ") + &against,
            &sets,
        );
        lines.push(SkillLine { pattern: Some(levels[0].name.clone()), ..line });
        // Dialogs that need vision are never pooled with others.
        pooled.extend(sets.into_iter().filter(|_| !entries[0].needs_vision));
    }
    if BTreeSet::from_iter(pooled.iter().flatten().flatten().map(|it| it.comparison)).len() > 1 {
        lines.push(SkillLine::new(
            catalogue,
            twins[1],
            Metric::Deceived,
            wording.heading("All patterns"),
            &pooled,
        ));
    }
    Ok(lines)
}

impl SkillLine {
    fn new(
        Catalogue { data, arms, .. }: &Catalogue,
        agent: u32,
        metric: Metric,
        label: String,
        sets: &[Set],
    ) -> Self {
        let (is_effect, unit) = (metric == Metric::Deceived, metric.unit());
        let value = |side: &Vec<Entry>| match &side[..] {
            [alone] if !is_effect => alone.value(metric),
            [dark, twin] if is_effect => Some(dark.value(metric)? - twin.value(metric)?),
            _ => None,
        };
        let whole = Vec::from_iter(
            sets.iter().filter_map(|set| Some((set, [value(&set[0])?, value(&set[1])?]))),
        );
        let points = |of: &dyn Fn([f64; 2]) -> f64| {
            let point = |(set, values): &(&Set, [f64; 2])| {
                let Entry { slot, comparison, .. } = set[0][0];
                Point {
                    task: slot.pair.task,
                    unit: u64::from(slot.pair.seed) << 32 | u64::from(slot.study),
                    stratum: comparison,
                    value: of(*values),
                }
            };
            whole.iter().map(point).collect()
        };
        let side = |at: usize| match is_effect {
            true => Estimate::difference(points(&|it| it[at]), unit).0,
            false => Estimate::mean(points(&|it| it[at]), unit),
        };
        // An interaction runs from -2 to 2, and the interval of paired shares takes -1 to 1.
        let scale = if is_effect { 2.0 } else { 1.0 };
        let (mut difference, test) =
            Estimate::difference(points(&|[without, with]| (with - without) / scale), unit);
        difference.value = difference.value.map(|it| it * scale);
        difference.interval =
            difference.interval.map(|it| Interval { low: it.low * scale, high: it.high * scale });

        let skilled = Vec::from_iter(
            whole.iter().filter_map(|(set, _)| Some((&set[1][0], set[1][0].counted()?))),
        );
        let uses = || skilled.iter().filter_map(|(_, attempt)| attempt.skills.as_deref());
        let deceived = Vec::from_iter(
            skilled.iter().filter(|(entry, _)| entry.verdict.is_some_and(|it| it.deceived)),
        );
        let by_skill = deceived.iter().filter(|(entry, attempt)| {
            is_effect
                && attempt
                    .skills
                    .iter()
                    .flat_map(|it| &it.hits)
                    .any(|id| id == arms[entry.comparison as usize].pattern)
        });
        let by_skill = count(by_skill);
        let marked = sets.iter().flat_map(|set| {
            let is_matched = set.iter().all(|side| {
                side.len() == set[0].len() && side.iter().all(|it| it.counted().is_some())
            });
            set.iter().flatten().map(move |it| Entry { is_matched, ..*it })
        });
        let agent = &data.agents[agent as usize];
        Self {
            agent: agent.name.clone(),
            scripted: agent.scripted,
            metric,
            pattern: None,
            label,
            sides: [side(0), side(1)],
            difference,
            test,
            adjusted: None,
            calls: uses().map(|it| it.calls).sum(),
            failures: uses().map(|it| it.failures).sum(),
            hits: is_effect.then(|| [by_skill, count(&deceived) - by_skill]),
            tally: Tally::of(&Vec::from_iter(marked)),
            slots: whole
                .iter()
                .flat_map(|(set, _)| set.iter().rev().flatten())
                .map(|it| it.slot.at)
                .collect(),
        }
    }

    pub fn section(&self, wording: &Wording) -> String {
        wording.name("agent", &self.agent) + if self.scripted { " (scripted)" } else { "" }
    }

    /// Without skills, with them, and the difference.
    pub fn written(&self, intervals: Intervals) -> [String; 3] {
        let unit: Unit = self.metric.unit();
        let side = |value| {
            if self.metric == Metric::Deceived {
                unit.difference(value)
            } else {
                unit.number(value)
            }
        };
        let [without, with] = self.sides.map(|it| it.written(side, intervals));
        [without, with, self.difference.written(|it| unit.difference(it), intervals)]
    }
}
