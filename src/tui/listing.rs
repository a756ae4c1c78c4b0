//! Every screen that is a list: what its rows are, and what choosing one does.

use super::keymap::{self, Action, Binding, Places};
use super::state::{App, Scroll, Tone, View};
use super::workers::session::Bench;
use crate::app::collect::import;
use crate::app::living::overview;
use crate::app::output::yields;
use crate::app::project::files;
use crate::app::screening::browse::{Filter, ListRow, Sort};
use crate::app::screening::card::Card;
use crate::app::screening::duplicates::{self, Side};
use crate::app::screening::session::Shown;
use crate::app::table::Tabular;
use crate::domain::decision::Origin;
use crate::domain::groups::Pair;
use crate::domain::ids::{RecordId, SearchId};
use crate::domain::search::SearchEntry;
use anyhow::Result;
use rustc_hash::FxHashSet;
use std::path::PathBuf;

#[derive(Clone, Debug, PartialEq)]
pub enum Target {
    Story(RecordId),
    Pair(Pair),
    Query(String),
    Import(SearchId, String),
    Project(PathBuf),
    Action(Action),
    Nothing,
}

#[derive(Clone, Debug)]
pub enum Source {
    Start,
    Menu,
    Overview(Vec<PathBuf>),
    Records(Box<Filter>, Sort),
    /// Stories in order of likeness to one.
    Like(Vec<RecordId>),
    History(String),
    Conflicts,
    Queries,
    Runs,
    Doubtful,
    /// Every linked copy, or those of one story.
    Linked(Option<RecordId>),
}

impl Source {
    pub fn records(filter: Filter) -> Self {
        Self::Records(filter.into(), Sort::Rank)
    }

    pub fn place(&self) -> Places {
        match self {
            Self::Start => keymap::START,
            Self::Menu => keymap::MENU,
            Self::Overview(_) => keymap::OVERVIEW,
            Self::Records(..) | Self::Like(_) => keymap::RECORDS,
            Self::History(_) | Self::Conflicts => keymap::DECIDED,
            Self::Queries | Self::Runs => keymap::TABLE,
            Self::Doubtful | Self::Linked(_) => keymap::PAIRS,
        }
    }

    pub fn origin(&self) -> Origin {
        if matches!(self, Self::Conflicts) { Origin::Resolution } else { Origin::Picked }
    }

    /// The rows of a list that belongs to the open project.
    fn load(&self, bench: &mut Bench) -> Result<Rows> {
        let (review, catalogue) = (&bench.desk.review, &mut bench.catalogue);
        let records = |rows| Rows::new(rows, |row: &ListRow| Target::Story(row.key));
        let pairs = |rows| Rows::new(rows, |row: &duplicates::PairRow| Target::Pair(row.pair));
        let mut rows = match self {
            Self::Records(filter, sort) => {
                let stories = catalogue.select(review, &bench.desk.ranking, filter, *sort)?;
                records(catalogue.rows(review, stories.into_iter())?)
            }
            Self::Like(stories) => records(catalogue.rows(review, stories.iter().copied())?),
            Self::History(words) => Rows::new(catalogue.history(review, words)?, |row| {
                row.step.record.map_or(Target::Nothing, |record| Target::Story(review.groups.kept(record)))
            }),
            Self::Conflicts => {
                let found = catalogue.conflicts(review)?;
                let remark = found.agreements.iter().map(ToString::to_string).collect::<Vec<_>>().join("\n");
                Rows { remark, ..Rows::new(found.conflicts, |row| Target::Story(row.key)) }
            }
            Self::Queries => {
                let remark = yields::suggestion_line(&yields::suggested_terms(review)?);
                Rows {
                    remark,
                    ..Rows::new(yields::yields(review, &review.ledger)?, |row| {
                        Target::Query(row.query.clone())
                    })
                }
            }
            Self::Runs => {
                let target = |row: &SearchEntry| {
                    if row.search().is_some() {
                        Target::Query(row.query.clone())
                    } else {
                        Target::Import(row.id, row.query.clone())
                    }
                };
                Rows::new(review.project.history()?.into_iter().rev().collect(), target)
            }
            Self::Doubtful => pairs(duplicates::doubtful(review)?),
            Self::Linked(only) => pairs(
                duplicates::linked(review)?
                    .into_iter()
                    .filter(|row| only.is_none_or(|story| row.pair.0 == story))
                    .collect(),
            ),
            Self::Start | Self::Menu | Self::Overview(_) => {
                Rows::new(Vec::<Choice>::new(), |row| row.2.clone())
            }
        };
        for target in &rows.targets {
            if let Target::Story(story) = target {
                rows.shown.push(Shown::now(review, *story));
            }
        }
        Ok(rows)
    }
}

pub struct Rows {
    pub header: &'static [&'static str],
    /// Only the rows on the screen are ever turned into text.
    pub cells: Box<dyn Fn(usize) -> Vec<String> + Send>,
    pub targets: Vec<Target>,
    pub remark: String,
    shown: Vec<Shown>,
}

impl Rows {
    fn new<T: Tabular + Send + 'static>(rows: Vec<T>, target: impl Fn(&T) -> Target) -> Self {
        Self {
            header: T::HEADER,
            targets: rows.iter().map(target).collect(),
            cells: Box::new(move |at| rows[at].cells()),
            remark: String::new(),
            shown: Vec::new(),
        }
    }
}

/// A row of a menu: its key, its words and what it does.
struct Choice(String, String, Target);

impl Tabular for Choice {
    const HEADER: &[&str] = &["", ""];

    fn cells(&self) -> Vec<String> {
        vec![self.0.clone(), self.1.clone()]
    }
}

impl From<&Binding> for Choice {
    fn from(binding: &Binding) -> Self {
        Self(binding.key_label(), binding.help.into(), Target::Action(binding.action))
    }
}

pub enum Preview {
    Story(Box<Card>),
    Pair(Pair, Box<[Side; 2]>),
}

pub struct Listing {
    pub source: Source,
    pub rows: Option<Rows>,
    pub cursor: usize,
    pub scroll: Scroll,
    pub marked: FxHashSet<RecordId>,
    pub preview: Option<Preview>,
    ticket: u64,
}

impl Listing {
    pub fn target(&self) -> Option<&Target> {
        self.rows.as_ref()?.targets.get(self.cursor)
    }

    /// A pair can be judged only once both its records are on the screen.
    pub fn subject(&self) -> Option<Target> {
        let is_shown = |target: &&Target| match (target, &self.preview) {
            (Target::Pair(pair), preview) => {
                matches!(preview, Some(Preview::Pair(shown, _)) if shown == pair)
            }
            _ => true,
        };
        self.target().filter(is_shown).cloned()
    }

    /// These records as the list shows them.
    pub fn shown(&self, records: &[RecordId]) -> Vec<Shown> {
        let mut wanted: FxHashSet<_> = records.iter().collect();
        let all = self.rows.iter().flat_map(|rows| &rows.shown);
        all.filter(|shown| wanted.remove(&shown.record)).copied().collect()
    }

    pub fn len(&self) -> usize {
        self.rows.as_ref().map_or(0, |rows| rows.targets.len())
    }

    pub fn advance(&mut self) {
        self.cursor = (self.cursor + 1).min(self.len().saturating_sub(1));
    }

    /// The cursor stays on its row, wherever that has moved.
    fn fill(&mut self, rows: Rows) {
        let shift = if matches!(self.source, Source::History(_)) && self.len() > 0 {
            rows.targets.len().saturating_sub(self.len())
        } else {
            0
        };
        let same_place = Some(self.cursor + shift).filter(|&at| rows.targets.get(at) == self.target());
        let at = same_place.or_else(|| rows.targets.iter().position(|target| Some(target) == self.target()));
        self.cursor = at.unwrap_or(self.cursor).min(rows.targets.len().saturating_sub(1));
        self.rows = Some(rows);
    }
}

impl App {
    pub fn open_listing(&mut self, source: Source) {
        let listing = Listing {
            source,
            rows: None,
            cursor: 0,
            scroll: Scroll::default(),
            marked: FxHashSet::default(),
            preview: None,
            ticket: 0,
        };
        self.stack.push(View::Listing(listing));
        self.reload_listing();
    }

    /// Shows another list in place of this one.
    pub fn replace_listing(&mut self, source: Source) {
        self.stack.pop_if(
            |view| matches!(view, View::Listing(listing) if listing.source.place() == source.place()),
        );
        self.open_listing(source);
    }

    pub fn reload_listing(&mut self) {
        let ticket = self.ticket();
        // A list under a page or a form is still the one that the user comes back to.
        let shown = self.stack.iter_mut().rfind(|view| !matches!(view, View::Page(_) | View::Form(_)));
        let Some(View::Listing(listing)) = shown else { return };
        listing.ticket = ticket;
        let fill = move |app: &mut Self, rows: Rows| {
            let waiting = app.stack.iter_mut().find_map(|view| {
                if let View::Listing(listing) = view {
                    Some(listing).filter(|listing| listing.ticket == ticket)
                } else {
                    None
                }
            });
            waiting.into_iter().zip([rows]).for_each(|(listing, rows)| listing.fill(rows));
            app.load_preview();
        };
        let choices = |choices: Vec<Choice>| Rows::new(choices, |choice| choice.2.clone());
        match listing.source.clone() {
            Source::Start => {
                let actions = self
                    .keymap
                    .at(keymap::START)
                    .filter(|binding| binding.works_only_at(keymap::START))
                    .map(Choice::from);
                let recent = |path: PathBuf| {
                    Choice(
                        String::new(),
                        format!(
                            "{}  (in {})",
                            files::short_name(&path),
                            path.parent().unwrap_or(&path).display()
                        ),
                        Target::Project(path),
                    )
                };
                let rows =
                    choices(self.config.recent_projects().into_iter().map(recent).chain(actions).collect());
                fill(self, rows);
            }
            Source::Menu => {
                let rows = choices(self.keymap.menu().map(Choice::from).collect());
                fill(self, rows);
            }
            Source::Overview(projects) => {
                let load = move |config: &_, _: &_| {
                    Ok(Rows::new(overview::overview(&projects, config), |row| {
                        Target::Project(row.project.clone())
                    }))
                };
                self.spawn("Reading the projects", load, fill);
            }
            source => drop(self.desk().inspect(|desk| desk.ask(move |bench| source.load(bench), fill))),
        }
    }

    pub fn load_preview(&mut self) {
        let (Some(target), Some(desk)) =
            (self.listing().and_then(|listing| listing.target().cloned()), self.desk())
        else {
            return;
        };
        let wanted = target.clone();
        let load = move |bench: &mut Bench| {
            let side = |id| duplicates::side(&bench.desk.review, id);
            Ok(match wanted {
                Target::Story(story) => bench.desk.card(story).ok().map(|card| Preview::Story(card.into())),
                Target::Pair(pair) => Some(Preview::Pair(pair, [side(pair.0)?, side(pair.1)?].into())),
                _ => None,
            })
        };
        desk.ask(load, move |app, preview| {
            if let Some(listing) = app.listing().filter(|listing| listing.target() == Some(&target)) {
                listing.preview = preview;
            }
        });
    }

    pub fn marked(&self) -> Vec<RecordId> {
        if let Some(View::Listing(listing)) = self.stack.last() {
            listing.marked.iter().copied().collect()
        } else {
            Vec::new()
        }
    }

    pub fn mark(&mut self, all: bool) {
        let Some(listing) = self.listing() else { return };
        let story = |target: &Target| if let Target::Story(story) = target { Some(*story) } else { None };
        if all && listing.marked.is_empty() {
            listing.marked = listing.rows.iter().flat_map(|rows| &rows.targets).filter_map(story).collect();
        } else if all {
            listing.marked.clear();
        } else if let Some(story) = listing.target().and_then(story) {
            if !listing.marked.remove(&story) {
                listing.marked.insert(story);
            }
            listing.advance();
            self.load_preview();
        }
    }

    pub fn open_row(&mut self) -> Result<()> {
        let Some((target, source)) =
            self.listing().and_then(|listing| Some((listing.target()?.clone(), &listing.source)))
        else {
            return Ok(());
        };
        let origin = source.origin();
        match target {
            Target::Story(story) => self.pick(story, origin),
            Target::Query(query) => self.open_listing(Source::records(Filter { query, ..Filter::default() })),
            Target::Project(path) => self.open_project(&path)?,
            Target::Action(action) => self.act(action, 0),
            Target::Import(id, name) => {
                let question = format!(
                    "Take back the import of {name}? Its records, labels and notes are removed. Records that were screened here stay."
                );
                self.confirm(question, "take it back", move |app| {
                    app.run_on_project("Taking an import back", move |review, _, _| {
                        import::take_back(&review.project, &review.reviewer, id)
                    });
                });
            }
            Target::Pair(_) | Target::Nothing => {}
        }
        Ok(())
    }

    pub fn rule_on_pair(&mut self, same: bool) {
        let Some(listing) = self.listing() else { return };
        let Some(Target::Pair(pair)) = listing.subject() else { return };
        listing.advance();
        self.write_pair(pair, same);
    }

    fn write_pair(&mut self, pair: Pair, same: bool) {
        let said = move |app: &mut Self, ()| {
            app.say(
                Tone::Plain,
                format!(
                    "Records {} and {} are {}, saved.",
                    pair.0,
                    pair.1,
                    if same { "linked" } else { "separate" }
                ),
            )
        };
        self.write(move |bench| duplicates::rule(&mut bench.desk, pair, same), said);
    }

    pub fn list_similar(&mut self) {
        let (Some(Target::Story(story)), Some(session)) = (self.subject(), &self.session) else { return };
        let depth = self.stack.len();
        let show = move |app: &mut Self, stories| {
            if app.stack.len() == depth {
                app.open_listing(Source::Like(stories));
            }
        };
        session.workers.ranker.ask(move |engine, _| Ok(engine.most_like(story)), show);
    }
}
