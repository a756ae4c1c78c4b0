//! Serves the fictional news as Google News and its publishers would.

use super::newsroom::{Access, Article, articles};
use crate::domain::text::{digest, folded};
use anyhow::{Context, Result};
use jiff::{SignedDuration, Timestamp};
use maud::{Markup, html};
use serde_json::{Value, json};
use std::sync::Arc;

const RESULTS: usize = 80;
const NOTICE: &str = "This article is fictional. It was made up for Lookout's demo.";

pub struct Server {
    pub address: String,
    listener: Arc<tiny_http::Server>,
}

impl Server {
    pub fn start() -> Result<Self> {
        let listener = Arc::new(
            tiny_http::Server::http("127.0.0.1:0")
                .map_err(anyhow::Error::msg)
                .context("the demo could not listen on loopback")?,
        );
        let site = Site {
            address: format!("http://{}", listener.server_addr()),
            articles: articles(),
            opened: Timestamp::now(),
        };
        let server = Self {
            address: site.address.clone(),
            listener: listener.clone(),
        };
        std::thread::spawn(move || {
            for mut request in listener.incoming_requests() {
                let mut form = String::new();
                let page = request
                    .as_reader()
                    .read_to_string(&mut form)
                    .ok()
                    .and_then(|_| site.answer(request.url(), &form));
                let status = if page.is_some() { 200 } else { 404 };
                // A client that has gone needs no answer.
                let _ = request.respond(
                    tiny_http::Response::from_string(page.unwrap_or_default())
                        .with_status_code(status),
                );
            }
        });
        Ok(server)
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        self.listener.unblock();
    }
}

struct Site {
    address: String,
    articles: Vec<Article>,
    opened: Timestamp,
}

fn parameter(encoded: &str, wanted: &str) -> Option<String> {
    url::form_urlencoded::parse(encoded.as_bytes())
        .find(|(name, _)| name == wanted)
        .map(|(_, value)| value.into_owned())
}

impl Site {
    fn answer(&self, target: &str, form: &str) -> Option<String> {
        let (path, query) = target.split_once('?').unwrap_or((target, ""));
        match path.rsplit_once('/')? {
            ("/rss", "search") => Some(self.feed(&parameter(query, "q")?).into_string()),
            ("/rss/articles", _) => {
                Some(html! { div data-n-a-ts="1" data-n-a-sg="fictional" {} }.into_string())
            }
            (_, "batchexecute") => self.addresses(&parameter(form, "f.req")?),
            ("/fictional", number) => {
                Some(page(self.articles.get(number.parse::<usize>().ok()?)?).into_string())
            }
            _ => None,
        }
    }

    /// Matches loosely, as Google does, so that most hits are beside the point.
    fn feed(&self, query: &str) -> Markup {
        let wanted: Vec<_> = query
            .split(' ')
            .filter(|word| !word.contains(':'))
            .map(folded)
            .collect();
        let matches = |article: &Article| {
            let text = folded(&format!(
                "{} {}",
                article.headline,
                article.paragraphs.join(" ")
            ));
            wanted
                .iter()
                .filter(|word| text.contains(word.as_str()))
                .count() as i64
        };
        let mut found: Vec<_> = self
            .articles
            .iter()
            .enumerate()
            .filter(|(_, article)| matches(article) > 0)
            .collect();
        found.sort_by_cached_key(|(number, article)| {
            digest(&format!("{number}{wanted:?}")).rem_euclid(100) - 20 * matches(article)
        });
        html! { rss version="2.0" { channel { @for (number, article) in found.into_iter().take(RESULTS) { item {
            title { (article.headline) " - " (article.outlet) }
            link { (self.address) "/rss/articles/fictional" (number) }
            pubDate { (self.opened.saturating_sub(SignedDuration::from_hours(24 * article.days_old)).unwrap_or(self.opened)) }
            source { (article.outlet) }
        } } } } }
    }

    fn addresses(&self, envelope: &str) -> Option<String> {
        let row = |call: &Value| {
            let asked: Value = serde_json::from_str(call[1].as_str()?).ok()?;
            let address = format!(
                "{}/fictional/{}",
                self.address,
                asked[2].as_str()?.strip_prefix("fictional")?
            );
            Some(json!([
                "wrb.fr",
                call[0],
                json!(["garturlres", address, 1]).to_string(),
                null,
                null,
                null,
                call[3]
            ]))
        };
        let calls: Value = serde_json::from_str(envelope).ok()?;
        Some(format!(
            ")]}}'\n\n{}",
            calls[0]
                .as_array()?
                .iter()
                .filter_map(row)
                .collect::<Value>()
        ))
    }
}

fn page(article: &Article) -> Markup {
    if article.access == Access::Challenge {
        return html! { title { "Just a moment" } p { "Verify you are human to continue." } };
    }
    let shown = if article.access == Access::Paywall {
        2
    } else {
        usize::MAX
    };
    html! { html {
        head { title { (article.headline) } meta property="og:type" content="article"; meta name="author" content=(article.author); }
        body { nav { "News · Sport · Business" } article {
            h1 { (article.headline) }
            @for paragraph in article.paragraphs.iter().take(shown) { p { (paragraph) } }
            p { (NOTICE) }
            @if article.access == Access::Paywall { p { "Subscribe to continue reading." } }
        } }
    } }
}
