//! Turning a Google News article id into the publisher's address, in two steps: a signature from the
//! article's page, which Google rations, then a batched call that exchanges signatures for addresses.

use super::client::{NetError, below};
use super::news::{GoogleError, News, is_block_address, unless_refused};
use crate::domain::record::Signature;
use regex::Regex;
use serde_json::{Value, json};
use std::collections::HashMap;
use std::sync::LazyLock;
use std::time::Duration;
use url::Url;

pub const RESOLVE_PAUSE: Duration = Duration::from_millis(1500);
const CALL: &str = "Fbv4je";

pub enum ArticlePage {
    Signed(Signature),
    /// Google sent us straight to the publisher.
    Redirected(Url),
    Unusable(String),
}

/// Google's consent, sign-in and block pages are never an article.
pub fn is_googles_own(url: &Url) -> bool {
    let host = url.host_str().unwrap_or_default();
    [
        "news.google.",
        "consent.google.",
        "accounts.google.",
        "consent.youtube.",
    ]
    .iter()
    .any(|own| host.starts_with(own))
        || (host.starts_with("www.google.") && is_block_address(url))
}

impl News {
    pub async fn article_page(&self, id: &str) -> Result<ArticlePage, GoogleError> {
        let mut url = below(&self.base, &format!("rss/articles/{id}"));
        url.set_query(Some("hl=en-US&gl=US&ceid=US:en"));
        // With no cookies the consent host sends us back to the article, so that detour is followed.
        let is_detour = |url: &Url| url.query_pairs().any(|(name, _)| name == "continue");
        let is_ours =
            |url: &Url| is_googles_own(url) || is_detour(url) || url.origin() == self.base.origin();
        let may_follow =
            async |next: &Url| Ok::<_, NetError>(is_ours(next) && !is_block_address(next));
        let consent_wall = || {
            GoogleError::Refused(
                "it asks for cookie consent, which Lookout does not give for you".into(),
            )
        };
        let reply = match self.client.follow(url, |request| request, may_follow).await {
            Err(NetError::TooManyRedirects) => return Err(consent_wall()),
            reply => unless_refused(reply?)?,
        };
        let page = reply.text();
        match (reply.redirect(), signature_in(&page)) {
            (Some(address), _) => Ok(ArticlePage::Redirected(address)),
            (_, Some(signature)) => Ok(ArticlePage::Signed(signature)),
            _ if is_detour(&reply.url)
                || page.contains("consent.google.")
                || page.contains("<title>Before you continue") =>
            {
                Err(consent_wall())
            }
            _ if reply.status.is_server_error() => Err(NetError::Status(reply.status).into()),
            _ => Ok(ArticlePage::Unusable(format!(
                "Google's page for this link ({}) holds no signature",
                reply.status
            ))),
        }
    }

    /// The answers by position in `links`: an address, or `None` for a rejected signature. Some may be absent.
    pub async fn addresses(
        &self,
        links: &[(&str, &Signature)],
    ) -> Result<HashMap<usize, Option<String>>, GoogleError> {
        let call = |(at, (id, signature)): (usize, &(&str, &Signature))| {
            let client = json!([
                [
                    "X",
                    "X",
                    ["X", "X"],
                    null,
                    null,
                    1,
                    1,
                    "US:en",
                    null,
                    1,
                    null,
                    null,
                    null,
                    null,
                    null,
                    0,
                    1
                ],
                "X",
                "X",
                1,
                [1, 1, 1],
                1,
                1,
                null,
                0,
                0,
                null,
                0
            ]);
            let inner = json!(["garturlreq", client, id, signature.issued, signature.value]);
            json!([CALL, inner.to_string(), null, (at + 1).to_string()])
        };
        let envelope = json!([links.iter().enumerate().map(call).collect::<Vec<_>>()]).to_string();
        let body = url::form_urlencoded::Serializer::new(String::new())
            .append_pair("f.req", &envelope)
            .finish();
        let form = |request: reqwest::RequestBuilder| {
            request
                .header(
                    "content-type",
                    "application/x-www-form-urlencoded;charset=UTF-8",
                )
                .body(body.clone())
        };
        let reply = self
            .client
            .send(
                reqwest::Method::POST,
                below(&self.base, "_/DotsSplashUi/data/batchexecute"),
                form,
            )
            .await?;
        Ok(read_batch(
            &unless_refused(reply)?.successful()?.text(),
            links.len(),
        ))
    }
}

/// Both values must come from one element.
fn signature_in(page: &str) -> Option<Signature> {
    static ELEMENT: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"<[^<>]*\sdata-n-a-sg=[^<>]*>").expect("a valid pattern"));
    let start = page[..page.find("data-n-a-sg=")?].rfind('<')?;
    ELEMENT.find_iter(&page[start..]).find_map(|element| {
        let attribute = |name| {
            element
                .as_str()
                .split_once(name)?
                .1
                .split(['"', '\''])
                .nth(1)
        };
        Some(Signature {
            issued: attribute("data-n-a-ts=")?.parse().ok()?,
            value: attribute("data-n-a-sg=")?.to_owned(),
        })
    })
}

/// Rows arrive in any order, so each is matched by the tag that it echoes.
pub fn read_batch(reply: &str, asked: usize) -> HashMap<usize, Option<String>> {
    let arrays = reply.lines().filter(|line| line.starts_with("[["));
    let rows = arrays.flat_map(|line| serde_json::from_str::<Vec<Value>>(line).unwrap_or_default());
    let answer = |row: Value| {
        let tag = if asked == 1 {
            1
        } else {
            row[6].as_str()?.parse().ok()?
        };
        let payload = row[2]
            .as_str()
            .and_then(|text| serde_json::from_str::<Value>(text).ok())
            .unwrap_or_default();
        (row[0] == "wrb.fr" && (1..=asked).contains(&tag))
            .then(|| (tag - 1, payload[1].as_str().map(str::to_owned)))
    };
    rows.filter_map(answer).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn rows_are_matched_by_tag_across_chunks() {
        let reply = r#")]}'

91
[["wrb.fr","Fbv4je","[\"garturlres\",\"https://b.example/?x\\u003d1\",1]",null,null,null,"3"],["di",23]]
52
[["wrb.fr","Fbv4je",null,null,null,[3],"1"]]"#;
        assert_eq!(
            read_batch(reply, 3),
            HashMap::from([(2, Some("https://b.example/?x=1".into())), (0, None)])
        );
    }

    #[test]
    fn the_signature_is_read_in_either_order() {
        let signature =
            signature_in(r#"<p data-n-a-ts="1"><div data-n-a-sg="AV_x" data-n-a-ts="17">"#)
                .unwrap();
        assert_eq!((signature.issued, signature.value.as_str()), (17, "AV_x"));
    }
}
