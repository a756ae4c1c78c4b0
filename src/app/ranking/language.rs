//! Noticing that the records are in a language that the model does not know.

use super::sample::evenly_spaced;
use crate::app::project::config::Config;
use crate::app::project::review::Review;
use crate::domain::text::first_chars;
use crate::embed::{MULTILINGUAL_MODEL, Model};
use anyhow::Result;
use whatlang::Lang;

const RECORDS_SAMPLED: usize = 60;
const CHARS_SAMPLED: usize = 400;
/// Fewer foreign records than this may be chance.
const FEWEST_FOREIGN: usize = 3;

/// A suggestion, where the model knows only English and most records are in another language.
pub fn language_advice(review: &Review, config: &Config) -> Result<Option<String>> {
    let model = Model::named(&review.settings.model, &config.cache);
    if !matches!(model, Ok(Some(model)) if model.is_default()) {
        return Ok(None);
    }
    let mut english = 0;
    let mut foreign = 0;
    for document in review.documents(&evenly_spaced(&review.records, RECORDS_SAMPLED))? {
        let text = document.embedding_input();
        if let Some(guess) = whatlang::detect(first_chars(&text, CHARS_SAMPLED))
            && guess.is_reliable()
        {
            if guess.lang() == Lang::Eng {
                english += 1;
            } else {
                foreign += 1;
            }
        }
    }
    if foreign < FEWEST_FOREIGN || foreign <= english {
        return Ok(None);
    }
    Ok(Some(format!(
        "Most records are not in English. The model {MULTILINGUAL_MODEL} knows 50 languages and may rank them better."
    )))
}
