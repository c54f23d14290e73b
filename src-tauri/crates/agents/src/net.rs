//! What all of Lurelab's HTTP clients have in common.

use std::error::Error;
use std::time::Duration;

use reqwest::{Client, ClientBuilder};
use url::{Host, Url};

const CONNECT_LIMIT: Duration = Duration::from_secs(15);

pub fn client_builder() -> ClientBuilder {
    // An error means that one is installed already.
    #[allow(deprecated, reason = "the alternative, aws-lc, adds minutes to every first build")]
    let _ = rustls::crypto::ring::default_provider().install_default();
    Client::builder().connect_timeout(CONNECT_LIMIT)
}

/// Whether it is on this machine, where no proxy can reach it.
pub fn is_loopback(url: &Url) -> bool {
    match url.host() {
        Some(Host::Domain(name)) => name == "localhost" || name.ends_with(".localhost"),
        Some(Host::Ipv4(address)) => address.is_loopback() || address.is_unspecified(),
        Some(Host::Ipv6(address)) => address.is_loopback(),
        None => false,
    }
}

pub fn root_cause(error: &dyn Error) -> String {
    error.source().map_or_else(|| error.to_string(), root_cause)
}
