//! A model's files on the model hub, and in the cache.

use super::checksum;
use std::path::{Path, PathBuf};

/// The default model's repository is read at this commit, so that a change there cannot break the
/// checksums below.
const DEFAULT_COMMIT: &str = "751bff37182d3f1213fa05d7196b954e230abad9";

struct PinnedFile {
    name: &'static str,
    sha256: &'static str,
}

const DEFAULT_FILES: [PinnedFile; 5] = [
    PinnedFile {
        name: "onnx/model_quantized.onnx",
        sha256: "afdb6f1a0e45b715d0bb9b11772f032c399babd23bfc31fed1c170afc848bdb1",
    },
    PinnedFile {
        name: "tokenizer.json",
        sha256: "da0e79933b9ed51798a3ae27893d3c5fa4a201126cef75586296df9b4d2c62a0",
    },
    PinnedFile {
        name: "config.json",
        sha256: "7135149f7cffa1a573466c6e4d8423ed73b62fd2332c575bf738a0d033f70df7",
    },
    PinnedFile {
        name: "special_tokens_map.json",
        sha256: "b6d346be366a7d1d48332dbc9fdf3bf8960b5d879522b7799ddba59e76237ee3",
    },
    PinnedFile {
        name: "tokenizer_config.json",
        sha256: "9261e7d79b44c8195c1cada2b453e55b00aeb81e907a6664974b4d7776172ab3",
    },
];

pub struct Download {
    /// The path on the model hub.
    pub address: String,
    pub file: PathBuf,
    /// Known for the default model only. Other files get a [`checksum::note`] as they are saved.
    pub sha256: Option<&'static str>,
}

impl Download {
    pub(super) fn latest(repository: &str, name: &str, folder: &Path) -> Self {
        Self {
            address: format!("{repository}/resolve/main/{name}"),
            file: folder.join(name),
            sha256: None,
        }
    }

    pub(super) fn of_default_model(repository: &str, name: &str, folder: &Path) -> Self {
        let pinned = DEFAULT_FILES.iter().find(|file| file.name == name);
        Self {
            address: format!("{repository}/resolve/{DEFAULT_COMMIT}/{name}"),
            file: folder.join(name),
            sha256: pinned.map(|file| file.sha256),
        }
    }

    /// Whether the file is in the cache, and undamaged.
    pub(super) fn is_done(&self) -> bool {
        match self.sha256 {
            Some(expected) => checksum::has_sha256(&self.file, expected),
            None => checksum::is_as_noted(&self.file),
        }
    }
}

/// The layout of the hub's own clients, which is where fastembed looks for SPECTER.
pub(super) fn cache_folder(cache: &Path, repository: &str) -> PathBuf {
    let name = repository.replace('/', "--");
    cache.join(format!("models/models--{name}/snapshots/main"))
}
