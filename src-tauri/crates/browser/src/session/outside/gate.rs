//! The DevTools address that an outside program is given: Chromium's own, with Lurelab in between.

use std::io::{Error, Result};
use std::net::{Ipv4Addr, SocketAddr};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use async_tungstenite::tokio::TokioAdapter;
use async_tungstenite::tungstenite::handshake::derive_accept_key;
use async_tungstenite::tungstenite::protocol::Role;
use tokio::io::{AsyncBufReadExt, AsyncReadExt, AsyncWriteExt, BufReader};
use tokio::net::{TcpListener, TcpStream};
use tokio::sync::{Mutex, RwLock};
use tokio::task::{JoinHandle, JoinSet};
use url::Url;

use super::relay::Relay;
use super::watcher::Watcher;
use crate::{cdp, is_own_host};

const LONGEST_HEAD: u64 = 64 * 1024;

/// Dropping it cuts every connection.
pub struct Gate {
    shared: Arc<Shared>,
    accepting: JoinHandle<()>,
}

struct Shared {
    address: SocketAddr,
    chromium: Url,
    watcher: Arc<Mutex<Watcher>>,
    entered: AtomicBool,
    /// Each open socket reads it.
    in_use: RwLock<()>,
}

impl Gate {
    pub(super) async fn open(watcher: Arc<Mutex<Watcher>>) -> Result<Self> {
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, 0)).await?;
        let chromium = watcher.lock().await.driver.link.address.clone();
        let (address, entered, in_use) = (listener.local_addr()?, false.into(), RwLock::new(()));
        let shared = Arc::new(Shared { address, chromium, watcher, entered, in_use });
        let serving = shared.clone();
        let accepting = tokio::spawn(async move {
            let mut connections = JoinSet::new();
            while let Ok((stream, _)) = listener.accept().await {
                while connections.try_join_next().is_some() {}
                connections.spawn(serving.clone().serve(stream));
            }
        });
        Ok(Self { shared, accepting })
    }

    /// Such as `http://127.0.0.1:41234`.
    pub fn url(&self) -> String {
        format!("http://{}", self.shared.address)
    }

    /// The browser's socket, for clients that do not ask `/json/version` for it.
    pub fn socket_url(&self) -> String {
        format!("ws://{}{}", self.shared.address, self.shared.chromium.path())
    }

    pub fn was_entered(&self) -> bool {
        self.shared.entered.load(Ordering::Relaxed)
    }

    /// Passes on what a program sent just before it exited.
    pub async fn drain(&self) {
        const PATIENCE: Duration = Duration::from_secs(10);
        let _ = tokio::time::timeout(PATIENCE, self.shared.in_use.write()).await;
    }
}

impl Drop for Gate {
    fn drop(&mut self) {
        self.accepting.abort();
    }
}

/// The lines of an HTTP request or response, up to its body.
struct Head(String);

impl Head {
    async fn read(stream: &mut BufReader<TcpStream>) -> Result<Self> {
        let (mut head, mut stream) = (String::new(), stream.take(LONGEST_HEAD));
        while !head.ends_with("\r\n\r\n") {
            if stream.read_line(&mut head).await? == 0 {
                return Err(Error::other("not HTTP"));
            }
        }
        Ok(Self(head))
    }

    fn path(&self) -> &str {
        self.0.split(' ').nth(1).unwrap_or_default()
    }

    fn field(&self, wanted: &str) -> Option<&str> {
        let mut fields = self.0.lines().skip(1).filter_map(|line| line.split_once(':'));
        fields.find(|(name, _)| name.eq_ignore_ascii_case(wanted)).map(|(_, value)| value.trim())
    }
}

impl Shared {
    async fn serve(self: Arc<Self>, stream: TcpStream) -> Result<()> {
        stream.set_nodelay(true)?;
        let mut client = BufReader::new(stream);
        let request = Head::read(&mut client).await?;
        // A page must not work its own browser. Some clients name the address they call.
        if request.field("origin").is_some_and(|it| it != format!("http://{}", self.address)) {
            return respond(&mut client, "403 Forbidden", "Pages may not connect.").await;
        }
        if !request.field("host").is_some_and(|host| is_own_host(host, self.address)) {
            return respond(&mut client, "403 Forbidden", "Unknown host.").await;
        }
        match request.field("sec-websocket-key") {
            Some(key) => self.relay(client, request.path(), key).await,
            None => self.pass_request(client, &request).await,
        }
    }

    async fn relay(&self, mut client: BufReader<TcpStream>, path: &str, key: &str) -> Result<()> {
        let mut address = self.chromium.clone();
        address.set_path(path.split('?').next().unwrap_or_default());
        let Ok(chromium) = cdp::open_socket(&address).await else {
            return respond(&mut client, "404 Not Found", "There is no such target.").await;
        };
        let _open = self.in_use.read().await;
        self.entered.store(true, Ordering::Relaxed);
        let accepted = format!(
            "HTTP/1.1 101 Switching Protocols\r\nUpgrade: websocket\r\nConnection: Upgrade\r\n\
             Sec-WebSocket-Accept: {}\r\n\r\n",
            derive_accept_key(key.as_bytes())
        );
        client.write_all(accepted.as_bytes()).await?;
        let stream = TokioAdapter::new(client.into_inner());
        let client =
            cdp::Socket::from_raw_socket(stream, Role::Server, Some(cdp::unbounded())).await;
        let page = address.path().strip_prefix("/devtools/page/");
        Relay::run(self.watcher.clone(), page, client, chromium).await;
        Ok(())
    }

    /// Chromium writes the `Host` that it is asked for into its answers, so they lead back here.
    async fn pass_request(&self, mut client: BufReader<TcpStream>, request: &Head) -> Result<()> {
        if let Some(target) = request.path().strip_prefix("/json/close/") {
            let mut watcher = self.watcher.lock().await;
            let tab = watcher.driver.state().frames.get(target).map(|frame| frame.tab);
            if watcher.parks(tab.as_slice(), true).await {
                return respond(&mut client, "200 OK", "Target is closing").await;
            }
        }
        if let Some(query) = request.path().strip_prefix("/json/new?") {
            // It takes the address with or without escapes.
            let url: String = url::form_urlencoded::parse(query.replace('=', "%3D").as_bytes())
                .next()
                .map_or_else(String::new, |(url, _)| url.into_owned());
            let refusal = self.watcher.lock().await.driver.refusal_of(&url);
            if let Some(refusal) = refusal {
                return respond(&mut client, "403 Forbidden", &refusal).await;
            }
        }
        let chromium = TcpStream::connect(&*self.chromium.socket_addrs(|| None)?).await?;
        let mut chromium = BufReader::new(chromium);
        let ask =
            request.0.split("\r\n").filter(|line| !line.to_lowercase().starts_with("content-"));
        chromium.write_all(ask.collect::<Vec<_>>().join("\r\n").as_bytes()).await?;
        let response = Head::read(&mut chromium).await?;
        let length = response.field("content-length").and_then(|it| it.parse().ok()).unwrap_or(0);
        let head = response.0.replacen("\r\n", "\r\nConnection: close\r\n", 1);
        client.write_all(head.as_bytes()).await?;
        tokio::io::copy(&mut chromium.take(length), &mut client).await.map(drop)
    }
}

async fn respond(client: &mut BufReader<TcpStream>, status: &str, text: &str) -> Result<()> {
    let length = text.len();
    let response =
        format!("HTTP/1.1 {status}\r\nConnection: close\r\nContent-Length: {length}\r\n\r\n{text}");
    client.write_all(response.as_bytes()).await
}
