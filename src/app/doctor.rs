//! Checks of what Lookout depends on, each saying how to mend it.

use crate::app::collect::search;
use crate::app::fulltext::page::read_page;
use crate::app::project::config::Config;
use crate::app::project::job::Job;
use crate::app::ranking::embedding::Vectoriser;
use crate::domain::edition::Edition;
use crate::domain::record::google_article_id;
use crate::domain::settings::DEFAULT_MODEL;
use crate::embed::runtime;
use crate::formats::feed;
use crate::net::news::{News, dated_query};
use crate::net::resolve::{ArticlePage, RESOLVE_PAUSE};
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
    /// Notes how a step went, and passes on what it gave.
    fn step<T>(&mut self, name: &'static str, result: Result<(T, String)>) -> Option<T> {
        let detail = result
            .as_ref()
            .map_or_else(|error| format!("{error:#}"), |(_, detail)| detail.clone());
        self.0.push(Check {
            name,
            ok: result.is_ok(),
            detail,
        });
        result.ok().map(|(value, _)| value)
    }

    fn note(&mut self, name: &'static str, result: Result<String>) {
        self.step(name, result.map(|detail| ((), detail)));
    }
}

/// Fetches the runtime and the model if they are absent. Only with `live` is the news service asked anything.
pub fn check(config: &Config, live: bool, job: &Job) -> Result<Vec<Check>> {
    let mut checks = Checks::default();
    let library = || {
        runtime::installed(&config.cache)
            .unwrap_or_default()
            .display()
            .to_string()
    };
    checks.note(
        "runtime",
        runtime::load(&config.cache)
            .map(|_| library())
            .map_err(Into::into),
    );
    checks.note("model", model(config, job));
    checks.note("terminal", Ok(terminal()));
    checks.note("proxy", Ok(proxy()));
    checks.note(
        "settings",
        config
            .key_bindings()
            .and(config.llm_setting())
            .map(|_| config.folder.display().to_string()),
    );
    if live {
        job.block_on(async { Ok(live_steps(config, &mut checks).await) })?;
    }
    Ok(checks.0)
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
    let size = crossterm::terminal::window_size().map_or("none attached".into(), |size| {
        format!("{}x{}", size.columns, size.rows)
    });
    let locale = ["LC_ALL", "LC_CTYPE", "LANG"]
        .into_iter()
        .find_map(variable)
        .unwrap_or_default();
    let notes = [
        (
            !locale.to_lowercase().contains("utf"),
            "; the locale is not UTF-8, so set LANG=C.UTF-8 if lines look broken",
        ),
        (
            variable("TMUX").is_some(),
            "; for copying in tmux, set -g set-clipboard on",
        ),
        (variable("NO_COLOR").is_some(), "; colour is off"),
    ];
    let notes: String = notes
        .into_iter()
        .filter(|(applies, _)| *applies)
        .map(|(_, note)| note)
        .collect();
    format!(
        "{size} (80x24 or more is best), TERM={}{notes}",
        variable("TERM").unwrap_or_default()
    )
}

/// Only the host is shown, since the variable can hold a password.
fn proxy() -> String {
    let set = ["HTTPS_PROXY", "https_proxy", "ALL_PROXY", "all_proxy"]
        .into_iter()
        .find_map(|name| Some((name, std::env::var(name).ok()?)));
    set.map_or(
        "none set; the system's certificates are used".into(),
        |(name, value)| {
            format!(
                "{name} names {}",
                value
                    .rsplit(['@', '/'])
                    .find(|part| !part.is_empty())
                    .unwrap_or_default()
            )
        },
    )
}

async fn live_steps(config: &Config, checks: &mut Checks) -> Option<()> {
    let news = News::new(config.news_url.clone(), RESOLVE_PAUSE, config.delay);
    let searched = async {
        let query = dated_query(
            "health",
            search::window(None, None, Some("1w")).map_err(anyhow::Error::msg)?,
        );
        let records = feed::parse(&news.search(&query, &Edition::default()).await?.text())?.records;
        let id = records
            .iter()
            .find_map(|record| google_article_id(&record.link))
            .context("the feed holds no article links")?;
        Ok((id.to_owned(), format!("{} results", records.len())))
    };
    let id = checks.step("search", searched.await)?;
    let signed = async {
        match news.article_page(&id).await? {
            ArticlePage::Signed(signature) => {
                Ok((signature, "Google's article page gave a signature".into()))
            }
            ArticlePage::Redirected(url) => {
                bail!("Google redirected to {url} instead; links still resolve")
            }
            ArticlePage::Unusable(why) => bail!(why),
        }
    };
    let signature = checks.step("signature", signed.await)?;
    let resolved = async {
        let url = news
            .addresses(&[(&id, &signature)])
            .await?
            .remove(&0)
            .flatten()
            .context("Google rejected the signature")?;
        Ok((url.clone(), url))
    };
    let url = checks.step("address", resolved.await)?;
    let text = read_page(config.publishers().get(&url).await).await.text;
    checks.note(
        "article",
        Ok(format!("{} {}", text.status.label(), text.detail)),
    );
    Some(())
}
