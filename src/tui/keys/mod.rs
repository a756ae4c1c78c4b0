//! Commands, and the keys that run them.

mod command;
pub mod common;
mod keymap;

pub use command::{Command, Group, Guarded, Press};
pub use keymap::Keymap;

/// Nobody reads a record, or presses a key twice on purpose, faster than this.
pub const READING_TIME: std::time::Duration = std::time::Duration::from_millis(150);
