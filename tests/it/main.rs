//! The real binary, real SQLite, the real model and real HTTP on loopback. One crate, so that it links once.

mod support;

mod crashes;
mod desk;
mod export;
mod extract;
mod faults;
mod import;
mod living;
mod properties;
mod ranking;
mod scrape;
mod screens;
mod search;
mod terminal;
mod votes;
