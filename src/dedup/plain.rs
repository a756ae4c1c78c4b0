//! Text without the markup, accents and letter case in which databases differ.

use crate::domain::text::{first_chars, words};
use regex::Regex;
use std::sync::LazyLock;

/// No more of a title or a name is compared.
pub const MAX_CHARS: usize = 600;
/// Punctuation as an address spells it.
const DOI_ESCAPES: [&str; 7] = ["%2f", "%28", "%29", "%3c", "%3e", "%3a", "%3b"];

/// Lower-case ASCII. Records of older projects may still hold markup.
pub fn plain(text: &str) -> String {
    static TAG: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"</?[a-zA-Z]{1,9}>").expect("a valid pattern"));
    let text = html_escape::decode_html_entities(text);
    let text = TAG.replace_all(&text, "");
    if text.is_ascii() {
        return text.to_ascii_lowercase();
    }
    let text = text
        .replace('α', "alpha")
        .replace('β', "beta")
        .replace('γ', "gamma")
        .replace('κ', "kappa")
        .replace('·', ".")
        .replace(['®', '™', '©'], "");
    deunicode::deunicode(&text).to_ascii_lowercase()
}

/// The letters and digits alone.
pub fn letters(text: &str) -> String {
    words(&plain(first_chars(text, MAX_CHARS))).collect()
}

/// One spelling for each DOI.
pub fn comparable_doi(doi: &str) -> Option<String> {
    let doi = doi.split(' ').next().filter(|doi| doi.starts_with("10."))?;
    let mut doi = doi.to_lowercase();
    for escape in DOI_ESCAPES {
        doi = doi.replace(escape, "");
    }
    Some(letters(&doi))
}
