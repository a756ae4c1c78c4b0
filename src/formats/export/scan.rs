//! What an export says of a record's place in the scan. An import leaves it out, since that is each project's own.

/// The technologies that it is attached to, the day on which it was added, and the round of that day.
pub const SCAN_COLUMNS: [&str; 3] = ["technologies", "date_added", "round"];

/// The columns of the table of technologies that are not fields.
pub mod technology_column {
    pub const NAME: &str = "name";
    pub const OTHER_NAMES: &str = "other_names";
    pub const RECORDS: &str = "records";
    pub const FLAGS: &str = "flags";
    pub const STAMP: &str = "stamp";
    pub const ID: &str = "id";
}

/// A row for each technology and record.
pub const EVIDENCE_COLUMNS: [&str; 10] = [
    "technology",
    "key",
    "date",
    "type",
    "title",
    "journal",
    "url",
    "source_of",
    "status",
    "standing",
];
