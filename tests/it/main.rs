//! The real binary, real SQLite, the real model and real HTTP on loopback. One crate, so that it links once.

mod suggestions;
mod support;

mod accounting;
mod advice;
mod crashes;
mod decisions;
mod drafts;
mod duplicates;
mod event_outputs;
mod event_stopping;
mod events;
mod export;
mod extract;
mod facts;
mod faults;
mod grouping;
mod housekeeping;
mod import;
mod keys;
mod layout;
mod living;
mod navigation;
mod properties;
mod ranking;
mod reimport;
mod report;
mod rounds;
mod scrape;
mod screening;
mod screens;
mod search;
mod sheets;
mod technologies;
mod terminal;
mod votes;
