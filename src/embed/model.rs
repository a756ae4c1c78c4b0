//! Which model a name means, and the files that it needs.

use super::{EmbedError, checksum};
use crate::domain::settings::{DEFAULT_MODEL, NO_MODEL};
use crate::domain::text::digest;
use fastembed::{EmbeddingModel, OutputKey, Pooling, TextEmbedding};
use std::path::{Path, PathBuf};

pub const MULTILINGUAL_MODEL: &str = "ParaphraseMLMiniLML12V2Q";
const SPECTER: &str = "specter";
pub const SPECTER_REPOSITORY: &str = "sentence-transformers/allenai-specter";
pub(super) const TOKENIZER_FILES: [&str; 4] = [
    "tokenizer.json",
    "config.json",
    "special_tokens_map.json",
    "tokenizer_config.json",
];
/// SHA-256 of the default model's files.
const PINNED: [(&str, &str); 5] = [
    (
        "onnx/model_quantized.onnx",
        "afdb6f1a0e45b715d0bb9b11772f032c399babd23bfc31fed1c170afc848bdb1",
    ),
    (
        "tokenizer.json",
        "da0e79933b9ed51798a3ae27893d3c5fa4a201126cef75586296df9b4d2c62a0",
    ),
    (
        "config.json",
        "7135149f7cffa1a573466c6e4d8423ed73b62fd2332c575bf738a0d033f70df7",
    ),
    (
        "special_tokens_map.json",
        "b6d346be366a7d1d48332dbc9fdf3bf8960b5d879522b7799ddba59e76237ee3",
    ),
    (
        "tokenizer_config.json",
        "9261e7d79b44c8195c1cada2b453e55b00aeb81e907a6664974b4d7776172ab3",
    ),
];

#[derive(Clone, Debug)]
pub struct Model {
    /// Names this model's vectors in a cache.
    pub key: String,
    pub folder: PathBuf,
    /// Where on the model hub the files are; a user's own folder has none.
    repository: Option<String>,
    pub(super) weights: Weights,
}

#[derive(Clone, Debug)]
pub(super) enum Weights {
    Onnx {
        file: String,
        extra_files: Vec<String>,
        pooling: Option<Pooling>,
        output: Option<OutputKey>,
    },
    Specter,
}

pub struct Download {
    /// The path on the model hub.
    pub address: String,
    pub file: PathBuf,
    pub digest: Option<&'static str>,
}

/// Every name that [`Model::named`] takes, with a description.
pub fn model_names() -> Vec<(String, String)> {
    let own = [
        (DEFAULT_MODEL, "The default: English, 23 MB"),
        (
            NO_MODEL,
            "No embeddings: words alone rank, and nothing is downloaded",
        ),
        (
            SPECTER,
            "The AIDOC paper's model, 440 MB (needs the cargo feature \"specter\")",
        ),
    ];
    let mut offered: Vec<_> = (TextEmbedding::list_supported_models().into_iter())
        .map(|info| (format!("{:?}", info.model), info.description))
        .collect();
    offered.sort();
    own.into_iter()
        .map(|(name, about)| (name.to_owned(), about.to_owned()))
        .chain(offered)
        .collect()
}

impl Model {
    /// `None` for the name that turns embeddings off.
    pub fn named(name: &str, cache: &Path) -> Result<Option<Self>, EmbedError> {
        let is = |other: &str| name.eq_ignore_ascii_case(other);
        let from_hub = |key: String, repository: &str, weights| {
            // The hub's own layout, which is where fastembed looks for a checkpoint.
            let folder = cache
                .join("models")
                .join(format!("models--{}", repository.replace('/', "--")));
            Some(Self {
                key,
                folder: folder.join("snapshots/main"),
                repository: Some(repository.into()),
                weights,
            })
        };
        let offered = TextEmbedding::list_supported_models()
            .into_iter()
            .find(|info| {
                is(&format!("{:?}", info.model))
                    || (is(DEFAULT_MODEL) && info.model == EmbeddingModel::AllMiniLML6V2Q)
            });
        match offered {
            Some(info) => {
                let pooling = TextEmbedding::get_default_pooling_method(&info.model);
                let weights = Weights::Onnx {
                    file: info.model_file,
                    extra_files: info.additional_files,
                    pooling,
                    output: info.output_key,
                };
                Ok(from_hub(
                    format!("{:?}", info.model),
                    &info.model_code,
                    weights,
                ))
            }
            None if is(NO_MODEL) => Ok(None),
            None if is(SPECTER) && !cfg!(feature = "specter") => {
                Err(EmbedError::NeedsSpecterFeature)
            }
            None if is(SPECTER) => Ok(from_hub(
                SPECTER.into(),
                SPECTER_REPOSITORY,
                Weights::Specter,
            )),
            None => Self::in_folder(Path::new(name))
                .map(Some)
                .ok_or_else(|| EmbedError::UnknownModel(name.to_owned())),
        }
    }

    fn in_folder(folder: &Path) -> Option<Self> {
        let names = [
            "model_quantized.onnx",
            "model.onnx",
            "onnx/model_quantized.onnx",
            "onnx/model.onnx",
        ];
        let (file, facts) = names
            .into_iter()
            .find_map(|name| Some((name, folder.join(name).metadata().ok()?)))?;
        let config =
            std::fs::read_to_string(folder.join("1_Pooling/config.json")).unwrap_or_default();
        let by_first_token = config
            .replace(' ', "")
            .contains("\"pooling_mode_cls_token\":true");
        let pooling = Some(if by_first_token {
            Pooling::Cls
        } else {
            Pooling::Mean
        });
        // Other weights in the same folder must not find the old ones' vectors.
        let identity = format!(
            "{:?} {} {:?}",
            folder.canonicalize().ok()?,
            facts.len(),
            facts.modified().ok()?
        );
        Some(Self {
            key: format!("folder-{:x}", digest(&identity)),
            folder: folder.to_owned(),
            repository: None,
            weights: Weights::Onnx {
                file: file.into(),
                extra_files: Vec::new(),
                pooling,
                output: None,
            },
        })
    }

    /// Whether the model knows English only.
    pub fn is_default(&self) -> bool {
        self.key == format!("{:?}", EmbeddingModel::AllMiniLML6V2Q)
    }

    /// The files that are absent or damaged.
    pub fn missing_files(&self) -> Vec<Download> {
        let Some(repository) = &self.repository else {
            return Vec::new();
        };
        let weights: Vec<&str> = match &self.weights {
            Weights::Onnx {
                file, extra_files, ..
            } => extra_files
                .iter()
                .chain([file])
                .map(String::as_str)
                .collect(),
            Weights::Specter => vec!["model.safetensors"],
        };
        let download = |name: &str| Download {
            address: format!("{repository}/resolve/main/{name}"),
            file: self.folder.join(name),
            digest: PINNED
                .iter()
                .find(|(pinned, _)| self.is_default() && *pinned == name)
                .map(|(_, digest)| *digest),
        };
        let is_sound = |download: &Download| match download.digest {
            Some(digest) => std::fs::read(&download.file)
                .is_ok_and(|bytes| checksum::has_digest(&bytes, digest)),
            None => checksum::is_as_noted(&download.file),
        };
        TOKENIZER_FILES
            .into_iter()
            .chain(weights)
            .map(download)
            .filter(|download| !is_sound(download))
            .collect()
    }
}
