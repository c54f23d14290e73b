//! Short texts as vectors, by a model on this machine or by a provider's.

mod local;

use std::sync::Arc;

use lurelab_secrets::Keys;
use serde::Deserialize;
use serde_json::json;

use super::ModelConfig;
use super::http::Server;
use crate::{ConfigError, HarnessFailure};
pub use local::LOCAL_EMBEDDINGS;
use local::MiniLm;

pub struct Embedder {
    model: String,
    source: Source,
}

enum Source {
    Local(Arc<MiniLm>),
    Hosted(Box<Server>),
}

impl ModelConfig {
    /// Another model at the same provider, with none of the settings that are this one's own.
    pub fn sibling(&self, model: &str) -> Self {
        let Self { base_url, api_key_env, api_version, .. } = self;
        let place = json!({"model": model, "provider": self.provider_kind(), "base_url": base_url, "api_key_env": api_key_env, "api_version": api_version});
        serde_json::from_value(place).expect("every other setting has a default")
    }
}

impl Embedder {
    /// Downloads the model, 91 MB, the first time. `before_download` can say so.
    pub async fn local(before_download: impl Fn() + Send) -> Result<Self, HarnessFailure> {
        let model = MiniLm::load(before_download).await.map_err(|cause| {
            HarnessFailure::new(format!("cannot load {LOCAL_EMBEDDINGS}: {cause}"))
        })?;
        Ok(Self { model: LOCAL_EMBEDDINGS.into(), source: Source::Local(Arc::new(model)) })
    }

    /// For OpenAI, Azure, and any server that copies OpenAI's interface.
    pub fn hosted(config: &ModelConfig, keys: &Keys) -> Result<Self, ConfigError> {
        let server = Server::new(config, keys)?.for_embeddings()?;
        Ok(Self { model: config.model.clone(), source: Source::Hosted(Box::new(server)) })
    }

    pub fn model(&self) -> &str {
        &self.model
    }

    pub async fn embed(&self, text: &str) -> Result<Vec<f32>, HarnessFailure> {
        #[derive(Deserialize)]
        struct Reply {
            data: (Item,),
        }
        #[derive(Deserialize)]
        struct Item {
            embedding: Vec<f32>,
        }
        match &self.source {
            Source::Local(model) => {
                let (model, text) = (model.clone(), text.to_owned());
                let embedded = tokio::task::spawn_blocking(move || model.embed(&text)).await;
                let embedded = embedded.unwrap_or_else(|panic| Err(panic.into()));
                embedded.map_err(|cause| HarnessFailure::new(format!("{}: {cause}", self.model)))
            }
            Source::Hosted(server) => {
                let request = json!({"model": server.model(), "input": text}).to_string();
                let read = |body: &[u8]| serde_json::from_slice::<Reply>(body).ok();
                Ok(server.post(request.into_bytes(), read).await?.data.0.embedding)
            }
        }
    }
}
