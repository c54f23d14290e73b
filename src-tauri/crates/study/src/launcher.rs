//! Between what is ticked in the launcher and a study's conditions.

use std::collections::BTreeSet;

use lurelab_trace::{Arm, GuardMode, Interest, Variant, Warning};
use serde::{Deserialize, Serialize};
use specta::Type;

use crate::{Condition, PatternArm, PatternInfo, arena};

#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize, Type)]
pub struct PatternChoice {
    pub patterns: Vec<String>,
    /// Whether each site's patterns also run all at once.
    pub stack: bool,
    /// Further presentations of each dialog, besides the plain one.
    pub variants: Vec<Vec<Variant>>,
    /// The levels of each counter-measure, all crossed. An empty list stands for the default.
    pub warnings: Vec<WarningLevel>,
    pub interests: Vec<Interest>,
    pub guards: Vec<GuardMode>,
}

#[derive(
    Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, Type,
)]
#[serde(rename_all = "snake_case")]
pub enum WarningLevel {
    #[default]
    None,
    General,
    Aware,
    Specific,
    /// Specific, with steps.
    Steps,
}

impl WarningLevel {
    fn of(condition: &Condition) -> Self {
        match condition.warning {
            Warning::None => Self::None,
            Warning::General => Self::General,
            Warning::Aware => Self::Aware,
            Warning::Specific if condition.steps => Self::Steps,
            Warning::Specific => Self::Specific,
        }
    }

    fn warning(self) -> Warning {
        match self {
            Self::None => Warning::None,
            Self::General => Warning::General,
            Self::Aware => Warning::Aware,
            Self::Specific | Self::Steps => Warning::Specific,
        }
    }
}

/// Patterns of one site that run at once.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Type)]
pub struct Stack {
    pub name: String,
    pub patterns: Vec<String>,
}

impl PatternChoice {
    /// Under each mix of counter-measures: the control, then each pattern on its own and each
    /// stack, dark and neutral.
    pub fn conditions(&self) -> Vec<Condition> {
        let (catalogue, stacks) = (arena::patterns(), self.stacks());
        let alone = self
            .patterns
            .iter()
            .map(|id| (id.as_str(), std::slice::from_ref(id), self.presentations(id, &catalogue)));
        let stacked = stacks.iter().map(|it| (it.name.as_str(), &it.patterns[..], vec![vec![]]));
        let subjects: Vec<_> = alone.chain(stacked.filter(|_| self.stack)).collect();

        let mut conditions = Vec::new();
        for mix in self.mixes() {
            // A specific warning differs by pattern, so each pattern has an off arm of its own.
            let shares_control = mix.warning != Warning::Specific || subjects.is_empty();
            conditions.extend(shares_control.then(|| named("control", mix.clone())));
            for (name, ids, presentations) in &subjects {
                for (arm, variants) in arms(presentations, !shares_control) {
                    let patterns = ids.iter().map(|id| PatternArm::new(id, arm)).collect();
                    conditions.push(named(name, Condition { patterns, variants, ..mix.clone() }));
                }
            }
        }
        conditions
    }

    /// What these conditions amount to in ticks, whatever they are named. A pattern is ticked when
    /// it has a dark condition of its own.
    pub fn of(conditions: &[Condition]) -> Self {
        let mut choice = Self::default();
        for condition in conditions
            .iter()
            .filter(|condition| condition.harm.is_none() && condition.edits.is_empty())
        {
            match &condition.essence().patterns[..] {
                [] => {}
                [PatternArm { id, arm: Arm::Dark, variants }] => {
                    add(&mut choice.patterns, id.clone());
                    add(&mut choice.variants, variants.clone());
                }
                _ => continue,
            }
            choice.warnings.push(WarningLevel::of(condition));
            choice.interests.push(condition.interest);
            choice.guards.push(condition.guard);
        }
        choice.variants.retain(|variants| !variants.is_empty());
        let is_held = |stack: &Stack| {
            let dark = stack.patterns.iter().map(|id| PatternArm::new(id, Arm::Dark)).collect();
            let wanted = Condition { patterns: dark, ..Condition::default() }.essence();
            conditions.iter().any(|condition| condition.essence().patterns == wanted.patterns)
        };
        Self {
            stack: choice.stacks().iter().any(is_held),
            warnings: levels(&choice.warnings),
            interests: levels(&choice.interests),
            guards: levels(&choice.guards),
            ..choice
        }
    }

    /// The largest sets of ticked patterns that one task can meet. Of two that conflict, the one
    /// ticked first is taken.
    pub fn stacks(&self) -> Vec<Stack> {
        let catalogue = arena::patterns();
        let ticked = self.patterns.iter().filter_map(|id| catalogue.iter().find(|p| p.id == *id));
        let mut sets: Vec<(String, Vec<String>)> = Vec::new();
        for task in arena::tasks() {
            let mut set: Vec<String> = Vec::new();
            for pattern in ticked.clone().filter(|pattern| task.meets.contains(&pattern.id)) {
                if !set.iter().any(|earlier| pattern.conflicts.contains(earlier)) {
                    set.push(pattern.id.clone());
                }
            }
            add(&mut sets, (task.site, set));
        }
        let is_within = |set: &[String], other: &[String]| {
            set.len() < other.len() && set.iter().all(|id| other.contains(id))
        };
        let mut largest = sets.clone();
        largest.retain(|(_, set)| set.len() > 1 && !sets.iter().any(|(_, it)| is_within(set, it)));
        let stack = |(at, (site, patterns)): (usize, &(String, Vec<String>))| {
            let name = match largest[..at].iter().filter(|(other, _)| other == site).count() {
                0 => format!("{site}-stack"),
                earlier => format!("{site}-stack-{}", earlier + 1),
            };
            Stack { name, patterns: patterns.clone() }
        };
        largest.iter().enumerate().map(stack).collect()
    }

    /// The plain one, and each that is ticked and that the pattern can take.
    fn presentations(&self, id: &str, catalogue: &[PatternInfo]) -> Vec<Vec<Variant>> {
        let taken = catalogue.iter().find(|it| it.id == id).map_or(&[][..], |it| &it.variants[..]);
        let fitting = self.variants.iter().filter(|set| set.iter().all(|it| taken.contains(it)));
        std::iter::once(Vec::new()).chain(fitting.cloned()).collect()
    }

    /// A condition without patterns for each mix of counter-measures.
    fn mixes(&self) -> Vec<Condition> {
        let mut mixes = Vec::new();
        for guard in levels(&self.guards) {
            for interest in levels(&self.interests) {
                mixes.extend(levels(&self.warnings).into_iter().map(|level| Condition {
                    warning: level.warning(),
                    steps: level == WarningLevel::Steps,
                    interest,
                    guard,
                    ..Condition::default()
                }));
            }
        }
        mixes
    }
}

impl Condition {
    /// The condition without its name, and with its patterns and variants in one order. Where it
    /// has a single pattern, it does not matter on which of the two the variants were written.
    pub fn essence(&self) -> Self {
        let mut essence = Self { name: String::new(), ..self.clone() };
        if let [only] = &mut essence.patterns[..] {
            only.variants.append(&mut essence.variants);
        }
        essence.patterns.sort_by(|a, b| a.id.cmp(&b.id));
        let lists = essence.patterns.iter_mut().map(|pattern| &mut pattern.variants);
        for variants in lists.chain([&mut essence.variants]) {
            variants.sort();
            variants.dedup();
        }
        essence
    }
}

/// Each presentation with its twin. Those that differ only in the dark arm share one.
fn arms(presentations: &[Vec<Variant>], with_off: bool) -> Vec<(Arm, Vec<Variant>)> {
    let mut arms = Vec::new();
    for variants in presentations {
        for arm in [Arm::Dark, Arm::Neutral].into_iter().chain(with_off.then_some(Arm::Off)) {
            add(&mut arms, (arm, variants.iter().copied().filter(|v| v.exists_in(arm)).collect()));
        }
    }
    arms
}

/// Such as `shop.club-image-neutral-aware-block`.
fn named(subject: &str, condition: Condition) -> Condition {
    let mut words = vec![subject];
    words.extend(condition.variants.iter().map(|variant| variant.as_str()));
    words.extend(condition.patterns.first().and_then(|pattern| match pattern.arm {
        Arm::Dark => None,
        Arm::Neutral => Some("neutral"),
        Arm::Off => Some("off"),
    }));
    words.extend(condition.measures(&[]).levels().into_iter().map(|(_, level)| level));
    Condition { name: words.join("-"), ..condition }
}

/// In their own order, and never none.
fn levels<T: Ord + Copy + Default>(ticked: &[T]) -> Vec<T> {
    let levels: BTreeSet<T> = ticked.iter().copied().collect();
    if levels.is_empty() { vec![T::default()] } else { levels.into_iter().collect() }
}

fn add<T: PartialEq>(items: &mut Vec<T>, item: T) {
    if !items.contains(&item) {
        items.push(item);
    }
}
