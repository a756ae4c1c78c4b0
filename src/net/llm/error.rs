//! Why a request to an LLM gave no answer.

use crate::net::client::NetError;

#[derive(Debug, thiserror::Error)]
pub enum LlmError {
    #[error("the LLM endpoint refused the key (HTTP {0}); check LOOKOUT_LLM_KEY")]
    WrongKey(u16),
    #[error(
        "the LLM endpoint does not know this address or model ({0}); correct them under \"LLM votes\" \
         on the screens, or with `lookout llm`"
    )]
    NotFound(String),
    #[error("the LLM endpoint is still over its rate limit; run it again later")]
    RateLimited,
    #[error("the account at the LLM endpoint has no credit or quota left; add some there")]
    NoCredit,
    #[error(
        "the model stopped before it had answered; switch its thinking off, give it a longer context, \
         or use another model"
    )]
    CutOff,
    #[error("the LLM endpoint's content filter refused the text ({0})")]
    Filtered(String),
    #[error("the prompt does not fit the model's context; shorten it, or raise the context length")]
    PromptTooLong,
    #[error("the LLM endpoint answered {0}")]
    Rejected(String),
    #[error("the LLM endpoint: {0}")]
    Net(#[from] NetError),
}

impl LlmError {
    /// Whether every other request would fail in the same way.
    pub fn stops_the_run(&self) -> bool {
        matches!(
            self,
            Self::WrongKey(_) | Self::NotFound(_) | Self::RateLimited | Self::NoCredit
        )
    }

    /// Whether the endpoint works, and refused this text alone.
    pub fn is_about_the_text(&self) -> bool {
        matches!(self, Self::Filtered(_))
    }
}
