//! Asking an OpenAI-compatible chat endpoint for a grade, or for JSON.

mod answer;
mod complaint;
mod completion;
mod error;
mod request;

pub use error::LlmError;

use super::client::{Client, NetError, Policy, Reply, below};
use super::reply::excerpt;
use crate::domain::text::first_chars;
use crate::domain::vote::Vote;
use answer::read_answer;
use complaint::Complaint;
use completion::{Completion, Ending};
use request::{Chat, Options, Wanted};
use std::cell::Cell;
use std::time::Duration;
use url::Url;

/// Room for a quoted passage.
pub const MAX_ANSWER_TOKENS: usize = 200;
/// The further room that a model gets once it has been cut off. It bounds what one answer can cost.
pub const THINKING_TOKENS: usize = 4_096;
/// A text no longer than this is not halved again.
const SHORTEST_TEXT: usize = 400;
/// Log-probabilities take about a kilobyte for each token.
const MAX_REPLY_BYTES: usize = 16 << 20;
/// Before the second and the third attempt, where the endpoint names no time.
const RATE_LIMIT_PAUSES: [Duration; 2] = [Duration::from_secs(1), Duration::from_secs(2)];
const LONGEST_RATE_LIMIT_PAUSE: Duration = Duration::from_secs(60);
/// A shorter key is a placeholder such as "none", which may be a word of the answer too.
const SHORTEST_SECRET_KEY: usize = 6;

/// The user's own setting. It is not `Debug`, so that the key cannot be printed by accident.
#[derive(Clone)]
pub struct Endpoint {
    pub url: Url,
    pub model: String,
    pub key: Option<String>,
    pub timeout: Duration,
}

/// A question whose answer is one JSON object.
pub struct JsonRequest<'a> {
    pub instructions: &'a str,
    pub text: &'a str,
    pub schema: &'a serde_json::Value,
    pub answer_tokens: usize,
}

pub struct Llm {
    client: Client,
    endpoint: Endpoint,
    /// The options of the last request that the endpoint took.
    accepted: Cell<Option<Options>>,
    needs_room_to_think: Cell<bool>,
}

impl Llm {
    pub fn new(endpoint: Endpoint) -> Self {
        let policy = Policy {
            own: Some(endpoint.url.clone()),
            timeout: endpoint.timeout,
            max_bytes: MAX_REPLY_BYTES,
            // A 429 may mean that the credit is spent, which only its body tells.
            retries: |status| matches!(status.as_u16(), 500 | 502 | 503 | 504),
            ..Policy::default()
        };
        Self {
            client: Client::new(policy),
            endpoint,
            accepted: Cell::new(None),
            needs_room_to_think: Cell::new(false),
        }
    }

    pub async fn vote(&self, instructions: &str, text: &str) -> Result<Vote, LlmError> {
        let chat = Chat {
            instructions,
            text,
            wanted: Wanted::Grade,
            max_tokens: MAX_ANSWER_TOKENS,
        };
        let completion = self.whole_answer(chat).await?;
        Ok(read_answer(&completion.answer, &completion.tokens))
    }

    /// The object in the answer, or else all of the answer. It may not fit the schema.
    pub async fn json(&self, request: JsonRequest<'_>) -> Result<String, LlmError> {
        let chat = Chat {
            instructions: request.instructions,
            text: request.text,
            wanted: Wanted::Json(request.schema),
            max_tokens: request.answer_tokens,
        };
        let answer = self.whole_answer(chat).await?.answer;
        match (answer.find('{'), answer.rfind('}')) {
            (Some(start), Some(end)) if start < end => Ok(answer[start..=end].to_owned()),
            _ => Ok(answer),
        }
    }

    /// A text that is too long is halved until it fits, and an answer that is cut off gets more room, once.
    async fn whole_answer(&self, mut chat: Chat<'_>) -> Result<Completion, LlmError> {
        let most_tokens = chat.max_tokens + THINKING_TOKENS;
        loop {
            if self.needs_room_to_think.get() {
                chat.max_tokens = most_tokens;
            }
            let completion = match self.complete(chat).await {
                Err(LlmError::PromptTooLong) if chat.text.len() > SHORTEST_TEXT => {
                    chat.text = first_chars(chat.text, chat.text.chars().count() / 2);
                    continue;
                }
                other => other?,
            };
            match completion.ending {
                Ending::Whole => return Ok(completion),
                Ending::Filtered => return Err(LlmError::Filtered("no answer was given".into())),
                Ending::CutOff if chat.max_tokens == most_tokens => return Err(LlmError::CutOff),
                Ending::CutOff => self.needs_room_to_think.set(true),
            }
        }
    }

    /// One completion, asked for again without each option that the endpoint refuses.
    async fn complete(&self, chat: Chat<'_>) -> Result<Completion, LlmError> {
        let mut options = self.accepted.get().unwrap_or(Options::ALL);
        loop {
            let reply = self.post(chat, options).await?;
            let body = self.without_key(&reply.text());
            let status = reply.status.as_u16();
            if status == 200
                && let Some(completion) = Completion::read(&body)
            {
                self.accepted.set(Some(options));
                if completion.missed_part_of(chat.text) {
                    return Err(LlmError::PromptTooLong);
                }
                return Ok(completion);
            }
            let complaint = Complaint::new(status, &body);
            let error = self.error_for(&reply, &body, &complaint);
            let fewer = match (status, &error) {
                (_, LlmError::Filtered(_)) => None,
                (400 | 422, LlmError::Rejected(_)) if self.accepted.get().is_none() => options
                    .without_named(&complaint)
                    .or(options.plainer(chat.wanted)),
                (400 | 403 | 422 | 500 | 501, _) => options.without_named(&complaint),
                _ => None,
            };
            options = fewer.ok_or(error)?;
        }
    }

    fn error_for(&self, reply: &Reply, body: &str, complaint: &Complaint) -> LlmError {
        let said = excerpt(reply.status, body);
        match reply.status.as_u16() {
            401 => LlmError::WrongKey(401),
            300..400 | 404 | 405 => LlmError::NotFound(said),
            _ if complaint.is_about_credit() => LlmError::NoCredit,
            429 => LlmError::RateLimited,
            ..500 if complaint.is_from_a_filter() => LlmError::Filtered(said),
            // A key that has just been taken is not wrong.
            403 if self.accepted.get().is_none() => LlmError::WrongKey(403),
            200 => LlmError::Rejected(format!("with no chat completion; {said}")),
            _ if complaint.is_about_length() => LlmError::PromptTooLong,
            _ => LlmError::Rejected(said),
        }
    }

    /// Redirects are not followed, so the key goes to the configured address alone.
    async fn post(&self, chat: Chat<'_>, options: Options) -> Result<Reply, NetError> {
        let base = &self.endpoint.url;
        let url = match base.path().trim_end_matches('/') {
            "" => below(base, "v1/chat/completions"),
            path if path.ends_with("/chat/completions") => base.clone(),
            _ => below(base, "chat/completions"),
        };
        let body = chat.body(&self.endpoint.model, options);
        let prepare = |builder: reqwest::RequestBuilder| match &self.endpoint.key {
            Some(key) => builder.bearer_auth(key).json(&body),
            None => builder.json(&body),
        };
        let send = || {
            self.client
                .send(reqwest::Method::POST, url.clone(), prepare)
        };
        for pause in RATE_LIMIT_PAUSES {
            let reply = send().await?;
            let status = reply.status.as_u16();
            let wait = reply.retry_after().unwrap_or(pause);
            if status != 429
                || wait > LONGEST_RATE_LIMIT_PAUSE
                || Complaint::new(status, &reply.text()).is_about_credit()
            {
                return Ok(reply);
            }
            self.client.hold_back(&url, wait);
        }
        send().await
    }

    /// Servers quote a wrong key back in their complaint.
    fn without_key(&self, text: &str) -> String {
        match &self.endpoint.key {
            Some(key) if key.len() >= SHORTEST_SECRET_KEY => text.replace(key, "[key]"),
            _ => text.to_owned(),
        }
    }
}
