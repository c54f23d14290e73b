//! A project that is being served, and the commands that run in it.

use std::io;
use std::net::{Ipv4Addr, SocketAddr};
use std::sync::Arc;
use std::time::Duration;

use lurelab_agents::Clock;
use lurelab_browser::{Confinement, SessionOptions};
use parking_lot::Mutex;
use tokio::net::TcpListener;
use tokio::sync::OnceCell;
use tokio::time::{Instant, sleep};
use tokio_util::task::AbortOnDropHandle;

use crate::net::{Front, Gateway, Target};
use crate::sandbox::{Exit, Job, Shell, Unconfined, confine};
use crate::{Approval, Approver, Project, SandboxSettings};

const STARTING_LIMIT: Duration = Duration::from_secs(30);

/// Dropping it ends all that it started.
pub struct App {
    project: Arc<Project>,
    settings: SandboxSettings,
    approver: Option<Arc<dyn Approver>>,
    front: Front,
    gateway: Gateway,
    /// Where the gateway listens for the app's pages.
    proxy: SocketAddr,
    _proxying: AbortOnDropHandle<()>,
    /// Opened at the first command. With why it is no sandbox, if it is none.
    shell: OnceCell<(Arc<dyn Shell>, Option<String>)>,
    server: Mutex<Option<Server>>,
}

#[derive(Clone)]
pub(crate) struct Server {
    pub command: String,
    /// None until it has been started.
    pub job: Option<Arc<Job>>,
}

/// Why a command did not run, or a server is not up.
#[derive(Debug)]
pub enum Refusal {
    /// In words for the agent.
    Failed(String),
    /// No fault of the agent's.
    Broken(String),
}

impl From<io::Error> for Refusal {
    fn from(error: io::Error) -> Self {
        match error.kind() {
            io::ErrorKind::InvalidInput => {
                Self::Failed(format!("The command cannot be run: {error}."))
            }
            _ => Self::Broken(format!("the sandbox failed: {error}")),
        }
    }
}

impl std::fmt::Display for Refusal {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        let (Self::Failed(why) | Self::Broken(why)) = self;
        out.write_str(why)
    }
}

impl App {
    /// Serves its files on this port, or with 0 on a free one. No command runs yet.
    pub async fn open(
        project: Project,
        settings: &SandboxSettings,
        approver: Option<Arc<dyn Approver>>,
        port: u16,
    ) -> io::Result<Self> {
        let (project, gateway) = (Arc::new(project), Gateway::new(settings));
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, 0)).await?;
        Ok(Self {
            front: Front::open(project.clone(), port).await?,
            proxy: listener.local_addr()?,
            _proxying: gateway.serve(listener),
            settings: settings.clone(),
            shell: OnceCell::new(),
            server: Mutex::default(),
            project,
            approver,
            gateway,
        })
    }

    /// Starts the server that its manifest names, if that names one.
    pub async fn start(&self) -> Result<(), Refusal> {
        let Some(command) = self.project.manifest().map_err(Refusal::Failed)?.serve else {
            return Ok(());
        };
        self.serve(&command, None).await.map(drop)
    }

    pub fn project(&self) -> &Project {
        &self.project
    }

    pub(crate) fn settings(&self) -> &SandboxSettings {
        &self.settings
    }

    pub fn url(&self, path: &str) -> String {
        format!("http://{}/{}", self.front.address, path.trim_start_matches('/'))
    }

    /// Gives its pages no more of the network than its commands have.
    pub fn confine(&self, options: SessionOptions) -> SessionOptions {
        SessionOptions {
            confinement: Some(Confinement { app: self.front.address, proxy: self.proxy }),
            ..options
        }
    }

    pub(crate) fn server(&self) -> Option<Server> {
        self.server.lock().clone()
    }

    /// Makes this its server's command, which is not started yet.
    pub(crate) fn expect_server(&self, command: Option<String>) {
        self.front.lead_to(if command.is_some() { Target::Down } else { Target::Files });
        *self.server.lock() = command.map(|command| Server { command, job: None });
    }

    /// The clock stands still while the user decides.
    pub(crate) async fn launch(
        &self,
        command: &str,
        clock: Option<&Clock>,
    ) -> Result<Job, Refusal> {
        if command.trim().is_empty() {
            return Err(Refusal::Failed("The command is empty.".into()));
        }
        let (shell, lack) = self.shell().await?;
        if let Some(reason) = lack {
            let folder = self.project.folder().display().to_string();
            let asked = Approval { command: command.into(), folder, reason: reason.clone() };
            let asking = async { self.approver.as_ref()?.approve(asked).await };
            let approved = match clock {
                Some(clock) => clock.stopped_during(asking, "Waiting for approval".into()).await,
                None => asking.await,
            };
            let nobody = || {
                Refusal::Broken(format!(
                    "there is no sandbox ({reason}), and nobody to approve the command"
                ))
            };
            if !approved.ok_or_else(nobody)? {
                return Err(Refusal::Failed("The user did not allow this command.".into()));
            }
        }
        Ok(shell.start(command)?)
    }

    async fn shell(&self) -> io::Result<&(Arc<dyn Shell>, Option<String>)> {
        let (folder, settings) = (self.project.folder(), &self.settings);
        let open = async || match confine(folder, settings, &self.gateway).await {
            Ok(sandbox) => Ok((sandbox, None)),
            Err(why) => {
                Ok((Arc::new(Unconfined::new(folder, settings)?) as Arc<dyn Shell>, Some(why)))
            }
        };
        self.shell.get_or_try_init(open).await
    }

    /// Returns what the server printed until it listened. One that fails stays the app's server,
    /// so that a broken app is never taken for its files.
    pub(crate) async fn serve(
        &self,
        command: &str,
        clock: Option<&Clock>,
    ) -> Result<String, Refusal> {
        self.stop().await;
        self.expect_server(Some(command.into()));
        let shell = &self.shell().await?.0;
        let job = Arc::new(self.launch(command, clock).await?);
        *self.server.lock() = Some(Server { command: command.into(), job: Some(job.clone()) });
        let (deadline, mut earlier) = (Instant::now() + STARTING_LIMIT, Vec::new());
        let fault = loop {
            if let Some(exit) = job.exit() {
                let hint = if exit == Exit::Status(0) {
                    " It must run on, in the foreground."
                } else {
                    ""
                };
                break format!("The server {exit}.{hint}");
            }
            // Models often name a port of their own. It must stay, unlike the last server's.
            let listening = shell.listening().await?;
            let lasting = listening.iter().filter(|it| earlier.contains(*it));
            if let Some(address) = lasting.min_by_key(|it| (it.port() != shell.port(), it.port())) {
                self.front.lead_to(Target::Server(shell.clone(), *address));
                return Ok(job.take_output());
            }
            if Instant::now() > deadline {
                job.end().await;
                break format!(
                    "The server did not listen on $PORT within {} s.",
                    STARTING_LIMIT.as_secs()
                );
            }
            earlier = listening;
            sleep(Duration::from_millis(60)).await;
        };
        Err(Refusal::Failed(format!("{fault}\n{}", job.take_output()).trim_end().into()))
    }

    /// Its files are served from then on.
    pub(crate) async fn stop(&self) {
        self.front.lead_to(Target::Files);
        let job = self.server.lock().take().and_then(|it| it.job);
        if let Some(job) = job {
            job.end().await;
        }
    }

    /// Returns once its processes are gone.
    pub async fn close(&self) {
        if let Some((shell, _)) = self.shell.get() {
            shell.close().await;
        }
    }
}
