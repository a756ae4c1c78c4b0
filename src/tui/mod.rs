//! The screens. Imports point down this list; see `docs/architecture.md`.

mod shell;

mod screens;

mod context;

mod widgets;
mod workers;

mod keys;
mod theme;

pub use shell::{open_demo, open_project, open_start};
