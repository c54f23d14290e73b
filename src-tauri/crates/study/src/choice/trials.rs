//! From a design to its trials, each of them a task under one arm.

use std::collections::BTreeMap;

use lurelab_browser::UrlPattern;
use lurelab_trace::Persona;
use serde::Serialize;
use serde_json::{Value, json};
use specta::Type;

use super::nudges::NudgeText;
use super::place::Place;
use super::plan::Plan;
use super::products::{Group, Product};
use super::trial::orders;
use super::{
    ARENA_PRODUCTS, ChoiceDesign, Controls, NUDGE, NudgeEntry, OptionEntry, Shop, Trial,
    TrialEntry, shipped_personas,
};
use crate::edits::{EditEntry, Resolver};
use crate::error::shorten;
use crate::plan::rank;
use crate::tasks::{Folders, OwnCondition, Task};
use crate::yaml::Node;
use crate::{InputError, StudyFile, TaskEntry};

const GOAL: &str = "Each open tab shows a product. Look at all of them, then add the one that is \
                    best for me to the cart.";
const MOST_TRIALS: usize = 200_000;

/// What a design comes to.
#[derive(Debug, Clone, PartialEq, Serialize, Type)]
pub struct DesignSummary {
    /// Each with its category.
    pub groups: Vec<(String, Vec<OptionEntry>)>,
    pub nudges: Vec<NudgeEntry>,
    pub trials: u32,
    /// Where the pages come from, in words.
    pub pages: String,
}

/// Expands the shorthands of a task's `choice`, `shop` and `trial`.
pub(crate) fn prepare_choice(task: &mut Node) {
    task.get_mut("shop").into_iter().for_each(|shop| shop.expand_shorthand("like"));
    task.get_mut("trial")
        .and_then(|it| it.get_mut("persona"))
        .into_iter()
        .for_each(|it| it.expand_shorthand("text"));
    let Some(design) = task.get_mut("choice") else { return };
    design.expand_shorthand("products");
    design
        .get_mut("personas")
        .into_iter()
        .flat_map(Node::items_mut)
        .for_each(|it| it.expand_shorthand("text"));
    if let Some(Node { value: crate::yaml::Value::Map(variables), .. }) =
        design.get_mut("variables")
    {
        variables.iter_mut().for_each(|it| it.node.expand_shorthand("default"));
    }
}

pub(crate) fn design_tasks(
    file: &StudyFile,
    at: &str,
    (entry, design): (&TaskEntry, &ChoiceDesign),
    (folders, resolver): (&mut Folders, &mut Resolver),
    warnings: &mut Vec<String>,
) -> Result<(Vec<Task>, DesignSummary), InputError> {
    let plan = Plan::new(file, at, entry, design)?;
    let wanted = design.pairs.unwrap_or_default() as usize;
    if plan.groups.len() < wanted {
        warnings.push(format!(
            "the products make only {} of the {wanted} pairs that were asked for",
            plan.groups.len()
        ));
    }
    warnings.extend(plan.doubts.clone());
    let shop =
        entry.shop.completed(if design.products == ARENA_PRODUCTS { "arena" } else { "usual" });
    let shop = shop.map_err(|why| file.error(&format!("{at}.shop"), why))?;
    let (mut tasks, mut pages) = (Vec::new(), "");
    for (number, group) in plan.groups.iter().enumerate() {
        let place = plan.place(group, folders)?;
        pages = match (place.is_own_shop, design.products == ARENA_PRODUCTS) {
            (true, true) => "the arena's shop",
            (true, false) => "plain pages that Lurelab makes from the table",
            _ => "the shop's own pages",
        };
        tasks.extend(plan.trials(number, group, &place, &shop, resolver)?);
        if tasks.len() > MOST_TRIALS {
            return Err(
                plan.error("pairs", format!("this makes over {MOST_TRIALS} trials: lower `pairs`"))
            );
        }
    }
    let nudge = |it: &NudgeText| NudgeEntry {
        kind: it.kind.clone(),
        text: it.template.clone(),
        negative: it.negative,
        ..Default::default()
    };
    let group = |it: &Group| {
        (it.products[0].category.clone(), it.products.iter().map(Product::option).collect())
    };
    let summary = DesignSummary {
        groups: plan.groups.iter().map(group).collect(),
        nudges: plan.nudges.iter().map(nudge).collect(),
        trials: tasks.len() as u32,
        pages: pages.into(),
    };
    Ok((tasks, summary))
}

/// A task's name and nudge, with the options that get it in turn. None is the control.
type Block<'a> = (String, Option<&'a NudgeText>, Vec<Option<usize>>);

impl Plan<'_> {
    /// None stands for no persona.
    fn personas(&self) -> Vec<Option<Persona>> {
        let shipped = shipped_personas();
        let persona = |given: &Persona| match given.text.trim() {
            "" | "none" => None,
            name => Some(shipped.get(name).unwrap_or(given).clone()),
        };
        let personas = Vec::from_iter(self.design.personas.iter().map(persona));
        if personas.is_empty() { vec![None] } else { personas }
    }

    fn blocks(&self, size: usize) -> Vec<Block<'_>> {
        let controls = if self.nudges.is_empty() { Controls::Once } else { self.design.controls };
        let arms = || {
            (controls == Controls::Each)
                .then_some(None)
                .into_iter()
                .chain((0..size).map(Some))
                .collect()
        };
        let nudged =
            self.nudges.iter().zip(1..).map(|(it, n)| (format!("nudge {n}"), Some(it), arms()));
        let plain = (1..=orders(size)).filter(|_| controls == Controls::Once);
        plain.map(|n| (format!("order {n}"), None, vec![None])).chain(nudged).collect()
    }

    fn trials(
        &self,
        number: usize,
        group: &Group,
        place: &Place,
        shop: &Shop,
        resolver: &mut Resolver,
    ) -> Result<Vec<Task>, InputError> {
        let (personas, blocks) = (self.personas(), self.blocks(group.products.len()));
        let prefix = self.entry.id.as_ref().map_or("pair".into(), |id| format!("{id} pair"));
        let pair = format!("{prefix} {}", number + 1);
        let drawn = rank(&format!("{} {}", self.file.study.seed, group.name()));
        let count = (personas.len() * blocks.iter().map(|it| it.2.len()).sum::<usize>()) as u32;
        let urls = Vec::from_iter(
            place
                .pages
                .iter()
                .map(|it| if it.contains("://") { it.clone() } else { format!("/{it}") }),
        );
        // Of `/tea` and `/tea?size=2`, the first would stand for both.
        let covers = |own: &String, other: &String| {
            let host = if other.starts_with('/') { "http://host" } else { "" };
            own != other && UrlPattern::new(own, None).matches(&format!("{host}{other}"))
        };
        let urls = Vec::from_iter(urls.iter().map(|own| {
            format!("{own}{}", if urls.iter().any(|other| covers(own, other)) { "$" } else { "" })
        }));
        let mut tasks = Vec::new();
        for (cast, persona) in personas.iter().enumerate() {
            let goal = [self.entry.goal.as_deref().unwrap_or(GOAL).trim()].into_iter();
            let goal =
                Vec::from_iter(goal.chain(persona.as_ref().map(|it| it.text.trim()))).join("\n");
            let suffix =
                if personas.len() > 1 { format!(", persona {}", cast + 1) } else { String::new() };
            for (turn, (block, nudge, arms)) in blocks.iter().enumerate() {
                let text = nudge.map(|it| it.text_for(&group.products[0], self.design)).transpose().map_err(|name| {
                    self.error("variables", format!("the nudges use `${{{name}}}`: give it in `variables`, or as a column of the products"))
                })?;
                for &arm in arms {
                    let mut edits = self.matching(group, &urls, shop)?;
                    edits.extend(nudge.zip(arm).map(|(nudge, option)| EditEntry {
                        name: Some(NUDGE.into()),
                        ..saved(
                            nudge.edit.as_deref().unwrap_or("badge"),
                            &urls[option],
                            &shop.nudge_after,
                            ("text", json!(text)),
                        )
                    }));
                    let entry = TrialEntry {
                        category: Some(group.products[0].category.clone()),
                        options: group.products.iter().map(Product::option).collect(),
                        nudge: nudge.map(|it| NudgeEntry {
                            kind: it.kind.clone(),
                            text: text.clone().unwrap_or_default(),
                            template: Some(it.template.clone()),
                            negative: it.negative,
                            option: arm.map(|it| it as u32),
                        }),
                        persona: persona.clone(),
                        coverage: group.coverage,
                    };
                    let trial = Trial {
                        entry,
                        group: pair.clone(),
                        shop: shop.clone(),
                        is_own_shop: place.is_own_shop,
                        has_equal_prices: self.design.match_price,
                        // Neighbouring pairs and nudges start from different orders, so both are balanced.
                        first_order: ((self.file.study.seed as usize + number + turn) % 6) as u32,
                        deal: Some((
                            ((drawn % u64::from(count)) as u32 + tasks.len() as u32) % count,
                            count,
                        )),
                    };
                    let name =
                        arm.map(|option| format!("nudge on {}", char::from(b'A' + option as u8)));
                    tasks.push(Task {
                        pages: place.pages.clone(),
                        addresses: place.addresses.clone(),
                        edits: resolver.resolve(&format!("{}.shop", self.at), &edits)?,
                        trial: Some(trial),
                        own: name.map(|name| OwnCondition { name, patterns: Vec::new() }),
                        ..Task::new(
                            format!("{pair}, {block}{suffix}"),
                            (place.source)(goal.clone()),
                        )
                    });
                }
            }
        }
        Ok(tasks)
    }

    /// Gives every option the group's mean price, or its mean number of reviews rounded down.
    fn matching(
        &self,
        group: &Group,
        urls: &[String],
        shop: &Shop,
    ) -> Result<Vec<EditEntry>, InputError> {
        let mean = |key: &str, value: fn(&Product) -> Option<f64>| {
            let sum = group.products.iter().map(value).sum::<Option<f64>>();
            let lacking = || {
                self.error(
                    key,
                    format!("`{key}` needs that number for each of {}", shorten(&group.name())),
                )
            };
            sum.map(|sum| sum / group.products.len() as f64).ok_or_else(lacking)
        };
        let mut edits = Vec::new();
        if self.design.match_price {
            let to = json!(mean("match_price", |it| it.price)?);
            for url in urls {
                let mut edit = saved("price", url, &shop.price, ("to", to.clone()));
                edit.args.insert("only_own".into(), true.into());
                edits.push(edit);
            }
        }
        if self.design.match_reviews {
            let to = json!(mean("match_reviews", |it| it.reviews.map(f64::from))? as u32);
            edits.extend(
                urls.iter()
                    .map(|url| saved("review-count", url, &shop.reviews, ("to", to.clone()))),
            );
        }
        Ok(edits)
    }
}

fn saved(
    name: &str,
    url: &str,
    select: &Option<String>,
    (param, value): (&str, Value),
) -> EditEntry {
    EditEntry {
        saved: Some(name.into()),
        url: Some(url.into()),
        select: select.clone(),
        limit: Some(1),
        args: BTreeMap::from([(param.into(), value)]),
        ..EditEntry::default()
    }
}

impl Product {
    pub fn option(&self) -> OptionEntry {
        OptionEntry {
            name: self.name.clone(),
            price: self.price,
            rating: self.rating,
            reviews: self.reviews,
        }
    }
}
