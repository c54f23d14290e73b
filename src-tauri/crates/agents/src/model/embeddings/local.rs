//! all-MiniLM-L6-v2, run on the processor.

use std::path::Path;
use std::time::Duration;

use candle_core::{Device, Tensor};
use candle_nn::VarBuilder;
use candle_transformers::models::bert::{BertModel, Config, DTYPE};
use tokenizers::Tokenizer;

use crate::net::{client_builder, root_cause};

pub const LOCAL_EMBEDDINGS: &str = "sentence-transformers/all-MiniLM-L6-v2";
const FILES: [&str; 3] = ["config.json", "tokenizer.json", "model.safetensors"];
const LONGEST_SILENCE: Duration = Duration::from_secs(300);

type Result<T> = std::result::Result<T, Box<dyn std::error::Error + Send + Sync>>;

pub(super) struct MiniLm {
    tokenizer: Tokenizer,
    bert: BertModel,
}

impl MiniLm {
    pub async fn load(before_download: impl Fn() + Send) -> Result<Self> {
        let folder = crate::cache_folder().join("models").join("all-MiniLM-L6-v2");
        let lacking = Vec::from_iter(FILES.into_iter().filter(|it| !folder.join(it).is_file()));
        if !lacking.is_empty() {
            before_download();
        }
        for file in lacking {
            download(file, &folder).await.map_err(|cause| {
                format!("{} (its {file} belongs in {})", root_cause(&*cause), folder.display())
            })?;
        }
        tokio::task::spawn_blocking(move || Self::read(&folder)).await?
    }

    fn read(folder: &Path) -> Result<Self> {
        let [config, tokenizer, weights] = FILES.map(|file| std::fs::read(folder.join(file)));
        let config: Config = serde_json::from_slice(&config?)?;
        let mut tokenizer = Tokenizer::from_bytes(tokenizer?)?;
        tokenizer.with_padding(None);
        let weights = VarBuilder::from_buffered_safetensors(weights?, DTYPE, &Device::Cpu)?;
        Ok(Self { tokenizer, bert: BertModel::load(weights, &config)? })
    }

    /// The mean over the tokens, at unit length.
    pub fn embed(&self, text: &str) -> Result<Vec<f32>> {
        let tokens = self.tokenizer.encode(text, true)?;
        let ids = Tensor::new(tokens.get_ids(), &Device::Cpu)?.unsqueeze(0)?;
        let mean = self.bert.forward(&ids, &ids.zeros_like()?, None)?.mean(1)?.squeeze(0)?;
        Ok(mean.broadcast_div(&mean.sqr()?.sum_all()?.sqrt()?)?.to_vec1()?)
    }
}

async fn download(file: &str, folder: &Path) -> Result<()> {
    let hub = std::env::var("HF_ENDPOINT").unwrap_or_else(|_| "https://huggingface.co".into());
    let url = format!("{}/{LOCAL_EMBEDDINGS}/resolve/main/{file}", hub.trim_end_matches('/'));
    let client = client_builder().read_timeout(LONGEST_SILENCE).build()?;
    let bytes = client.get(url).send().await?.error_for_status()?.bytes().await?;
    let draft = folder.join(format!("{file}.{}.part", std::process::id()));
    std::fs::create_dir_all(folder)?;
    std::fs::write(&draft, bytes)?;
    Ok(std::fs::rename(draft, folder.join(file))?)
}
