//! What came of a run of votes.

use super::comparison::Comparison;
use crate::domain::decision::Standing;
use crate::domain::text::counted;
use crate::domain::vote::Answer;
use crate::net::llm::LlmError;
use serde::Serialize;
use std::fmt;

/// Of the includes, or the excludes, that have a yes or a no: how many the LLM agreed with.
#[derive(Clone, Copy, Debug, Default, Serialize)]
#[serde(into = "[usize; 2]")]
struct Agreed {
    agreed: usize,
    voted: usize,
}

impl From<Agreed> for [usize; 2] {
    fn from(counts: Agreed) -> Self {
        [counts.agreed, counts.voted]
    }
}

#[derive(Clone, Debug, Default, Serialize)]
pub struct Tally {
    pub asked: usize,
    pub failed: usize,
    /// By the endpoint's content filter. That is an outcome, and no failure of the run.
    pub refused: usize,
    pub error: Option<String>,
    /// The key, the address or the model is wrong, so running it again will not help.
    pub is_misconfigured: bool,
    pub yes: usize,
    pub no: usize,
    pub unclear: usize,
    includes_agreed: Agreed,
    excludes_agreed: Agreed,
    /// Only after a trial.
    pub comparison: Option<Comparison>,
}

impl Tally {
    pub(super) fn sent(&self) -> usize {
        self.asked + self.failed + self.refused
    }

    pub(super) fn add_failure(&mut self, error: &LlmError) {
        if error.is_about_the_text() {
            self.refused += 1;
            return;
        }
        self.failed += 1;
        self.error = Some(error.to_string());
        self.is_misconfigured |= matches!(error, LlmError::WrongKey(_) | LlmError::NotFound(_));
    }

    pub(super) fn add_answer(&mut self, answer: Answer, standing: Standing) {
        match answer {
            Answer::Yes => self.yes += 1,
            Answer::No => self.no += 1,
            Answer::Unclear => self.unclear += 1,
        }
        if let Some(is_include) = standing.label()
            && let Some(is_yes) = answer.is_yes()
        {
            let counts = if is_include {
                &mut self.includes_agreed
            } else {
                &mut self.excludes_agreed
            };
            counts.voted += 1;
            counts.agreed += usize::from(is_include == is_yes);
        }
    }
}

impl fmt::Display for Tally {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            f,
            "Model-labelled: {} yes, {} no, {} unclear.",
            self.yes, self.no, self.unclear
        )?;
        let includes = self.includes_agreed;
        let excludes = self.excludes_agreed;
        if includes.voted + excludes.voted > 0 {
            write!(
                f,
                " It said yes to {} of your {}, and no to {} of your {}.",
                includes.agreed,
                counted(includes.voted, "include"),
                excludes.agreed,
                counted(excludes.voted, "exclude")
            )?;
        }
        if self.refused > 0 {
            let refused = counted(self.refused, "record");
            write!(
                f,
                " The endpoint's content filter refused {refused}, left without a grade."
            )?;
        }
        if let Some(error) = &self.error {
            let failed = counted(self.failed, "request");
            write!(f, " {failed} failed: {error}. Run it again to go on.")?;
        }
        if let Some(comparison) = &self.comparison {
            write!(f, "{comparison}")?;
        }
        Ok(())
    }
}
