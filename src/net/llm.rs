//! Asking an OpenAI-compatible chat endpoint for a vote.

use super::client::{Client, NetError, Policy, Reply, below};
use crate::domain::text::{clean_line, first_chars, words};
use crate::domain::vote::{Answer, Vote};
use serde::{Deserialize, Serialize};
use std::cell::Cell;
use std::time::Duration;
use url::Url;

/// Room for a quoted passage. It also bounds what one answer can cost.
pub const MAX_ANSWER_TOKENS: usize = 200;
const SHORTEST_TEXT: usize = 400;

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
        "the LLM endpoint does not know this address or model ({0}); check both with `lookout llm`"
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
            max_bytes: 1 << 20,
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
            let with_options = self.takes_options.get();
            let reply = self.post(instructions, text, with_options).await?;
            let body = self.without_key(&reply.text());
            let says = |phrases: &[&str]| {
                phrases
                    .iter()
                    .any(|phrase| body.to_lowercase().contains(phrase))
            };
            let excerpt = || format!("{}: {}", reply.status, clean_line(first_chars(&body, 200)));
            match reply.status.as_u16() {
                200 => {
                    let choice = serde_json::from_str::<Completion>(&body)
                        .ok()
                        .and_then(|mut all| all.choices.pop());
                    let choice = choice.ok_or_else(|| {
                        LlmError::Rejected(format!("with no chat completion; {}", excerpt()))
                    })?;
                    return Ok(read_answer(&choice.message.content.unwrap_or_default()));
                }
                status @ (401 | 403) => return Err(LlmError::WrongKey(status)),
                300..400 | 404 | 405 => return Err(LlmError::NotFound(excerpt())),
                429 => return Err(LlmError::RateLimited),
                400 if with_options && says(&["unsupported"]) => self.takes_options.set(false),
                status
                    if text.len() > SHORTEST_TEXT
                        && (status == 413 || says(&["context", "too long", "too many tokens"])) =>
                {
                    text = first_chars(text, text.chars().count() / 2);
                }
                _ => return Err(LlmError::Rejected(excerpt())),
            }
        }
    }

    /// Redirects are not followed, so the key goes to the configured address alone.
    async fn post(
        &self,
        instructions: &str,
        text: &str,
        with_options: bool,
    ) -> Result<Reply, NetError> {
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
        let request = Request {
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
            temperature: with_options.then_some(0),
            max_tokens: with_options.then_some(MAX_ANSWER_TOKENS),
        };
        let prepare = |builder: reqwest::RequestBuilder| match &self.endpoint.key {
            Some(key) => builder.bearer_auth(key).json(&request),
            None => builder.json(&request),
        };
        self.client.send(reqwest::Method::POST, url, prepare).await
    }

    /// Servers quote a wrong key back in their complaint.
    fn without_key(&self, text: &str) -> String {
        self.endpoint
            .key
            .as_ref()
            .filter(|key| key.len() > 5)
            .map_or_else(|| text.to_owned(), |key| text.replace(key, "[key]"))
    }
}

/// Only the first word is the answer, so a "no" inside a quoted passage counts for nothing.
fn read_answer(content: &str) -> Vote {
    let content = content.rsplit("</think>").next().unwrap_or(content);
    let first = words(content)
        .find(|word| !word.eq_ignore_ascii_case("answer"))
        .unwrap_or_default();
    let rest = content.split_once(first).map_or("", |(_, rest)| rest);
    // "No trial is described" begins with the word, but as part of a sentence.
    let stands_alone = first.chars().all(char::is_uppercase)
        || !rest
            .trim_start_matches(' ')
            .starts_with(char::is_alphanumeric);
    let hedges = rest
        .trim_start_matches([' ', '/'])
        .trim_start_matches("or ")
        .starts_with("NO")
        && !rest.starts_with('\n');
    let answer = first
        .to_lowercase()
        .parse::<Answer>()
        .ok()
        .filter(|_| stands_alone && !hedges);
    let passage = clean_line(if answer.is_some() { rest } else { content });
    let passage = passage.trim_start_matches(['.', ',', ':', '-', '*', ' ', '>']);
    let passage = passage
        .strip_prefix("Passage:")
        .or(passage.strip_prefix("Quote:"))
        .unwrap_or(passage);
    Vote {
        answer: answer.unwrap_or(Answer::Unclear),
        quote: first_chars(passage.trim_matches([' ', '"', '“', '”']), 1_000).to_owned(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_leading_yes_or_no_is_an_answer() {
        let replies = [
            "YES\n\"no harm\"",
            "**No**. x",
            "<think>no</think> Answer: yes",
            "No trial is described",
            "YES/NO",
            "Not sure",
            "",
        ];
        let unclear = Answer::Unclear;
        assert_eq!(
            replies.map(|reply| read_answer(reply).answer),
            [
                Answer::Yes,
                Answer::No,
                Answer::Yes,
                unclear,
                unclear,
                unclear,
                unclear
            ]
        );
        assert_eq!(read_answer(replies[0]).quote, "no harm");
    }
}
