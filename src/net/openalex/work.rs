//! A work as OpenAlex describes it, and the record that is made of it.

use crate::domain::date::PartialDate;
use crate::domain::fields::{Field, Retraction};
use crate::domain::record::{Details, Kind, Record};
use serde::Deserialize;
use std::collections::HashMap;

/// The fields of [`Work`], which are all that is asked for.
pub(super) const FIELDS: &str = "id,doi,title,publication_year,publication_date,authorships,abstract_inverted_index,\
                      referenced_works,primary_location,biblio,ids,type,is_retracted";

#[derive(Deserialize)]
pub(super) struct Work {
    id: String,
    doi: Option<String>,
    title: Option<String>,
    publication_year: Option<i16>,
    publication_date: Option<String>,
    authorships: Option<Vec<Authorship>>,
    abstract_inverted_index: Option<HashMap<String, Vec<u32>>>,
    referenced_works: Option<Vec<String>>,
    primary_location: Option<Location>,
    biblio: Option<Biblio>,
    ids: Option<Ids>,
    #[serde(rename = "type")]
    publication_type: Option<String>,
    is_retracted: Option<bool>,
}

#[derive(Default, Deserialize)]
struct Ids {
    pmid: Option<String>,
    pmcid: Option<String>,
}

#[derive(Deserialize)]
struct Authorship {
    author: Option<Named>,
}

#[derive(Deserialize)]
struct Named {
    id: Option<String>,
    display_name: Option<String>,
}

#[derive(Default, Deserialize)]
struct Location {
    landing_page_url: Option<String>,
    source: Option<Named>,
}

#[derive(Default, Deserialize)]
struct Biblio {
    volume: Option<String>,
    issue: Option<String>,
    first_page: Option<String>,
    last_page: Option<String>,
}

fn short_id(address: &str) -> String {
    address.rsplit('/').next().unwrap_or_default().to_owned()
}

/// OpenAlex gives an abstract as the positions at which each word stands.
fn abstract_from(index: &HashMap<String, Vec<u32>>) -> String {
    let mut positioned = Vec::new();
    for (word, positions) in index {
        for &position in positions {
            positioned.push((position, word.as_str()));
        }
    }
    positioned.sort_unstable();
    let words: Vec<&str> = positioned.into_iter().map(|(_, word)| word).collect();
    words.join(" ")
}

fn page_range(biblio: &Biblio) -> String {
    match (&biblio.first_page, &biblio.last_page) {
        (Some(first), Some(last)) if first != last => format!("{first}-{last}"),
        (Some(page), _) | (None, Some(page)) => page.clone(),
        (None, None) => String::new(),
    }
}

/// Its texts may still hold markup.
pub(super) fn into_record(work: Work) -> Record {
    let authors: Vec<_> = work
        .authorships
        .into_iter()
        .flatten()
        .filter_map(|authorship| authorship.author)
        .collect();
    let location = work.primary_location.unwrap_or_default();
    let biblio = work.biblio.unwrap_or_default();
    let pages = page_range(&biblio);
    let by_year = || PartialDate::new(work.publication_year?, None, None);
    let mut record = Record {
        kind: Kind::Paper,
        title: work.title.unwrap_or_default(),
        summary: abstract_from(&work.abstract_inverted_index.unwrap_or_default()),
        outlet: location
            .source
            .and_then(|source| source.display_name)
            .unwrap_or_default(),
        date: work
            .publication_date
            .and_then(|date| date.parse().ok())
            .or_else(by_year),
        url: location.landing_page_url.unwrap_or_default(),
        link: String::new(),
        doi: work.doi.unwrap_or_default(),
        details: Details {
            author_ids: authors
                .iter()
                .filter_map(|author| author.id.as_deref())
                .map(short_id)
                .collect(),
            authors: authors
                .into_iter()
                .filter_map(|author| author.display_name)
                .collect(),
            volume: biblio.volume.unwrap_or_default(),
            issue: biblio.issue.unwrap_or_default(),
            pages,
            work_id: short_id(&work.id),
            references: work
                .referenced_works
                .iter()
                .flatten()
                .map(|id| short_id(id))
                .collect(),
            ..Details::default()
        },
    };
    let ids = work.ids.unwrap_or_default();
    record.set(Field::Pmid, &ids.pmid.unwrap_or_default());
    record.set(Field::Pmcid, &ids.pmcid.unwrap_or_default());
    record.set(
        Field::PublicationType,
        &work.publication_type.unwrap_or_default(),
    );
    // A notice may carry the flag too.
    if work.is_retracted == Some(true) && record.retraction().is_none() {
        record.set(Field::Retraction, &Retraction::Retracted.to_string());
    }
    record
}
