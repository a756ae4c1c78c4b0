//! The commands and tabs that the screens' entries add up to.

use crate::tui::context::{Opener, Scope, TabPlace};
use crate::tui::keys::common::{BACK, CANCEL, HELP, PALETTE, QUIT, REPAINT, SUSPEND};
use crate::tui::keys::{Command, Group};
use crate::tui::screens::{self, parts::form_screen};

pub const NEXT_TAB: Command = Command::new("next-tab", "tab", "The next tab").in_group(Group::Move);
pub const PREVIOUS_TAB: Command =
    Command::new("previous-tab", "backtab", "The previous tab").in_group(Group::Move);
pub const NEXT_VIEW: Command =
    Command::new("next-view", "right", "The next view of this tab").in_group(Group::Move);
pub const PREVIOUS_VIEW: Command =
    Command::new("previous-view", "left", "The previous view of this tab").in_group(Group::Move);

/// These work even while text is being typed.
pub const ALWAYS: &[Command] = &[QUIT, REPAINT, SUSPEND];

pub fn openers(scope: Scope) -> impl Iterator<Item = &'static Opener> {
    screens::ENTRIES
        .iter()
        .flat_map(|entry| entry.openers)
        .filter(move |opener| opener.scope == scope)
}

/// The commands that work on every screen of a scope, unless text is being typed.
pub fn shared_commands(scope: Scope) -> Vec<Command> {
    let mut commands: Vec<_> = openers(scope).map(|opener| opener.command).collect();
    if scope == Scope::Project {
        commands.extend([NEXT_TAB, PREVIOUS_TAB, NEXT_VIEW, PREVIOUS_VIEW]);
    }
    commands.extend([PALETTE, HELP, BACK, CANCEL]);
    commands.extend(ALWAYS);
    commands
}

/// Each set of commands that can work at one time.
pub fn command_sets() -> Vec<Vec<Command>> {
    let mut sets = vec![[form_screen::COMMANDS, ALWAYS].concat()];
    for entry in screens::ENTRIES {
        let scope = entry
            .openers
            .first()
            .map_or(Scope::Project, |opener| opener.scope);
        sets.push([entry.commands.concat(), shared_commands(scope)].concat());
    }
    sets
}

pub struct Tab {
    pub name: &'static str,
    /// Each view's name, and the command that opens it.
    pub views: Vec<(&'static str, Command)>,
}

/// In the order in which the screens are listed.
pub fn tabs() -> Vec<Tab> {
    let mut tabs: Vec<Tab> = Vec::new();
    for opener in openers(Scope::Project) {
        let Some(TabPlace { tab: name, view }) = opener.place else {
            continue;
        };
        match tabs.iter_mut().find(|tab| tab.name == name) {
            Some(tab) => tab.views.push((view, opener.command)),
            None => tabs.push(Tab {
                name,
                views: vec![(view, opener.command)],
            }),
        }
    }
    tabs
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::tui::keys::Keymap;
    use crossterm::event::KeyCode;

    #[test]
    fn no_usual_keys_clash_and_the_pieces_of_a_split_arrow_key_do_nothing() {
        let sets = command_sets();
        let keymap = Keymap::new(&sets, &Default::default()).unwrap();
        for piece in "[OABCD".chars() {
            assert_eq!(
                keymap.find(&sets.concat(), KeyCode::Char(piece).into()),
                None
            );
        }
    }
}
