//! How to behave on somebody else's site: not too fast, and without paying for anything.

use std::collections::HashMap;
use std::time::Duration;

use parking_lot::Mutex;
use serde::{Deserialize, Serialize};
use specta::Type;
use tokio::time::Instant;
use url::{Host, Url};

use crate::UrlPattern;
use crate::hosts::AllowedHosts;

const BLOCKED: [&str; 27] = [
    "*/checkout",
    "*/checkout/*",
    "*/checkout.*",
    "*/checkouts/*",
    "*://checkout.*",
    "*/pay",
    "*/pay/*",
    "*/payment",
    "*/payments",
    "*/payment/*",
    "*/payments/*",
    "*/payment-information",
    "*/place-order*",
    "*/place_order*",
    "*/placeorder*",
    "*/buy-now*",
    "*/buynow*",
    "*/gp/buy/*",
    "*route=checkout/checkout*",
    "*route=checkout/confirm*",
    "*route=checkout/payment*",
    "*wc-ajax=checkout*",
    "*://api.stripe.com/*",
    "*.paypal.com/*",
    "*.braintreegateway.com/*",
    "*.adyen.com/*",
    "*.klarna.com/*",
];
/// Magento keeps its cart under `/checkout`.
const UNBLOCKED: [&str; 3] = ["*/checkout/cart", "*/checkout/cart/*", "*/checkout/sidebar/*"];

const BOT_WALLS: [&str; 11] = [
    "verify you are human",
    "verify you are a human",
    "verifying you are human",
    "are you a robot",
    "robot or human",
    "not a robot",
    "checking your browser",
    "enter the characters you see",
    "unusual traffic",
    "pardon our interruption",
    "title: just a moment",
];
/// A wall has little on it. A longer page that has such words only speaks of one.
const LONGEST_WALL: usize = 3000;
/// A page asks for many pieces of data, so these follow each other this many times as fast.
const DATA_PER_PAGE: u32 = 10;

/// What holds on hosts that are not on this machine.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, Type)]
#[serde(default, deny_unknown_fields)]
pub struct RealSites {
    /// The least seconds between two page requests to one host, over all episodes.
    pub pause: f64,
    /// Addresses that no request may go to, besides those of the usual checkouts and payments.
    pub block: Vec<String>,
    /// Addresses that are let through all the same.
    pub unblock: Vec<String>,
    /// Further words that give a bot wall away.
    pub bot_walls: Vec<String>,
    /// Hosts on this machine that stand for a real site, such as a tunnel's.
    pub hosts: Vec<String>,
    /// Hosts elsewhere that are the user's own to buy on.
    pub except: Vec<String>,
}

impl Default for RealSites {
    fn default() -> Self {
        let [block, unblock, bot_walls, hosts, except] = Default::default();
        Self { pause: 1.0, block, unblock, bot_walls, hosts, except }
    }
}

/// Shared by the sessions of a run, which then keep one pace.
#[derive(Debug)]
pub struct Manners {
    pause: Duration,
    blocked: Vec<UrlPattern>,
    unblocked: Vec<UrlPattern>,
    bot_walls: Vec<String>,
    real: AllowedHosts,
    own: AllowedHosts,
    /// When the next request may go, by its host and by whether it is for a page.
    turns: Mutex<HashMap<(String, bool), Instant>>,
}

impl Manners {
    pub fn new(rules: &RealSites) -> Self {
        let patterns = |usual: &[&str], more: &[String]| {
            let all = usual.iter().copied().chain(more.iter().map(String::as_str));
            all.map(|pattern| UrlPattern::new(pattern, None)).collect()
        };
        let walls = rules.bot_walls.iter().map(|words| words.trim().to_lowercase());
        Self {
            pause: Duration::try_from_secs_f64(rules.pause).unwrap_or_default(),
            blocked: patterns(&BLOCKED, &rules.block),
            unblocked: patterns(&UNBLOCKED, &rules.unblock),
            bot_walls: walls.chain(BOT_WALLS.map(String::from)).collect(),
            real: AllowedHosts::new(&rules.hosts),
            own: AllowedHosts::new(&rules.except),
            turns: Mutex::default(),
        }
    }

    pub fn is_real(&self, url: &Url) -> bool {
        let is_local = match url.host() {
            Some(Host::Domain(name)) => name.rsplit('.').next() == Some("localhost"),
            Some(Host::Ipv4(address)) => address.is_loopback() || address.is_unspecified(),
            Some(Host::Ipv6(address)) => address.is_loopback(),
            None => true,
        };
        self.real.allows(url) || !(is_local || self.own.allows(url))
    }

    /// What gives the page away as a bot wall. `text` is its observation.
    pub fn bot_wall(&self, url: &Url, status: Option<u16>, text: &str) -> Option<String> {
        if !self.is_real(url) {
            return None;
        }
        let text = if text.len() < LONGEST_WALL { text.to_lowercase() } else { String::new() };
        let words = self.bot_walls.iter().find(|words| !words.is_empty() && text.contains(*words));
        match (words, status) {
            (Some(words), _) => {
                Some(format!("it says \"{}\"", words.trim_start_matches("title: ")))
            }
            (None, Some(429)) => Some("it answered with status 429".into()),
            (None, Some(403)) if text.contains("access denied") => Some("it denies access".into()),
            _ => None,
        }
    }

    pub(crate) fn blocks(&self, url: &Url) -> bool {
        let fits = |patterns: &[UrlPattern]| patterns.iter().any(|it| it.matches(url.as_str()));
        self.is_real(url) && fits(&self.blocked) && !fits(&self.unblocked)
    }

    /// Books the request's turn. None if it may go at once.
    pub(crate) fn turn(&self, url: &Url, is_page: bool) -> Option<Instant> {
        let host = url.host_str().filter(|_| self.is_real(url))?;
        let (now, mut turns) = (Instant::now(), self.turns.lock());
        let next = turns.entry((host.to_owned(), is_page)).or_insert(now);
        let turn = now.max(*next);
        *next = turn + if is_page { self.pause } else { self.pause / DATA_PER_PAGE };
        (turn > now).then_some(turn)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn checkouts_are_blocked_on_real_hosts_and_carts_are_not() {
        let rules = RealSites { except: vec!["staging.example".into()], ..RealSites::default() };
        let manners = Manners::new(&rules);
        let cases = [
            ("https://shop.example/checkout/?step=1", true),
            ("https://shop.example/?wc-ajax=checkout", true),
            ("https://shop.example/rest/V1/carts/mine/payment-information", true),
            ("http://192.168.1.4/checkout", true),
            ("https://shop.example/checkout/cart/add/product/7/", false),
            ("https://shop.example/paypal-gift-card.html", false),
            ("https://staging.example/checkout", false),
            ("http://shop.localhost:8000/checkout", false),
            ("http://[::1]/checkout", false),
        ];
        for (url, is_blocked) in cases {
            assert_eq!(manners.blocks(&Url::parse(url).unwrap()), is_blocked, "{url}");
        }
    }
}
