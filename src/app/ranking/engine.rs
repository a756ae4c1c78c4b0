//! Ordering a project's stories with the learning cycle.

use crate::app::project::config::Config;
use crate::app::project::job::{Job, Task};
use crate::app::project::review::Review;
use crate::app::ranking::embedding::{Vectoriser, words_alone};
use crate::domain::decision::{RankedBy, Standing};
use crate::domain::ids::RecordId;
use crate::domain::record::Document;
use crate::domain::settings::{NO_MODEL, Settings};
use crate::domain::text::{digest, first_chars};
use crate::domain::vote::voted_text;
use crate::embed::{MULTILINGUAL_MODEL, Model};
use crate::learn::cycle::{Learner, ordered};
use crate::learn::features::{Evidence, Features, Vector, Vocabulary};
use crate::learn::terms::Terms;
use crate::learn::{Label, explain};
use crate::store::{SavedRanking, Stamp};
use anyhow::Result;
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};
use serde::Serialize;
use std::path::PathBuf;
use std::sync::Arc;

const LANGUAGE_SAMPLE: usize = 60;

/// Every story with its score, best first, as of one state of the file.
#[derive(Clone, Debug, Default)]
pub struct Ranking {
    pub stamp: Stamp,
    pub scored: Vec<(RecordId, f32)>,
    /// The newest story in it.
    pub newest: RecordId,
    /// Most of the unread stories have no text.
    pub on_headlines: bool,
    pub ranked_by: Option<RankedBy>,
}

impl From<SavedRanking> for Ranking {
    fn from(
        SavedRanking {
            stamp,
            on_headlines,
            ranked_by,
            scored,
        }: SavedRanking,
    ) -> Self {
        let newest = scored.iter().map(|&(id, _)| id).max().unwrap_or_default();
        Self {
            stamp,
            scored,
            newest,
            on_headlines,
            ranked_by,
        }
    }
}

impl Ranking {
    /// The order that this screener last had. It may be out of date, or empty.
    pub fn saved(review: &Review) -> Result<Self> {
        Ok(review.project.saved_ranking(&review.reviewer)?.into())
    }

    /// An order for the project as it is now, from the vectors that it has.
    pub fn current(review: &Review, config: &Config) -> Result<Self> {
        match Self::saved(review)? {
            saved if saved.stamp == review.stamp && saved.ranked_by.is_some() => Ok(saved),
            _ => Ok(RankEngine::synced(review, config)?.rank(review)),
        }
    }

    pub fn save(&self, review: &Review) -> Result<()> {
        let Self {
            stamp,
            on_headlines,
            ranked_by,
            scored,
            ..
        } = self.clone();
        Ok(review.project.save_ranking(
            &review.reviewer,
            &SavedRanking {
                stamp,
                on_headlines,
                ranked_by,
                scored,
            },
        )?)
    }

    /// Every story of `review`, best first. Any that this ranking has not seen come last, so none is hidden.
    pub fn order<'a>(&'a self, review: &'a Review) -> impl Iterator<Item = RecordId> + 'a {
        let ranked = self.scored.iter().map(|&(id, _)| id);
        let unranked = std::iter::once(ranked.clone()).flat_map(|ranked| {
            let seen: FxHashSet<_> = ranked.collect();
            review
                .records
                .iter()
                .copied()
                .filter(move |story| !seen.contains(story))
        });
        ranked.filter(|&id| review.is_kept(id)).chain(unranked)
    }

    /// The unscreened stories, best first.
    pub fn queue<'a>(&'a self, review: &'a Review) -> impl Iterator<Item = RecordId> + 'a {
        self.order(review)
            .filter(|&story| review.standing(story) == Standing::Unscreened)
    }
}

/// What ranking keeps of a story.
struct Digested {
    terms: Terms,
    /// Digests of the text to embed, if there is any, and of the text that is voted on.
    input: Option<i64>,
    ballot: i64,
    has_text: bool,
    copies: usize,
}

impl Digested {
    fn new(document: &Document, copies: usize) -> Self {
        let input = Some(document.embedding_input())
            .filter(|text| !text.is_empty())
            .map(|text| digest(&text));
        Self {
            terms: Terms::of(document),
            input,
            ballot: digest(&voted_text(document)),
            has_text: !document.body().is_empty(),
            copies,
        }
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Unembedded {
    pub record: RecordId,
    pub text_digest: i64,
}

/// Why a story is where it is in the queue.
#[derive(Clone, Debug, Default, Serialize)]
pub struct Why {
    pub terms_for: Vec<String>,
    pub terms_against: Vec<String>,
    pub nearest_includes: Vec<String>,
}

impl Why {
    pub fn lines(&self) -> Vec<(&'static str, String)> {
        let terms = [
            ("For", self.terms_for.join(", ")),
            ("Against", self.terms_against.join(", ")),
        ];
        let nearest = self
            .nearest_includes
            .iter()
            .map(|title| ("Like", title.clone()));
        let lines: Vec<_> = terms
            .into_iter()
            .filter(|(_, terms)| !terms.is_empty())
            .chain(nearest)
            .collect();
        if lines.is_empty() {
            vec![(
                "Why",
                "nothing has been learnt yet, so this is the searches' order".into(),
            )]
        } else {
            lines
        }
    }
}

/// Keeps a project's features in memory, and works out again only what a change touches.
pub struct RankEngine {
    cache: PathBuf,
    rows: Vec<RecordId>,
    stories: FxHashMap<RecordId, Digested>,
    vocabulary: Vocabulary,
    vectors: FxHashMap<i64, Vector>,
    last_vector: i64,
    learner: Learner,
    /// What the features were last built from.
    built: Option<(Stamp, Settings)>,
    ranked_by: Option<RankedBy>,
}

impl RankEngine {
    pub fn new(config: &Config) -> Self {
        Self {
            cache: config.cache.clone(),
            rows: Vec::new(),
            stories: FxHashMap::default(),
            vocabulary: Vocabulary::default(),
            vectors: FxHashMap::default(),
            last_vector: 0,
            learner: Learner::new(Arc::default(), Default::default(), 0),
            built: None,
            ranked_by: None,
        }
    }

    pub fn synced(review: &Review, config: &Config) -> Result<Self> {
        let mut engine = Self::new(config);
        engine.sync(review)?;
        Ok(engine)
    }

    /// Whether anything but decisions and remarks has changed since the features were built.
    pub fn is_behind(&self, review: &Review) -> bool {
        self.built
            .as_ref()
            .is_none_or(|(stamp, _)| self.stamp_with(*stamp, review) != review.stamp)
    }

    fn stamp_with(&self, built: Stamp, review: &Review) -> Stamp {
        let Stamp {
            actions,
            undos,
            remarks,
            ..
        } = review.stamp;
        Stamp {
            actions,
            undos,
            remarks,
            ..built
        }
    }

    /// Takes in new records, texts, vectors, votes and settings.
    pub fn sync(&mut self, review: &Review) -> Result<()> {
        if !self.is_behind(review) {
            return Ok(());
        }
        let (now, settings) = (review.stamp, &review.settings);
        let (before, earlier) = self.built.take().unzip();
        let has_moved =
            before.is_none_or(|before| (before.records, before.links) != (now.records, now.links));
        if has_moved {
            self.digest_changes(review, before.map_or(0, |stamp| stamp.records))?;
        }
        if has_moved
            || earlier
                .as_ref()
                .is_none_or(|earlier| earlier.criteria != settings.criteria)
        {
            // Freed first, or two of them would be in memory at once.
            (self.vocabulary, self.learner) = (
                Vocabulary::default(),
                Learner::new(Arc::default(), settings.ranker, 0),
            );
            let terms: Vec<_> = self.rows.iter().map(|id| &self.stories[id].terms).collect();
            self.vocabulary = Vocabulary::new(&terms, &settings.criteria);
        }
        if earlier.is_none_or(|earlier| earlier.model != settings.model) {
            (self.vectors, self.last_vector) = (FxHashMap::default(), 0);
        }
        self.load_vectors(review)?;
        let query_hits = review.query_hits(None)?;
        let votes = review.votes()?;
        let evidence = |id: &RecordId| Evidence {
            vector: self.stories[id]
                .input
                .and_then(|input| self.vectors.get(&input).cloned()),
            vote: votes
                .get(&self.stories[id].ballot)
                .and_then(|vote| vote.answer.is_yes()),
            search_rank: query_hits
                .get(id)
                .and_then(|hits_of_queries| hits_of_queries.rank()),
        };
        let criteria = self.vectors.get(&digest(&settings.criteria)).cloned();
        let evidence: Vec<Evidence> = self.rows.iter().map(evidence).collect();
        self.ranked_by = Some(ranked_by(settings, &evidence));
        let features = Features::new(&self.vocabulary, evidence, criteria);
        self.learner = Learner::new(Arc::new(features), settings.ranker, settings.seed);
        self.built = Some((now, settings.clone()));
        Ok(())
    }

    fn digest_changes(&mut self, review: &Review, since: i64) -> Result<()> {
        for (id, _) in review.project.changed_since(since)? {
            self.stories.remove(&review.groups.kept(id));
        }
        self.stories.retain(|&id, story| {
            review.is_kept(id) && story.copies == review.groups.copies(id).len()
        });
        let stale: Vec<_> = review
            .records
            .iter()
            .copied()
            .filter(|id| !self.stories.contains_key(id))
            .collect();
        for batch in stale.chunks(4_000) {
            let (documents, groups) = (review.documents(batch)?, &review.groups);
            let digested = batch
                .par_iter()
                .zip(documents)
                .map(|(&id, document)| (id, Digested::new(&document, groups.copies(id).len())));
            self.stories.par_extend(digested);
        }
        self.rows.clone_from(&review.records);
        Ok(())
    }

    fn load_vectors(&mut self, review: &Review) -> Result<()> {
        // A model that cannot be had is reported by whoever tries to embed with it.
        let Ok(Some(model)) = Model::named(&review.settings.model, &self.cache) else {
            return Ok(());
        };
        loop {
            let batch = review
                .project
                .vectors_after(&model.key, self.last_vector, 4_000)?;
            let Some(&(last, ..)) = batch.last() else {
                return Ok(());
            };
            self.last_vector = last;
            self.vectors.extend(
                batch
                    .into_iter()
                    .map(|(_, digest, vector)| (digest, vector)),
            );
        }
    }

    pub fn row_of(&self, story: RecordId) -> Option<usize> {
        self.rows.binary_search(&story).ok()
    }

    pub fn rows(&self) -> &[RecordId] {
        &self.rows
    }

    pub fn features(&self) -> &Arc<Features> {
        self.learner.features()
    }

    /// Includes and excludes in the order in which they were read.
    pub fn decisions(&self, review: &Review) -> Vec<Label> {
        let label = |(story, standing, _): (RecordId, Standing, _)| {
            Some(Label {
                row: self.row_of(story)?,
                include: standing.label()?,
            })
        };
        review
            .ledger
            .read_in_order()
            .into_iter()
            .filter_map(label)
            .collect()
    }

    /// Towards a tag, its records are the includes and all other decided ones the excludes.
    fn labels(&self, review: &Review) -> Vec<Label> {
        let decisions = self.decisions(review);
        let Some(tag) = &review.focus_tag else {
            return decisions;
        };
        let is_tagged = |row: usize| review.annotations.has_tag(self.rows[row], tag);
        let others = decisions
            .into_iter()
            .filter(|label| !is_tagged(label.row))
            .map(|label| Label {
                include: false,
                ..label
            });
        others
            .chain(
                (0..self.rows.len())
                    .filter(|&row| is_tagged(row))
                    .map(|row| Label { row, include: true }),
            )
            .collect()
    }

    /// Ranks on the features last built, with every decision made since.
    pub fn rank(&mut self, review: &Review) -> Ranking {
        let labels = self.labels(review);
        let is_bare = |story: &RecordId| !self.stories[story].has_text;
        let bare = self
            .stories
            .values()
            .filter(|story| !story.has_text)
            .count()
            - labels
                .iter()
                .filter(|label| is_bare(&self.rows[label.row]))
                .count();
        let on_headlines = bare * 2 > self.rows.len() - labels.len();
        let stamp = self
            .built
            .as_ref()
            .map(|(stamp, _)| self.stamp_with(*stamp, review))
            .unwrap_or_default();
        let scores = self.learner.scores(&labels);
        let scored = ordered(scores, 0..self.rows.len())
            .into_iter()
            .map(|row| (self.rows[row], scores[row]))
            .collect();
        SavedRanking {
            stamp,
            on_headlines,
            ranked_by: self.ranked_by.clone(),
            scored,
        }
        .into()
    }

    /// The records with no vector yet: decided ones first, then in queue order.
    pub fn unembedded(&self, review: &Review, ranking: &Ranking) -> Vec<Unembedded> {
        let mut wanted = Vec::new();
        if !review.settings.ranker.uses_embeddings() || review.settings.model == NO_MODEL {
            return wanted;
        }
        for &(record, _) in &ranking.scored {
            if let Some(text_digest) = self
                .stories
                .get(&record)
                .and_then(|digested| digested.input)
                && !self.vectors.contains_key(&text_digest)
            {
                wanted.push(Unembedded {
                    record,
                    text_digest,
                });
            }
        }
        wanted.sort_by_cached_key(|item| review.standing(item.record).label().is_none());
        wanted
    }

    pub fn why(&mut self, review: &Review, story: RecordId) -> Result<Why> {
        let Some(row) = self.row_of(story) else {
            return Ok(Why::default());
        };
        let labels = self.labels(review);
        self.learner.scores(&labels);
        let found = explain::explain(&self.learner, &labels, row, &review.document(story)?);
        let nearest: Vec<_> = found.nearest.iter().map(|&row| self.rows[row]).collect();
        let nearest_includes = review
            .documents(&nearest)?
            .iter()
            .map(|document| document.record.heading().to_owned())
            .collect();
        Ok(Why {
            terms_for: found.terms_for,
            terms_against: found.terms_against,
            nearest_includes,
        })
    }

    /// Every other story, the most like this one first.
    pub fn most_like(&self, story: RecordId) -> Vec<RecordId> {
        let Some(row) = self.row_of(story) else {
            return Vec::new();
        };
        let others = (0..self.rows.len()).filter(|&other| other != row);
        explain::most_like(&self.learner, row, others)
            .into_iter()
            .map(|row| self.rows[row])
            .collect()
    }
}

/// What a ranking on this evidence really uses of all that the settings name.
fn ranked_by(settings: &Settings, evidence: &[Evidence]) -> RankedBy {
    let mut used = RankedBy {
        ranker: settings.ranker,
        model: None,
        voter: None,
    };
    if settings.ranker.uses_embeddings() && evidence.iter().any(|record| record.vector.is_some()) {
        used.model = Some(settings.model.clone());
    }
    if settings.ranker.uses_votes() && evidence.iter().any(|record| record.vote.is_some()) {
        used.voter = settings.voter.as_ref().map(|voter| voter.model.clone());
    }
    used
}

/// Embeds these stories and the criteria, where the project has no vectors for them.
pub fn embed_records(
    review: &Review,
    vectoriser: &mut Vectoriser,
    stories: &[RecordId],
    job: &Job,
) -> Result<()> {
    let mut texts: Vec<_> = review
        .documents(stories)?
        .iter()
        .map(Document::embedding_input)
        .collect();
    texts.push(review.settings.criteria.clone());
    vectoriser.vectors(&review.project, &texts, job).map(drop)
}

/// Embeds what is missing, ranks, and saves the order. Without the model, the words alone rank.
pub fn embed_and_rank(
    review: &mut Review,
    config: &Config,
    job: &Job,
) -> Result<(RankEngine, Ranking)> {
    review.refresh()?;
    let mut engine = RankEngine::synced(review, config)?;
    let first = engine.rank(review);
    let wanted: Vec<_> = engine
        .unembedded(review, &first)
        .into_iter()
        .map(|item| item.record)
        .collect();
    let embed = || {
        let vectoriser = Vectoriser::new(&review.settings.model, config)?
            .filter(|_| review.settings.ranker.uses_embeddings());
        let Some(mut vectoriser) = vectoriser else {
            return Ok(());
        };
        let size = vectoriser.batch_size() - 1;
        embed_records(review, &mut vectoriser, &[], job)?;
        for (index, batch) in wanted.chunks(size).enumerate() {
            embed_records(review, &mut vectoriser, batch, job)?;
            job.step(Task::Embedding, index * size + batch.len(), wanted.len())?;
        }
        anyhow::Ok(())
    };
    if let Err(error) = embed() {
        job.note(words_alone(error)?);
    }
    review.refresh()?;
    engine.sync(review)?;
    let ranking = engine.rank(review);
    ranking.save(review)?;
    Ok((engine, ranking))
}

/// A suggestion, where the model knows only English and most records are in another language.
pub fn language_advice(review: &Review, config: &Config) -> Result<Option<String>> {
    if !Model::named(&review.settings.model, &config.cache)
        .is_ok_and(|model| model.is_some_and(|model| model.is_default()))
    {
        return Ok(None);
    }
    let sample: Vec<_> = review
        .records
        .iter()
        .copied()
        .step_by(review.records.len() / LANGUAGE_SAMPLE + 1)
        .collect();
    let language = |document: &Document| {
        whatlang::detect(first_chars(&document.embedding_input(), 400))
            .filter(whatlang::Info::is_reliable)
    };
    let known: Vec<_> = review
        .documents(&sample)?
        .iter()
        .filter_map(language)
        .collect();
    let foreign = known
        .iter()
        .filter(|info| info.lang() != whatlang::Lang::Eng)
        .count();
    Ok((foreign >= 3 && foreign * 2 > known.len())
        .then(|| format!("Most records are not in English. The model {MULTILINGUAL_MODEL} knows 50 languages and may rank them better.")))
}
