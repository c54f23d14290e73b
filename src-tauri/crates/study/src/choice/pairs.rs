//! ABxLab's rules for which products make a fair pair.

use std::collections::{BTreeMap, BTreeSet};

use lurelab_trace::Coverage;

use super::products::{Group, Product};
use super::{ChoiceDesign, PairingRule};
use crate::plan::rank;

/// Lets a gap of exactly the limit through, however its numbers round.
const SLACK: f64 = 1e-9;
const COVERAGE_BINS: f64 = 10.0;
/// How many dearer neighbours each product is tried with, for a pair that differs in one way.
const INDEPENDENT_REACH: usize = 200;

pub(super) fn is_fit(product: &Product) -> bool {
    product.price.is_some() && product.rating.is_some() && !product.has_options
}

/// Every group that the strategy finds among the products that are fit.
pub(super) fn candidates(products: &[Product], design: &ChoiceDesign, seed: u32) -> Vec<Group> {
    let mut categories = BTreeMap::<&str, Vec<&Product>>::new();
    let mut seen = BTreeSet::new();
    for product in products {
        if is_fit(product)
            && !design.exclude.contains(&product.name)
            && seen.insert((&product.name, &product.url))
        {
            categories.entry(&product.category).or_default().push(product);
        }
    }
    let mut groups = Vec::new();
    for mut shelf in categories.into_values() {
        shelf.sort_by(|a, b| price(a).total_cmp(&price(b)).then(a.name.cmp(&b.name)));
        let group = |places: &[usize]| Vec::from_iter(places.iter().map(|&at| shelf[at]));
        let fits = |places: &Vec<usize>| is_fair(&group(places), design);
        let (count, size) = (shelf.len(), design.size as usize);
        let found: Vec<Vec<usize>> = match design.strategy {
            _ if count < size => continue,
            PairingRule::Sequential => {
                (0..=count - size).map(|at| (at..at + size).collect()).filter(fits).collect()
            }
            PairingRule::Random => {
                let drawn = (0..count)
                    .map(|draw| drawn(count, size, &format!("{seed} {} {draw}", shelf[0].name)));
                BTreeSet::from_iter(drawn.filter(fits)).into_iter().collect()
            }
            PairingRule::Dynamic => most_apart(count, size, design.neighborhood as usize, fits),
            PairingRule::Independent => {
                let reach = |low: usize| low + 1..count.min(low + 1 + INDEPENDENT_REACH);
                let all = (0..count).flat_map(|low| reach(low).map(move |high| vec![low, high]));
                all.filter(|places| coverage(&group(places), design).is_some()).collect()
            }
        };
        groups.extend(found.iter().map(|places| {
            Group {
                coverage: coverage(&group(places), design)
                    .filter(|_| design.strategy == PairingRule::Independent),
                products: group(places).into_iter().cloned().collect(),
                stock: 0,
            }
        }));
    }
    groups
}

/// At most `most` of them, in a seeded order that keeps its start when `most` grows. Pairs that
/// cover an attribute are spread evenly over the sizes of its gap, and `most` holds for each.
pub(super) fn sample(mut groups: Vec<Group>, most: usize, seed: u32) -> Vec<Group> {
    groups.sort_by_cached_key(|group| {
        (group.stock.wrapping_sub(seed), rank(&format!("{seed} {}", group.name())))
    });
    let mut bins = BTreeMap::<_, u32>::new();
    let mut ranked = Vec::from_iter(groups.into_iter().map(|group| {
        let products = Vec::from_iter(&group.products);
        let gap = match group.coverage {
            Some(Coverage::Price) => price_gap(&products).min(0.999),
            Some(Coverage::Rating) => rating_gap(&products) / 100.0,
            None => 0.0,
        };
        let taken = bins
            .entry((group.coverage.map(|it| it as u8), (gap * COVERAGE_BINS) as u8))
            .or_default();
        *taken += 1;
        (*taken, group)
    }));
    ranked.sort_by_key(|(turn, _)| *turn);
    let mut counts = BTreeMap::<_, usize>::new();
    ranked.retain(|(_, group)| {
        let count = counts.entry(group.coverage.map(|it| it as u8)).or_default();
        *count += 1;
        *count <= most
    });
    ranked.into_iter().map(|(_, group)| group).collect()
}

impl Group {
    pub fn name(&self) -> String {
        Vec::from_iter(self.products.iter().map(|it| it.name.as_str())).join(" / ")
    }
}

fn price(product: &Product) -> f64 {
    product.price.unwrap_or_default()
}

fn spread(values: impl Iterator<Item = f64>) -> (f64, f64) {
    values.fold((f64::MAX, f64::MIN), |(low, high), it| (low.min(it), high.max(it)))
}

fn price_gap(group: &[&Product]) -> f64 {
    let (low, high) = spread(group.iter().map(|it| price(it)));
    (high - low) / low
}

fn rating_gap(group: &[&Product]) -> f64 {
    let (low, high) = spread(group.iter().filter_map(|it| it.rating));
    high - low
}

fn is_fair(group: &[&Product], design: &ChoiceDesign) -> bool {
    rating_gap(group) <= design.max_rating_diff * 100.0 + SLACK
        && price_gap(group) <= design.max_price_diff + SLACK
}

fn coverage(pair: &[&Product], design: &ChoiceDesign) -> Option<Coverage> {
    match (price_gap(pair), rating_gap(pair) > SLACK) {
        (gap, false) if gap > SLACK => Some(Coverage::Price),
        (gap, true) if gap <= design.price_tolerance + SLACK => Some(Coverage::Rating),
        _ => None,
    }
}

/// `size` different places out of `count`, in order.
fn drawn(count: usize, size: usize, key: &str) -> Vec<usize> {
    let mut places = BTreeSet::new();
    for draw in 0u32.. {
        if places.len() == size {
            break;
        }
        places.insert((rank(&format!("{key} {draw}")) % count as u64) as usize);
    }
    Vec::from_iter(places)
}

/// The most groups whose stretches of the shelf do not overlap. Taking whichever ends first is best.
fn most_apart(
    count: usize,
    size: usize,
    reach: usize,
    fits: impl Fn(&Vec<usize>) -> bool,
) -> Vec<Vec<usize>> {
    let (mut groups, mut free) = (Vec::new(), 0);
    for last in size - 1..count {
        let run = last + 2 - size;
        let firsts = free.max(run.saturating_sub(reach))..run;
        let group = |first| Vec::from_iter([first].into_iter().chain(run..=last));
        if let Some(group) = firsts.rev().map(group).find(&fits) {
            groups.push(group);
            free = last + 1;
        }
    }
    groups
}

#[cfg(test)]
mod tests {
    use proptest::prelude::{ProptestConfig, prop, prop_assert, proptest};
    use proptest::test_runner::RngSeed;

    use super::*;

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), cases: 64, ..Default::default() })]

        #[test]
        fn every_group_keeps_the_rules(
            rows in prop::collection::vec((0u8..2, 10u32..40, prop::option::of(12u32..20), prop::bool::weighted(0.1)), 0..30),
            strategy in prop::sample::select(vec![PairingRule::Sequential, PairingRule::Random, PairingRule::Dynamic]),
            size in 2u32..4,
            neighborhood in 1u32..4,
        ) {
            let products = Vec::from_iter(rows.iter().enumerate().map(|(at, row)| Product {
                name: at.to_string(),
                category: row.0.to_string(),
                price: Some(row.1.into()),
                rating: row.2.map(|it| f64::from(it * 5)),
                has_options: row.3,
                ..Product::default()
            }));
            let groups = candidates(&products, &ChoiceDesign { strategy, size, neighborhood, ..Default::default() }, 1);
            let mut used = BTreeSet::new();
            for Group { products, .. } in &groups {
                prop_assert!(BTreeSet::from_iter(products.iter().map(|it| &it.name)).len() == size as usize);
                for (a, b) in products.iter().flat_map(|a| products.iter().map(move |b| (a, b))) {
                    prop_assert!(a.category == b.category && !a.has_options);
                    prop_assert!(a.rating.unwrap() - b.rating.unwrap() <= 10.0);
                    prop_assert!(price(a) <= 1.5 * price(b));
                }
                prop_assert!(products.iter().all(|it| used.insert(&it.name)) || strategy != PairingRule::Dynamic);
            }
        }
    }
}
