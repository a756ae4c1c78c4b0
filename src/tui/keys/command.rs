//! One definition of each command gives its key, its help, its place in the palette and its name in `config.toml`.

use strum::Display;

/// The tasks by which the palette and the help group commands, in the order of the job.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Display)]
pub enum Group {
    #[strum(to_string = "This screen")]
    Here,
    Collect,
    Screen,
    Review,
    Technologies,
    Rank,
    #[strum(to_string = "Keep up to date")]
    Update,
    Finish,
    Project,
    #[strum(to_string = "Move about")]
    Move,
}

/// How a command is kept from being run by a held key, type-ahead or a paste.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Guarded {
    No,
    /// It applies to what is on the screen, which must have been there long enough to be seen.
    Verdict,
    /// It must not repeat while its key is held.
    Reversal,
    /// It must not come in a paste.
    Confirmation,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Command {
    /// As `config.toml` names it. Commands of one name share their keys.
    pub name: &'static str,
    /// The usual keys, with spaces between them.
    /// `[`, `O` and `A` to `D` stay free, since a slow link splits arrow keys into them.
    pub keys: &'static str,
    pub help: &'static str,
    /// What the footer calls it; empty keeps it out of the footer.
    pub label: &'static str,
    pub group: Group,
    pub guarded: Guarded,
}

impl Command {
    pub const fn new(name: &'static str, keys: &'static str, help: &'static str) -> Self {
        Self {
            name,
            keys,
            help,
            label: "",
            group: Group::Here,
            guarded: Guarded::No,
        }
    }

    pub const fn in_footer(self, label: &'static str) -> Self {
        Self { label, ..self }
    }

    pub const fn in_group(self, group: Group) -> Self {
        Self { group, ..self }
    }

    pub const fn guarded(self, guarded: Guarded) -> Self {
        Self { guarded, ..self }
    }
}

/// A command, and which of its keys was pressed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Press {
    pub command: Command,
    pub key_index: usize,
}

impl From<Command> for Press {
    fn from(command: Command) -> Self {
        Self {
            command,
            key_index: 0,
        }
    }
}
