//! A project as one screener sees it, held in memory and kept up with the file.

use crate::app::project::config::Config;
use crate::app::project::files;
use crate::app::project::indexing;
use crate::app::project::job::Job;
use crate::domain::decision::history::{Step, Work};
use crate::domain::decision::{Decision, Origin, Remarks, Standing};
use crate::domain::groups::Groups;
use crate::domain::ids::{RecordId, SearchId};
use crate::domain::ledger::Ledger;
use crate::domain::record::Document;
use crate::domain::search::QueryHits;
use crate::domain::settings::Settings;
use crate::domain::vote::Vote;
pub use crate::store::Stamp;
use crate::store::{Note, Project};
use anyhow::{Context, Result};
use rustc_hash::{FxHashMap, FxHashSet};
use std::borrow::Cow;
use std::path::Path;
use std::sync::Arc;

const RESULTS_ON_A_PAGE: u32 = 10;

pub struct Review {
    pub(in crate::app) project: Project,
    pub reviewer: String,
    pub stamp: Stamp,
    pub settings: Settings,
    /// The tag that this screener's queue is ranked towards.
    pub focus_tag: Option<String>,
    /// The kept record of each story, oldest first.
    pub records: Vec<RecordId>,
    pub groups: Groups,
    /// In a blind project this holds the screener's own decisions only.
    pub ledger: Ledger,
    /// The resolutions that a blind project keeps out of `ledger`.
    pub settled: Ledger,
    pub annotations: Annotations,
    newest_record: RecordId,
    next_action: i64,
}

/// Notes and tags, by story.
#[derive(Default)]
pub struct Annotations {
    pub notes: FxHashMap<RecordId, Vec<Note>>,
    pub tags: FxHashMap<RecordId, Vec<String>>,
}

impl Annotations {
    pub fn load(project: &Project, groups: &Groups, only: Option<&str>) -> Result<Self> {
        let mut all = Self::default();
        for note in project.notes(only)? {
            all.notes
                .entry(groups.kept(note.record))
                .or_default()
                .push(note);
        }
        for tag in project.tags(only)? {
            let names = all.tags.entry(groups.kept(tag.record)).or_default();
            if !names.contains(&tag.name) {
                names.push(tag.name);
            }
        }
        Ok(all)
    }

    pub fn notes_on(&self, story: RecordId) -> &[Note] {
        self.notes.get(&story).map_or(&[], Vec::as_slice)
    }

    pub fn tags_on(&self, story: RecordId) -> &[String] {
        self.tags.get(&story).map_or(&[], Vec::as_slice)
    }

    pub fn has_tag(&self, story: RecordId, wanted: &str) -> bool {
        self.tags_on(story)
            .iter()
            .any(|tag| tag.to_lowercase() == wanted.to_lowercase())
    }

    /// Notes are signed where more than one person wrote on the story.
    pub fn remarks(&self, story: RecordId) -> Remarks {
        let notes = self.notes_on(story);
        let is_shared = notes.iter().any(|note| note.reviewer != notes[0].reviewer);
        let text = |note: &Note| {
            if is_shared {
                format!("{}: {}", note.reviewer, note.text)
            } else {
                note.text.clone()
            }
        };
        Remarks {
            notes: notes.iter().map(text).collect(),
            tags: self.tags_on(story).to_vec(),
        }
    }
}

impl Review {
    /// Opens a project, first finishing any indexing that was cut short.
    pub fn open(name: &Path, config: &Config, job: &Job) -> Result<Self> {
        let project = files::open_project(name)?;
        indexing::index_changes(&project, job)
            .with_context(|| project.path().display().to_string())?;
        Self::new(project, &config.reviewer)
    }

    /// For the screens, which must not wait for indexing.
    pub fn open_unindexed(name: &Path, config: &Config) -> Result<Self> {
        Self::new(files::open_project(name)?, &config.reviewer)
    }

    pub fn open_or_create(name: &Path, config: &Config) -> Result<Self> {
        Self::new(files::open_or_create_project(name)?, &config.reviewer)
    }

    /// Another view of an open project, for work that can afford to wait out a long import.
    pub fn in_background(path: &Path, config: &Config) -> Result<Self> {
        Self::new(Project::reopen_patiently(path)?, &config.reviewer)
    }

    pub fn path(&self) -> &Path {
        self.project.path()
    }

    /// Brings duplicate matches and the search index up to date with the records.
    pub fn index_changes(&self, job: &Job) -> Result<()> {
        indexing::index_changes(&self.project, job)
    }

    pub fn change_settings(&mut self, change: impl FnOnce(&mut Settings)) -> Result<()> {
        self.project.change_settings(change)?;
        self.refresh()
    }

    /// Switches blinding for everyone, as a step that the history shows.
    pub fn set_blind(&mut self, blind: bool) -> Result<()> {
        self.project.set_blind(&self.reviewer, blind)?;
        self.refresh()
    }

    /// Writes a consistent copy, even while the project is in use.
    pub fn back_up(&self, target: &Path, existing: files::Existing) -> Result<()> {
        files::back_up(&self.project, target, existing)
    }

    pub fn new(project: Project, reviewer: &str) -> Result<Self> {
        let mut review = Self {
            reviewer: project.screener(reviewer)?,
            project,
            stamp: Stamp::default(),
            settings: Settings::default(),
            focus_tag: None,
            records: Vec::new(),
            groups: Groups::default(),
            ledger: Ledger::default(),
            settled: Ledger::default(),
            annotations: Annotations::default(),
            newest_record: RecordId(0),
            next_action: 0,
        };
        review.refresh()?;
        Ok(review)
    }

    /// Reads again whatever has changed in the file.
    pub fn refresh(&mut self) -> Result<()> {
        // The stamp is read first, so that a change made during the reading is read again next time.
        let (now, before) = (self.project.stamp()?, self.stamp);
        let was_blind = self.settings.blind;
        if now != before {
            // Another window may have been the first to work under this name, in another letter case.
            self.reviewer = self.project.screener(&self.reviewer)?;
        }
        if now.settings != before.settings {
            self.settings = self.project.settings()?;
            self.focus_tag = self.project.place(&self.reviewer)?.focus_tag;
        }
        let regrouped = now.links != before.links;
        if regrouped {
            self.groups = self.project.groups()?;
        }
        if regrouped
            || (now.records != before.records
                && self.project.newest_record()? != self.newest_record)
        {
            self.records = self.project.record_ids()?;
            self.newest_record = self.records.last().copied().unwrap_or_default();
            self.records.retain(|&id| self.groups.is_kept(id));
        }
        let is_new_view = regrouped || was_blind != self.settings.blind;
        if is_new_view || now.undos != before.undos {
            (self.ledger, self.settled, self.next_action) = Default::default();
        }
        if self.next_action == 0 || now.actions != before.actions {
            for decision in self.project.decisions_from(self.next_action)? {
                self.next_action = decision.action + 1;
                if self.may_see(&decision) {
                    self.ledger.push(decision, &self.groups);
                } else if decision.origin == Origin::Resolution {
                    self.settled.push(decision, &self.groups);
                }
            }
        }
        if is_new_view || now.remarks != before.remarks {
            self.annotations = Annotations::load(&self.project, &self.groups, self.only_own())?;
        }
        self.stamp = now;
        Ok(())
    }

    /// The first action that this view has not taken in.
    pub fn next_action(&self) -> i64 {
        self.next_action
    }

    /// The screener's name, where only their own work may show.
    pub fn only_own(&self) -> Option<&str> {
        self.settings.blind.then_some(&self.reviewer)
    }

    pub fn may_see(&self, decision: &Decision) -> bool {
        !self.settings.blind
            || (decision.reviewer == self.reviewer && decision.origin != Origin::Resolution)
    }

    pub fn may_see_step(&self, step: &Step) -> bool {
        let is_everyones = matches!(
            step.work,
            Work::Duplicates { .. } | Work::Blinding { .. } | Work::Text
        );
        !self.settings.blind || is_everyones || step.reviewer == self.reviewer
    }

    /// Whether a decision, a remark, a link or a setting has changed since the last refresh.
    pub fn is_behind_on_work(&self) -> Result<bool> {
        let work = |stamp: Stamp| {
            [
                stamp.actions,
                stamp.undos,
                stamp.remarks,
                stamp.links,
                stamp.settings,
            ]
        };
        Ok(work(self.project.stamp()?) != work(self.stamp))
    }

    /// Everyone's decisions, blind or not. Only conflicts may go by this.
    pub fn whole_ledger(&self) -> Result<Cow<'_, Ledger>> {
        if !self.settings.blind {
            return Ok(Cow::Borrowed(&self.ledger));
        }
        Ok(Cow::Owned(Ledger::new(
            self.project.decisions_from(0)?,
            &self.groups,
        )))
    }

    pub fn standing(&self, story: RecordId) -> Standing {
        self.ledger.standing(story)
    }

    pub fn is_kept(&self, id: RecordId) -> bool {
        self.records.binary_search(&id).is_ok()
    }

    pub fn with_standing(&self, wanted: Standing) -> impl Iterator<Item = RecordId> {
        self.records
            .iter()
            .copied()
            .filter(move |&story| self.standing(story) == wanted)
    }

    pub fn records_with_text(&self) -> Result<FxHashSet<RecordId>> {
        Ok(self
            .project
            .with_text()?
            .into_iter()
            .map(|record| self.groups.kept(record))
            .collect())
    }

    /// The votes of the project's present model and prompt, by the digest of the text voted on.
    pub fn votes(&self) -> Result<FxHashMap<i64, Vote>> {
        let votes = self
            .settings
            .voter
            .as_ref()
            .map(|voter| self.project.votes(voter, None));
        Ok(votes.transpose()?.unwrap_or_default())
    }

    /// The story that a record's key belongs to.
    pub fn kept_record(&self, key: RecordId) -> Result<RecordId> {
        Some(self.groups.kept(key))
            .filter(|&story| self.is_kept(story))
            .with_context(|| {
                format!(
                    "there is no record {key}; check the key, or whether its import was taken back"
                )
            })
    }

    /// A story as it is read: its kept record, with what that lacks taken from its copies.
    pub fn document(&self, story: RecordId) -> Result<Document> {
        crate::app::project::versions::merged(&self.project, &self.groups, story)
    }

    /// Reads in short transactions, which is quicker than one each and holds up nobody.
    pub fn documents(&self, stories: &[RecordId]) -> Result<Vec<Document>> {
        let mut documents = Vec::with_capacity(stories.len());
        for batch in stories.chunks(2_000) {
            self.project.read(|| {
                batch.iter().try_for_each(|&story| {
                    self.document(story)
                        .map(|document| documents.push(document))
                })
            })?;
        }
        Ok(documents)
    }

    /// How the queries found each story; only that of one, if given.
    pub fn query_hits(&self, only: Option<RecordId>) -> Result<FxHashMap<RecordId, QueryHits>> {
        let searches = self
            .project
            .searches()?
            .into_iter()
            .filter(|search| !search.source.is_import());
        let queries: FxHashMap<SearchId, Arc<str>> = searches
            .map(|search| (search.id, search.query.into()))
            .collect();
        let mut hits = Vec::new();
        for record in only.map_or(vec![None], |story| {
            self.groups.members(story).map(Some).collect()
        }) {
            hits.append(&mut self.project.hits(record)?);
        }
        let mut query_hits: FxHashMap<RecordId, QueryHits> = FxHashMap::default();
        for hit in hits
            .into_iter()
            .filter(|hit| hit.position.is_some() || !hit.query.is_empty())
        {
            let query = queries
                .get(&hit.search)
                .cloned()
                .unwrap_or_else(|| hit.query.into());
            let page = hit
                .position
                .map(|position| position / RESULTS_ON_A_PAGE + 1);
            query_hits
                .entry(self.groups.kept(hit.record))
                .or_default()
                .add(&query, page);
        }
        Ok(query_hits)
    }
}

/// The first position on a page of results.
pub fn position_of_page(page: u32) -> u32 {
    page.saturating_sub(1).saturating_mul(RESULTS_ON_A_PAGE)
}
