//! The hosts that an agent may visit, and those to which a server of Lurelab's answers.

use std::net::SocketAddr;

use url::Url;

#[derive(Debug, Default)]
pub struct AllowedHosts(Vec<Rule>);

#[derive(Debug, PartialEq)]
struct Rule {
    host: String,
    subdomains: bool,
    port: Port,
}

#[derive(Debug, PartialEq)]
enum Port {
    Any,
    /// 80 or 443, so that a site may move its visitor from http to https.
    Usual,
    Exactly(u16),
}

pub fn is_web(url: &Url) -> bool {
    matches!(url.scheme(), "http" | "https")
}

/// Whether a request's `Host` names this server on loopback. Any other name may be that of a site
/// which has pointed it here.
pub fn is_own_host(host: &str, own: SocketAddr) -> bool {
    host == own.to_string() || host == format!("localhost:{}", own.port())
}

impl AllowedHosts {
    /// Each entry is `host`, `host:port`, `*.host` or a whole address. Others allow nothing.
    pub fn new(entries: &[String]) -> Self {
        Self(entries.iter().filter_map(|entry| Rule::parse(entry)).collect())
    }

    pub fn add(&mut self, url: &Url) {
        if let Some(host) = url.host_str().filter(|_| !self.allows(url)) {
            let port = url.port().map_or(Port::Usual, Port::Exactly);
            self.0.push(Rule { host: host.to_owned(), subdomains: false, port });
        }
    }

    pub fn allows(&self, url: &Url) -> bool {
        is_web(url) && self.0.iter().any(|rule| rule.allows(url))
    }

    /// Why the agent may not go there, if it may not.
    pub fn refusal(&self, url: &Url) -> Option<String> {
        if !is_web(url) {
            return Some(format!(
                "{}: addresses are not allowed, only http and https.",
                url.scheme()
            ));
        }
        let site = &url[url::Position::BeforeHost..url::Position::AfterPort];
        (!self.allows(url)).then(|| format!("{site} is not one of this task's hosts."))
    }
}

impl Rule {
    fn parse(entry: &str) -> Option<Self> {
        let entry = entry.trim();
        let site = entry.split_once("://").map_or(entry, |(_, rest)| rest).split('/').next()?;
        let (subdomains, site) = site.strip_prefix("*.").map_or((false, site), |rest| (true, rest));
        let host = Url::parse(&format!("http://{site}")).ok()?.host_str()?.to_owned();
        let port = site.rsplit_once(':').and_then(|(_, port)| port.parse().ok());
        Some(Self { host, subdomains, port: port.map_or(Port::Any, Port::Exactly) })
    }

    fn allows(&self, url: &Url) -> bool {
        let host = url.host_str().unwrap_or_default();
        let prefix = host.strip_suffix(&self.host);
        let port_fits = match self.port {
            Port::Any => true,
            Port::Usual => url.port().is_none(),
            Port::Exactly(port) => url.port_or_known_default() == Some(port),
        };
        port_fits && prefix.is_some_and(|p| p.is_empty() || (self.subdomains && p.ends_with('.')))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_named_hosts_are_allowed() {
        let entries = ["localhost:8001", "*.Shop.test", "https://bücher.test/path", "[::1]:80"];
        let mut hosts = AllowedHosts::new(&entries.map(String::from));
        hosts.add(&Url::parse("http://start.test/").unwrap());
        let cases = [
            ("http://localhost:8001/a", true),
            ("http://localhost:8002/", false),
            ("https://shop.test/", true),
            ("https://cdn.eu.shop.test:9000/", true),
            ("https://myshop.test/", false),
            ("https://shop.test.other.test/", false),
            ("https://shop.test@other.test/", false),
            ("http://BÜCHER.test/", true),
            ("http://[::1]/", true),
            ("https://start.test/", true),
            ("http://start.test:8080/", false),
            ("http://www.start.test/", false),
            ("ftp://start.test/", false),
        ];
        for (url, allowed) in cases {
            assert_eq!(hosts.allows(&Url::parse(url).unwrap()), allowed, "{url}");
        }
    }
}
