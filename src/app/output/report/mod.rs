//! The scan's report: what it says. `page` lays it out.

mod flow;
mod page;
mod screening;

pub use flow::Flow;

use crate::app::output::yields::{Yield, yields};
use crate::app::project::config::Config;
use crate::app::project::files::{self, Existing};
use crate::app::project::review::Review;
use crate::app::project::versions::{Change, changes_of};
use crate::app::project::wording::{exact_percent, local_time, percent};
use crate::app::screening::status::Status;
use crate::domain::decision::Standing;
use crate::domain::fields::Field;
use crate::domain::ledger::{Agreement, Ledger};
use crate::domain::record::{Document, Record};
use crate::domain::search::{Gaps, SearchEntry, Source};
use crate::domain::text::{counted, digest};
use crate::domain::vote::{Voter, voted_text};
use crate::embed::Model;
use crate::learn::metrics::Measures;
use crate::learn::principal_plane;
use anyhow::Result;
use serde::Serialize;
use std::collections::BTreeSet;
use std::path::Path;

const PLOTTED: usize = 1_500;

struct Listed {
    record: Record,
    address: String,
    /// An include's tags and notes, or why an undecided record is listed.
    remark: String,
}

#[derive(Serialize)]
pub struct Report {
    pub flow: Flow,
    pub measures: Option<Measures>,
    pub methods: String,
    pub agreements: Vec<Agreement>,
    pub yields: Vec<Yield>,
    /// In the records that are included or await a decision; retractions first.
    pub changes: Vec<Change>,
    #[serde(skip)]
    name: String,
    #[serde(skip)]
    criteria: String,
    #[serde(skip)]
    status: Status,
    #[serde(skip)]
    searches: Vec<SearchEntry>,
    #[serde(skip)]
    includes: Vec<Listed>,
    #[serde(skip)]
    undecided: Vec<Listed>,
    #[serde(skip)]
    voter: Option<Voter>,
    #[serde(skip)]
    votes_were_used: bool,
    #[serde(skip)]
    plane: Vec<([f32; 2], Option<bool>)>,
}

impl Report {
    pub fn new(review: &Review) -> Result<Self> {
        let ledger = &review.ledger;
        let searches = review.project.searches()?;
        let flow = Flow::new(review, ledger, &searches)?;
        let status = Status::new(review, 0)?;
        let agreements = ledger.agreements();
        let votes_were_used = review.project.rankings_used()?.values().any(|used| {
            used.voter.is_some()
                && used.voter.as_ref() == review.settings.voter.as_ref().map(|voter| &voter.model)
        });
        Ok(Self {
            methods: methods(review, &searches, &status)?,
            votes_were_used,
            changes: changes(review)?,
            measures: status.gain.measures(),
            yields: yields(review)?,
            name: files::project_name(review.project.path()),
            criteria: review.settings.criteria.clone(),
            includes: listed(review, ledger, &[Standing::Include])?,
            undecided: listed(review, ledger, &[Standing::Maybe, Standing::Conflict])?,
            voter: review.settings.voter.clone(),
            plane: Vec::new(),
            flow,
            status,
            searches,
            agreements,
        })
    }
}

pub fn write(review: &Review, config: &Config, path: &Path, existing: Existing) -> Result<Report> {
    if !path
        .extension()
        .is_some_and(|end| end.eq_ignore_ascii_case("html") || end.eq_ignore_ascii_case("htm"))
    {
        anyhow::bail!(
            "{}: the report is a web page; end the name in .html",
            path.display()
        );
    }
    files::check_target(path, existing)?;
    let report = Report {
        plane: plane(review, config)?,
        ..Report::new(review)?
    };
    files::write_text(path, existing, &page::render(&report).into_string()).map(|()| report)
}

impl std::fmt::Display for Report {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.flow
            .lines()
            .iter()
            .try_for_each(|(name, count)| writeln!(f, "{count:>7}  {name}"))?;
        if let Some(found) = self.measures {
            let [half, most] = [found.recall_at_50, found.recall_at_75].map(percent);
            writeln!(
                f,
                "\nOf what was screened: WSS@95 {:.2}, TNR@95 {:.2}, recall {half} at half and {most} at three quarters.",
                found.wss_95, found.tnr_95
            )?;
        }
        for change in &self.changes {
            writeln!(f, "\nRecord {}, {}: {change}", change.record, change.title)?;
        }
        write!(f, "\n{}", self.methods)
    }
}

fn changes(review: &Review) -> Result<Vec<Change>> {
    let mut changes = Vec::new();
    for standing in [Standing::Include, Standing::Maybe, Standing::Conflict] {
        let records: Vec<_> = review.with_standing(standing).collect();
        for batch in records.chunks(2_000) {
            review.project.read(|| {
                for &record in batch {
                    changes.extend(changes_of(&review.project, &review.groups, record)?);
                }
                anyhow::Ok(())
            })?;
        }
    }
    changes.sort_by_key(|change| !change.is_retraction());
    Ok(changes)
}

fn listed(review: &Review, ledger: &Ledger, standings: &[Standing]) -> Result<Vec<Listed>> {
    let stories: Vec<_> = review
        .records
        .iter()
        .copied()
        .filter(|&story| standings.contains(&ledger.standing(story)))
        .collect();
    let votes = review.votes()?;
    let mut all = Vec::new();
    for (&story, document) in stories.iter().zip(review.documents(&stories)?) {
        let verdicts = (ledger.standing(story) != Standing::Include)
            .then(|| ledger.verdicts(story).join(", "));
        let vote = votes
            .get(&digest(&voted_text(&document)))
            .map(|vote| format!("LLM vote (model-labelled): {}", vote.answer));
        let remarks = review.annotations.remarks(story);
        let retraction = document.record.get(Field::Retraction).into_owned();
        let remark = verdicts
            .into_iter()
            .chain(Some(retraction).filter(|text| !text.is_empty()))
            .chain(remarks.tags)
            .chain(remarks.notes)
            .chain(vote)
            .collect::<Vec<_>>()
            .join(" · ");
        all.push(Listed {
            address: crate::app::screening::card::address(&document),
            record: document.record,
            remark,
        });
    }
    all.sort_by_key(|item| std::cmp::Reverse(item.record.date));
    Ok(all)
}

/// The includes and a sample of the rest, on two principal components of their embeddings.
fn plane(review: &Review, config: &Config) -> Result<Vec<([f32; 2], Option<bool>)>> {
    let Ok(Some(model)) = Model::named(&review.settings.model, &config.cache) else {
        return Ok(Vec::new());
    };
    let ledger = &review.ledger;
    let (includes, others): (Vec<_>, Vec<_>) = review
        .records
        .iter()
        .partition(|&&story| ledger.standing(story) == Standing::Include);
    let stories: Vec<_> = [includes, others]
        .iter()
        .flat_map(|all| all.iter().copied().step_by(all.len() / PLOTTED + 1))
        .collect();
    let texts: Vec<_> = review
        .documents(&stories)?
        .iter()
        .map(Document::embedding_input)
        .collect();
    let placed = principal_plane(crate::app::ranking::embedding::cached(
        &review.project,
        &model.key,
        &texts,
    )?);
    Ok(placed
        .into_iter()
        .map(|(row, point)| (point, ledger.standing(stories[row]).label()))
        .collect())
}

fn span<T: Ord + ToString>(values: impl Iterator<Item = T> + Clone) -> Option<String> {
    let (first, last) = (values.clone().min()?.to_string(), values.max()?.to_string());
    Some(if first == last {
        first
    } else {
        format!("{first} to {last}")
    })
}

fn search_sentences(searches: &[SearchEntry]) -> Vec<String> {
    let mut sentences = Vec::new();
    for source in searches
        .iter()
        .map(|search| search.source)
        .collect::<BTreeSet<_>>()
    {
        let own = searches.iter().filter(|search| search.source == source);
        let distinct = |part: fn(&SearchEntry) -> &str| {
            own.clone()
                .map(part)
                .filter(|text| !text.is_empty())
                .collect::<BTreeSet<_>>()
        };
        let days = span(
            own.clone()
                .map(|search| local_time(search.searched_at)[..10].to_owned()),
        )
        .unwrap_or_default();
        let (queries, editions) = (
            distinct(|search| &search.query),
            Vec::from_iter(distinct(|search| &search.edition)).join(", "),
        );
        let Some(window) = span(
            own.clone()
                .filter_map(|search| search.window)
                .flat_map(|window| [window.from, window.to]),
        ) else {
            let how = if source == Source::Routed {
                "A relevance model trained on the includes chose records"
            } else {
                "Records were added"
            };
            sentences.push(format!(
                "{how} from {} ({days}): {}.",
                counted(queries.len(), "file"),
                Vec::from_iter(queries).join(", ")
            ));
            continue;
        };
        let editions = if editions.is_empty() {
            editions
        } else {
            format!(" ({editions})")
        };
        let most = own
            .clone()
            .map(|search| search.max)
            .max()
            .unwrap_or_default();
        let asked = counted(queries.len(), "query");
        sentences.push(format!("We searched {}{editions} with {asked} ({days}), for items dated {window}, taking at most {most} results for each.", source.label()));
    }
    let gaps = Gaps::of(searches);
    if !gaps.is_empty() {
        sentences.push(format!("The search is incomplete: {gaps}."));
    }
    sentences
}

fn methods(review: &Review, searches: &[SearchEntry], status: &Status) -> Result<String> {
    let counts = &status.counts;
    let mut sentences = search_sentences(searches);
    sentences.push(format!(
        "Lookout {} linked duplicates by address, headline, text overlap and citation, leaving {}.",
        env!("CARGO_PKG_VERSION"),
        counted(counts.records, "record")
    ));
    sentences.extend(screening::sentences(review)?);
    if counts.set_aside > 0 {
        sentences.push(format!(
            "{} set aside unread by automated update triage.",
            screening::were(counts.set_aside)
        ));
    }
    if counts.unscreened > 0 {
        let (recall, confidence) = (
            exact_percent(status.rule.recall),
            exact_percent(status.rule.confidence),
        );
        let met = if status.stopping.can_stop {
            "was met"
        } else {
            "has not been met"
        };
        sentences.push(format!(
            "The stopping rule, recall of at least {recall} with {confidence} confidence by a biased-urn form of the test of \
             Callaghan and Müller-Hansen (2020), {met} (p = {:.3}); {} never screened.",
            status.stopping.p_value,
            screening::were(counts.unscreened)
        ));
    }
    sentences.push(format!(
        "The result is {}.",
        counted(counts.included, "included record")
    ));
    Ok(sentences.join(" "))
}
