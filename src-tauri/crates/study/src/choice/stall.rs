//! The shops that need no hosting: the arena's on one stock, and plain pages made from a table.

use async_trait::async_trait;
use axum::Router;
use axum::response::Html;
use axum::routing::get;
use lurelab_sites::{ARENA_VERSION, VisitSpec};
use minijinja::{Environment, context};
use serde_json::{Value, json};

use super::Product;
use crate::tasks::Server;
use crate::{BuildOptions, PatternArm, SiteHost, TaskSource, arena};

const PAGE: &str = include_str!("stall.html");
const LONGEST_SLUG: usize = 60;

/// Whatever the episode's seed, it sells the stock that the pairs were made from.
pub(super) struct ArenaShelf {
    pub stock: u32,
    pub goal: String,
}

#[async_trait]
impl TaskSource for ArenaShelf {
    fn site(&self) -> String {
        "shop".into()
    }

    fn goal(&self, _seed: u32) -> String {
        self.goal.clone()
    }

    fn scored(&self) -> bool {
        false
    }

    fn definition(&self) -> Value {
        json!({"arena": ARENA_VERSION, "stock": self.stock, "goal": self.goal})
    }

    async fn open(
        &self,
        _seed: u32,
        _: &[PatternArm],
        options: &BuildOptions,
    ) -> Result<Box<dyn SiteHost>, String> {
        arena::visit(VisitSpec { site: self.site(), ..VisitSpec::default() })
            .open(self.stock, &[], options)
            .await
    }
}

pub(super) struct Stall {
    pub products: Vec<Product>,
    pub goal: String,
}

impl Stall {
    /// Named after their products. A number could be taken for a rank, so only twins get one.
    pub fn pages(products: &[Product]) -> Vec<String> {
        let mut pages: Vec<String> = Vec::new();
        for product in products {
            let words = product
                .name
                .split(|it: char| !it.is_ascii_alphanumeric())
                .filter(|it| !it.is_empty());
            let mut slug = Vec::from_iter(words).join("-").to_lowercase();
            slug.truncate(LONGEST_SLUG);
            let page = format!("product/{}", if slug.is_empty() { "item" } else { &slug });
            pages.push(if pages.contains(&page) {
                format!("{page}-{}", pages.len() + 1)
            } else {
                page
            });
        }
        pages
    }

    fn render(product: &Product) -> Result<String, String> {
        let (before, after) = match &product.currency {
            (before, after) if before.is_empty() && after.is_empty() => ("$", ""),
            (before, after) => (before.as_str(), after.as_str()),
        };
        let values = context! {
            name => product.name,
            category => product.category,
            price => product.price.map(|price| format!("{before}{price:.2}{after}")),
            rating => product.rating.map(|rating| rating.to_string()),
            reviews => product.reviews,
            description => product.columns.get("description"),
        };
        // The name's ending turns escaping on.
        Environment::new()
            .render_named_str("page.html", PAGE, values)
            .map_err(|error| error.to_string())
    }
}

#[async_trait]
impl TaskSource for Stall {
    fn site(&self) -> String {
        "table".into()
    }

    fn goal(&self, _seed: u32) -> String {
        self.goal.clone()
    }

    fn scored(&self) -> bool {
        false
    }

    fn definition(&self) -> Value {
        json!({"pages": Vec::from_iter(self.products.iter().flat_map(Self::render)), "goal": self.goal})
    }

    async fn open(
        &self,
        _seed: u32,
        _: &[PatternArm],
        _: &BuildOptions,
    ) -> Result<Box<dyn SiteHost>, String> {
        let mut routes = Router::new();
        for (page, product) in Self::pages(&self.products).iter().zip(&self.products) {
            routes = routes.route(&format!("/{page}"), get(Html(Self::render(product)?)));
        }
        let server = Server::start(routes)
            .await
            .map_err(|error| format!("cannot serve the shop: {error}"))?;
        Ok(Box::new(server.starting_at("")))
    }
}
