//! Query files: one query a line.

use super::decode::decode;
use crate::domain::text::clean_line;

pub const MAX_QUERIES: usize = 2_000;
pub const MAX_QUERY_CHARS: usize = 1_000;
pub const MAX_FILE_BYTES: u64 = 4 << 20;

const FILLER_WORDS: [&str; 10] = [
    "and", "or", "not", "the", "for", "of", "in", "to", "with", "on",
];

#[derive(Debug, PartialEq, thiserror::Error)]
pub enum QueryError {
    #[error("it holds no queries; write one on each line (lines starting with # are comments)")]
    Empty,
    #[error("it is not plain text; save it as a .txt file (UTF-8) with one query on each line")]
    NotText,
    #[error("it holds more than {MAX_QUERIES} queries; split it into several files")]
    TooMany,
    #[error("line {0} is longer than {MAX_QUERY_CHARS} characters; split it into several queries")]
    TooLong(usize),
}

pub fn read(bytes: &[u8]) -> Result<Vec<String>, QueryError> {
    parse(&decode(bytes, None))
}

/// The distinct queries, in order.
pub fn parse(text: &str) -> Result<Vec<String>, QueryError> {
    if text.contains('\0') || text.starts_with("{\\rtf") {
        return Err(QueryError::NotText);
    }
    let mut queries = Vec::new();
    // A lone CR ends a line too.
    let lines = text
        .lines()
        .flat_map(|line| line.trim_end_matches('\r').split('\r'));
    for (number, line) in (1..).zip(lines) {
        // A word processor curls quotation marks, and then they no longer mark a phrase.
        let query = clean_line(line).replace(['“', '”', '„'], "\"");
        if query.is_empty() || query.starts_with('#') || queries.contains(&query) {
            continue;
        }
        if query.chars().count() > MAX_QUERY_CHARS {
            return Err(QueryError::TooLong(number));
        }
        if queries.len() == MAX_QUERIES {
            return Err(QueryError::TooMany);
        }
        queries.push(query);
    }
    if queries.is_empty() {
        Err(QueryError::Empty)
    } else {
        Ok(queries)
    }
}

/// The words and phrases that a query looks for, without operators and negated terms.
pub fn terms(query: &str) -> Vec<String> {
    let mut terms = Vec::new();
    let mut negated = false;
    for (index, part) in query.split('"').enumerate() {
        let is_quoted = index % 2 == 1;
        if is_quoted {
            if !negated {
                terms.push(part.trim().to_lowercase());
            }
            continue;
        }
        negated = part.ends_with('-');
        for word in part.split([' ', '(', ')']) {
            let word = word
                .strip_prefix("intitle:")
                .or(word.strip_prefix("allintitle:"))
                .unwrap_or(word);
            let term = word.trim_end_matches('*').to_lowercase();
            if !term.starts_with('-')
                && !term.contains(':')
                && !FILLER_WORDS.contains(&term.as_str())
            {
                terms.push(term);
            }
        }
    }
    terms.retain(|term| term.chars().count() > 1);
    terms
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn reads_a_file_as_windows_saves_it() {
        let bytes = b"# dementia\r\n\r\nAlzheimer\x92s test \r\n\x93blood panel\x94\rAlzheimer\x92s test\r\n";
        assert_eq!(
            read(bytes).unwrap(),
            ["Alzheimer’s test", "\"blood panel\""]
        );
    }

    #[test]
    fn terms_leave_out_operators_and_negations() {
        let query = r#"("Blood test" OR biomarker*) AND intitle:dementia -mice -"stock price" site:a.example"#;
        assert_eq!(terms(query), ["blood test", "biomarker", "dementia"]);
    }
}
