//! Posting to a provider, and trying again when its trouble is likely to pass.

use std::sync::{Arc, OnceLock};
use std::time::{Duration, Instant, SystemTime};

use async_trait::async_trait;
use lurelab_secrets::Keys;
use reqwest::Client;
use reqwest::header::{CONTENT_TYPE, HeaderMap};
use url::Url;

use super::access::Access;
use super::fault::Fault;
use super::gate::{Gate, seconds, with_jitter};
use super::provider::{Completion, Expects, Prompt, Provider};
use super::wire::Wire;
use super::{ModelConfig, ProviderKind};
use crate::net::{client_builder, is_loopback, root_cause};
use crate::{Clock, ConfigError, Exchange, FailureKind, HarnessFailure};

const TRIES: u32 = 6;
/// A call that was given up may still be billed, so it is repeated only once.
const SILENT_TRIES: u32 = 2;
/// A provider that asks for a longer wait is left for a later run.
const LONGEST_WAIT: Duration = Duration::from_secs(120);
pub(super) const REPLY_SECONDS: u32 = 180;
const CONCURRENCY: u32 = 32;

pub(super) struct Server {
    wire: Wire,
    access: Access,
    gate: Arc<Gate>,
    concurrency: u32,
    reply_limit: Duration,
    tries: u32,
}

struct Reply {
    status: u16,
    headers: HeaderMap,
    body: Vec<u8>,
}

#[async_trait]
impl Provider for Server {
    async fn complete(
        &self,
        prompt: &Prompt<'_>,
        clock: &Clock,
    ) -> Result<(Completion, Exchange), HarnessFailure> {
        self.call(self.wire.request(prompt), clock, |reply| self.read(reply, prompt)).await
    }
}

impl Server {
    /// Posts until `read` accepts a reply, or finds a fault that will not pass.
    async fn call<T>(
        &self,
        request: Vec<u8>,
        clock: &Clock,
        read: impl Fn(&Reply) -> Result<T, Fault>,
    ) -> Result<(T, Exchange), HarnessFailure> {
        let (mut tries, mut silent_tries) = (0, 0);
        let (fault, ending, reply) = loop {
            tries += 1;
            let turn = self.gate.enter(self.concurrency, clock).await;
            let started = Instant::now();
            let (fault, reply) = match tokio::time::timeout(self.reply_limit, self.send(&request))
                .await
            {
                Ok(Ok(reply)) => match read(&reply) {
                    Ok(read) => return Ok((read, Exchange { request, reply: Some(reply.body) })),
                    Err(fault) => (fault, Some(reply.body)),
                },
                Ok(Err(fault)) => (fault, None),
                Err(_) => {
                    silent_tries += 1;
                    let limit = self.reply_limit.as_secs();
                    let problem = format!("gave no reply in {limit} s, which `reply_seconds` sets");
                    (Fault::new(FailureKind::Unavailable, problem), None)
                }
            };
            let is_limited = fault.kind == FailureKind::RateLimit;
            let first_wait = Duration::from_millis(if is_limited { 1000 } else { 250 });
            let wait = fault.wait.unwrap_or(first_wait * 2u32.pow(tries - 1));
            if !fault.kind.may_pass() || self.tries == 1 {
                break (fault, String::new(), reply);
            }
            if wait > LONGEST_WAIT {
                let fault = Fault { kind: FailureKind::LongWait, ..fault };
                break (fault, format!(" (it asks for a wait of {} s)", wait.as_secs()), reply);
            }
            if tries == self.tries || silent_tries == SILENT_TRIES {
                break (fault, format!(" (tried {tries} times)"), reply);
            }
            if is_limited {
                self.gate.close_for(wait);
            }
            drop(turn);
            let reason = format!("Trying again in {} s: {}", seconds(wait), self.tell(&fault));
            clock.pause(started.elapsed(), with_jitter(wait), reason).await;
        };
        let reply =
            reply.map(|body| self.access.hide(&String::from_utf8_lossy(&body)).into_bytes());
        let message = self.tell(&fault) + &ending;
        Err(HarnessFailure {
            kind: fault.kind,
            message,
            exchange: Some(Exchange { request, reply }),
        })
    }

    pub fn new(config: &ModelConfig, keys: &Keys) -> Result<Self, ConfigError> {
        let config = &config.as_hosted(keys)?;
        config.validate()?;
        let wire = Wire::new(config)?;
        let access = Access::find(config, &wire.route, keys)?;
        // Ollama answers one call at a time, and the time in its own queue would be the agent's.
        let usual = if wire.route.provider == ProviderKind::Ollama { 1 } else { CONCURRENCY };
        // A model on this machine may be as slow as its user can bear.
        let limit = config.reply_seconds.or((!is_loopback(&access.url)).then_some(REPLY_SECONDS));
        Ok(Self {
            gate: Gate::of(&access.url),
            concurrency: config.concurrency.unwrap_or(usual),
            reply_limit: limit.map_or(Duration::MAX, |limit| Duration::from_secs(limit.into())),
            tries: TRIES,
            wire,
            access,
        })
    }

    /// For someone who is watching, and would rather know now.
    pub fn without_retries(self) -> Self {
        let reply_limit = self.reply_limit.min(Duration::from_secs(REPLY_SECONDS.into()));
        Self { tries: 1, reply_limit, ..self }
    }

    /// The same server, at the address where it embeds texts.
    pub fn for_embeddings(mut self) -> Result<Self, ConfigError> {
        let path = self.access.url.path();
        let calls = ["/chat/completions", "/responses"];
        let ollama = path.strip_suffix("/api/chat").map(|root| format!("{root}/v1"));
        let root = calls.iter().find_map(|call| path.strip_suffix(call)).map(String::from);
        let Some(root) = root.or(ollama) else {
            let message = "embeddings come from OpenAI, Azure, Ollama or a server like OpenAI's";
            return Err(ConfigError::new("provider", message));
        };
        self.access.url.set_path(&format!("{root}/embeddings"));
        Ok(self)
    }

    pub fn model(&self) -> &str {
        &self.wire.route.model
    }

    /// For a call that is no prompt. A reply that `read` cannot use fails as a prompt's would.
    pub async fn post<T>(
        &self,
        request: Vec<u8>,
        read: impl Fn(&[u8]) -> Option<T>,
    ) -> Result<T, HarnessFailure> {
        let (system, lead, pictures, observation) = Default::default();
        let nothing =
            Prompt { system, lead, pictures, observation, expects: Expects::ToolCall(Vec::new()) };
        let unusable = || Fault::new(FailureKind::Other, "gave a reply of another kind");
        let read = |reply: &Reply| {
            read(&reply.body)
                .ok_or_else(|| self.read(reply, &nothing).err().unwrap_or_else(unusable))
        };
        Ok(self.call(request, &Clock::start(), read).await?.0)
    }

    async fn send(&self, body: &[u8]) -> Result<Reply, Fault> {
        let url = &self.access.url;
        let request = client(url)?.post(url.clone()).header(CONTENT_TYPE, "application/json");
        let request = self.access.authorise(request, body).body(body.to_vec());
        let response = request.send().await.map_err(connection_fault)?;
        let (status, headers) = (response.status().as_u16(), response.headers().clone());
        let body = response.bytes().await.map_err(connection_fault)?.to_vec();
        Ok(Reply { status, headers, body })
    }

    fn read(&self, reply: &Reply, prompt: &Prompt) -> Result<Completion, Fault> {
        if (300..400).contains(&reply.status) {
            let place = header(&reply.headers, "location").unwrap_or("another address");
            let problem = format!("redirects to {place}; to go there, put it in `base_url`");
            return Err(Fault::new(FailureKind::BadSetting, problem));
        }
        let read = self.wire.read(reply.status, &reply.body, prompt);
        read.map_err(|fault| Fault { wait: retry_after(&reply.headers).or(fault.wait), ..fault })
    }

    /// Who failed, how, and what the user can do.
    fn tell(&self, Fault { kind, problem, .. }: &Fault) -> String {
        let route = &self.wire.route;
        let is_ollama = route.provider == ProviderKind::Ollama;
        let who = match route.is_compatible_server() {
            true => "the model's server",
            false => route.provider.facts().label,
        };
        let what = match (kind, self.access.describe()) {
            (FailureKind::BadKey, Some(proof)) => format!("rejects {proof}; it {problem}"),
            (FailureKind::BadKey, None) => {
                format!("wants a key, so set `api_key_env`; it {problem}")
            }
            (FailureKind::UnknownModel, _) if is_ollama => {
                format!("{problem} (run `ollama pull {}`)", route.model)
            }
            (FailureKind::UnknownModel, _) => format!("{problem} (check `model` and `base_url`)"),
            (FailureKind::ContextOverflow, _) if is_ollama => {
                format!("{problem} (raise `context_tokens`, or set `observation_tokens`)")
            }
            (FailureKind::ContextOverflow, _) => {
                format!("{problem} (`observation_tokens` shortens the page)")
            }
            _ => problem.clone(),
        };
        self.access
            .hide(&format!("{who} at {} {what}", self.access.url.origin().ascii_serialization()))
    }
}

/// Shared by all episodes, so that connections and certificates are set up once.
fn client(url: &Url) -> Result<&'static Client, Fault> {
    static CLIENTS: [OnceLock<Result<Client, String>>; 3] = [const { OnceLock::new() }; 3];
    let loopback = is_loopback(url);
    let without_tls = loopback && url.scheme() == "http";
    let client = CLIENTS[usize::from(loopback) + usize::from(without_tls)].get_or_init(|| {
        // The key goes to the address that the study names, and to no other.
        let builder = client_builder().redirect(reqwest::redirect::Policy::none());
        let builder = if loopback { builder.no_proxy() } else { builder };
        // A local model must work on a machine that has no root certificates.
        let builder = if without_tls { builder.tls_certs_only([]) } else { builder };
        builder.build().map_err(|error| root_cause(&error))
    });
    client
        .as_ref()
        .map_err(|cause| Fault::new(FailureKind::Other, format!("cannot be called: {cause}")))
}

fn connection_fault(error: reqwest::Error) -> Fault {
    let cause = root_cause(&error);
    if error.is_builder() {
        Fault::new(
            FailureKind::BadKey,
            format!("cannot be called with this key or address: {cause}"),
        )
    } else if error.is_connect() {
        Fault::new(FailureKind::Unavailable, format!("cannot be reached: {cause}"))
    } else {
        Fault::new(FailureKind::Unavailable, format!("broke off: {cause}"))
    }
}

fn header<'a>(headers: &'a HeaderMap, name: &str) -> Option<&'a str> {
    Some(headers.get(name)?.to_str().ok()?.trim())
}

/// `Retry-After` holds seconds or a date. OpenAI and Azure add the same in milliseconds.
fn retry_after(headers: &HeaderMap) -> Option<Duration> {
    let span = |name, per_second: f64| {
        Duration::try_from_secs_f64(header(headers, name)?.parse::<f64>().ok()? / per_second).ok()
    };
    let date = |name| httpdate::parse_http_date(header(headers, name)?).ok();
    // By the server's own clock, in case this one is off.
    let now = date("date").unwrap_or_else(SystemTime::now);
    (span("retry-after-ms", 1000.0).or(span("x-ms-retry-after-ms", 1000.0)))
        .or(span("retry-after", 1.0))
        .or_else(|| date("retry-after")?.duration_since(now).ok())
}
