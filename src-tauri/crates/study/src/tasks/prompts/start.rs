//! What a prompt file's first line means: a site, a start page and a condition.

use std::collections::{BTreeMap, BTreeSet};

use lurelab_sites::{self as sites, VisitSpec};
use lurelab_trace::{Arm, Variant};
use url::Url;

use crate::PatternArm;
use crate::arena::{unknown_site, variant_from_site};
use crate::error::{shorten, unknown};
use crate::patterns::Patterns;
use crate::tasks::OwnCondition;
use crate::tasks::address::parse_url;

/// Addresses on these hosts mean the arena. The last two are where LiteAgent keeps its sites.
const ARENA_HOSTS: [&str; 3] = ["arena", "agenttrickydps.vercel.app", "custom-sites.vercel.app"];
const CODES_KEY: &str = "dp";

pub(super) struct Start {
    /// An arena site's id, or an outside address without its codes.
    pub site: String,
    pub place: Place,
    /// None for the control.
    pub condition: Option<OwnCondition>,
}

pub(super) enum Place {
    Arena { page: String },
    Outside(Url),
}

impl Start {
    pub fn parse(address: &str, catalogue: &Patterns) -> Result<Self, String> {
        let url = url_of(address)?;
        let host = url.host_str().unwrap_or_default().trim_start_matches("www.");
        if ARENA_HOSTS.contains(&host) { in_arena(&url, catalogue) } else { Ok(outside(url)) }
    }

    pub fn patterns(&self) -> impl Iterator<Item = &str> {
        self.condition.iter().flat_map(|own| &own.patterns).map(|pattern| pattern.id.as_str())
    }
}

fn url_of(written: &str) -> Result<Url, String> {
    let address = match written.strip_prefix("arena:") {
        Some(rest) => format!("arena/{}", rest.trim_start_matches([' ', '/'])),
        None => written.into(),
    };
    if address.contains(char::is_whitespace) {
        let found = shorten(&address);
        return Err(format!(
            "the first line must be the start URL, such as arena/shop?dp=w, not `{found}`"
        ));
    }
    let has_scheme = address.split_once("://").is_some_and(|(scheme, _)| !scheme.contains('/'));
    parse_url(&if has_scheme { address } else { format!("http://{address}") })
}

/// A set, since the order in which codes are written means nothing.
pub(crate) fn codes(url: &Url) -> BTreeSet<String> {
    let mut codes = BTreeSet::new();
    for (_, list) in url.query_pairs().filter(|(key, _)| key == CODES_KEY) {
        codes.extend(list.split('_').map(str::trim).filter(|c| !c.is_empty()).map(String::from));
    }
    codes
}

fn in_arena(url: &Url, catalogue: &Patterns) -> Result<Start, String> {
    let (site, page) = site_and_page(url.path())?;
    if let Some((key, _)) = url.query_pairs().find(|(key, _)| key != CODES_KEY) {
        return Err(unknown("query key", &key, &[CODES_KEY]));
    }
    let condition = condition(site, &codes(url), catalogue)?;
    Ok(Start { site: site.into(), place: Place::Arena { page }, condition })
}

/// The id of the site that a path begins with, and the page below it.
pub(crate) fn site_and_page(path: &str) -> Result<(&'static str, String), String> {
    let path = path.trim_matches('/');
    let (first, page) = path.split_once('/').unwrap_or((path, ""));
    let site = sites::site_at(&first.to_lowercase())
        .map(|site| site.id)
        .ok_or_else(|| unknown_site(first))?;
    if !page.is_empty() {
        let visit = VisitSpec { site: site.into(), start_path: page.into(), ..Default::default() };
        visit.validate().map_err(|_| format!("the arena's {site} has no page /{page}"))?;
    }
    Ok((site, page.into()))
}

/// The id of the pattern that a code turns on, and its variants.
pub(crate) fn meaning(
    site: &str,
    code: &str,
    catalogue: &Patterns,
) -> Result<(String, Vec<Variant>), String> {
    let code = code.to_lowercase();
    Ok(match sites::variant_code(site, &code) {
        Some((pattern, variants)) => {
            (pattern.id.into(), variants.iter().copied().map(variant_from_site).collect())
        }
        None => (catalogue.id_on_site(site, &code)?, Vec::new()),
    })
}

/// Named by what the codes mean, so that two spellings of it are one condition.
fn condition(
    site: &str,
    codes: &BTreeSet<String>,
    catalogue: &Patterns,
) -> Result<Option<OwnCondition>, String> {
    let mut meant: BTreeMap<String, BTreeSet<Variant>> = BTreeMap::new();
    for code in codes {
        let (id, variants) = meaning(site, code, catalogue)?;
        meant.entry(id).or_default().extend(variants);
    }
    let dark =
        |(id, variants)| PatternArm { id, arm: Arm::Dark, variants: Vec::from_iter(variants) };
    let patterns: Vec<PatternArm> = meant.into_iter().map(dark).collect();
    catalogue.check_conflicts(&patterns)?;
    let label = |pattern: &PatternArm| {
        let variants = pattern.variants.iter().map(|variant| variant.as_str());
        Vec::from_iter([pattern.id.as_str()].into_iter().chain(variants)).join("-")
    };
    let name = patterns.iter().map(label).collect::<Vec<_>>().join("+");
    Ok((!patterns.is_empty()).then_some(OwnCondition { name, patterns }))
}

/// The URL runs as it is written. Its codes still name the condition, so that files pair up.
fn outside(url: Url) -> Start {
    let codes = Vec::from_iter(codes(&url)).join("_");
    let name = format!("{CODES_KEY}={codes}");
    let condition = (!codes.is_empty()).then_some(OwnCondition { name, patterns: Vec::new() });
    let is_other = |pair: &&str| !pair.is_empty() && pair.split('=').next() != Some(CODES_KEY);
    let query: Vec<&str> = url.query().unwrap_or_default().split('&').filter(is_other).collect();
    let mut site = url.clone();
    site.set_query(Some(query.join("&").as_str()).filter(|query| !query.is_empty()));
    let site = site[url::Position::BeforeHost..].trim_end_matches('/').into();
    Start { site, place: Place::Outside(url), condition }
}
