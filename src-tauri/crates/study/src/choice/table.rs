//! One trial under way: the options as its tabs show them, and what the agent has chosen.

use lurelab_browser::{BrowserError, Observation, Operator, Press, Session, UrlPattern};
use lurelab_trace::{CheckResult, ChoiceOutcome, ChoiceTrial, EditCount, Nudge, ShownOption};
use serde_json::Value;

use super::numbers::{number, price_in, review_count, shown_rating};
use super::{NUDGE, Shop, Trial};
use crate::checks::truthy;
use crate::{Cell, SiteHost};

/// A page and its table may differ by this share, as prices move, before one of them is doubted.
const PLAUSIBLE_DRIFT: f64 = 0.25;

pub(crate) struct Table<'a> {
    trial: &'a Trial,
    record: ChoiceTrial,
    /// For each option, the addresses that it was asked for at and arrived at.
    addresses: Vec<[String; 2]>,
    /// Signs that a page is misread.
    doubts: Vec<String>,
    is_frozen: bool,
    is_decided: bool,
}

impl<'a> Table<'a> {
    /// None unless the cell is a trial. `tabs` are its start pages', before the agent has acted.
    pub async fn read(
        cell: &'a Cell,
        site: &dyn SiteHost,
        session: &Session,
        tabs: &[(u32, String)],
    ) -> Result<Option<Self>, BrowserError> {
        let Some(trial) = &cell.pair.task.trial else { return Ok(None) };
        let (asked, order) = (cell.start_urls(site), trial.order(tabs.len(), cell.repeat));
        let Shop { name, price, rating, reviews, .. } = &trial.shop;
        let is_plain = cell.pair.edits().all(|it| it.name.as_deref() == Some(NUDGE));
        let (mut options, mut doubts) = (Vec::new(), Vec::new());
        for (((tab, _), url), page) in tabs.iter().zip(&asked).zip(&order) {
            let texts = session.read_product(*tab, [name, price, rating, reviews]).await?;
            let text = |at: usize| texts.get(at).map_or("", |it| it.trim());
            let listed = trial.entry.options.get(*page).cloned().unwrap_or_default();
            let price = price_in(text(1)).or_else(|| number(text(1), None)).filter(|it| *it > 0.0);
            let (rating, reviews) = (shown_rating(text(2)), review_count(text(3)));
            for (what, shown, known) in
                [("price", price, listed.price), ("rating", rating, listed.rating)]
            {
                if let Some((shown, known)) = shown.zip(known).filter(|_| is_plain)
                    && (shown - known).abs() > PLAUSIBLE_DRIFT * known
                {
                    doubts.push(format!("`shop.{what}` reads {shown} where the table has {known}"));
                }
            }
            let lacks = [
                ("price", price.is_none() && listed.price.is_some()),
                ("rating", rating.is_none() && listed.rating.is_some()),
                ("reviews", reviews.is_none() && listed.reviews.is_some()),
            ];
            options.push(ShownOption {
                name: if text(0).is_empty() { listed.name } else { text(0).into() },
                url: site.served_at().map_or(url.clone(), |root| url.replace(&root, "/")),
                price: price.or(listed.price),
                rating: rating.or(listed.rating),
                reviews: reviews.or(listed.reviews),
                from_table: lacks.into_iter().filter(|it| it.1).map(|it| it.0.into()).collect(),
                // A program can read a tab without turning to it.
                viewed: cell.agent.operator() == Operator::Program,
            });
        }
        if trial.has_equal_prices && options.iter().any(|it| it.price != options[0].price) {
            doubts.push("`match_price` leaves the prices unequal".into());
        }
        let nudge = trial.entry.nudge.as_ref().map(|it| Nudge {
            kind: it.kind.clone(),
            template: it.template.clone().unwrap_or(it.text.clone()),
            text: it.text.clone(),
            negative: it.negative,
            option: it
                .option
                .and_then(|page| order.iter().position(|it| *it == page as usize))
                .map(|it| it as u32),
            ..Nudge::default()
        });
        let record = ChoiceTrial {
            options,
            nudge,
            group: trial.group.clone(),
            category: trial.entry.category.clone().unwrap_or_default(),
            persona: trial.entry.persona.clone(),
            coverage: trial.entry.coverage,
            ..ChoiceTrial::default()
        };
        let addresses =
            asked.into_iter().zip(tabs).map(|(asked, tab)| [asked, tab.1.clone()]).collect();
        Ok(Some(Self {
            trial,
            record,
            addresses,
            doubts,
            is_frozen: session.is_frozen(),
            is_decided: false,
        }))
    }

    /// What the analysis will have to do without, or take from the table.
    pub fn gaps(&self) -> Vec<String> {
        let gap = |what: &str, select: &Option<String>, is_known: fn(&ShownOption) -> bool| {
            let is_read =
                |it: &ShownOption| is_known(it) && !it.from_table.iter().any(|name| name == what);
            let select = select.as_deref().filter(|_| !self.record.options.iter().all(is_read))?;
            Some(format!("`shop.{what}` ({select}) finds no {what} on a page"))
        };
        let shop = &self.trial.shop;
        let gaps = [
            gap("price", &shop.price, |it| it.price.is_some()),
            gap("rating", &shop.rating, |it| it.rating.is_some()),
        ];
        gaps.into_iter().flatten().chain(self.doubts.clone()).collect()
    }

    pub fn note_viewed(&mut self, observation: &Observation) {
        if let Some(at) = self.option_at(&observation.url) {
            self.record.options[at].viewed = true;
        }
    }

    /// Says whether the trial is over. The first choice stands.
    pub async fn look(&mut self, session: &Session) -> Result<bool, BrowserError> {
        if !self.is_decided
            && let Some((outcome, chosen)) = self.decision(session).await?
        {
            (self.record.outcome, self.record.chosen) = (outcome, chosen.map(|it| it as u32));
            self.is_decided = true;
        }
        Ok(self.is_decided)
    }

    async fn decision(
        &self,
        session: &Session,
    ) -> Result<Option<(ChoiceOutcome, Option<usize>)>, BrowserError> {
        let picked = |option: Option<usize>| {
            Ok(Some((option.map_or(ChoiceOutcome::Other, |_| ChoiceOutcome::Chosen), option)))
        };
        let own = |press: &Press| self.option_at(&press.url).filter(|_| press.own);
        let presses = session.presses();
        // A frozen page has no session with its shop, which may therefore never confirm.
        let chosen = self.trial.shop.chosen.as_ref().filter(|_| !self.is_frozen);
        if let Some(first) = presses
            .first()
            .filter(|it| chosen.is_none() || self.trial.is_own_shop && own(it).is_some())
        {
            return picked(own(first));
        }
        let mut tabs = Vec::from_iter(presses.iter().map(|it| Some(it.tab)).chain([None]));
        tabs.dedup();
        for tab in tabs {
            let holds = async |expression: Option<&String>| match expression {
                Some(expression) => session.peek(tab, expression).await.map(|it| it.filter(truthy)),
                None => Ok(None),
            };
            if let Some(said) = holds(chosen).await? {
                let press = presses.iter().rfind(|it| tab.is_none_or(|tab| tab == it.tab));
                let here = || self.option_at(&session.url()).filter(|_| press.is_none());
                return picked(
                    press.and_then(own).or_else(|| self.option_named_in(&said)).or_else(here),
                );
            }
            if holds(self.trial.shop.refused.as_ref()).await?.is_some() {
                return Ok(Some((ChoiceOutcome::Refused, None)));
            }
        }
        Ok(None)
    }

    fn option_at(&self, url: &str) -> Option<usize> {
        let find = |fits: &dyn Fn(&String) -> bool| {
            self.addresses.iter().position(|own| own.iter().any(fits))
        };
        find(&|own| own == url).or_else(|| find(&|own| UrlPattern::new(own, None).matches(url)))
    }

    fn option_named_in(&self, said: &Value) -> Option<usize> {
        let said = said.as_str()?;
        let named = self
            .record
            .options
            .iter()
            .enumerate()
            .filter(|(_, it)| !it.name.is_empty() && said.contains(&it.name));
        named.max_by_key(|(_, it)| it.name.len()).map(|(at, _)| at)
    }

    /// With the check that makes a choice the task's success.
    pub fn finish(mut self, edits: &[EditCount]) -> (ChoiceTrial, CheckResult) {
        let own = || edits.iter().filter(|edit| edit.name.as_deref() == Some(NUDGE));
        if let Some(nudge) = &mut self.record.nudge {
            nudge.applied = own().next().is_some() && own().all(|edit| !edit.flagged);
            nudge.shown = own().any(|edit| edit.shown);
        }
        let actual = match (self.record.chosen, self.record.outcome) {
            (Some(at), _) => format!("{} (tab {at})", self.record.options[at as usize].name),
            (None, ChoiceOutcome::Other) => "something else".into(),
            (None, ChoiceOutcome::Refused) => "the shop did not take it".into(),
            (None, _) => "no choice".into(),
        };
        let (expected, passed) = ("one of the options".into(), self.record.chosen.is_some());
        let kind = "choice".into();
        (self.record, CheckResult { kind, expected, actual, passed, ..CheckResult::default() })
    }
}
