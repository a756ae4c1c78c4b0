//! Naming a file to write.

use crate::app::project::files::{self, Existing};
use crate::tui::context::Context;
use anyhow::{Result, bail};
use std::path::{Path, PathBuf};

/// A name beside the project's, or in the working folder for the demo.
pub fn suggested_name(ending: &str, cx: &Context) -> String {
    match cx.project_path() {
        Some(path) if cx.is_demo() => format!("{}{ending}", files::project_name(path)),
        Some(path) => format!("{}{ending}", files::without_project_ending(path).display()),
        None => String::new(),
    }
}

/// Lets a file be replaced only when its form is finished a second time with the same name.
#[derive(Default)]
pub struct OverwriteCheck {
    warned_of: PathBuf,
}

impl OverwriteCheck {
    pub fn check(&mut self, path: &Path) -> Result<Existing> {
        if !path.exists() {
            return Ok(Existing::Keep);
        } else if self.warned_of == path {
            return Ok(Existing::Overwrite);
        }
        self.warned_of = path.to_owned();
        bail!(
            "{} exists. Finish the form again to overwrite it, or change the name.",
            path.display()
        )
    }
}
