//! Commands, and the keys that run them.

mod command;
pub mod common;
mod keymap;

pub use command::{Command, Group, Guarded, Press};
pub use keymap::Keymap;
