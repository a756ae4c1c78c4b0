//! The screens, one to a file. To add one, write its file and name it below.

pub mod parts;

use super::context::Entry;

/// Declares each module, and lists its `ENTRY`.
macro_rules! screens {
    ($($module:ident,)*) => {
        $(pub mod $module;)*
        pub const ENTRIES: &[Entry] = &[$($module::ENTRY),*];
    };
}

// Tabs, views and the palette follow this order.
screens! {
    searches,
    yields,
    scan,
    import,
    fetching,
    queue,
    record,
    undo,
    criteria,
    records,
    tags,
    duplicates,
    conflicts,
    history,
    progress,
    ranking,
    votes,
    update,
    triage,
    report,
    export,
    settings,
    start,
    projects,
}
