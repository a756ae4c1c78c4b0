//! Running a model on every core.

use super::model::{Model, TOKENIZER_FILES, Weights};
use super::{EmbedError, runtime};
use fastembed::{InitOptionsUserDefined, TextEmbedding, TokenizerFiles, UserDefinedEmbeddingModel};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering};

const MAX_TOKENS: usize = 256;

type Session = Box<dyn FnMut(&str) -> Result<Vec<Vec<f32>>, String> + Send>;

/// One single-threaded session for each core, given one text at a time. That is faster than batches,
/// and in a quantised model a vector would otherwise depend on the rest of its batch.
pub struct Embedder {
    sessions: Vec<Session>,
    folder: PathBuf,
}

impl Embedder {
    pub fn load(model: &Model, cache: &Path, cores: usize) -> Result<Self, EmbedError> {
        let sessions = (0..cores.max(1))
            .map(|_| session(model, cache))
            .collect::<Result<_, _>>()?;
        Ok(Self {
            sessions,
            folder: model.folder.clone(),
        })
    }

    /// A vector for each text, in order. The threads take the priority of the one that calls.
    pub fn embed(&mut self, texts: &[&str]) -> Result<Vec<Vec<f32>>, EmbedError> {
        let next = AtomicUsize::new(0);
        let work = |session: &mut Session| {
            let turns = std::iter::repeat_with(|| next.fetch_add(1, Ordering::Relaxed))
                .take_while(|&at| at < texts.len());
            turns.map(|at| (at, session(texts[at]))).collect::<Vec<_>>()
        };
        let mut vectors = vec![Err("it stopped unexpectedly".to_owned()); texts.len()];
        std::thread::scope(|scope| {
            let threads: Vec<_> = self
                .sessions
                .iter_mut()
                .map(|session| scope.spawn(|| work(session)))
                .collect();
            for (at, vector) in threads
                .into_iter()
                .flat_map(|thread| thread.join().unwrap_or_default())
            {
                vectors[at] = vector.map(|batch| batch.concat());
            }
        });
        let broken = |cause| EmbedError::Model {
            folder: self.folder.clone(),
            cause,
        };
        vectors
            .into_iter()
            .collect::<Result<_, _>>()
            .map_err(broken)
    }
}

fn session(model: &Model, cache: &Path) -> Result<Session, EmbedError> {
    let broken = |cause: String| EmbedError::Model {
        folder: model.folder.clone(),
        cause,
    };
    let Weights::Onnx {
        file,
        extra_files,
        pooling,
        output,
    } = &model.weights
    else {
        return specter(model).map_err(broken);
    };
    let read = |name: &str| {
        let path = model.folder.join(name);
        std::fs::read(&path).map_err(|cause| EmbedError::File { path, cause })
    };
    let [tokenizer, config, special_tokens, tokenizer_config] = TOKENIZER_FILES.map(read);
    let tokenizer = TokenizerFiles {
        tokenizer_file: tokenizer?,
        config_file: config?,
        special_tokens_map_file: special_tokens?,
        tokenizer_config_file: tokenizer_config?,
    };
    let mut files = UserDefinedEmbeddingModel::new(read(file)?, tokenizer);
    (files.pooling, files.output_key) = (pooling.clone(), output.clone());
    for name in extra_files {
        files = files.with_external_initializer(
            name.rsplit('/').next().unwrap_or(name).to_owned(),
            read(name)?,
        );
    }
    let options = InitOptionsUserDefined::new().with_environment(runtime::load(cache)?);
    let mut session = TextEmbedding::try_new_from_user_defined(
        files,
        options.with_max_length(MAX_TOKENS).with_intra_threads(1),
    )
    .map_err(|error| broken(error.to_string()))?;
    Ok(Box::new(move |text| {
        session
            .embed([text], None)
            .map_err(|error| error.to_string())
    }))
}

#[cfg(feature = "specter")]
fn specter(model: &Model) -> Result<Session, String> {
    use candle_core::{DType, Device};
    // With this reference in place, fastembed takes the files that are there and downloads nothing.
    let references = model.folder.join("../../refs");
    let noted = std::fs::create_dir_all(&references)
        .and_then(|()| std::fs::write(references.join("main"), "main"));
    noted.map_err(|error| error.to_string())?;
    let bert = fastembed::BertTextEmbedding::from_hf(
        super::model::SPECTER_REPOSITORY,
        &Device::Cpu,
        DType::F32,
        512,
    )
    .map_err(|error| error.to_string())?;
    Ok(Box::new(move |text| {
        bert.embed(&[text]).map_err(|error| error.to_string())
    }))
}

#[cfg(not(feature = "specter"))]
fn specter(_: &Model) -> Result<Session, String> {
    Err(EmbedError::NeedsSpecterFeature.to_string())
}
