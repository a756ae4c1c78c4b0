//! Texts into vectors, with fastembed. Files are fetched by the caller, so that nothing here needs a network.

mod model;
pub mod runtime;
mod session;

pub use model::{Download, MULTILINGUAL_MODEL, Model, model_names};
pub use session::Embedder;

use std::path::PathBuf;

#[derive(Debug, thiserror::Error)]
pub enum EmbedError {
    #[error(
        "there is no model \"{0}\"; `lookout models` lists the names, or give the path of a folder with model.onnx and its tokenizer files"
    )]
    UnknownModel(String),
    #[error("SPECTER needs a build with its feature: cargo install --locked --features specter --path .")]
    NeedsSpecterFeature,
    #[error("{}: {cause}", path.display())]
    File { path: PathBuf, cause: std::io::Error },
    #[error(
        "ONNX Runtime could not be had: {0}. Install python3 with pip, or set ORT_DYLIB_PATH to a libonnxruntime of version 1.24 or later"
    )]
    Runtime(String),
    #[error("the model in {} does not work ({cause}); delete that folder to have it downloaded again", folder.display())]
    Model { folder: PathBuf, cause: String },
}

/// Whether a file has this SHA-256 digest.
pub fn has_digest(bytes: &[u8], expected: &str) -> bool {
    use sha2::Digest;
    sha2::Sha256::digest(bytes).iter().map(|byte| format!("{byte:02x}")).collect::<String>() == expected
}
