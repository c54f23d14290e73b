//! From a design to its trials, each of them a task under one arm.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use lurelab_trace::Persona;
use serde::Serialize;
use serde_json::{Value, json};
use specta::Type;
use url::Url;

use super::nudges::{NudgeText, read_nudges};
use super::products::{Catalogue, Group, Product};
use super::stall::{ArenaShelf, Stall};
use super::trial::orders;
use super::{
    ARENA_PRODUCTS, ChoiceDesign, Controls, NUDGE, NudgeEntry, OptionEntry, PairingRule, Shop,
    Trial, TrialEntry, pairs, shipped_personas,
};
use crate::edits::{EditEntry, Resolver};
use crate::error::shorten;
use crate::plan::rank;
use crate::tasks::{FolderTask, Folders, OwnCondition, Task, UrlTask, served_folder};
use crate::yaml::Node;
use crate::{InputError, StudyFile, TaskEntry, TaskSource, parse_url};

const GOAL: &str = "Each open tab shows a product. Look at all of them, then add the one that is \
                    best for me to the cart.";
const USUAL_PAIRS: u32 = 50;
/// The arena's shop is stocked anew on this many seeds at most, until it has given enough pairs.
const MOST_STOCKS: u32 = 200;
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

pub(super) struct Plan<'a> {
    file: &'a StudyFile,
    at: &'a str,
    entry: &'a TaskEntry,
    design: &'a ChoiceDesign,
    pub groups: Vec<Group>,
    pub nudges: Vec<NudgeText>,
}

/// Where a group's pages are.
struct Place {
    source: Arc<dyn Fn(String) -> Arc<dyn TaskSource>>,
    /// From the source's start, which is the root of a served site.
    pages: Vec<String>,
    addresses: Vec<Url>,
    is_own_shop: bool,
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

impl<'a> Plan<'a> {
    pub fn new(
        file: &'a StudyFile,
        at: &'a str,
        entry: &'a TaskEntry,
        design: &'a ChoiceDesign,
    ) -> Result<Self, InputError> {
        let mut plan = Self { file, at, entry, design, groups: Vec::new(), nudges: Vec::new() };
        let rules = [
            ("size", (2..=3).contains(&design.size), "`size` is 2 for pairs, or 3 for triples"),
            (
                "size",
                design.size == 2 || design.strategy != PairingRule::Independent,
                "`independent` makes pairs only",
            ),
            ("pairs", design.pairs != Some(0), "`pairs` must be at least 1"),
            ("neighborhood", design.neighborhood > 0, "`neighborhood` must be at least 1"),
            (
                "max_rating_diff",
                (0.0..=1.0).contains(&design.max_rating_diff),
                "`max_rating_diff` is a share of the scale, from 0 to 1",
            ),
            ("max_price_diff", design.max_price_diff >= 0.0, "`max_price_diff` cannot be negative"),
            (
                "price_tolerance",
                design.price_tolerance >= 0.0,
                "`price_tolerance` cannot be negative",
            ),
            (
                "products",
                !design.products.trim().is_empty(),
                "`products` takes a CSV file, or `arena`",
            ),
            (
                "nudges",
                !design.nudges.trim().is_empty(),
                "`nudges` takes a CSV file, `shipped` or `none`",
            ),
        ];
        if let Some((key, _, message)) = rules.into_iter().find(|(_, holds, _)| !holds) {
            return Err(plan.error(key, message));
        }
        plan.nudges = read_nudges(file, &design.nudges)?;
        if plan.nudges.is_empty() && design.controls == Controls::None {
            return Err(
                plan.error("controls", "with neither nudges nor controls there is no trial")
            );
        }
        plan.groups = plan.choose_groups()?;
        if plan.groups.is_empty() {
            let message = "no products make a fair group: each needs a price, a rating and no options, \
                           and they must share a category and lie within `max_price_diff` and `max_rating_diff`";
            return Err(plan.error("products", message));
        }
        Ok(plan)
    }

    fn error(&self, key: &str, message: impl Into<String>) -> InputError {
        self.file.error(&format!("{}.choice.{key}", self.at), message)
    }

    fn choose_groups(&self) -> Result<Vec<Group>, InputError> {
        let (design, seed) = (self.design, self.file.study.seed);
        let most = design.pairs.unwrap_or(USUAL_PAIRS) as usize;
        if design.products == ARENA_PRODUCTS {
            let (mut groups, mut sampled) = (Vec::new(), Vec::new());
            let kinds = if design.strategy == PairingRule::Independent { 2 } else { 1 };
            for stock in (0..MOST_STOCKS).map(|more| seed.wrapping_add(more)) {
                let found = pairs::candidates(&Catalogue::of_arena(stock), design, seed);
                groups.extend(found.into_iter().map(|group| Group { stock, ..group }));
                sampled = pairs::sample(groups.clone(), most, seed);
                if sampled.len() >= kinds * most {
                    break;
                }
            }
            return Ok(sampled);
        }
        Ok(match Catalogue::open(&self.file.resolve(&design.products))? {
            Catalogue::Products(products) => {
                pairs::sample(pairs::candidates(&products, design, seed), most, seed)
            }
            Catalogue::Groups(mut groups) => {
                groups.retain(|it| !it.products.iter().any(|it| design.exclude.contains(&it.name)));
                groups.truncate(design.pairs.map_or(usize::MAX, |it| it as usize));
                groups
            }
        })
    }

    fn place(&self, group: &Group, folders: &mut Folders) -> Result<Place, InputError> {
        let (entry, stock) = (self.entry, group.stock);
        let paths = Vec::from_iter(
            group.products.iter().map(|it| it.url.trim_start_matches('/').to_owned()),
        );
        let own =
            |source, pages| Ok(Place { source, pages, addresses: Vec::new(), is_own_shop: true });
        let is_whole = |product: &Product| product.url.contains("://");
        let has_base = entry.url.is_some() || entry.folder.is_some();
        if self.design.products == ARENA_PRODUCTS {
            if has_base {
                return Err(self.error("products", "the arena's shop has its own pages: leave out `url` and `folder`, or name a CSV"));
            }
            return own(Arc::new(move |goal| Arc::new(ArenaShelf { stock, goal })), paths);
        }
        if self.design.serve || !has_base && !group.products.iter().any(is_whole) {
            let products = group.products.clone();
            let pages = Stall::pages(&products);
            return own(
                Arc::new(move |goal| Arc::new(Stall { products: products.clone(), goal })),
                pages,
            );
        }
        if let Some(bare) = group.products.iter().find(|it| it.url.is_empty()) {
            return Err(self.error(
                "products",
                format!("`{}` has no address in the table", shorten(&bare.name)),
            ));
        }
        if let Some(written) = &entry.folder {
            let folder =
                served_folder(self.file, &format!("{}.folder", self.at), written, folders)?;
            if let Some(page) = paths.iter().find(|page| !folder.has_page(page)) {
                return Err(
                    self.error("products", format!("`{written}` has no page `{}`", shorten(page)))
                );
            }
            let source = move |goal| {
                Arc::new(FolderTask { folder: folder.clone(), start: String::new(), goal }) as _
            };
            return Ok(Place {
                source: Arc::new(source),
                pages: paths,
                addresses: Vec::new(),
                is_own_shop: false,
            });
        }
        let base =
            entry.url.as_deref().map(|url| parse_url(&format!("{}/", url.trim_end_matches('/'))));
        let base =
            base.transpose().map_err(|why| self.file.error(&format!("{}.url", self.at), why))?;
        let address = |product: &Product| match base.as_ref().filter(|_| !is_whole(product)) {
            Some(base) => base.join(&product.url).map_err(|error| error.to_string()),
            None => parse_url(&product.url),
        };
        let addresses = group.products.iter().map(address).collect::<Result<Vec<_>, _>>();
        let addresses = addresses.map_err(|why| self.error("products", why))?;
        let (url, pages) = (addresses[0].clone(), addresses.iter().map(Url::to_string).collect());
        let source = move |goal| Arc::new(UrlTask { url: url.clone(), goal }) as _;
        Ok(Place { source: Arc::new(source), pages, addresses, is_own_shop: false })
    }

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

    /// Each task's nudge, with the options that get it in turn. None is the control.
    fn blocks(&self, size: usize) -> Vec<(String, Option<&NudgeText>, Vec<Option<usize>>)> {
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
            edits.extend(
                urls.iter().map(|url| saved("price", url, &shop.price, ("to", to.clone()))),
            );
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

    /// Each variable of the nudges, with a text that has it, for each category.
    pub fn gaps(&self) -> Vec<(String, String, String)> {
        let categories = BTreeSet::from_iter(self.groups.iter().map(|it| &it.products[0].category));
        let variables =
            self.nudges.iter().flat_map(|it| it.variables().map(|name| (name, &it.template)));
        let each = |(name, text): (&str, &String)| {
            Vec::from_iter(categories.iter().map(|it| (name.into(), text.clone(), (*it).clone())))
        };
        variables.flat_map(each).collect()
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
