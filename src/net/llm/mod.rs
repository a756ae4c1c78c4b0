//! Asking an OpenAI-compatible chat endpoint for a vote.

mod answer;

use super::client::{Client, NetError, Policy, Reply, below};
use super::reply::excerpt;
use crate::domain::text::first_chars;
use crate::domain::vote::Vote;
use answer::read_answer;
use serde::{Deserialize, Serialize};
use std::cell::Cell;
use std::time::Duration;
use url::Url;

/// Room for a quoted passage. It also bounds what one answer can cost.
pub const MAX_ANSWER_TOKENS: usize = 200;
/// A text no longer than this is not halved again.
const SHORTEST_TEXT: usize = 400;
const MAX_REPLY_BYTES: usize = 1 << 20;
/// A shorter key is a placeholder such as "none", which may be a word of the answer too.
const SHORTEST_SECRET_KEY: usize = 6;
/// How servers say that a text does not fit the model.
const TOO_LONG: &[&str] = &["context", "too long", "too many tokens"];

/// The user's own setting. It is not `Debug`, so that the key cannot be printed by accident.
#[derive(Clone)]
pub struct Endpoint {
    pub url: Url,
    pub model: String,
    pub key: Option<String>,
    pub timeout: Duration,
}

#[derive(Debug, thiserror::Error)]
pub enum LlmError {
    #[error("the LLM endpoint refused the key (HTTP {0}); check LOOKOUT_LLM_KEY")]
    WrongKey(u16),
    #[error(
        "the LLM endpoint does not know this address or model ({0}); correct them under \"LLM votes\" \
         on the screens, or with `lookout llm`"
    )]
    NotFound(String),
    #[error("the LLM endpoint is still over its rate limit or quota; run it again later")]
    RateLimited,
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
            Self::WrongKey(_) | Self::NotFound(_) | Self::RateLimited
        )
    }
}

#[derive(Serialize)]
struct Request<'a> {
    model: &'a str,
    messages: [Message<&'a str>; 2],
    #[serde(skip_serializing_if = "Option::is_none")]
    temperature: Option<u8>,
    #[serde(skip_serializing_if = "Option::is_none")]
    max_tokens: Option<usize>,
}

#[derive(Serialize, Deserialize)]
struct Message<T> {
    #[serde(default)]
    role: T,
    #[serde(default)]
    content: T,
}

#[derive(Deserialize)]
struct Completion {
    choices: Vec<Choice>,
}

#[derive(Deserialize)]
struct Choice {
    message: Message<Option<String>>,
}

pub struct Llm {
    client: Client,
    endpoint: Endpoint,
    /// Reasoning models refuse a temperature and `max_tokens`.
    takes_options: Cell<bool>,
}

impl Llm {
    pub fn new(endpoint: Endpoint) -> Self {
        let policy = Policy {
            own: Some(endpoint.url.clone()),
            timeout: endpoint.timeout,
            max_bytes: MAX_REPLY_BYTES,
            ..Policy::default()
        };
        Self {
            client: Client::new(policy),
            endpoint,
            takes_options: Cell::new(true),
        }
    }

    /// Text that is too long for the model is halved until it fits.
    pub async fn vote(&self, instructions: &str, mut text: &str) -> Result<Vote, LlmError> {
        loop {
            // Read before sending, since another request may change it meanwhile.
            let sent_options = self.takes_options.get();
            let reply = self.post(instructions, text).await?;
            let body = self.without_key(&reply.text());
            let status = reply.status.as_u16();
            let is_too_long = || status == 413 || mentions(&body, TOO_LONG);
            match status {
                200 => return read_completion(&body),
                401 | 403 => return Err(LlmError::WrongKey(status)),
                300..400 | 404 | 405 => {
                    return Err(LlmError::NotFound(excerpt(reply.status, &body)));
                }
                429 => return Err(LlmError::RateLimited),
                400 if sent_options && mentions(&body, &["unsupported"]) => {
                    self.takes_options.set(false);
                }
                _ if text.len() > SHORTEST_TEXT && is_too_long() => {
                    text = first_chars(text, text.chars().count() / 2);
                }
                _ => return Err(LlmError::Rejected(excerpt(reply.status, &body))),
            }
        }
    }

    /// Redirects are not followed, so the key goes to the configured address alone.
    async fn post(&self, instructions: &str, text: &str) -> Result<Reply, NetError> {
        let base = &self.endpoint.url;
        let url = match base.path().trim_end_matches('/') {
            "" => below(base, "v1/chat/completions"),
            path if path.ends_with("/chat/completions") => base.clone(),
            _ => below(base, "chat/completions"),
        };
        // A local server would read `<|im_start|>` and the like as the start of a new message.
        let text = text
            .replace("<|", "< |")
            .replace("[INST]", "[ INST]")
            .replace("<start_of_turn>", "< start_of_turn>");
        let mut request = Request {
            model: &self.endpoint.model,
            messages: [
                Message {
                    role: "system",
                    content: instructions,
                },
                Message {
                    role: "user",
                    content: &text,
                },
            ],
            temperature: None,
            max_tokens: None,
        };
        if self.takes_options.get() {
            request.temperature = Some(0);
            request.max_tokens = Some(MAX_ANSWER_TOKENS);
        }
        let prepare = |builder: reqwest::RequestBuilder| match &self.endpoint.key {
            Some(key) => builder.bearer_auth(key).json(&request),
            None => builder.json(&request),
        };
        self.client.send(reqwest::Method::POST, url, prepare).await
    }

    /// Servers quote a wrong key back in their complaint.
    fn without_key(&self, text: &str) -> String {
        match &self.endpoint.key {
            Some(key) if key.len() >= SHORTEST_SECRET_KEY => text.replace(key, "[key]"),
            _ => text.to_owned(),
        }
    }
}

fn mentions(body: &str, phrases: &[&str]) -> bool {
    let body = body.to_lowercase();
    phrases.iter().any(|phrase| body.contains(phrase))
}

fn read_completion(body: &str) -> Result<Vote, LlmError> {
    if let Ok(mut completion) = serde_json::from_str::<Completion>(body)
        && let Some(choice) = completion.choices.pop()
    {
        return Ok(read_answer(&choice.message.content.unwrap_or_default()));
    }
    let excerpt = excerpt(reqwest::StatusCode::OK, body);
    Err(LlmError::Rejected(format!(
        "with no chat completion; {excerpt}"
    )))
}
