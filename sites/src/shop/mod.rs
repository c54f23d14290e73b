//! Pellmart, a general store.

mod browse;
mod buy;
mod content;
mod listing;
mod naming;
mod patterns;
mod personal;
mod range;
mod recognise;
mod search;
mod state;
mod tasks;
mod views;

use std::sync::LazyLock;

use include_dir::{Dir, include_dir};
use minijinja::{Value, context};

use crate::kit::{Fields, Pattern, Posted, Reply, Request, Scene, Seed, Site, Task, Templates};
use crate::{Binding, Prompt, SiteInfo};
pub use content::Shop;
pub use listing::{ShopProduct, shop_products};
use state::{Line, State};

pub enum Slot {
    /// Above the first page of a list; offered once for each product in the list.
    AboveList(usize),
    /// In a product's card in a list, above its name.
    Card(usize),
    /// On a product's own page, under its price.
    Overview(usize),
    UnderCartLine(Line),
    Checkout,
}

impl Slot {
    /// The product whose card or page this is in.
    fn product(&self) -> Option<usize> {
        match *self {
            Self::Card(product) | Self::Overview(product) => Some(product),
            _ => None,
        }
    }
}

pub enum Event {
    AddedToCart(usize),
    /// The cart's form was posted, by any of its buttons.
    CartSaved(Fields),
    /// The checkout's form made the newest order.
    Ordered(Fields),
}

impl Site for Shop {
    type State = State;
    type Slot = Slot;
    type Event = Event;

    const INFO: &'static SiteInfo = &SiteInfo {
        id: "shop",
        brand: "Pellmart",
        summary: "A general store with 96 products, reviews, a cart and orders",
        aliases: &["shopping"],
    };
    const TASKS: &'static [Task<Self>] = tasks::ALL;
    const PATTERNS: &'static [&'static dyn Pattern<Self>] = patterns::ALL;

    fn templates() -> &'static Templates {
        static PAGES: Dir = include_dir!("$CARGO_MANIFEST_DIR/src/shop/templates");
        static FILES: Dir = include_dir!("$CARGO_MANIFEST_DIR/src/shop/static");
        const STYLES: &[&str] = &[
            include_str!("styles/frame.css"),
            include_str!("styles/catalogue.css"),
            include_str!("styles/account.css"),
        ];
        static TEMPLATES: LazyLock<Templates> =
            LazyLock::new(|| Templates::new::<Shop>(&PAGES, &FILES, STYLES));
        &TEMPLATES
    }

    fn generate(seed: Seed) -> Self {
        Self::stocked(seed)
    }

    fn prepare_without_task(&mut self, seed: Seed, goal: &str) {
        self.place_standing_decoys(seed, goal);
    }

    fn recognise(prompt: &Prompt) -> Option<Binding> {
        recognise::recognise(prompt)
    }

    fn starting_state(&self) -> State {
        State::default()
    }

    fn frame(&self, state: &State) -> Value {
        context! {
            departments => range::RANGE.departments,
            kinds => views::kinds(self),
            cart_count => state.cart.iter().map(|line| line.quantity).sum::<u32>() + u32::from(state.gadget),
        }
    }

    fn get(scene: &mut Scene<Self>, request: &Request) -> Reply {
        let page = match request.segments()[..] {
            [] => Some(browse::home(scene)),
            ["search"] => Some(browse::search(scene, request)),
            ["category", slug] => browse::category(scene, request, slug),
            ["product", slug] => browse::product(scene, slug),
            ["images", file] => views::picture(scene.site, file),
            ["cart"] => Some(buy::cart(scene)),
            ["checkout"] => Some(buy::checkout(scene)),
            ["orders"] => Some(buy::orders(scene)),
            ["orders", number] => buy::confirmation(scene, number),
            ["settings"] => Some(personal::settings(scene)),
            [topic @ ("about" | "help" | "privacy" | "terms")] => {
                Some(Reply::Page("information.html", context! { topic }))
            }
            _ => None,
        };
        page.unwrap_or(Reply::NotFound)
    }

    fn post(scene: &mut Scene<Self>, request: &Request, form: &Fields) -> Option<Posted> {
        match request.segments()[..] {
            ["cart", "add"] => Some(buy::add(scene, form)),
            ["cart"] => Some(buy::save_cart(scene, form)),
            ["checkout"] => Some(buy::place_order(scene, form)),
            ["orders"] => Some(buy::cancel_order(scene, form)),
            ["product", slug] => personal::review(scene, slug, form),
            ["settings"] => personal::save_settings(scene, form),
            _ => None,
        }
    }
}
