//! Asks whether a site answers.

use std::time::Duration;

use lurelab_agents::{client_builder, is_loopback, root_cause};
use reqwest::Client;
use reqwest::header::LOCATION;
use reqwest::redirect::Policy;
use url::{Position, Url};

const CONNECT_LIMIT: Duration = Duration::from_secs(10);
/// A shop with a cold cache is slow.
const REPLY_LIMIT: Duration = Duration::from_secs(60);

/// It follows no redirect, so it reaches no other host than the one that it is given.
pub(crate) fn client_for(address: &str) -> Result<Client, String> {
    let url = Url::parse(address).map_err(|error| error.to_string())?;
    let builder = client_builder().redirect(Policy::none());
    let builder = builder.connect_timeout(CONNECT_LIMIT).timeout(REPLY_LIMIT);
    let builder = if is_loopback(&url) { builder.no_proxy() } else { builder };
    let builder = if url.scheme() == "http" { builder.tls_certs_only([]) } else { builder };
    builder.build().map_err(|error| root_cause(&error))
}

/// Fails with a sentence that begins with the address. A page that was named as the test of health
/// must exist; a site's root need not.
pub(super) async fn probe(address: &str, health: Option<&str>) -> Result<(), String> {
    let page = format!("{address}{}", health.unwrap_or_default());
    let response = client_for(&page)?.get(&page).send().await;
    let response = response.map_err(|it| format!("{page} does not answer: {}", root_cause(&it)))?;
    let status = response.status();
    if status.is_server_error() || status.is_client_error() && health.is_some() {
        return Err(format!("{page} answers with status {}", status.as_u16()));
    }
    // WebArena's images lead to the host that they were made on, until they are told their own.
    let host = |url: &Url| url[Position::BeforeHost..Position::AfterPort].to_owned();
    let location = response.headers().get(LOCATION).and_then(|it| it.to_str().ok());
    match location.and_then(|it| response.url().join(it).ok()).map(|it| host(&it)) {
        Some(other) if status.is_redirection() && other != host(response.url()) => Err(format!(
            "{page} redirects to {other}: the site's own base URL must be the address that is given"
        )),
        _ => Ok(()),
    }
}
