//! The report as one HTML page. The template escapes every value, and the page forbids scripts besides.

use super::Report;
use super::lists::Listed;
use crate::app::output::yields::Yield;
use crate::app::project::versions::FactChange;
use crate::app::project::wording::{local_day, local_time, percent};
use crate::app::screening::card::source_line;
use crate::domain::record::Record;
use crate::domain::search::SearchEntry;
use crate::formats::chart::scatter_svg;
use maud::{DOCTYPE, Markup, PreEscaped, html};
use std::collections::BTreeMap;

const OUTLETS_SHOWN: usize = 12;
const MOST_MONTHS: usize = 24;
const FEWEST_POINTS_PLOTTED: usize = 3;

pub(super) fn render(report: &Report) -> Markup {
    let counts = &report.flow.counts;
    html! {
        (DOCTYPE)
        html lang="en" {
            head {
                meta charset="utf-8";
                meta name="viewport" content="width=device-width, initial-scale=1";
                meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'";
                title { (report.name) ": scan report" }
                style { (PreEscaped(include_str!("style.css"))) }
            }
            body {
                h1 { (report.name) }
                p.quiet { "Scan report of " (local_time(jiff::Timestamp::now())) ", by Lookout " (env!("CARGO_PKG_VERSION")) }
                p { b { (counts.included) " included" } " of " (counts.screened()) " screened, from " (counts.records) " unique records." }
                @if !report.criteria.is_empty() { p { b { "Criteria. " } (report.criteria) } }
                @if !report.changes.is_empty() { section { h2 { "Changed since they were found" } (changes(&report.changes)) } }
                section { h2 { "Methods" } p { (report.methods) } }
                section { h2 { "Flow of records (PRISMA 2020)" } (report.flow.diagram()) }
                section { h2 { "Screening" } (screening(report)) }
                @if report.plane.len() >= FEWEST_POINTS_PLOTTED { section {
                    h2 { "Records on two principal components" }
                    (scatter_svg(&report.plane))
                    p.quiet { "Of their embeddings. Dots are includes, crosses excludes and rings the rest. A large project is sampled." }
                } }
                @if let Some(voter) = &report.voter { section {
                    h2 { "LLM votes (model-labelled)" }
                    p {
                        "The votes of " (voter.model)
                        @if report.votes_were_used { " moved the queue and" }
                        " decided no record. Its prompt:"
                    }
                    blockquote { (voter.instructions) }
                } }
                h2 { "Search record (PRISMA-S)" }
                (search_record(&report.searches))
                @if !report.yields.is_empty() {
                    h2 { "Yield of each query" }
                    (yields(&report.yields))
                }
                @if !report.includes.is_empty() { section.pair {
                    div { h2 { "Includes over time" } (bars(by_period(&report.includes))) }
                    div { h2 { "Includes by outlet" } (bars(by_outlet(&report.includes))) }
                } }
                h2 { "Included records" }
                (records(&report.includes))
                @if !report.undecided.is_empty() { h2 { "Awaiting a decision" } (records(&report.undecided)) }
            }
        }
    }
}

fn changes(changes: &[FactChange]) -> Markup {
    html! { table {
        thead { tr { th { "Seen" } th { "Change" } th { "Record" } } }
        @for change in changes { tr {
            td.keep { (local_day(change.seen)) }
            td { @if change.is_retraction() { b { (change) } } @else { (change) } }
            td.wide dir="auto" { (change.title) }
        } }
    } }
}

fn screening(report: &Report) -> Markup {
    let status = &report.status;
    html! {
        @if let Some(found) = report.measures {
            (status.chart().to_svg())
            table.narrow {
                caption { "Within the " (status.gain.total) " " (status.counts.unit()) "s screened one by one, in the order of reading" }
                tr { th { "WSS@95" } td { (format!("{:.2}", found.wss_95)) } }
                tr { th { "TNR@95" } td { (format!("{:.2}", found.tnr_95)) } }
                tr { th { "Recall at 50% of what was screened" } td { (percent(found.recall_at_50)) } }
                tr { th { "Recall at 75% of what was screened" } td { (percent(found.recall_at_75)) } }
            }
        } @else {
            p { "A gain curve needs at least one include and one exclude that were screened in this project." }
        }
        p {
            b { "Stopping. " } (status.recall_line()) " " (status.advice())
            @if status.counts.unscreened > 0 {
                " The last " (status.gain.total - status.gain.found_at.last().unwrap_or(&0)) " " (status.counts.unit()) "s read held no include; p = "
                (format!("{:.3}", status.stopping.p_value)) "."
            }
        }
        @for agreement in &report.agreements { p { b { "Agreement. " } (agreement) "." } }
    }
}

fn search_record(searches: &[SearchEntry]) -> Markup {
    html! { table {
        thead { tr { @for name in ["Date", "Source", "Query as run", "Limits", "Results", "Retrieved", "New", "Outcome"] { th { (name) } } } }
        @for search in searches { tr {
            td.keep { (local_time(search.searched_at)) }
            td { (search.source.label()) " " (search.edition) }
            td.wide {
                code { @if search.sent.is_empty() { (search.query) } @else { (search.sent) } }
                @if !search.note.is_empty() { div.quiet { (search.note) } }
            }
            td { @if let Some(window) = search.window { span.keep { (window.from) } " to " span.keep { (window.to) } ", at most " (search.max) } }
            td { (search.results) } td { (search.retrieved) } td { (search.new_unique) } td.keep { (search.outcome_label()) }
        } }
    } }
}

fn yields(yields: &[Yield]) -> Markup {
    let headings = [
        "Hits",
        "Unique records",
        "Found only by it",
        "Includes",
        "Includes found only by it",
        "Query",
    ];
    html! { table {
        thead { tr { @for heading in headings { th { (heading) } } } }
        @for row in yields { tr {
            td { (row.hits) }
            td { (row.unique) }
            td { (row.only_this) }
            td { (row.includes) }
            td { (row.includes_only_this) }
            td { (row.query) }
        } }
    } }
}

struct Bar {
    name: String,
    count: usize,
}

/// A bar for each name that `name_of` gives, in alphabetical order.
fn count_by(includes: &[Listed], name_of: impl Fn(&Record) -> String) -> Vec<Bar> {
    let mut counts = BTreeMap::new();
    for include in includes {
        for report in std::iter::once(include).chain(&include.others) {
            *counts.entry(name_of(&report.record)).or_default() += 1;
        }
    }
    counts
        .into_iter()
        .map(|(name, count)| Bar { name, count })
        .collect()
}

/// By month where that fits, and otherwise by year.
fn by_period(includes: &[Listed]) -> Vec<Bar> {
    let start_of_date = |record: &Record, length: usize| match record.date {
        Some(date) => date.to_string().chars().take(length).collect(),
        None => "Undated".to_owned(),
    };
    let months = count_by(includes, |record| start_of_date(record, "YYYY-MM".len()));
    if months.len() <= MOST_MONTHS {
        return months;
    }
    count_by(includes, |record| start_of_date(record, "YYYY".len()))
}

fn by_outlet(includes: &[Listed]) -> Vec<Bar> {
    let mut outlets = count_by(includes, |record| match record.outlet.as_str() {
        "" => "Not given".to_owned(),
        outlet => outlet.to_owned(),
    });
    outlets.sort_by_key(|bar| std::cmp::Reverse(bar.count));
    if outlets.len() > OUTLETS_SHOWN {
        let count = outlets.drain(OUTLETS_SHOWN..).map(|bar| bar.count).sum();
        outlets.push(Bar {
            name: "All others".to_owned(),
            count,
        });
    }
    outlets
}

fn bars(bars: Vec<Bar>) -> Markup {
    let longest = bars.iter().map(|bar| bar.count).max().unwrap_or(1);
    html! { table.bars {
        @for bar in bars { tr {
            th { (bar.name) }
            td { (bar.count) }
            td.wide { div.bar style={ "width:" (100 * bar.count / longest) "%" } {} }
        } }
    } }
}

fn records(items: &[Listed]) -> Markup {
    html! {
        @if items.is_empty() { p { "None yet." } }
        ol { @for item in items { li {
            b dir="auto" { (item.record.heading()) }
            div { (source_line(&item.record)) }
            div.quiet { (linked(&item.address, &item.address)) }
            @if !item.remark.is_empty() { div.quiet { (item.remark) } }
            @if !item.about_event.is_empty() { div { (item.about_event) } }
            @if !item.others.is_empty() { ul.quiet { @for other in &item.others { li dir="auto" {
                (linked(other.record.heading(), &other.address)) " · " (source_line(&other.record))
                @if !other.remark.is_empty() { " · " (other.remark) }
            } } } }
        } } }
    }
}

/// Only a web address becomes a link.
fn linked(text: &str, address: &str) -> Markup {
    let is_web = address.starts_with("https://") || address.starts_with("http://");
    html! { @if is_web { a href=(address) rel="noreferrer" { (text) } } @else { (text) } }
}
