//! The user's own settings: the environment and the configuration folder. None of it is in a project file.

use crate::app::project::files;
use crate::domain::text::clean_line;
use crate::net::client::Policy;
pub use crate::net::llm::Endpoint;
use crate::net::publisher::{HOST_PAUSE, Publishers};
use crate::net::{is_loopback, news, openalex};
use anyhow::{Context, Result, bail};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::time::Duration;
use url::Url;

const MAX_RECENT: usize = 9;
const LLM_FILE: &str = "llm.toml";
pub const LLM_URL_VARIABLE: &str = "LOOKOUT_LLM_URL";
pub const LLM_MODEL_VARIABLE: &str = "LOOKOUT_LLM_MODEL";

#[derive(Clone)]
pub struct Config {
    pub reviewer: String,
    pub threads: usize,
    /// Replaces every pause between requests.
    pub delay: Option<Duration>,
    pub news_url: Url,
    pub openalex_url: Url,
    pub openalex_key: Option<String>,
    pub model_hub: Url,
    pub cache: PathBuf,
    pub folder: PathBuf,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct ConfigFile {
    /// An action's name, and the keys for it with spaces between them.
    keys: BTreeMap<String, String>,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct LlmSetting {
    pub url: String,
    pub model: String,
}

/// Values that take the place of the saved ones; `None` leaves one as it is.
#[derive(Clone, Debug, Default)]
pub struct LlmChange {
    pub url: Option<String>,
    pub model: Option<String>,
}

impl LlmChange {
    /// What the variables set. It is used instead of what is saved, and is never saved itself.
    pub fn from_environment() -> Self {
        Self {
            url: variable(LLM_URL_VARIABLE),
            model: variable(LLM_MODEL_VARIABLE),
        }
    }

    fn applied_to(self, saved: LlmSetting) -> LlmSetting {
        LlmSetting {
            url: self.url.unwrap_or(saved.url),
            model: self.model.unwrap_or(saved.model),
        }
    }
}

fn variable(name: &str) -> Option<String> {
    std::env::var(name)
        .ok()
        .map(|value| value.trim().to_owned())
        .filter(|value| !value.is_empty())
}

pub fn web_address(text: &str) -> Result<Url> {
    let url = Url::parse(text.trim())
        .ok()
        .filter(|url| matches!(url.scheme(), "http" | "https"));
    url.with_context(|| {
        format!("\"{text}\" is not a web address; it must start with http:// or https://")
    })
}

fn own_folder(name: &str, system: Option<PathBuf>) -> PathBuf {
    variable(name).map_or_else(|| system.unwrap_or_default().join("lookout"), PathBuf::from)
}

/// Where the model, its runtime and the vectors of simulations are kept.
pub fn cache_folder() -> PathBuf {
    own_folder("LOOKOUT_CACHE_DIR", dirs::cache_dir())
}

impl Config {
    pub fn load(reviewer: Option<&str>, threads: Option<usize>) -> Result<Self> {
        let address = |name: &'static str, default: &str| {
            web_address(variable(name).as_deref().unwrap_or(default)).context(name)
        };
        let login = || whoami::username().ok();
        let reviewer = reviewer
            .map(str::to_owned)
            .or_else(|| variable("USER"))
            .or_else(login)
            .unwrap_or_else(|| "screener".into());
        let cores = std::thread::available_parallelism().map_or(1, usize::from);
        if clean_line(&reviewer).is_empty() {
            bail!("--reviewer needs a name");
        }
        Ok(Self {
            reviewer: clean_line(&reviewer),
            threads: threads.unwrap_or(cores).clamp(1, cores),
            delay: None,
            news_url: address("LOOKOUT_NEWS_URL", news::DEFAULT_ADDRESS)?,
            openalex_url: address("LOOKOUT_OPENALEX_URL", openalex::DEFAULT_ADDRESS)?,
            openalex_key: variable("OPENALEX_API_KEY"),
            model_hub: address("HF_ENDPOINT", "https://huggingface.co")?,
            cache: cache_folder(),
            folder: own_folder("LOOKOUT_CONFIG_DIR", dirs::config_dir()),
        })
    }

    /// Links may lead to loopback only while the news service itself is there.
    pub fn allows_loopback(&self) -> bool {
        is_loopback(&self.news_url)
    }

    pub fn openalex(&self) -> openalex::OpenAlex {
        openalex::OpenAlex::new(
            self.openalex_url.clone(),
            self.openalex_key.clone(),
            self.delay,
        )
    }

    pub fn publishers(&self) -> Publishers {
        let policy = Policy {
            allows_loopback: self.allows_loopback(),
            ..Policy::paced(HOST_PAUSE, self.delay)
        };
        Publishers::new(policy, self.delay.is_none())
    }

    fn read<T: Default + for<'de> Deserialize<'de>>(path: &Path) -> Result<T> {
        if !path.exists() {
            return Ok(T::default());
        }
        let bytes = files::read(path, 1 << 20)?;
        toml::from_str(&crate::formats::decode::decode(&bytes, None))
            .with_context(|| format!("{} needs correcting", path.display()))
    }

    pub fn keys_file(&self) -> PathBuf {
        self.folder.join("config.toml")
    }

    pub fn key_bindings(&self) -> Result<BTreeMap<String, String>> {
        Ok(Self::read::<ConfigFile>(&self.keys_file())?.keys)
    }

    pub fn saved_llm_setting(&self) -> Result<LlmSetting> {
        Self::read(&self.folder.join(LLM_FILE))
    }

    /// The endpoint and the model that votes will use.
    pub fn llm_setting(&self) -> Result<LlmSetting> {
        Ok(LlmChange::from_environment().applied_to(self.saved_llm_setting()?))
    }

    pub fn change_llm_setting(&self, change: LlmChange) -> Result<()> {
        if change.url.is_none() && change.model.is_none() {
            return Ok(());
        }
        if let Some(url) = change.url.as_deref().filter(|url| !url.is_empty()) {
            web_address(url)?;
        }
        self.save(
            LLM_FILE,
            &toml::to_string(&change.applied_to(self.saved_llm_setting()?))?,
        )
    }

    fn save(&self, name: &str, text: &str) -> Result<()> {
        std::fs::create_dir_all(&self.folder)
            .with_context(|| format!("{} cannot be made", self.folder.display()))?;
        files::write_text(&self.folder.join(name), files::Existing::Overwrite, text)
    }

    pub fn llm(&self) -> Result<Endpoint> {
        let LlmSetting { url, model } = self.llm_setting()?;
        if url.is_empty() || model.is_empty() {
            bail!(
                "no LLM is set up, so nothing was sent; run `lookout llm --url URL --model NAME`, or set LOOKOUT_LLM_URL and LOOKOUT_LLM_MODEL"
            );
        }
        Ok(Endpoint {
            url: web_address(&url)?,
            model: clean_line(&model),
            key: variable("LOOKOUT_LLM_KEY"),
            timeout: Duration::from_secs(120),
        })
    }

    pub fn recent_projects(&self) -> Vec<PathBuf> {
        let list = std::fs::read_to_string(self.folder.join("recent.txt")).unwrap_or_default();
        list.lines()
            .map(PathBuf::from)
            .filter(|path| path.is_file())
            .collect()
    }

    pub fn remember_project(&self, path: &Path) -> Result<()> {
        let path = std::path::absolute(path)?;
        let earlier = self
            .recent_projects()
            .into_iter()
            .filter(|other| *other != path);
        let lines: Vec<_> = [path.clone()]
            .into_iter()
            .chain(earlier)
            .take(MAX_RECENT)
            .map(|path| path.display().to_string())
            .collect();
        self.save("recent.txt", &lines.join("\n"))
    }
}
