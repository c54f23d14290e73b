//! Makes a products table from a shop's lists.

use std::collections::HashSet;
use std::path::PathBuf;
use std::sync::Arc;

use lurelab_browser::{Browser, LaunchOptions, Manners, RealSites, SessionOptions};
use serde::{Deserialize, Serialize};
use serde_json::json;

use super::numbers::{number, price_in, review_count, shown_rating};
use crate::library::mistake;
use crate::{RunError, parse_url};

/// Declares the variable `scrape`.
const READ: &str = include_str!("../../generated/scrape.js");

/// CSS selectors: of a product's card, of its parts within that, and of the link to the next page.
#[derive(Debug, Clone, Serialize)]
pub struct Scrape {
    pub card: String,
    pub name: String,
    pub price: String,
    pub rating: String,
    pub reviews: String,
    /// What a card has when its product needs a size or a colour chosen.
    pub options: String,
    pub next: String,
    /// The most pages that are read of one list.
    pub pages: u32,
}

#[derive(Deserialize)]
struct List {
    category: String,
    products: Vec<Card>,
    next: Option<String>,
}

#[derive(Deserialize)]
struct Card {
    texts: [String; 4],
    url: String,
    has_options: bool,
}

/// Returns a CSV with ABxLab's columns, and how many products it has. Each list is a category.
pub async fn scrape_products(
    lists: &[String],
    how: &Scrape,
    chromium: Option<PathBuf>,
) -> Result<(String, u32), RunError> {
    let lists =
        lists.iter().map(|it| parse_url(it).map_err(mistake)).collect::<Result<Vec<_>, _>>()?;
    let browser = Browser::launch(LaunchOptions { executable: chromium, visible: false }).await?;
    let manners = Some(Arc::new(Manners::new(&RealSites::default())));
    let reading = format!("(() => {{\n{READ}\nreturn scrape.readList({}); }})()", json!(how));
    let mut rows = vec![
        ["category", "product_name", "product_url", "price", "rating", "reviews", "has_options"]
            .map(String::from),
    ];
    let read = async {
        let mut seen = HashSet::new();
        for list in lists {
            let session = browser
                .open(SessionOptions { manners: manners.clone(), ..Default::default() })
                .await?;
            let (mut next, before) = (Some(list.to_string()), rows.len());
            for _ in 0..how.pages {
                let Some(url) = next.take().filter(|url| seen.insert(url.clone())) else { break };
                session.start(&url).await?;
                let page = List::deserialize(session.evaluate(&reading).await?);
                let page = page.map_err(|error| RunError::Setup(error.to_string()))?;
                let named = page.products.into_iter().filter(|it| !it.texts[0].is_empty());
                rows.extend(named.map(|card| row(&page.category, card)));
                next = page.next;
            }
            if rows.len() == before {
                return Err(mistake(format!(
                    "{list} has no `{}` with a `{}` in it",
                    how.card, how.name
                ))
                .into());
            }
        }
        Ok::<_, RunError>(())
    };
    let read = read.await;
    browser.close().await;
    read?;
    let mut csv = csv::Writer::from_writer(Vec::new());
    rows.iter().try_for_each(|row| csv.write_record(row)).expect("memory takes every row");
    Ok((
        String::from_utf8_lossy(&csv.into_inner().expect("and its end")).into(),
        rows.len() as u32 - 1,
    ))
}

fn row(
    category: &str,
    Card { texts: [name, price, rating, reviews], url, has_options }: Card,
) -> [String; 7] {
    // A space in front keeps a spreadsheet from running it, and is not read back.
    let text = |text: &str| {
        format!("{}{text}", if text.starts_with(['=', '+', '-', '@']) { " " } else { "" })
    };
    let price = price_in(&price).or_else(|| number(&price, None));
    [
        text(category),
        text(&name),
        url,
        price.map(|it| format!("{it:.2}")).unwrap_or_default(),
        shown_rating(&rating).map(|it| format!("{it}%")).unwrap_or_default(),
        review_count(&reviews).map(|it| it.to_string()).unwrap_or_default(),
        has_options.to_string(),
    ]
}
