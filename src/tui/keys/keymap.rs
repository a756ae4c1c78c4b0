//! Which key runs which command, once the user's own choices are taken in.

use super::{Command, Guarded, Press};
use anyhow::{Result, anyhow, bail};
use crokey::KeyCombination;
use crossterm::event::{KeyCode, KeyEvent, KeyModifiers};
use std::collections::BTreeMap;

#[derive(Clone)]
struct Key {
    name: String,
    combination: KeyCombination,
}

/// Shift is left out, since it shows in the character.
fn combination(code: KeyCode, modifiers: KeyModifiers) -> KeyCombination {
    KeyCombination::new(code, modifiers - KeyModifiers::SHIFT)
}

impl Key {
    fn named(name: &str) -> Result<Self> {
        // crokey knows no capitals, and no letters outside ASCII.
        let combination = match name.parse::<char>() {
            Ok(character) => combination(KeyCode::Char(character), KeyModifiers::NONE),
            Err(_) => {
                let parsed = crokey::parse(name).map_err(|_| {
                    anyhow!("\"{name}\" is not a key; write a character, ctrl-x, f5 or a name such as enter")
                })?;
                combination(*parsed.codes.first(), parsed.modifiers)
            }
        };
        Ok(Self {
            name: name.to_owned(),
            combination,
        })
    }
}

pub struct Keymap {
    keys: BTreeMap<&'static str, Vec<Key>>,
}

impl Keymap {
    /// Each of `screens` lists the commands that work at one time. `chosen` gives commands keys by their names.
    pub fn new(screens: &[Vec<Command>], chosen: &BTreeMap<String, String>) -> Result<Self> {
        let mut keymap = Self {
            keys: BTreeMap::new(),
        };
        for command in screens.iter().flatten() {
            let names = chosen
                .get(command.name)
                .map_or(command.keys, String::as_str);
            let keys = names
                .split_whitespace()
                .map(Key::named)
                .collect::<Result<_>>()?;
            keymap.keys.insert(command.name, keys);
        }
        if let Some(name) = chosen
            .keys()
            .find(|name| !keymap.keys.contains_key(name.as_str()))
        {
            bail!("there is no command \"{name}\"; press ? twice to see the commands' names");
        }
        for commands in screens {
            for (at, &first) in commands.iter().enumerate() {
                for &second in &commands[at + 1..] {
                    keymap.settle_clash([first, second], chosen)?;
                }
            }
        }
        Ok(keymap)
    }

    /// A chosen key is taken from the command that usually has it, unless that one decides records.
    fn settle_clash(
        &mut self,
        pair: [Command; 2],
        chosen: &BTreeMap<String, String>,
    ) -> Result<()> {
        let [first, second] = pair;
        if first.name == second.name {
            return Ok(());
        }
        for key in self.keys[first.name].clone() {
            let is_same = |other: &Key| other.combination == key.combination;
            if !self.keys[second.name].iter().any(is_same) {
                continue;
            }
            let usual: Vec<_> = pair
                .iter()
                .filter(|command| !chosen.contains_key(command.name))
                .collect();
            match usual[..] {
                [loser] if loser.guarded != Guarded::Verdict => {
                    self.keys
                        .entry(loser.name)
                        .or_default()
                        .retain(|other| !is_same(other));
                }
                _ => bail!(
                    "\"{}\" is the key of both {} and {}; give one of them another",
                    key.name,
                    first.name,
                    second.name
                ),
            }
        }
        Ok(())
    }

    /// The first of `commands` that this key runs.
    pub fn find(&self, commands: &[Command], event: KeyEvent) -> Option<Press> {
        let pressed = combination(event.code, event.modifiers);
        for &command in commands {
            let mut keys = self.keys.get(command.name).into_iter().flatten();
            if let Some(key_index) = keys.position(|key| key.combination == pressed) {
                return Some(Press { command, key_index });
            }
        }
        None
    }

    pub fn keys(&self, command: Command) -> Vec<&str> {
        self.keys
            .get(command.name)
            .into_iter()
            .flatten()
            .map(|key| key.name.as_str())
            .collect()
    }

    /// How to get at a command, for a sentence.
    pub fn key(&self, command: Command) -> &str {
        self.keys(command).first().copied().unwrap_or("the palette")
    }

    /// All of a command's keys; a long run of them as "1-9".
    pub fn key_list(&self, command: Command) -> String {
        match self.keys(command)[..] {
            [first, _, _, .., last] => format!("{first}-{last}"),
            ref keys => keys.join(" "),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const INCLUDE: Command = Command::new("include", "i", "").guarded(Guarded::Verdict);
    const EXCLUDE: Command = Command::new("exclude", "e", "").guarded(Guarded::Verdict);
    const NEXT: Command = Command::new("next", "right N", "");
    const ALL: [Command; 3] = [NEXT, INCLUDE, EXCLUDE];

    fn keymap(name: &str, keys: &str) -> Result<Keymap> {
        Keymap::new(
            &[ALL.to_vec()],
            &BTreeMap::from([(name.to_owned(), keys.to_owned())]),
        )
    }

    #[test]
    fn a_chosen_key_replaces_the_usual_one_and_is_taken_from_another_command() {
        let keymap = keymap("include", "right ctrl-y é").unwrap();
        let command = |code: KeyCode| keymap.find(&ALL, code.into()).map(|press| press.command);
        assert_eq!(command(KeyCode::Right), Some(INCLUDE));
        assert_eq!(command(KeyCode::Char('é')), Some(INCLUDE));
        assert_eq!(command(KeyCode::Char('N')), Some(NEXT));
        assert_eq!(
            [command(KeyCode::Char('i')), command(KeyCode::Char('n'))],
            [None, None]
        );
    }

    #[test]
    fn a_verdicts_key_and_unknown_names_are_refused() {
        assert!(
            keymap("include", "e")
                .is_err_and(|error| error.to_string().contains("include and exclude"))
        );
        assert!(keymap("inclde", "z").is_err());
        assert!(keymap("include", "zz").is_err());
    }
}
