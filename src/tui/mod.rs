//! The screens. Keys and workers' replies change the state in `update`; `views` only draw it.

mod dialogs;
mod event_loop;
mod form;
mod guard;
mod keymap;
mod listing;
mod screening;
mod session;
mod state;
mod terminal;
mod theme;
mod update;
mod views;
mod workers;

pub use event_loop::{open_demo, open_project, open_start};
