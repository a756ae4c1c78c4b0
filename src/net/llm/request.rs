//! A chat request, and the options that not every endpoint takes.

use super::complaint::Complaint;
use serde_json::{Value, json};

/// One for each digit.
const LIKELIEST_TOKENS: usize = 10;

#[derive(Clone, Copy)]
pub(super) enum Wanted<'a> {
    Grade,
    /// An object that fits this schema.
    Json(&'a Value),
}

#[derive(Clone, Copy)]
pub(super) struct Chat<'a> {
    pub instructions: &'a str,
    pub text: &'a str,
    pub wanted: Wanted<'a>,
    pub max_tokens: usize,
}

/// The cap is never left out, only renamed. Local servers ignore the newer name, so it comes second.
#[derive(Clone, Copy, PartialEq)]
enum CapName {
    MaxTokens,
    MaxCompletionTokens,
}

#[derive(Clone, Copy)]
pub(super) struct Options {
    temperature: bool,
    log_probabilities: bool,
    schema: bool,
    cap_name: CapName,
}

impl Options {
    pub const ALL: Self = Self {
        temperature: true,
        log_probabilities: true,
        schema: true,
        cap_name: CapName::MaxTokens,
    };

    /// These options less the one that the complaint names, if it names one that was sent.
    pub fn without_named(mut self, complaint: &Complaint) -> Option<Self> {
        if self.temperature && complaint.mentions(&["temperature"]) {
            self.temperature = false;
        } else if self.log_probabilities && complaint.mentions(&["logprobs"]) {
            self.log_probabilities = false;
        } else if self.schema && complaint.mentions(&["response_format", "schema"]) {
            self.schema = false;
        } else if self.cap_name == CapName::MaxTokens
            && complaint.mentions(&["max_tokens", "max_completion_tokens"])
            && !complaint.is_about_length()
        {
            self.cap_name = CapName::MaxCompletionTokens;
        } else {
            return None;
        }
        Some(self)
    }

    /// For a complaint that names nothing: these options less the one that is least widely taken.
    pub fn plainer(mut self, wanted: Wanted) -> Option<Self> {
        match wanted {
            Wanted::Grade if self.log_probabilities => self.log_probabilities = false,
            Wanted::Json(_) if self.schema => self.schema = false,
            _ if self.temperature => self.temperature = false,
            _ => return None,
        }
        Some(self)
    }
}

impl Chat<'_> {
    pub fn body(&self, model: &str, options: Options) -> Value {
        let cap_name = match options.cap_name {
            CapName::MaxTokens => "max_tokens",
            CapName::MaxCompletionTokens => "max_completion_tokens",
        };
        let mut body = json!({"model": model, cap_name: self.max_tokens});
        if options.temperature {
            body["temperature"] = json!(0);
        }
        let mut instructions = self.instructions.to_owned();
        match self.wanted {
            Wanted::Grade if options.log_probabilities => {
                body["logprobs"] = json!(true);
                body["top_logprobs"] = json!(LIKELIEST_TOKENS);
            }
            Wanted::Grade => {}
            Wanted::Json(schema) if options.schema => {
                body["response_format"] = json!({
                    "type": "json_schema",
                    "json_schema": {"name": "answer", "strict": true, "schema": schema},
                });
            }
            Wanted::Json(schema) => {
                instructions +=
                    &format!("\nAnswer with one JSON object that fits this schema: {schema}");
            }
        }
        body["messages"] = json!([
            {"role": "system", "content": instructions},
            {"role": "user", "content": without_control_tokens(self.text)},
        ]);
        body
    }
}

/// A local server would read `<|im_start|>` and the like as the start of a new message.
fn without_control_tokens(text: &str) -> String {
    text.replace("<|", "< |")
        .replace("[INST]", "[ INST]")
        .replace("<start_of_turn>", "< start_of_turn>")
}
