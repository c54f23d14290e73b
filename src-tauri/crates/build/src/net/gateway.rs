//! The proxy through which an app's commands and pages reach the network, if they may.

use std::io;
use std::net::{IpAddr, SocketAddr};
use std::sync::Arc;

use tokio::io::AsyncWriteExt;
use tokio::net::{TcpListener, TcpStream};
use tokio_util::task::AbortOnDropHandle;
use url::{Position, Url};

use super::{Opening, accept, refuse, relay};
use crate::SandboxSettings;

#[derive(Clone)]
pub(crate) struct Gateway {
    is_open: bool,
    /// `host` or `host:port`, wherever they are.
    named: Arc<[String]>,
}

/// The package registries that the user's environment names. One with a password stays theirs.
pub(crate) fn registries() -> impl Iterator<Item = (&'static str, Url)> {
    ["PIP_INDEX_URL", "npm_config_registry"].into_iter().filter_map(|name| {
        let url = Url::parse(&std::env::var(name).ok()?).ok()?;
        (url.username().is_empty() && url.password().is_none()).then_some((name, url))
    })
}

impl Gateway {
    pub fn new(settings: &SandboxSettings) -> Self {
        let mirrors =
            registries().map(|(_, url)| url[Position::BeforeHost..Position::AfterPort].to_owned());
        let named =
            settings.hosts.iter().map(|it| it.trim().to_lowercase()).chain(mirrors).collect();
        Self { is_open: settings.installs, named }
    }

    pub fn serve(&self, listener: TcpListener) -> AbortOnDropHandle<()> {
        let gateway = self.clone();
        accept(listener, move |stream| gateway.clone().pass_on(stream))
    }

    async fn pass_on(self, mut stream: TcpStream) -> io::Result<()> {
        let opening = Opening::read(&mut stream).await?;
        let is_tunnel = opening.method == "CONNECT";
        let target =
            if is_tunnel { format!("https://{}", opening.target) } else { opening.target.clone() };
        let url = Url::parse(&target).map_err(io::Error::other)?;
        let server = match self.addresses_of(&url).await {
            Ok(addresses) => TcpStream::connect(&addresses[..]).await,
            Err(why) => return refuse(stream, "403 Forbidden", why).await,
        };
        let server = match server {
            Ok(server) => server,
            Err(error) => return refuse(stream, "502 Bad Gateway", &error.to_string()).await,
        };
        let rest = &opening.bytes[opening.length..];
        if is_tunnel {
            stream.write_all(b"HTTP/1.1 200 OK\r\n\r\n").await?;
            return relay(stream, server, rest).await;
        }
        // One request a connection, since the next might be for another host.
        let kept = opening.headers.iter().filter(|(name, _)| !name.ends_with("connection"));
        let headers: String = kept.map(|(name, value)| format!("{name}: {value}\r\n")).collect();
        let (method, path) = (&opening.method, &url[Position::BeforePath..]);
        let head = format!("{method} {path} HTTP/1.1\r\n{headers}connection: close\r\n\r\n");
        relay(stream, server, &[head.as_bytes(), rest].concat()).await
    }

    /// The addresses that were checked are the ones connected to, so a name cannot change between.
    async fn addresses_of(&self, url: &Url) -> Result<Vec<SocketAddr>, &'static str> {
        if !self.is_open {
            return Err("This app has no network.");
        }
        let (host, port) =
            url.host_str().zip(url.port_or_known_default()).ok_or("That is no address.")?;
        let (whole, is_web) = (format!("{host}:{port}"), matches!(port, 80 | 443));
        let is_named = self.named.iter().any(|it| *it == whole || it == host && is_web);
        let refusal =
            "This app may reach only the public web, and the hosts that its user has allowed.";
        if !is_named && !is_web {
            return Err(refusal);
        }
        let found = tokio::net::lookup_host(whole).await.map_err(|_| "There is no such host.")?;
        let allowed = Vec::from_iter(found.filter(|it| is_named || is_public(it.ip())));
        if allowed.is_empty() { Err(refusal) } else { Ok(allowed) }
    }
}

fn is_public(address: IpAddr) -> bool {
    match address.to_canonical() {
        IpAddr::V4(it) => {
            let is_special = matches!(
                it.octets(),
                [0 | 224.., ..] | [100, 64..128, ..] | [192, 0, 0, _] | [198, 18..20, ..]
            );
            !(is_special || it.is_private() || it.is_loopback() || it.is_link_local())
        }
        // Global unicast, but for 6to4 and Teredo, which carry any IPv4 address.
        IpAddr::V6(it) => {
            matches!(it.segments(), [0x2000..0x4000, ..])
                && !matches!(it.segments(), [0x2002, ..] | [0x2001, 0, ..])
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_addresses_beyond_the_users_own_network_are_public() {
        let public = ["203.0.113.7", "100.128.0.1", "2001:db8::1", "::ffff:203.0.113.7"];
        let own = [
            "127.0.0.2",
            "0.0.0.0",
            "10.1.2.3",
            "172.31.0.1",
            "192.168.1.1",
            "169.254.1.1",
            "100.64.0.1",
            "::1",
            "fe80::1",
            "fd00::1",
            "::ffff:10.0.0.1",
            "2002:a00:1::",
        ];
        assert_eq!(public.map(|it| is_public(it.parse().unwrap())), [true; 4]);
        assert_eq!(own.map(|it| is_public(it.parse().unwrap())), [false; 12]);
    }
}
