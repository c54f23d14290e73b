//! Going places: the start page, an address, back, another tab.

use std::time::Duration;

use chromiumoxide::cdp::browser_protocol::page::{
    BringToFrontParams, GetNavigationHistoryParams, NavigateParams, NavigateToHistoryEntryParams,
};
use serde::Deserialize;
use tokio::time::Instant;
use url::Url;

use super::script::expression;
use super::state::Navigation;
use super::{Attempt, Driver, Halt, unless_halted};
use crate::hosts::is_web;
use crate::{BrowserError, Result};

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct History {
    current_index: usize,
    entries: Vec<Entry>,
}

#[derive(Deserialize)]
struct Entry {
    id: i64,
    url: String,
}

impl History {
    /// The address of this entry, unless it is the one just before the current.
    pub fn other_than_previous(mut self, id: i64) -> Option<String> {
        let at = self.entries.iter().position(|entry| entry.id == id)?;
        (at + 1 != self.current_index).then(|| self.entries.swap_remove(at).url)
    }
}

impl Driver {
    pub(super) async fn start_tabs(&self, addresses: &[String]) -> Result<Vec<(u32, String)>> {
        let mut arrived = Vec::new();
        for address in addresses {
            if !arrived.is_empty() {
                self.open_tab().await?;
            }
            self.start(address).await?;
            self.follow_redirect(address).await?;
            let state = self.state();
            arrived.push((state.tab().map_or(0, |tab| tab.number), state.url().to_owned()));
        }
        if let [(first, _), _, ..] = arrived[..] {
            self.state().switch_to(first);
            self.bring_to_front();
        }
        self.state().has_started = true;
        Ok(arrived)
    }

    async fn start(&self, address: &str) -> Result<()> {
        let failed = |reason: String| BrowserError::StartPage { url: address.to_owned(), reason };
        let url = Url::parse(address).map_err(|error| failed(error.to_string()))?;
        if !is_web(&url) {
            return Err(failed("only http and https addresses can be opened".into()));
        }
        let own = {
            let mut state = self.state();
            state.starting = true;
            state.tab().map_or(0, |tab| tab.number)
        };
        unless_halted(self.navigate(NavigateParams::new(url)))?;
        self.settle().await?;
        let mut state = self.state();
        let errors = std::mem::take(&mut state.step).errors;
        let (status, arrived) = (state.tab_mut(own).map_or(0, |tab| tab.status), !state.starting);
        match status {
            500.. => Err(failed(format!("the server answered with status {status}"))),
            1.. if arrived => Ok(()),
            _ => {
                let said = errors.first().map(|error| error.trim_start_matches(address).trim());
                let said = said
                    .map(|said| said.trim_start_matches("did not load: ").trim_end_matches('.'));
                Err(failed(said.unwrap_or("it is not a page").to_owned()))
            }
        }
    }

    /// Only sets off: settling waits for the page, and the network's events tell of a failure.
    pub(super) fn navigate(&self, command: impl chromiumoxide::Command) -> Attempt {
        let main = self.main_frame()?;
        let navigation = Navigation { since: Instant::now(), requested: false, followed: true };
        self.state().frames.get_mut(&main.id).ok_or(Halt::Gone)?.navigation = Some(navigation);
        self.link.cdp.send(&main.session, command);
        Ok(())
    }

    pub(super) fn goto(&self, address: &str) -> Attempt {
        let url = resolve(address.trim(), self.state().url())
            .ok_or_else(|| Halt::Refused(format!("{address:?} is not an address.")))?;
        self.require_allowed(&url)?;
        self.navigate(NavigateParams::new(url))
    }

    pub(super) fn require_allowed(&self, url: &Url) -> Attempt {
        let refusal = self.state().hosts.refusal(url);
        refusal.map_or(Ok(()), |why| Err(Halt::Refused(format!("The page was not opened: {why}"))))
    }

    pub(super) async fn back(&self) -> Attempt {
        let main = self.main_frame()?;
        // Chromium refuses to give the history while a page that has just arrived takes over.
        self.run(&main.session, expression("0", None), Duration::ZERO).await?;
        let history: History =
            self.ask(&main.session, GetNavigationHistoryParams::default()).await?;
        let previous = history.current_index.checked_sub(1).and_then(|at| history.entries.get(at));
        match previous.filter(|entry| entry.url != "about:blank") {
            Some(entry) => self.navigate(NavigateToHistoryEntryParams::new(entry.id)),
            None => Err(Halt::Refused("This tab has no earlier page.".into())),
        }
    }

    /// A page that was fetched ahead arrives with no request to refuse, so it is left unseen: by
    /// the way back if that is worth a try, and else with its tab.
    pub(super) async fn leave_forbidden_page(&self, why: &str, try_back: bool) -> Attempt {
        self.state().step.errors.push(format!("The page was not opened: {why}"));
        if !try_back || self.back().await.is_err() {
            let main = self.main_frame()?;
            self.close_tab(&mut self.state(), &main.id, main.tab);
        }
        Ok(())
    }

    pub(super) fn switch_tab(&self, index: u32) -> Attempt {
        let mut state = self.state();
        let Some(tab) = state.tabs.get(index as usize) else {
            let last = state.tabs.len().saturating_sub(1);
            return Err(Halt::Refused(format!(
                "There is no tab {index}: they go from 0 to {last}."
            )));
        };
        let number = tab.number;
        state.switch_to(number);
        drop(state);
        self.bring_to_front();
        Ok(())
    }

    /// A tab that its popup hides does not paint.
    pub(super) fn bring_to_front(&self) {
        if let Some(tab) = self.state().tab() {
            self.link.cdp.send(&tab.session, BringToFrontParams::default());
        }
    }
}

/// As an address bar would, but for a path, which is taken from the current page.
fn resolve(address: &str, current: &str) -> Option<Url> {
    let current = Url::parse(current).ok();
    let first = address.split(['/', '?', '#']).next()?;
    let has_port = first.rsplit_once(':').is_some_and(|(host, port)| {
        port.parse::<u16>().is_ok() && (host == "localhost" || host.contains(['.', ']']))
    });
    let is_here = current.as_ref().and_then(Url::host_str) == Some(first);
    if has_port || is_here || first.starts_with("www.") {
        let scheme = current.as_ref().filter(|url| is_web(url)).map_or("http", Url::scheme);
        return Url::parse(&format!("{scheme}://{address}")).ok();
    }
    Url::options().base_url(current.as_ref()).parse(address).ok()
}
