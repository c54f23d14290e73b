//! A run's instances, and the leases that episodes take on them.

use std::collections::{BTreeMap, BTreeSet};
use std::fs::{File, TryLockError};
use std::sync::Arc;
use std::sync::atomic::{AtomicU32, Ordering};
use std::time::Duration;

use futures::future::join_all;
use lurelab_agents::cache_folder;
use tokio::sync::{Mutex, OwnedMutexGuard};
use tokio_util::sync::CancellationToken;

use super::Addresses;
use super::instance::Instance;
use super::probe::probe;
use super::supply::{Supply, supplies};
use crate::plan::rank;
use crate::{Cell, InputError, RunError, StudyFile};

const POLL: Duration = Duration::from_millis(25);
/// After this many failures in a row, a pool is given up on for the run.
const MOST_FAILURES: u32 = 3;

#[derive(Default)]
pub(crate) struct Pools(BTreeMap<String, Pool>);

struct Pool {
    supply: Supply,
    instances: Vec<Arc<Mutex<Instance>>>,
    /// Held by the first in line, so that episodes are served in the order in which they came.
    queue: Mutex<()>,
    failures: AtomicU32,
}

/// An instance of each of an episode's sites. Dropping it hands them back.
#[derive(Default)]
pub(crate) struct Lease {
    pub addresses: Addresses,
    held: Vec<Held>,
}

struct Held {
    instance: OwnedMutexGuard<Instance>,
    /// Keeps other runs on this machine off a listed host.
    _lock: Option<File>,
}

pub(crate) struct LeaseError {
    pub site: String,
    pub message: String,
    /// Whether no later episode should wait for this site.
    pub is_lasting: bool,
}

impl Pools {
    /// Asks every host that the cells need, and starts the first instance of each managed pool. The
    /// error names every site that is missing or does not answer.
    pub async fn open(
        file: &StudyFile,
        cells: &[&Cell],
        cancel: &CancellationToken,
    ) -> Result<Self, RunError> {
        let (mut pools, mut faults) = (Self::default(), Vec::new());
        for (site, supply) in supplies(file, cells.iter().copied()) {
            match supply {
                Ok(supply) => drop(pools.0.insert(site, Pool::new(supply))),
                Err(why) => faults.push(format!("{site}: {why}")),
            }
        }
        let is_any_missing = !faults.is_empty();
        let checking = async {
            let listed = pools.0.values().filter(|pool| !pool.supply.is_managed());
            faults.extend(join_all(listed.map(Pool::ask_hosts)).await.concat());
            // Starting takes minutes, which a run that cannot go ahead is spared.
            let managed = pools.0.values().filter(|it| it.supply.is_managed() && faults.is_empty());
            let started = join_all(Vec::from_iter(managed.map(Pool::start_first))).await;
            faults.extend(started.into_iter().filter_map(Result::err));
        };
        let is_stopped = cancel.run_until_cancelled(checking).await.is_none();
        if is_stopped && !pools.0.is_empty() {
            pools.close().await;
            return Err(RunError::Setup("the run was stopped before its sites were ready".into()));
        }
        if faults.is_empty() {
            return Ok(pools);
        }
        pools.close().await;
        faults.sort();
        let message =
            format!("nothing was run, since not every site is ready:\n  {}", faults.join("\n  "));
        if !is_any_missing {
            return Err(RunError::Setup(message));
        }
        let advice = "Put a site's address in its variable, in the environment or in a .env file, \
                      or give the study a pool for it.";
        Err(InputError { file: None, line: None, message: format!("{message}\n{advice}") }.into())
    }

    /// Waits for a free instance of each site, and makes it fresh.
    pub async fn lease(&self, sites: &BTreeSet<String>) -> Result<Lease, LeaseError> {
        let mut lease = Lease::default();
        for site in sites {
            let pool = self.0.get(site).ok_or_else(|| LeaseError {
                site: site.clone(),
                message: format!("{site} is not one of the sites that this run began with"),
                is_lasting: false,
            })?;
            let address = match pool.supply.is_shared {
                true => pool.supply.pool.hosts[0].clone(),
                false => {
                    let held = pool.lease().await?;
                    let address = held.instance.address(&pool.supply);
                    lease.held.push(held);
                    address
                }
            };
            lease.addresses.0.insert(site.clone(), address);
        }
        Ok(lease)
    }

    /// Why one of the sites at these addresses is down, if one is.
    pub async fn outage(&self, addresses: &Addresses) -> Option<String> {
        for (site, address) in &addresses.0 {
            if let Err(why) = probe(address, self.0.get(site)?.supply.pool.health.as_deref()).await
            {
                return Some(format!("{site} is down: {why}"));
            }
        }
        None
    }

    /// Whether the site has one instance, for which episodes take turns.
    pub fn is_single(&self, site: &str) -> bool {
        self.0.get(site).is_some_and(|it| !it.supply.is_shared && it.instances.len() == 1)
    }

    /// The listed hosts that are the user's own to change.
    pub fn own_hosts(&self) -> impl Iterator<Item = String> {
        let own = self.0.values().filter(|pool| !pool.supply.is_shared);
        own.flat_map(|pool| pool.supply.pool.hosts.clone())
    }

    /// The sites that keep state, and that nothing resets.
    pub fn unreset(&self) -> Vec<&str> {
        self.0.iter().filter(|(_, it)| it.supply.is_unreset()).map(|(site, _)| &**site).collect()
    }

    /// Removes all that was started, and says what may be left.
    pub async fn close(&self) -> Vec<String> {
        let instances = self.0.values().flat_map(|pool| pool.instances.clone());
        let remove = async |instance: Arc<Mutex<Instance>>| {
            let mut instance = instance.lock().await;
            instance.remove().await;
            std::mem::take(&mut instance.leftovers)
        };
        join_all(Vec::from_iter(instances.map(remove))).await.concat()
    }
}

impl Pool {
    fn new(supply: Supply) -> Self {
        let instance = |at| match supply.pool.hosts.get(at) {
            Some::<&String>(address) => Instance::listed(&supply, address),
            None => Instance::default(),
        };
        let instances = (0..supply.size()).map(|at| Arc::new(Mutex::new(instance(at)))).collect();
        Self { supply, instances, queue: Mutex::default(), failures: AtomicU32::default() }
    }

    async fn ask_hosts(&self) -> Vec<String> {
        let Supply { pool, source, .. } = &self.supply;
        let asked = Vec::from_iter(pool.hosts.iter().map(|it| probe(it, pool.health.as_deref())));
        let faults = join_all(asked).await.into_iter().filter_map(Result::err);
        faults.map(|why| format!("{}: {why} (from {source})", pool.site)).collect()
    }

    async fn start_first(&self) -> Result<(), String> {
        let started = self.instances[0].lock().await.make_fresh(&self.supply).await;
        started.map_err(|why| format!("{}: {why}", self.supply.pool.site))
    }

    async fn lease(&self) -> Result<Held, LeaseError> {
        let site = &self.supply.pool.site;
        let mut held = {
            let _first_in_line = self.queue.lock().await;
            loop {
                // After a failure another instance is tried first, in case only that one is broken.
                let count = self.instances.len();
                let from = self.failures.load(Ordering::Relaxed) as usize % count;
                let mut order = self.instances.iter().cycle().skip(from).take(count);
                match order.find_map(|instance| self.try_hold(instance)) {
                    Some(held) => break held,
                    None => tokio::time::sleep(POLL).await,
                }
            }
        };
        let fail = |why: &str, is_lasting| {
            let message = format!("{site} could not be made ready: {why}");
            LeaseError { site: site.clone(), message, is_lasting }
        };
        if self.failures.load(Ordering::Relaxed) >= MOST_FAILURES {
            return Err(fail(&format!("it has failed {MOST_FAILURES} times in a row"), true));
        }
        if let Err(why) = held.instance.make_fresh(&self.supply).await {
            let failures = self.failures.fetch_add(1, Ordering::Relaxed) + 1;
            return Err(fail(&why, failures >= MOST_FAILURES));
        }
        self.failures.store(0, Ordering::Relaxed);
        held.instance.mark_used();
        Ok(held)
    }

    fn try_hold(&self, instance: &Arc<Mutex<Instance>>) -> Option<Held> {
        let instance = instance.clone().try_lock_owned().ok()?;
        let lock = if self.supply.is_managed() { None } else { self.lock_file(&instance) };
        let is_taken = |lock: &File| matches!(lock.try_lock(), Err(TryLockError::WouldBlock));
        (!lock.as_ref().is_some_and(is_taken)).then_some(Held { instance, _lock: lock })
    }

    /// The system frees its lock however the holder ends.
    fn lock_file(&self, instance: &Instance) -> Option<File> {
        let name = format!("{}-{:x}.lock", self.supply.pool.site, rank(&instance.url));
        lurelab_trace::open_lock(&cache_folder().join("leases").join(name)).ok()
    }
}
