//! What a page says about itself in `meta` tags and JSON-LD.

use crate::domain::date::PartialDate;
use crate::domain::text::clean_line;
use crate::formats::dates;
use crate::formats::markup::to_text;
use scraper::{Html, Selector};
use serde_json::Value;

#[derive(Default)]
pub struct Metadata {
    pub title: String,
    /// The text of the `title` element, which is all that an error page has.
    pub window_title: String,
    pub description: String,
    pub authors: Vec<String>,
    pub outlet: String,
    pub date: Option<PartialDate>,
    pub canonical_url: String,
    pub declared_body: String,
    pub declared_words: Option<usize>,
    /// The addresses that it gives as the next page and the one before.
    pub neighbours: Vec<String>,
    pub is_free: bool,
    /// By JSON-LD or by Open Graph, which some sites give to every page alike.
    pub is_article: bool,
    pub has_article_data: bool,
    /// It calls itself a collection or a page of search results.
    pub is_listing: bool,
    /// It asks search engines to leave it out, as error and sign-in pages do.
    pub is_unlisted: bool,
}

pub fn read(html: &str) -> Metadata {
    let page = Html::parse_document(html);
    let select = |css| {
        let selector = Selector::parse(css).expect("a valid selector");
        page.select(&selector).collect::<Vec<_>>()
    };
    let tags: Vec<_> = (select("meta[content]").into_iter())
        .filter_map(|tag| {
            Some((
                ["property", "name", "itemprop"]
                    .iter()
                    .find_map(|key| tag.attr(key))?,
                tag.attr("content")?,
            ))
        })
        .filter(|(_, content)| !content.trim().is_empty())
        .collect();
    let meta = |names: &[&str]| {
        let named = |wanted: &&str| {
            tags.iter()
                .find(|(name, _)| name.eq_ignore_ascii_case(wanted))
        };
        names
            .iter()
            .find_map(named)
            .map(|(_, content)| clean_line(content))
    };
    // Publishers leave raw line breaks inside JSON strings.
    let json = |script: scraper::ElementRef<'_>| {
        serde_json::from_str(
            &script
                .text()
                .collect::<String>()
                .replace(['\n', '\r', '\t'], " "),
        )
        .ok()
    };
    let scripts: Vec<Value> = select("script").into_iter().filter_map(json).collect();
    let article = scripts.iter().find_map(article_in).unwrap_or(&Value::Null);
    let declared = |key| {
        article[key]
            .as_str()
            .map(to_text)
            .filter(|text| !text.trim().is_empty())
    };
    let window_title = select("title")
        .first()
        .map(|title| clean_line(&title.text().collect::<String>()))
        .unwrap_or_default();
    let mut authors = names(&article["author"]);
    if authors.is_empty() {
        authors.extend(meta(&[
            "author",
            "citation_author",
            "dc.creator",
            "article:author",
        ]));
    }
    authors.retain(|name| !name.starts_with("http"));
    let canonical = select("link[rel=canonical]")
        .into_iter()
        .find_map(|link| link.attr("href").map(clean_line));
    let date = declared("datePublished")
        .or_else(|| meta(&["article:published_time", "datePublished", "date", "dc.date"]));
    let is_locked = |value: &Value| {
        *value == false
            || value
                .as_str()
                .is_some_and(|text| text.eq_ignore_ascii_case("false"))
    };
    let mut declared_body = declared("articleBody").unwrap_or_default();
    // Some publishers escape the body's markup.
    if declared_body.contains("</") {
        declared_body = to_text(&declared_body);
    }
    Metadata {
        title: declared("headline")
            .or_else(|| meta(&["og:title", "twitter:title"]))
            .unwrap_or_else(|| window_title.clone()),
        window_title,
        description: meta(&["og:description", "description"])
            .or_else(|| declared("description"))
            .unwrap_or_default(),
        authors,
        outlet: meta(&["og:site_name"])
            .or_else(|| names(&article["publisher"]).pop())
            .unwrap_or_default(),
        date: date.and_then(|date| dates::parse(&date)),
        canonical_url: canonical.or_else(|| meta(&["og:url"])).unwrap_or_default(),
        declared_body,
        declared_words: match &article["wordCount"] {
            Value::String(count) => count.parse().ok(),
            count => count.as_u64().map(|count| count as usize),
        },
        neighbours: select("link[rel=next], link[rel=prev]")
            .into_iter()
            .filter_map(|link| link.attr("href").map(str::to_owned))
            .collect(),
        has_article_data: !article.is_null(),
        is_listing: article.is_null() && scripts.iter().any(is_listing),
        is_unlisted: meta(&["robots"])
            .is_some_and(|rules| rules.to_lowercase().contains("noindex")),
        is_free: !is_locked(&article["isAccessibleForFree"])
            && !is_locked(&article["hasPart"]["isAccessibleForFree"])
            && meta(&["article:content_tier"]).is_none_or(|tier| tier != "locked"),
        is_article: !article.is_null()
            || meta(&["og:type"]).is_some_and(|kind| kind.eq_ignore_ascii_case("article")),
    }
}

/// JSON-LD has no fixed shape: the article may stand alone, in a list or in a graph.
fn article_in(value: &Value) -> Option<&Value> {
    let is_article = names(&value["@type"])
        .iter()
        .any(|kind| kind.ends_with("Article") || kind.ends_with("Posting"));
    match value {
        Value::Array(items) => items.iter().find_map(article_in),
        Value::Object(_) if is_article => Some(value),
        Value::Object(fields) => fields
            .get("@graph")
            .or(fields.get("mainEntity"))
            .and_then(article_in),
        _ => None,
    }
}

fn is_listing(value: &Value) -> bool {
    match value {
        Value::Array(items) => items.iter().any(is_listing),
        Value::Object(fields) => {
            names(&value["@type"])
                .iter()
                .any(|kind| kind == "CollectionPage" || kind == "SearchResultsPage")
                || fields.get("@graph").is_some_and(is_listing)
        }
        _ => false,
    }
}

fn names(value: &Value) -> Vec<String> {
    match value {
        Value::String(name) => vec![to_text(name)],
        Value::Array(items) => items.iter().flat_map(names).collect(),
        Value::Object(fields) => fields.get("name").map(names).unwrap_or_default(),
        _ => Vec::new(),
    }
}
