//! The two ways through a sandbox's wall: in to its app, and out to what the user allows.
//!
//! Both pass bytes on as they are, once the first request's head has said where to.

mod front;
mod gateway;

use std::io;
use std::time::Duration;

pub(crate) use front::{BLANK, Front, Target};
pub(crate) use gateway::Gateway;
#[cfg(target_os = "linux")]
pub(crate) use gateway::registries;
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::{TcpListener, TcpStream};
use tokio::task::JoinSet;
use tokio_util::task::AbortOnDropHandle;

const LONGEST_HEAD: usize = 128 << 10;
const MOST_CONNECTIONS: usize = 256;

/// A connection's first request.
struct Opening {
    method: String,
    target: String,
    headers: Vec<(String, String)>,
    /// All that has been read, and how much of it is the head.
    bytes: Vec<u8>,
    length: usize,
}

impl Opening {
    async fn read(stream: &mut TcpStream) -> io::Result<Self> {
        let mut bytes = Vec::new();
        while bytes.len() < LONGEST_HEAD && stream.read_buf(&mut bytes).await? > 0 {
            let mut headers = [httparse::EMPTY_HEADER; 128];
            let mut request = httparse::Request::new(&mut headers);
            if let httparse::Status::Complete(length) =
                request.parse(&bytes).map_err(io::Error::other)?
            {
                let [method, target] =
                    [request.method, request.path].map(|it| it.unwrap_or_default().to_owned());
                let header = |it: &httparse::Header| {
                    (it.name.to_lowercase(), String::from_utf8_lossy(it.value).into())
                };
                return Ok(Self {
                    method,
                    target,
                    headers: request.headers.iter().map(header).collect(),
                    bytes,
                    length,
                });
            }
        }
        Err(io::ErrorKind::UnexpectedEof.into())
    }

    fn header(&self, name: &str) -> Option<&str> {
        self.headers.iter().find(|(own, _)| own == name).map(|(_, value)| value.as_str())
    }
}

/// Handles each connection until the handle is dropped, which ends those too.
fn accept<F: Future<Output = io::Result<()>> + Send + 'static>(
    listener: TcpListener,
    handle: impl Fn(TcpStream) -> F + Send + 'static,
) -> AbortOnDropHandle<()> {
    AbortOnDropHandle::new(tokio::spawn(async move {
        let mut connections = JoinSet::new();
        loop {
            while connections.try_join_next().is_some() {}
            if connections.len() >= MOST_CONNECTIONS {
                connections.join_next().await;
            }
            match listener.accept().await {
                Ok((stream, _)) => drop(connections.spawn(handle(stream))),
                Err(_) => tokio::time::sleep(Duration::from_millis(50)).await,
            }
        }
    }))
}

async fn respond(mut stream: TcpStream, status: &str, kind: &str, body: &[u8]) -> io::Result<()> {
    let length = body.len();
    let head = format!(
        "HTTP/1.1 {status}\r\nContent-Type: {kind}\r\nContent-Length: {length}\r\nCache-Control: no-store\r\nConnection: close\r\n\r\n"
    );
    stream.write_all(&[head.as_bytes(), body].concat()).await?;
    stream.shutdown().await?;
    // Closing with a body unread would reset the connection, and lose the reply.
    let _ = tokio::time::timeout(
        Duration::from_secs(1),
        tokio::io::copy(&mut stream, &mut tokio::io::sink()),
    )
    .await;
    Ok(())
}

async fn refuse(stream: TcpStream, status: &str, why: &str) -> io::Result<()> {
    respond(stream, status, "text/plain; charset=utf-8", why.as_bytes()).await
}

async fn relay(mut client: TcpStream, mut server: TcpStream, first: &[u8]) -> io::Result<()> {
    [&client, &server].into_iter().try_for_each(|it| it.set_nodelay(true))?;
    server.write_all(first).await?;
    tokio::io::copy_bidirectional(&mut client, &mut server).await.map(drop)
}
