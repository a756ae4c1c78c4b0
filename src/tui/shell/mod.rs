//! What surrounds the screens: the event loop, the terminal, the header and footer, the palette and the help.

mod chrome;
mod event_loop;
mod guard;
mod help;
mod input;
mod palette;
mod registry;
mod stack;
mod terminal;

pub use event_loop::{open_demo, open_project, open_start};
