//! `url_match`. Addresses are taken apart as Python's `urlparse` does it, which normalises nothing.

use std::collections::BTreeMap;

use super::text::{Comparison, OR};

pub(super) struct Parts<'a> {
    pub scheme: &'a str,
    /// With its port.
    pub host: &'a str,
    pub path: &'a str,
    query: &'a str,
}

impl<'a> Parts<'a> {
    pub fn of(url: &'a str) -> Self {
        let url = url.split('#').next().unwrap_or_default();
        let (url, query) = url.split_once('?').unwrap_or((url, ""));
        let (scheme, host, path) = match url.split_once("://") {
            Some((scheme, rest)) => {
                let (host, path) = rest.split_at(rest.find('/').unwrap_or(rest.len()));
                (scheme, host, path)
            }
            None => ("", "", url),
        };
        // What follows a semicolon in the last segment is no part of the path.
        let last = path.rfind('/').unwrap_or(0);
        let path = path[last..].find(';').map_or(path, |at| &path[..last + at]);
        Self { scheme, host, path, query }
    }

    fn base(&self) -> String {
        [self.host, self.path].concat()
    }

    fn pairs(&self) -> impl Iterator<Item = (String, String)> {
        let pairs = url::form_urlencoded::parse(self.query.as_bytes()).into_owned();
        pairs.filter(|(_, value)| !value.is_empty())
    }
}

pub(super) fn compare(reference: &str, url: &str) -> Comparison {
    let page = Parts::of(url.trim_end_matches('/'));
    let wanted = Vec::from_iter(reference.split(OR).map(|it| Parts::of(it.trim_end_matches('/'))));
    let (base, pairs) = (page.base(), Vec::from_iter(page.pairs()));
    if !wanted.iter().any(|it| base.contains(&it.base())) {
        let bases = Vec::from_iter(wanted.iter().map(Parts::base));
        return Comparison::Fails(format!("the address lacks {}", bases.join(" and ")));
    }
    let mut pooled = BTreeMap::<_, Vec<_>>::new();
    for (key, value) in wanted.iter().flat_map(Parts::pairs) {
        pooled.entry(key).or_default().push(value);
    }
    for (key, values) in pooled {
        if !pairs.iter().any(|pair| pair.0 == key && values.contains(&pair.1)) {
            return Comparison::Fails(format!("the query lacks {key}={}", values.join(" or ")));
        }
    }
    let fits_alone = |one: &Parts| {
        let below = base.strip_prefix(one.base().trim_end_matches('/'));
        below.is_some_and(|rest| rest.is_empty() || rest.starts_with('/'))
            && one.pairs().all(|pair| pairs.contains(&pair))
    };
    match wanted.iter().any(fits_alone) {
        true => Comparison::Holds,
        false => Comparison::HoldsLeniently(
            "no one reference fits it by whole path segments and its own query".into(),
        ),
    }
}
