//! The search record that PRISMA-S asks for, and each query's yield.

use crate::app::output::yields::Yield;
use crate::app::project::wording::local_time;
use crate::domain::search::SearchEntry;
use crate::formats::document::{Block, Cell, Column, Orientation, Row, Section, Table, Text};

pub(super) fn section(searches: &[SearchEntry], yields: &[Yield]) -> Section {
    let mut blocks = vec![Block::Table(search_table(searches))];
    if !yields.is_empty() {
        blocks.push(Block::Subheading("Yield of each query".to_owned()));
        blocks.push(Block::Table(yield_table(yields)));
    }
    Section {
        orientation: Orientation::Landscape,
        ..Section::new("Search record (PRISMA-S)", blocks)
    }
}

fn search_table(searches: &[SearchEntry]) -> Table {
    let columns = vec![
        Column::text("Date", 14),
        Column::text("Source", 18),
        Column::text("Query as run", 42),
        Column::text("Limits", 16),
        Column::number("Results"),
        Column::number("Retrieved"),
        Column::number("New"),
        Column::text("Outcome", 13),
    ];
    let mut rows = Vec::new();
    for search in searches {
        let query = if search.sent.is_empty() {
            &search.query
        } else {
            &search.sent
        };
        let limits = match search.window {
            Some(window) => format!("{} to {}, at most {}", window.from, window.to, search.max),
            None => String::new(),
        };
        rows.push(Row::new(vec![
            Cell::new(local_time(search.searched_at)),
            Cell::new(format!("{} {}", search.source.label(), search.edition)),
            Cell::new(query.as_str()).and(Text::new().quiet(&search.note)),
            Cell::new(limits),
            Cell::count(search.results),
            Cell::count(search.retrieved),
            Cell::count(search.new_unique),
            Cell::new(search.outcome_label().to_string()),
        ]));
    }
    Table { columns, rows }
}

fn yield_table(yields: &[Yield]) -> Table {
    let counts = [
        "Hits",
        "Unique records",
        "Found only by it",
        "Includes",
        "Includes found only by it",
    ];
    let mut columns = vec![Column::text("Query", 45)];
    columns.extend(counts.map(Column::number));
    let mut rows = Vec::new();
    for found in yields {
        let mut cells = vec![Cell::new(found.query.as_str())];
        cells.extend(
            [
                found.hits,
                found.unique,
                found.only_this,
                found.includes,
                found.includes_only_this,
            ]
            .map(Cell::count),
        );
        rows.push(Row::new(cells));
    }
    Table { columns, rows }
}
