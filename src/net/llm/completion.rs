//! A chat completion: what the model answered, and whether it saw and said everything.

use serde::Deserialize;

/// Contexts are powers of two, from this size up.
const SMALLEST_CONTEXT: usize = 2_048;
/// A shortened prompt ends up within so many tokens of the context's size, or of half of it.
const CONTEXT_MARGIN: usize = 4;
/// No tokeniser packs running text tighter than this.
const MOST_CHARS_IN_A_TOKEN: usize = 8;
/// A smaller count is no context's size: the server does not count, or leaves out what it had cached.
const FEWEST_CREDIBLE_TOKENS: usize = 256;

#[derive(Deserialize)]
struct Body {
    choices: Vec<Choice>,
    usage: Option<Usage>,
}

#[derive(Deserialize)]
struct Usage {
    prompt_tokens: Option<usize>,
}

#[derive(Deserialize)]
struct Choice {
    message: Message,
    finish_reason: Option<String>,
    /// Read apart, so that an unknown shape does not spoil an answer that was paid for.
    #[serde(default)]
    logprobs: serde_json::Value,
}

#[derive(Deserialize)]
struct Message {
    content: Option<Content>,
    refusal: Option<String>,
}

#[derive(Deserialize)]
#[serde(untagged)]
enum Content {
    Text(String),
    Parts(Vec<Part>),
}

#[derive(Deserialize)]
#[serde(tag = "type", rename_all = "snake_case")]
enum Part {
    #[serde(alias = "output_text")]
    Text { text: String },
    #[serde(other)]
    Other,
}

impl Content {
    fn into_text(self) -> String {
        let parts = match self {
            Self::Text(text) => return text,
            Self::Parts(parts) => parts,
        };
        let mut whole = String::new();
        for part in parts {
            if let Part::Text { text } = part {
                whole += &text;
            }
        }
        whole
    }
}

/// A token that the model wrote, or might have written in its place.
#[derive(Deserialize)]
pub(super) struct Token {
    #[serde(rename = "token")]
    pub text: String,
    pub logprob: Option<f32>,
    #[serde(default, rename = "top_logprobs")]
    pub likeliest: Vec<Token>,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Ending {
    Whole,
    CutOff,
    Filtered,
}

pub(super) struct Completion {
    /// Without the model's thinking.
    pub answer: String,
    /// Empty without log-probabilities. Some servers list the thinking too.
    pub tokens: Vec<Token>,
    pub ending: Ending,
    prompt_tokens: Option<usize>,
}

impl Completion {
    pub fn read(body: &str) -> Option<Self> {
        let mut body: Body = serde_json::from_str(body).ok()?;
        let choice = body.choices.pop()?;
        let content = choice.message.content.map(Content::into_text);
        let answer = after_thinking(&content.unwrap_or_default()).to_owned();
        let has_refused = choice.message.refusal.is_some_and(|why| !why.is_empty());
        let ending = match choice.finish_reason.as_deref() {
            Some("content_filter" | "refusal") => Ending::Filtered,
            _ if has_refused => Ending::Filtered,
            Some("length" | "model_length" | "max_tokens" | "error") => Ending::CutOff,
            _ if answer.is_empty() => Ending::CutOff,
            _ => Ending::Whole,
        };
        Some(Self {
            answer,
            tokens: Vec::deserialize(&choice.logprobs["content"]).unwrap_or_default(),
            ending,
            prompt_tokens: body.usage.and_then(|usage| usage.prompt_tokens),
        })
    }

    /// Ollama drops the start of a prompt that is too long, and with it the question. Only its count tells.
    pub fn missed_part_of(&self, text: &str) -> bool {
        let Some(read) = self.prompt_tokens else {
            return false;
        };
        let fills_a_context = (SMALLEST_CONTEXT.ilog2()..usize::BITS)
            .any(|power| read.abs_diff(1 << power) <= CONTEXT_MARGIN);
        let fewest_possible = text.chars().count() / MOST_CHARS_IN_A_TOKEN;
        fills_a_context || (FEWEST_CREDIBLE_TOKENS..fewest_possible).contains(&read)
    }
}

/// Empty where the thinking never ended.
fn after_thinking(content: &str) -> &str {
    match content.split_once("</think>") {
        Some((_, answer)) => answer.trim(),
        None if content.trim_start().starts_with("<think>") => "",
        None => content.trim(),
    }
}
