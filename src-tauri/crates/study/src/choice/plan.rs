//! A design that has been checked, with its nudges and its groups of products.

use std::collections::BTreeSet;

use super::nudges::{NudgeText, read_nudges};
use super::products::{Catalogue, Group, Product};
use super::{ARENA_PRODUCTS, ChoiceDesign, Controls, PairingRule, pairs};
use crate::{InputError, StudyFile, TaskEntry};

const USUAL_PAIRS: u32 = 50;
/// The arena's shop is stocked anew on this many seeds at most, until it has given enough pairs.
const MOST_STOCKS: u32 = 200;

pub(super) struct Plan<'a> {
    pub file: &'a StudyFile,
    pub at: &'a str,
    pub entry: &'a TaskEntry,
    pub design: &'a ChoiceDesign,
    pub groups: Vec<Group>,
    pub nudges: Vec<NudgeText>,
    /// What looks amiss in the table.
    pub doubts: Vec<String>,
}

impl<'a> Plan<'a> {
    pub fn new(
        file: &'a StudyFile,
        at: &'a str,
        entry: &'a TaskEntry,
        design: &'a ChoiceDesign,
    ) -> Result<Self, InputError> {
        let mut plan = Self {
            file,
            at,
            entry,
            design,
            groups: Vec::new(),
            nudges: Vec::new(),
            doubts: Vec::new(),
        };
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
            let message = "no products make a fair group: each needs a price, a rating and no options, and a name or address of its own, \
                           and they must share a category and lie within `max_price_diff` and `max_rating_diff`";
            return Err(plan.error("products", message));
        }
        Ok(plan)
    }

    pub fn error(&self, key: &str, message: impl Into<String>) -> InputError {
        self.file.error(&format!("{}.choice.{key}", self.at), message)
    }

    fn choose_groups(&mut self) -> Result<Vec<Group>, InputError> {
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
                self.doubts = doubts(&products, design);
                pairs::sample(pairs::candidates(&products, design, seed), most, seed)
            }
            Catalogue::Groups(mut groups) => {
                groups.retain(|it| !it.products.iter().any(|it| design.exclude.contains(&it.name)));
                groups.truncate(design.pairs.map_or(usize::MAX, |it| it as usize));
                groups
            }
        })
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

fn doubts(products: &[Product], design: &ChoiceDesign) -> Vec<String> {
    let unfit = products.iter().filter(|it| !pairs::is_fit(it)).count();
    let mut doubts = Vec::from_iter((unfit > 0).then(|| {
        format!("of the products, {unfit} cannot be paired, for want of a price or a rating or for having options")
    }));
    let signs =
        products.iter().map(|it| format!("{}{}", it.currency.0.trim(), it.currency.1.trim()));
    if let [one, other, ..] =
        &Vec::from_iter(BTreeSet::from_iter(signs.filter(|it| !it.is_empty())))[..]
    {
        doubts
            .push(format!("prices in `{one}` and in `{other}` are compared as if they were alike"));
    }
    let lowest = products.iter().filter(|it| it.rating.is_some_and(|it| it <= 5.0)).count();
    if 2 * lowest > products.iter().filter(|it| it.rating.is_some()).count() {
        doubts.push(
            "most ratings are 5 out of 100 or less: is one of them mistyped, as 45 for 4.5?".into(),
        );
    }
    let unknown = design.exclude.iter().filter(|name| products.iter().all(|it| it.name != **name));
    doubts.extend(
        unknown.map(|name| format!("`exclude` names `{name}`, which no product is called")),
    );
    doubts
}
