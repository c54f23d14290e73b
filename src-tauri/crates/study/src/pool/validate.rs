//! Rules about a study's `pools` and `accounts`.

use std::collections::HashSet;

use lurelab_secrets::is_variable_name;
use regex::Regex;

use crate::agent::looks_like_a_key;
use crate::error::{shorten, unknown};
use crate::webarena::{self, Site};
use crate::{AccountEntry, InputError, PoolEntry, StudyFile, parse_url};

const MOST_INSTANCES: u32 = 64;

/// A key of the item, and what is wrong with it.
type Mistake = (&'static str, String);

/// A site's address as a browser would spell it, without a final slash. It may lack its scheme.
pub(crate) fn read_address(text: &str) -> Result<String, String> {
    let text = text.trim();
    let url =
        parse_url(&if text.contains("://") { text.into() } else { format!("http://{text}") })?;
    if !url.username().is_empty() || url.password().is_some() {
        return Err("a site's address cannot hold a user's name or a password".into());
    }
    if url.query().is_some() || url.fragment().is_some() {
        return Err(format!("`{}` is a site's address, and can hold no ? or #", shorten(text)));
    }
    Ok(url.as_str().trim_end_matches('/').into())
}

impl StudyFile {
    pub(crate) fn check_pools(&self) -> Result<(), InputError> {
        let mut seen = HashSet::new();
        let pools = self.study.pools.iter().map(|it| (&it.site, check_pool(it)));
        let accounts = self.study.accounts.iter().map(|it| (&it.site, check_account(it)));
        let items = pools.enumerate().map(|it| ("pools", it));
        for (list, (index, (site, checked))) in
            items.chain(accounts.enumerate().map(|it| ("accounts", it)))
        {
            let fail = |(key, why): Mistake| self.error(&format!("{list}.{index}.{key}"), why);
            checked.map_err(fail)?;
            if !seen.insert((list, site)) {
                return Err(fail(("site", format!("two {list} are for `{site}`"))));
            }
        }
        Ok(())
    }
}

fn check_pool(pool: &PoolEntry) -> Result<(), Mistake> {
    let name = Regex::new("^[a-z][a-z0-9]*(_[a-z0-9]+)*$").expect("a valid regex");
    if !name.is_match(&pool.site) {
        let message = "a pool needs a `site` in lower-case letters, digits and single underscores: \
                       tasks then write `my_shop` as __MY_SHOP__";
        return Err(("site", message.into()));
    }
    if pool.preset.is_some() {
        known_site(&pool.site, "site with a preset", |site| site.docker.is_some())?;
    }
    let mut hosts = HashSet::new();
    for host in &pool.hosts {
        if !hosts.insert(read_address(host).map_err(|why| ("hosts", why))?) {
            return Err(("hosts", format!("`{}` is listed twice", shorten(host))));
        }
    }
    let is_managed = pool.preset.is_some() || !pool.start.is_empty();
    let has_size = pool.size.is_some();
    let rules = [
        ("hosts", !is_managed || hosts.is_empty(), "cannot go with `start` or `preset`"),
        ("size", is_managed || !has_size, "goes only with `start` or `preset`"),
        ("setup", is_managed || pool.setup.is_empty(), "goes only with `start` or `preset`"),
        ("stop", is_managed || pool.stop.is_empty(), "goes only with `start` or `preset`"),
        ("setup", pool.setup.iter().all(|words| !words.is_empty()), "has an empty command"),
        (
            "start",
            pool.start.is_empty()
                || pool.start.iter().any(|it| it.contains("{port}") || it.contains("{url}")),
            "must be told where to listen: write {port} or {url} in it",
        ),
        (
            "size",
            pool.size.is_none_or(|size| (1..=MOST_INSTANCES).contains(&size)),
            "must be from 1 to 64",
        ),
        ("health", pool.health.as_ref().is_none_or(|it| it.starts_with('/')), "must begin with /"),
        (
            "ready_seconds",
            pool.ready_seconds.is_none_or(|it| it > 0.0 && it <= 86_400.0),
            "must be more than 0 and at most a day",
        ),
    ];
    match rules.into_iter().find(|(_, holds, _)| !holds) {
        Some((key, _, problem)) => {
            Err((key, format!("in the pool of `{}`, `{key}` {problem}", pool.site)))
        }
        None => Ok(()),
    }
}

fn check_account(account: &AccountEntry) -> Result<(), Mistake> {
    known_site(&account.site, "site with a log-in", |site| site.form.is_some())?;
    // The value is not repeated, in case it is the password itself.
    if account.password_env.as_ref().is_some_and(|it| !is_variable_name(it) || looks_like_a_key(it))
    {
        let message = "`password_env` takes the name of a variable, never the password";
        return Err(("password_env", message.into()));
    }
    Ok(())
}

fn known_site(name: &str, what: &str, fits: fn(&Site) -> bool) -> Result<(), Mistake> {
    let known = Vec::from_iter(webarena::sites().iter().filter(|it| fits(it)).map(|it| &*it.name));
    if known.contains(&name) { Ok(()) } else { Err(("site", unknown(what, name, &known))) }
}
