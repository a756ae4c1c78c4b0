//! What an endpoint's refusal means. Statuses are used loosely, so the wording decides.

const TOO_LONG: &[&str] = &["context", "too long", "too many tokens"];
const FILTERED: &[&str] = &[
    "content_filter",
    "content filter",
    "content_policy",
    "content policy",
    "content management policy",
    "contentpolicyviolation",
    "moderation",
    "flagged",
];
const NO_CREDIT: &[&str] = &["insufficient_quota"];

pub(super) struct Complaint {
    status: u16,
    lowercase_body: String,
}

impl Complaint {
    pub fn new(status: u16, body: &str) -> Self {
        Self {
            status,
            lowercase_body: body.to_lowercase(),
        }
    }

    pub fn mentions(&self, phrases: &[&str]) -> bool {
        phrases
            .iter()
            .any(|phrase| self.lowercase_body.contains(phrase))
    }

    pub fn is_about_length(&self) -> bool {
        self.status == 413 || self.mentions(TOO_LONG)
    }

    pub fn is_from_a_filter(&self) -> bool {
        self.mentions(FILTERED)
    }

    pub fn is_about_credit(&self) -> bool {
        self.status == 402 || self.mentions(NO_CREDIT)
    }
}
