//! The one table of keys. Dispatch, the footer, the help and the menu are all read from it.

use anyhow::{Context, Result, bail};
use crossterm::event::{KeyCode, KeyEvent, KeyModifiers};
use std::collections::BTreeMap;
use strum::IntoStaticStr;

#[derive(Clone, Copy, Debug, PartialEq, Eq, IntoStaticStr)]
#[strum(serialize_all = "kebab-case")]
pub enum Action {
    Include,
    Exclude,
    Maybe,
    Reason,
    Skip,
    Clear,
    Undo,
    Redo,
    Note,
    Tags,
    NextMatch,
    Why,
    CopyAddress,
    PasteText,
    MoreLikeThis,
    Copies,
    LastRecord,
    Maybes,
    Same,
    Different,
    Open,
    Filter,
    Sort,
    Mark,
    MarkAll,
    Down,
    Up,
    PageDown,
    PageUp,
    Top,
    Bottom,
    Search,
    Records,
    Progress,
    History,
    Criteria,
    AddQueries,
    Export,
    Update,
    RankTowardsTag,
    Queries,
    Runs,
    Duplicates,
    Linked,
    Conflicts,
    Import,
    Report,
    Settings,
    FetchAll,
    RetryFailed,
    Vote,
    Triage,
    Restore,
    Enrich,
    Simulate,
    Backup,
    StopJobs,
    NewScan,
    ImportNew,
    OpenProject,
    Overview,
    Route,
    UpdateAll,
    Demo,
    Menu,
    Help,
    Back,
    Quit,
    Repaint,
    Suspend,
    Save,
    Cancel,
    NextField,
    PreviousField,
}

/// A set of screens.
pub type Places = u16;
pub const QUEUE: Places = 1;
pub const PICKED: Places = 1 << 1;
pub const RECORDS: Places = 1 << 2;
/// Lists whose rows are decisions.
pub const DECIDED: Places = 1 << 3;
pub const TABLE: Places = 1 << 4;
pub const PAIRS: Places = 1 << 5;
pub const PROGRESS: Places = 1 << 6;
pub const START: Places = 1 << 7;
pub const OVERVIEW: Places = 1 << 8;
pub const PAGE: Places = 1 << 9;
pub const FORM: Places = 1 << 10;
pub const MENU: Places = 1 << 11;
const CARD: Places = QUEUE | PICKED;
const STORY: Places = CARD | RECORDS | DECIDED;
const PROJECT: Places = STORY | TABLE | PAIRS | PROGRESS | MENU;
const LISTS: Places = RECORDS | DECIDED | TABLE | START | OVERVIEW | MENU;
const BROWSING: Places = PROJECT | START | OVERVIEW | PAGE;

/// An action, its keys, where it works, where the footer shows it and as what, and what the help says.
struct Row(Action, &'static str, Places, Places, &'static str, &'static str);

/// `[`, `O` and `A` to `D` stay unbound: a slow link splits arrow keys into them.
#[rustfmt::skip]
const TABLE_OF_KEYS: &[Row] = {
    use Action::*;
    &[
        Row(Include, "i", STORY, STORY, "include", "Include"),
        Row(Exclude, "e", STORY, STORY, "exclude", "Exclude"),
        Row(Maybe, "m", STORY, CARD | DECIDED, "maybe", "Maybe"),
        Row(Reason, "1 2 3 4 5 6 7 8 9", STORY, 0, "", "Exclude with that reason"),
        Row(Skip, "s", QUEUE, QUEUE, "skip", "Skip for now"),
        Row(Clear, "r", STORY & !QUEUE, PICKED, "clear", "Clear the decision"),
        Row(Same, "d", PAIRS, PAIRS, "duplicates", "These are duplicates: link them"),
        Row(Different, "s", PAIRS, PAIRS, "separate", "These are different: keep them apart"),
        Row(Open, "enter", LISTS | PAGE | PROGRESS | QUEUE, LISTS, "open", "Open, or go on"),
        Row(Undo, "u", STORY | PAIRS, CARD | DECIDED | PAIRS, "undo", "Undo the last thing that you did"),
        Row(Redo, "ctrl-r", STORY | PAIRS, 0, "", "Redo"),
        Row(Note, "n", STORY, CARD, "note", "Write a note"),
        Row(Search, "/", PROJECT, RECORDS | DECIDED, "search", "Search"),
        Row(Filter, "f", RECORDS, RECORDS, "filter", "Filter"),
        Row(Sort, "o", RECORDS, RECORDS, "order", "Change the order"),
        Row(Mark, "v", RECORDS, RECORDS, "mark", "Mark, to decide or tag several at once"),
        Row(MarkAll, "V", RECORDS, 0, "", "Mark all that are listed, or none"),
        Row(Tags, "t", STORY, CARD, "tags", "Edit tags"),
        Row(NextMatch, "f tab", CARD, 0, "", "Jump to the next highlighted term"),
        Row(Why, "w", CARD, CARD, "why", "Show why this record came up"),
        Row(CopyAddress, "y", CARD, 0, "", "Show and copy the address"),
        Row(PasteText, "P", CARD, 0, "", "Paste in the article's text"),
        Row(MoreLikeThis, "L", STORY, 0, "", "List more like this one"),
        Row(Copies, "d", STORY, 0, "", "Compare this story's copies"),
        Row(LastRecord, "v", QUEUE, 0, "", "View the record just decided, with its vote"),
        Row(Maybes, "M", QUEUE, 0, "", "Switch between the queue and the maybes"),
        Row(Records, "l", PROJECT, QUEUE | PROGRESS, "list", "List the records"),
        Row(Progress, "p", PROJECT, QUEUE, "progress", "Progress, recall and background work"),
        Row(History, "h", PROJECT, 0, "", "History of decisions"),
        Row(Criteria, "c", PROJECT, 0, "", "Criteria, highlighted terms and reasons"),
        Row(AddQueries, "a", PROJECT, TABLE | PROGRESS, "add queries", "Add queries"),
        Row(Export, "x", PROJECT, PROGRESS | RECORDS, "export", "Export"),
        Row(Update, "U", PROJECT, PROGRESS, "update", "Update: run the saved searches again"),
        Row(RankTowardsTag, "T", PROJECT, 0, "", "Rank towards a tag"),
        Row(Queries, "Y", PROJECT, 0, "", "Each query's yield, and new terms"),
        Row(Runs, "H", PROJECT, 0, "", "Searches and imports (take one back)"),
        Row(Duplicates, "=", PROJECT, 0, "", "Doubtful duplicates"),
        Row(Linked, "+", PROJECT, 0, "", "Linked duplicates"),
        Row(Conflicts, "K", PROJECT, 0, "", "Conflicts and agreement"),
        Row(Import, "I", PROJECT, 0, "", "Import a file"),
        Row(Report, "R", PROJECT, 0, "", "Report"),
        Row(Settings, "S", PROJECT, 0, "", "Settings: ranker, model, stopping, blind"),
        Row(FetchAll, "F", PROJECT, 0, "", "Fetch every article's text"),
        Row(RetryFailed, "", PROJECT, 0, "", "Retry failed pages and the model"),
        Row(Vote, "W", PROJECT, 0, "", "LLM votes"),
        Row(Triage, "Z", PROJECT, 0, "", "Triage: which records need reading"),
        Row(Restore, "", PROJECT, 0, "", "Restore what was set aside"),
        Row(Enrich, "", PROJECT, 0, "", "Fill in records from OpenAlex"),
        Row(Simulate, "", PROJECT, 0, "", "Simulate a ranker on these decisions"),
        Row(Backup, "", PROJECT, 0, "", "Back up the project"),
        Row(StopJobs, "", PROJECT | OVERVIEW, 0, "", "Stop the running jobs"),
        Row(NewScan, "n", START, START, "new scan", "New scan of the news"),
        Row(ImportNew, "i", START, START, "import", "Import a file into a new project"),
        Row(OpenProject, "o", START, 0, "", "Open a project or a folder of projects"),
        Row(Overview, "a", START, 0, "", "All projects in this folder, and what is new"),
        Row(Demo, "d", START, START, "demo", "Demo: a fictional scan, with no network"),
        Row(Route, "r", OVERVIEW, OVERVIEW, "route new records", "Offer new records to these projects"),
        Row(UpdateAll, "U", OVERVIEW, OVERVIEW, "update all", "Update these projects"),
        Row(Down, "j down", BROWSING, 0, "", "Down"),
        Row(Up, "k up", BROWSING, 0, "", "Up"),
        Row(PageDown, "space pagedown", BROWSING, 0, "", "A page down"),
        Row(PageUp, "b pageup", BROWSING, 0, "", "A page up"),
        Row(Top, "g home", BROWSING, 0, "", "To the top"),
        Row(Bottom, "G end", BROWSING, 0, "", "To the end"),
        Row(Save, "ctrl-s", FORM, FORM, "done", "Finish the form (so does Enter, on a single line)"),
        Row(NextField, "tab", FORM, FORM, "next", "Complete a path, or go to the next field"),
        Row(PreviousField, "backtab", FORM, 0, "", "Go to the previous field"),
        Row(Cancel, "esc", BROWSING | FORM, FORM, "cancel", "Close this screen"),
        Row(Menu, ":", PROJECT & !MENU, PROJECT, "menu", "Menu of everything else"),
        Row(Help, "?", BROWSING, BROWSING & !PAGE, "help", "Help"),
        Row(Back, "q", BROWSING, BROWSING & !QUEUE, "back", "Back, or quit"),
        Row(Quit, "ctrl-c", BROWSING | FORM, 0, "", "Quit"),
        Row(Repaint, "ctrl-l", BROWSING | FORM, 0, "", "Redraw the screen"),
        Row(Suspend, "ctrl-z", BROWSING | FORM, 0, "", "Suspend"),
    ]
};

const NAMED_KEYS: [(&str, KeyCode); 15] = [
    ("enter", KeyCode::Enter),
    ("esc", KeyCode::Esc),
    ("tab", KeyCode::Tab),
    ("backtab", KeyCode::BackTab),
    ("space", KeyCode::Char(' ')),
    ("up", KeyCode::Up),
    ("down", KeyCode::Down),
    ("left", KeyCode::Left),
    ("right", KeyCode::Right),
    ("pageup", KeyCode::PageUp),
    ("pagedown", KeyCode::PageDown),
    ("home", KeyCode::Home),
    ("end", KeyCode::End),
    ("backspace", KeyCode::Backspace),
    ("delete", KeyCode::Delete),
];

fn key_named(name: &str) -> Option<(KeyCode, KeyModifiers)> {
    let (rest, modifiers) =
        name.strip_prefix("ctrl-").map_or((name, KeyModifiers::NONE), |rest| (rest, KeyModifiers::CONTROL));
    let named = NAMED_KEYS.iter().find(|(known, _)| known.eq_ignore_ascii_case(rest)).map(|&(_, code)| code);
    let function = || rest.strip_prefix(['f', 'F'])?.parse().ok().map(KeyCode::F);
    named.or_else(|| rest.parse().ok().map(KeyCode::Char)).or_else(function).map(|code| (code, modifiers))
}

pub struct Binding {
    pub action: Action,
    pub keys: Vec<String>,
    pub help: &'static str,
    row: &'static Row,
}

impl Binding {
    pub fn works_only_at(&self, place: Places) -> bool {
        self.row.2 == place
    }

    pub fn key_label(&self) -> String {
        match (self.action, self.keys.as_slice()) {
            (Action::Reason, [first, .., last]) => format!("{first}-{last}"),
            (_, keys) => keys.join(" "),
        }
    }
}

pub struct Keymap(Vec<Binding>);

impl Keymap {
    /// `chosen` gives an action's name its keys, in place of its usual ones.
    pub fn new(mut chosen: BTreeMap<String, String>) -> Result<Self> {
        let bind = |row: &'static Row| {
            let keys = chosen.remove(<&str>::from(row.0)).unwrap_or_else(|| row.1.to_owned());
            Binding {
                action: row.0,
                keys: keys.split_whitespace().map(str::to_owned).collect(),
                help: row.5,
                row,
            }
        };
        let bindings: Vec<_> = TABLE_OF_KEYS.iter().map(bind).collect();
        if let Some(name) = chosen.keys().next() {
            bail!("there is no action \"{name}\"; the help screen (?) shows the actions' names");
        }
        for (at, binding) in bindings.iter().enumerate() {
            for name in &binding.keys {
                let key = key_named(name).with_context(|| {
                    format!("\"{name}\" is not a key; write a character, ctrl-x, f5 or a name such as enter")
                })?;
                let clashes = |other: &&Binding| {
                    other.row.2 & binding.row.2 != 0
                        && other.keys.iter().any(|name| key_named(name) == Some(key))
                };
                if let Some(other) = bindings[..at].iter().find(clashes) {
                    bail!(
                        "\"{name}\" is the key of both {} and {}; give one of them another",
                        <&str>::from(other.action),
                        <&str>::from(binding.action)
                    );
                }
            }
        }
        Ok(Self(bindings))
    }

    pub fn at(&self, place: Places) -> impl Iterator<Item = &Binding> {
        self.0.iter().filter(move |binding| binding.row.2 & place != 0)
    }

    /// The action, and which of its keys this is.
    pub fn action(&self, place: Places, key: KeyEvent) -> Option<(Action, usize)> {
        let pressed = Some((key.code, key.modifiers - KeyModifiers::SHIFT));
        self.at(place).find_map(|binding| {
            Some((binding.action, binding.keys.iter().position(|name| key_named(name) == pressed)?))
        })
    }

    pub fn keys(&self, action: Action) -> &[String] {
        self.0.iter().find(|binding| binding.action == action).map_or(&[], |binding| &binding.keys)
    }

    /// How to get at an action, for a hint.
    pub fn key(&self, action: Action) -> &str {
        self.keys(action).first().map_or("the menu", String::as_str)
    }

    pub fn footer(&self, place: Places) -> Vec<(&str, &'static str)> {
        let shown = self.at(place).filter(|binding| binding.row.3 & place != 0);
        shown.filter_map(|binding| Some((binding.keys.first()?.as_str(), binding.row.4))).collect()
    }

    /// What can be done from any screen of a project.
    pub fn menu(&self) -> impl Iterator<Item = &Binding> {
        self.0.iter().filter(|binding| binding.row.2 & !OVERVIEW == PROJECT)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn keymap(action: &str, keys: &str) -> Result<Keymap> {
        Keymap::new(BTreeMap::from([(action.to_owned(), keys.to_owned())]))
    }

    #[test]
    fn a_rebound_key_replaces_the_usual_one() {
        let keymap = keymap("include", "right ctrl-y").unwrap();
        assert_eq!(keymap.action(QUEUE, KeyCode::Right.into()), Some((Action::Include, 0)));
        assert_eq!(keymap.action(QUEUE, KeyCode::Char('i').into()), None);
        assert_eq!(keymap.footer(QUEUE)[0], ("right", "include"));
    }

    #[test]
    fn clashes_and_unknown_names_are_refused() {
        assert!(keymap("include", "e").is_err_and(|error| error.to_string().contains("include and exclude")));
        assert!(keymap("inclde", "z").is_err() && keymap("include", "zz").is_err());
    }

    #[test]
    fn the_pieces_of_a_split_arrow_key_do_nothing() {
        let keymap = Keymap::new(BTreeMap::new()).unwrap();
        assert!("[OABCD".chars().all(|piece| keymap.action(BROWSING, KeyCode::Char(piece).into()).is_none()));
    }
}
