//! The lines of a file that did not become part of a record.

use super::listed;
use serde::Serialize;
use strum::{Display, EnumIter, IntoEnumIterator};

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Skipped {
    /// In a workbook, the sheet whose rows these are.
    pub sheet: Option<String>,
    pub first_line: usize,
    pub last_line: usize,
    pub reason: SkipReason,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Display, EnumIter, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum SkipReason {
    #[strum(to_string = "for having no title, text, author or address")]
    NothingToScreen,
    #[strum(to_string = "as text outside any record")]
    OutsideRecords,
    #[strum(to_string = "for standing above a header")]
    AboveHeader,
    #[strum(to_string = "for repeating the header")]
    RepeatedHeader,
    #[strum(to_string = "as the last line of a table, such as a total")]
    Footer,
    /// Web of Science's first and last lines, which every such file has. They need no warning.
    #[strum(to_string = "for only opening or ending the file")]
    Framing,
    #[strum(to_string = "as a comment")]
    Comment,
    #[strum(to_string = "for being on a sheet with no table of records")]
    OtherSheet,
    #[strum(to_string = "for being on a hidden sheet")]
    HiddenSheet,
    /// The evidence and the searches in a workbook that Lookout wrote. They need no warning.
    #[strum(to_string = "for being written only to be read")]
    OwnSheet,
}

impl Skipped {
    fn place(&self) -> String {
        let unit = if self.sheet.is_some() { "row" } else { "line" };
        let mut place = if self.first_line == self.last_line {
            format!("{unit} {}", self.first_line)
        } else {
            format!("{unit}s {}-{}", self.first_line, self.last_line)
        };
        if let Some(sheet) = &self.sheet {
            place.push_str(&format!(" of \"{sheet}\""));
        }
        place
    }
}

/// One sentence for each reason.
pub(super) fn warnings(skipped: &[Skipped]) -> Vec<String> {
    let mut warnings = Vec::new();
    let unremarkable = [SkipReason::Framing, SkipReason::OwnSheet];
    for reason in SkipReason::iter().filter(|reason| !unremarkable.contains(reason)) {
        let places: Vec<String> = skipped
            .iter()
            .filter(|skipped| skipped.reason == reason)
            .map(Skipped::place)
            .collect();
        if !places.is_empty() {
            warnings.push(format!("skipped {reason}: {}", listed(&places)));
        }
    }
    warnings
}
