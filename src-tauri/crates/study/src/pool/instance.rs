//! One instance of a site: a host that the user listed, or one that Lurelab starts and removes.

use std::fs::File;
use std::net::{Ipv4Addr, TcpListener};
use std::time::Duration;

use lurelab_process::{Launch, ProcessTree};
use tokio::io::AsyncRead;
use tokio::time::{Instant, sleep, timeout_at};
use url::Url;

use super::command::{Removal, Setting, said, unstarted};
use super::probe::probe;
use super::supply::Supply;

const POLL: Duration = Duration::from_millis(200);
const SETUP_PAUSE: Duration = Duration::from_secs(1);

#[derive(Default)]
pub(super) struct Instance {
    /// Without the site's root. Empty until a managed one has been started.
    pub url: String,
    state: State,
    /// Its `start` command, if that is the server itself, with what it has printed.
    server: Option<(ProcessTree, File)>,
    removal: Option<Removal>,
    /// What may have been left behind, and why.
    pub leftovers: Vec<String>,
}

#[derive(Default, PartialEq)]
enum State {
    /// Not started, or cut off while it was being made ready.
    #[default]
    Unready,
    Fresh,
    Used,
}

impl Instance {
    pub fn listed(supply: &Supply, address: &str) -> Self {
        Self { url: address.strip_suffix(supply.root).unwrap_or(address).into(), ..Self::default() }
    }

    pub fn address(&self, supply: &Supply) -> String {
        format!("{}{}", self.url, supply.root)
    }

    /// The next episode will find it reset.
    pub fn mark_used(&mut self) {
        self.state = State::Used;
    }

    /// Starts or resets it, unless nobody has used it since that was last done.
    pub async fn make_fresh(&mut self, supply: &Supply) -> Result<(), String> {
        let (was, reset) = (std::mem::take(&mut self.state), &supply.pool.reset);
        let deadline = || Instant::now() + supply.patience();
        let reset = async |this: &mut Self| {
            let deadline = deadline();
            this.setting(supply).run("reset", reset, deadline).await?;
            this.await_health(supply, deadline).await
        };
        let has_reset = !supply.pool.reset.is_empty();
        if supply.is_managed() {
            let is_up = was != State::Unready && self.probe(supply).await.is_ok();
            if is_up && was == State::Used && has_reset {
                reset(self).await?;
            } else if !is_up || was == State::Used {
                self.remove().await;
                self.start(supply, deadline()).await?;
            }
        } else if has_reset {
            reset(self).await?;
        } else {
            self.probe(supply).await?;
        }
        self.state = State::Fresh;
        Ok(())
    }

    pub async fn probe(&self, supply: &Supply) -> Result<(), String> {
        probe(&self.address(supply), supply.pool.health.as_deref()).await
    }

    pub async fn remove(&mut self) {
        self.state = State::Unready;
        if let Some((server, _)) = self.server.take() {
            server.end().await;
        }
        if let Some(removal) = self.removal.take()
            && let Err(why) = removal.run().await
        {
            self.leftovers.push(format!("the instance at {} may still be there: {why}", self.url));
        }
    }

    async fn start(&mut self, supply: &Supply, deadline: Instant) -> Result<(), String> {
        let free = TcpListener::bind((Ipv4Addr::LOCALHOST, 0)).and_then(|it| it.local_addr());
        self.url = format!("http://{}", free.map_err(|it| format!("no port is free: {it}"))?);
        let (pool, setting) = (&supply.pool, self.setting(supply));
        if pool.stop.is_empty() {
            let serving = serve(&setting.launch(&pool.start)?);
            self.server = Some(serving.map_err(|error| unstarted("start", &error))?);
        } else {
            // Before `start`, which may be cut off with its work half done.
            let removal = Removal::arm(&setting.launch(&pool.stop)?);
            self.removal = Some(removal.map_err(|error| unstarted("stop", &error))?);
            setting.run("start", &pool.start, deadline).await?;
        }
        for words in &pool.setup {
            // It fails for as long as the services that it needs are still coming up.
            while let Err(why) = setting.run("setup", words, deadline).await {
                if Instant::now() + 2 * SETUP_PAUSE >= deadline {
                    return Err(why);
                }
                sleep(SETUP_PAUSE).await;
            }
        }
        self.await_health(supply, deadline).await
    }

    async fn await_health(&mut self, supply: &Supply, deadline: Instant) -> Result<(), String> {
        let (address, health) = (self.address(supply), supply.pool.health.as_deref());
        let mut cause = format!("{address} does not answer");
        let answering = timeout_at(deadline, async {
            while let Err(why) = probe(&address, health).await {
                cause = why;
                sleep(POLL).await;
            }
        });
        let ending = async {
            let Some((server, output)) = &mut self.server else {
                return std::future::pending().await;
            };
            let status = server.wait().await.map_or_else(|it| it.to_string(), |it| it.to_string());
            // Its last words are still on their way to the file.
            sleep(POLL).await;
            format!(
                "`start` ended ({status}), and without `stop` it must keep serving{}",
                said(output)
            )
        };
        let answered = tokio::select! {
            answered = answering => answered,
            why = ending => return Err(why),
        };
        answered.map_err(|_| format!("after {} s, {cause}", supply.patience().as_secs_f64()))
    }

    fn setting(&self, supply: &Supply) -> Setting {
        let url = Url::parse(&self.url).ok();
        let host = url.as_ref().and_then(Url::host_str).unwrap_or_default().to_owned();
        let port = url.and_then(|url| url.port_or_known_default()).unwrap_or_default();
        let site = &supply.pool.site;
        let values = vec![
            ("url", self.url.clone()),
            ("host", host),
            ("port", port.to_string()),
            ("site", site.clone()),
            ("name", format!("lurelab-{site}-{}-{port}", std::process::id())),
        ];
        Setting { folder: supply.folder.clone(), values }
    }
}

/// The server ends with all that it has started when the tree is dropped, or Lurelab dies.
fn serve(launch: &Launch) -> std::io::Result<(ProcessTree, File)> {
    fn drain(mut stream: impl AsyncRead + Send + Unpin + 'static, file: File) {
        let mut file = tokio::fs::File::from_std(file);
        tokio::spawn(async move { tokio::io::copy(&mut stream, &mut file).await });
    }
    let output = tempfile::tempfile()?;
    let (server, stdout, stderr) = ProcessTree::start(launch)?;
    drain(stdout, output.try_clone()?);
    drain(stderr, output.try_clone()?);
    Ok((server, output))
}
