//! Checks of what Lookout depends on, each saying how to mend it.

use crate::app::collect::search;
use crate::app::fulltext::page::read_page;
use crate::app::project::config::Config;
use crate::app::project::job::Job;
use crate::app::ranking::embedding::Vectoriser;
use crate::domain::edition::Edition;
use crate::domain::record::{Signature, google_article_id};
use crate::domain::settings::DEFAULT_MODEL;
use crate::embed::runtime;
use crate::formats::feed;
use crate::net::news::{News, dated_query};
use crate::net::resolve::{ArticlePage, RESOLVE_PAUSE, SignedId};
use anyhow::{Context, Result, bail};
use serde::Serialize;

#[derive(Clone, Debug, Serialize)]
pub struct Check {
    pub name: &'static str,
    pub ok: bool,
    pub detail: String,
}

impl std::fmt::Display for Check {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(
            f,
            "{:10}{:8}{}",
            self.name,
            if self.ok { "ok" } else { "FAILED" },
            self.detail
        )
    }
}

#[derive(Default)]
struct Checks(Vec<Check>);

impl Checks {
    fn pass(&mut self, name: &'static str, detail: String) {
        self.0.push(Check {
            name,
            ok: true,
            detail,
        });
    }

    fn fail(&mut self, name: &'static str, error: &anyhow::Error) {
        self.0.push(Check {
            name,
            ok: false,
            detail: format!("{error:#}"),
        });
    }

    fn add(&mut self, name: &'static str, result: Result<String>) {
        match result {
            Ok(detail) => self.pass(name, detail),
            Err(error) => self.fail(name, &error),
        }
    }
}

/// Fetches the runtime and the model if they are absent. Only with `live` is the news service asked anything.
pub fn check(config: &Config, live: bool, job: &Job) -> Result<Vec<Check>> {
    let mut checks = Checks::default();
    checks.add("runtime", runtime_library(config));
    checks.add("model", model(config, job));
    checks.pass("terminal", terminal());
    checks.pass("proxy", proxy());
    checks.add("settings", settings(config));
    if live {
        job.block_on(async {
            follow_one_article(config, &mut checks).await;
            Ok(())
        })?;
    }
    Ok(checks.0)
}

fn runtime_library(config: &Config) -> Result<String> {
    runtime::load(&config.cache)?;
    let library = runtime::installed(&config.cache).unwrap_or_default();
    Ok(library.display().to_string())
}

fn settings(config: &Config) -> Result<String> {
    config.key_bindings()?;
    config.llm_setting()?;
    Ok(config.folder.display().to_string())
}

fn model(config: &Config, job: &Job) -> Result<String> {
    let mut vectoriser =
        Vectoriser::new(DEFAULT_MODEL, config)?.context("there is no default model")?;
    let size = vectoriser
        .embedder(job)?
        .embed(&["A sentence to embed."])?
        .concat()
        .len();
    Ok(format!(
        "{DEFAULT_MODEL}, {size} dimensions, in {}",
        vectoriser.model.folder.display()
    ))
}

fn terminal() -> String {
    let variable = |name| std::env::var(name).ok().filter(|value| !value.is_empty());
    let size = match crossterm::terminal::window_size() {
        Ok(size) => format!("{}x{}", size.columns, size.rows),
        Err(_) => "none attached".to_owned(),
    };
    let kind = variable("TERM").unwrap_or_default();
    let mut detail = format!("{size} (80x24 or more is best), TERM={kind}");
    let locale = ["LC_ALL", "LC_CTYPE", "LANG"]
        .into_iter()
        .find_map(variable);
    if !locale.unwrap_or_default().to_lowercase().contains("utf") {
        detail.push_str("; the locale is not UTF-8, so set LANG=C.UTF-8 if lines look broken");
    }
    if variable("TMUX").is_some() {
        detail.push_str("; for copying in tmux, set -g set-clipboard on");
    }
    if variable("NO_COLOR").is_some() {
        detail.push_str("; colour is off");
    }
    detail
}

/// Only the host is shown, since the variable can hold a password.
fn proxy() -> String {
    for name in ["HTTPS_PROXY", "https_proxy", "ALL_PROXY", "all_proxy"] {
        if let Ok(value) = std::env::var(name) {
            let host = value.rsplit(['@', '/']).find(|part| !part.is_empty());
            return format!("{name} names {}", host.unwrap_or_default());
        }
    }
    "none set; the system's certificates are used".to_owned()
}

/// Takes one article from a search to its text, as far as the first step that fails.
async fn follow_one_article(config: &Config, checks: &mut Checks) {
    let news = News::new(config.news_url.clone(), RESOLVE_PAUSE, config.delay);
    let found = match trial_search(&news).await {
        Ok(found) => found,
        Err(error) => return checks.fail("search", &error),
    };
    checks.pass("search", format!("{} results", found.results));
    let signature = match signature_of(&news, &found.article_id).await {
        Ok(signature) => signature,
        Err(error) => return checks.fail("signature", &error),
    };
    checks.pass("signature", "Google's article page gave a signature".into());
    let url = match address_of(&news, &found.article_id, &signature).await {
        Ok(url) => url,
        Err(error) => return checks.fail("address", &error),
    };
    checks.pass("address", url.clone());
    let text = read_page(config.publishers().get(&url).await).await.text;
    checks.pass(
        "article",
        format!("{} {}", text.status.label(), text.detail),
    );
}

struct Found {
    results: usize,
    article_id: String,
}

async fn trial_search(news: &News) -> Result<Found> {
    let last_week = search::window(None, None, Some("1w")).map_err(anyhow::Error::msg)?;
    let query = dated_query("health", last_week);
    let reply = news.search(&query, &Edition::default()).await?;
    let records = feed::parse(&reply.text())?.records;
    let id = records
        .iter()
        .find_map(|record| google_article_id(&record.link))
        .context("the feed holds no article links")?;
    Ok(Found {
        results: records.len(),
        article_id: id.to_owned(),
    })
}

async fn signature_of(news: &News, id: &str) -> Result<Signature> {
    match news.article_page(id).await? {
        ArticlePage::Signed(signature) => Ok(signature),
        ArticlePage::Redirected(url) => {
            bail!("Google redirected to {url} instead; links still resolve")
        }
        ArticlePage::Unusable(why) => bail!(why),
    }
}

async fn address_of(news: &News, id: &str, signature: &Signature) -> Result<String> {
    let mut addresses = news.addresses(&[SignedId { id, signature }]).await?;
    addresses
        .remove(&0)
        .flatten()
        .context("Google rejected the signature")
}
