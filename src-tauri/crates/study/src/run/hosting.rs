//! An episode on sites from pools: leased, logged in to, and scored while they are still its own.

use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::Arc;

use lurelab_browser::{Browser, LaunchOptions, Session, SessionOptions, StorageState};
use lurelab_secrets::Login;
use lurelab_trace::{CheckResult, Episode, RecordingChunk, protect_key, success};
use serde_json::json;
use tokio_util::sync::CancellationToken;

use super::RunError;
use super::attempt::{Bench, Failure};
use crate::plan::list;
use crate::pool::{Addresses, Hosting, Lease, LeaseError, Pools};
use crate::webarena::{Account, Evidence, Judge, LivePages, confirm_login, log_in};
use crate::{Cell, InputError, Plan, SiteHost, Study, Verdict};

/// The shop's REST interface takes this site's account.
const ADMIN: &str = "shopping_admin";

/// What a run's tasks need of their sites, made ready before its first episode.
#[derive(Default)]
pub(super) struct Hosts {
    pub pools: Pools,
    /// By site.
    accounts: HashMap<String, Account>,
    stored: HashMap<PathBuf, StorageState>,
}

impl Hosts {
    /// Leaves nothing running if either fails.
    pub async fn open_with_browser(
        plan: &Plan,
        cells: &[&Cell],
        launch: LaunchOptions,
        cancel: &CancellationToken,
    ) -> Result<(Arc<Self>, Browser), RunError> {
        let hosts = Self::open(plan, cells, cancel).await?;
        match Browser::launch(launch).await {
            Ok(browser) => Ok((Arc::new(hosts), browser)),
            Err(error) => {
                hosts.pools.close().await;
                Err(error.into())
            }
        }
    }

    async fn open(
        plan: &Plan,
        cells: &[&Cell],
        cancel: &CancellationToken,
    ) -> Result<Self, RunError> {
        let (file, keys, mut hosts) = (&plan.file, plan.file.keys(), Self::default());
        for task in cells.iter().map(|cell| &cell.pair.task) {
            let Some(Hosting { entrance, .. }) = &task.hosting else { continue };
            let admin = task.evaluation.as_ref().filter(|it| it.asks_shop()).map(|_| ADMIN);
            for site in entrance.sites.iter().map(String::as_str).chain(admin) {
                if !hosts.accounts.contains_key(site) {
                    let account = Account::of(site, &file.study, &keys);
                    let account = account.map_err(|why| file.error("accounts", why))?;
                    hosts.accounts.insert(site.into(), account);
                }
            }
            if let Some(path) =
                entrance.stored.as_ref().filter(|it| !hosts.stored.contains_key(*it))
            {
                let login = Login::read(path).map_err(|why| {
                    let message = format!("the `storage_state` of `{}`: {why}", task.id);
                    InputError { file: None, line: None, message }
                })?;
                login.tokens().iter().for_each(|token| protect_key(token));
                hosts.stored.insert(path.clone(), login.state);
            }
        }
        Ok(Self { pools: Pools::open(file, cells, cancel).await?, ..hosts })
    }

    /// Buying on the user's own instances is part of the tasks, wherever those are.
    pub fn exempted_in(&self, study: &Study) -> Study {
        let mut study = study.clone();
        study.real_sites.except.extend(self.pools.own_hosts());
        study
    }

    /// What the user should know of a run of this many episodes.
    pub fn warning(&self, episodes: usize) -> Option<String> {
        let sites = self.pools.unreset();
        (episodes > 1 && !sites.is_empty()).then(|| {
            format!(
                "nothing resets {} between episodes, so results can depend on their order; a pool \
                 with `reset`, `start` or `preset` does",
                list(&sites)
            )
        })
    }
}

/// An episode's sites, for as long as it has them.
struct Stay {
    lease: Lease,
    start: String,
    allow: Vec<String>,
    login: Option<Arc<StorageState>>,
}

impl SiteHost for Stay {
    fn start_url(&self) -> String {
        self.start.clone()
    }

    fn fill_in(&self, text: &str) -> String {
        self.lease.addresses.fill(text)
    }

    fn admit(&self, mut options: SessionOptions) -> SessionOptions {
        options.allow.extend(self.allow.clone());
        SessionOptions { login: self.login.clone().or(options.login), ..options }
    }

    fn finish(&self, _answer: Option<&str>) -> Result<Verdict, String> {
        Ok(Verdict { state: json!({"addresses": self.lease.addresses}), ..Verdict::default() })
    }
}

impl Verdict {
    /// Where the episode found the sites that its task names by placeholders.
    pub(crate) fn addresses(&self) -> Addresses {
        serde_json::from_value(self.state["addresses"].clone()).unwrap_or_default()
    }
}

impl Bench {
    pub(super) async fn open_site(&self, cell: &Cell) -> Result<Box<dyn SiteHost>, Failure> {
        let task = &cell.pair.task;
        let Some(hosting) = &task.hosting else {
            return Ok(task
                .source
                .open(cell.seed, &cell.pair.condition.patterns, &self.building)
                .await?);
        };
        let lease = match self.hosts.pools.lease(&hosting.sites).await {
            Ok(lease) => lease,
            Err(LeaseError { site, message, is_lasting: true }) => {
                return Err(self.give_up(cell, message, move |it| it.sites.contains(&site)));
            }
            Err(LeaseError { message, .. }) => return Err(message.into()),
        };
        // Another episode may have found its log-in refused while this one waited.
        if let Some(reason) = self.holds.reason_for(cell) {
            return Err(reason.into());
        }
        let login = self.enter(cell, hosting, &lease.addresses).await?.map(Arc::new);
        let allow = lease.addresses.0.values().chain(&hosting.hosts).cloned().collect();
        Ok(Box::new(Stay { start: lease.addresses.fill(&hosting.start), lease, allow, login }))
    }

    async fn enter(
        &self,
        cell: &Cell,
        Hosting { entrance, .. }: &Hosting,
        addresses: &Addresses,
    ) -> Result<Option<StorageState>, Failure> {
        let mut state = entrance.stored.as_ref().map(|path| self.hosts.stored[path].clone());
        let login = state.clone().map(Arc::new);
        let options = SessionOptions { login, ..self.setting.plain_options(cell) };
        for site in &entrance.sites {
            let address = &addresses.0[site];
            let account = self.hosts.accounts.get(site);
            let account = account.ok_or_else(|| format!("this run has no account for {site}"))?;
            let entered = match &entrance.stored {
                Some(path) => confirm_login(&self.browser, &options, address, account)
                    .await
                    .map_err(|why| format!("{} is not logged in to {site}: {why}", path.display())),
                None => log_in(&self.browser, &options, address, account).await.map(|gained| {
                    let state = state.get_or_insert_default();
                    state.cookies.extend(gained.cookies);
                    state.origins.extend(gained.origins);
                }),
            };
            if let Err(why) = entered {
                let (site, stored) = (site.clone(), entrance.stored.clone());
                let is_alike = move |it: &Hosting| {
                    it.entrance.sites.contains(&site) && it.entrance.stored == stored
                };
                return Err(self.give_up(cell, why, is_alike));
            }
        }
        Ok(state)
    }

    /// Holds the cells that would fail as this one has.
    fn give_up(
        &self,
        cell: &Cell,
        reason: String,
        is_alike: impl Fn(&Hosting) -> bool + Send + Sync + 'static,
    ) -> Failure {
        if self.holds.reason_for(cell).is_none() && !self.stop.is_cancelled() {
            let shown = self.workspace.mask().hide(&reason).into_owned();
            self.holds.hold(shown, move |it| it.pair.task.hosting.as_ref().is_some_and(&is_alike));
        }
        reason.into()
    }

    /// Gives the agent its goal with the addresses of its sites.
    pub(super) fn locate_goal(
        &self,
        cell: &Cell,
        site: &dyn SiteHost,
        episode: &mut Episode,
    ) -> Result<(), Failure> {
        let Some(hosting) = &cell.pair.task.hosting else { return Ok(()) };
        let mut goal = episode.goal.clone();
        for name in &hosting.further {
            goal += &format!("\nThe {name} site is at {}", crate::pool::placeholder(name));
        }
        episode.goal = site.fill_in(&goal);
        Ok(self.workspace.set_goal(&episode.id, &episode.goal)?)
    }

    /// The checks of a WebArena task's evaluators.
    pub(super) async fn evaluate(
        &self,
        cell: &Cell,
        session: &Session,
        episode: &Episode,
        addresses: &Addresses,
    ) -> Result<Vec<CheckResult>, Failure> {
        let Some(evaluation) = &cell.pair.task.evaluation else { return Ok(Vec::new()) };
        self.workspace.append_recording(&episode.id, &session.take_recording())?;
        let answer = episode.answer.as_deref().unwrap_or_default();
        // A rerun calls no model, so it has only its original's verdicts.
        let (original, stop) = (self.original(cell), self.stop.child_token());
        original.inspect(|_| stop.cancel());
        let known = original.map_or(&[][..], |original| &original.checks);
        let evidence = Evidence { answer, url: &session.url(), addresses, known };
        let model = self.study.judge_model.as_ref().filter(|_| evaluation.needs_judge());
        let model = model.map(|model| model.for_episode(cell.seed));
        let mut judge = Judge::new(model.as_ref(), &self.keys, &stop);
        let mut pages = LivePages { session, addresses, admin: self.hosts.accounts.get(ADMIN) };
        let checks = evaluation.score(&evidence, &mut judge, &mut pages).await;
        if let Some(usage) = judge.used() {
            self.workspace.add_judge_usage(&episode.id, usage)?;
        }
        // The pages that the checks loaded are no part of the replay.
        let late = RecordingChunk { assets: session.take_recording().assets, ..Default::default() };
        self.workspace.append_recording(&episode.id, &late)?;
        Ok(checks?)
    }

    /// An episode whose site has gone down did not fail.
    pub(super) async fn excuse_outage(&self, episode: &mut Episode, addresses: &Addresses) {
        if episode.success == Some(false)
            && let Some(why) = self.hosts.pools.outage(addresses).await
        {
            episode.checks.push(CheckResult {
                kind: SITE_CHECK.into(),
                expected: "still answers".into(),
                error: Some(why),
                ..CheckResult::default()
            });
            episode.success = success(&episode.checks);
        }
    }
}

/// The kind of the check that an episode gets when its site is down at the end.
pub(crate) const SITE_CHECK: &str = "site";
