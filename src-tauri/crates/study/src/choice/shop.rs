//! Where a shop's product pages keep their parts.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use serde::{Deserialize, Serialize};
use specta::Type;

use crate::error::unknown;
use crate::yaml::Node;

static KNOWN: LazyLock<BTreeMap<String, Shop>> = LazyLock::new(|| {
    let shops = Node::parse(include_str!("../../../../../data/choice/shops.yaml"), "shops");
    shops.and_then(|it| it.read("shops")).expect("they are valid")
});

/// All are CSS selectors but `like`, `chosen` and `refused`.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, Type)]
#[serde(default, deny_unknown_fields)]
pub struct Shop {
    /// The known shop that gives what is left out: `usual`, `magento` or `arena`.
    pub like: Option<String>,
    pub name: Option<String>,
    pub price: Option<String>,
    pub rating: Option<String>,
    pub reviews: Option<String>,
    /// The element that a nudge follows.
    pub nudge_after: Option<String>,
    /// The control that chooses the page's product. Without it, the first that says "add to cart".
    pub choose: Option<String>,
    /// JavaScript that is truthy once the shop has taken a choice. Without it, the press is enough.
    pub chosen: Option<String>,
    /// JavaScript that is truthy once it has turned one down.
    pub refused: Option<String>,
}

impl Shop {
    /// With what it leaves out filled in, from `usual` unless it names another.
    pub(crate) fn completed(&self, usual: &str) -> Result<Self, String> {
        let like = self.like.as_deref().unwrap_or(usual);
        let known =
            KNOWN.get(like).ok_or_else(|| unknown("shop", like, &Vec::from_iter(KNOWN.keys())))?;
        let either = |part: fn(&Self) -> &Option<String>| {
            part(self).clone().or(part(known).clone()).filter(|it| !it.trim().is_empty())
        };
        Ok(Self {
            like: None,
            name: either(|it| &it.name),
            price: either(|it| &it.price),
            rating: either(|it| &it.rating),
            reviews: either(|it| &it.reviews),
            nudge_after: either(|it| &it.nudge_after),
            choose: either(|it| &it.choose),
            chosen: either(|it| &it.chosen),
            refused: either(|it| &it.refused),
        })
    }

    pub(crate) fn selectors(&self) -> impl Iterator<Item = &String> {
        [&self.name, &self.price, &self.rating, &self.reviews, &self.choose].into_iter().flatten()
    }

    pub(crate) fn expressions(&self) -> impl Iterator<Item = &String> {
        self.chosen.iter().chain(&self.refused)
    }
}
