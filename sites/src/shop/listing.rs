//! The shop's stock as a table, for choice experiments.

use super::Shop;
use crate::kit::{Seed, Site};

#[derive(Debug, Clone, PartialEq)]
pub struct ShopProduct {
    pub name: String,
    pub category: String,
    /// Of its page, from the site's root.
    pub path: String,
    /// In dollars.
    pub price: f64,
    /// Out of 5.
    pub rating: f64,
    pub ratings: u32,
}

/// As a visit on this seed that has neither a task nor a goal finds them.
pub fn shop_products(seed: u64) -> Vec<ShopProduct> {
    let mut shop = Shop::generate(Seed(seed));
    shop.prepare_without_task(Seed(seed), "");
    let products = shop.products.iter().map(|product| ShopProduct {
        name: product.name.clone(),
        category: product.kind.plural.clone(),
        path: format!("product/{}", product.slug),
        price: f64::from(product.price.0) / 100.0,
        rating: product.rating(),
        ratings: product.rating_count,
    });
    products.collect()
}
