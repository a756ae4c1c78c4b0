//! One technology as the project has it, read again whenever that changes.

use super::technology_forms;
use crate::app::technologies::drafts::DraftScope;
use crate::app::technologies::profile::Profile;
use crate::app::technologies::{editing, watch};
use crate::domain::ids::TechnologyId;
use crate::tui::context::Context;
use crate::tui::keys::Command;
use crate::tui::screens::drafts::asking;
use crate::tui::workers::{Pending, Saved};

pub const EDIT: Command =
    Command::new("edit-technology", "e", "Edit its names and values").in_footer("edit");
pub const MERGE: Command =
    Command::new("merge-technology", "m", "Merge it into another").in_footer("merge");
pub const WATCH: Command = Command::new(
    "watch-technology",
    "w",
    "Watch it: updates search for its names",
)
.in_footer("watch");
pub const REMOVE: Command = Command::new("remove-technology", "delete", "Remove it from the table");
pub const DRAFT: Command = Command::new(
    "draft-technology",
    "r",
    "Request drafts of its values from the LLM",
)
.in_footer("drafts");
pub const COMMANDS: &[Command] = &[EDIT, MERGE, WATCH, DRAFT, REMOVE];

struct Loaded {
    profile: Profile,
    is_watched: bool,
}

#[derive(Default)]
pub struct LoadedProfile {
    loaded: Option<Loaded>,
    loading: Pending<Option<Loaded>>,
}

impl LoadedProfile {
    pub fn load(&mut self, id: Option<TechnologyId>, cx: &Context) {
        self.loading = cx.ask(move |session| {
            let review = &session.review;
            let table = review.technologies()?;
            let Some(technology) = id.and_then(|id| table.get(id)) else {
                return Ok(None);
            };
            Ok(Some(Loaded {
                profile: Profile::new(review, technology)?,
                is_watched: watch::is_watched(review, technology.id)?,
            }))
        });
    }

    /// Returns whether an answer has come.
    pub fn take_answer(&mut self) -> bool {
        let Some(loaded) = self.loading.take() else {
            return false;
        };
        self.loaded = loaded;
        true
    }

    pub fn profile(&self) -> Option<&Profile> {
        self.loaded.as_ref().map(|loaded| &loaded.profile)
    }

    /// For the border of its panel.
    pub fn remark(&self) -> &'static str {
        match &self.loaded {
            Some(loaded) if loaded.is_watched => "watched",
            _ => "",
        }
    }

    /// Runs one of [`COMMANDS`].
    pub fn run(&self, command: Command, cx: &mut Context) {
        let Some(Loaded {
            profile,
            is_watched,
        }) = &self.loaded
        else {
            return;
        };
        let id = profile.id;
        match command {
            EDIT => technology_forms::edit_form(profile, cx),
            MERGE => technology_forms::merge_form(profile, cx),
            DRAFT => asking::show_cost(DraftScope::One(id), None, cx),
            WATCH if *is_watched => {
                cx.write(move |session| Ok(Saved::saying(watch::unwatch(&session.review, id)?)))
            }
            WATCH => cx.write(move |session| Ok(Saved::saying(watch::watch(&session.review, id)?))),
            _ => cx.write(move |session| Ok(Saved::saying(editing::remove(session, id)?))),
        }
    }
}
