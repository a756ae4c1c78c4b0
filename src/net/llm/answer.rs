//! Reading a vote from what the model wrote.

use super::completion::Token;
use crate::domain::text::{clean_line, first_chars, words};
use crate::domain::vote::{Answer, Vote};

const MAX_QUOTE_CHARS: usize = 1_000;
/// What a model may write before its answer.
const LABELS: [&str; 4] = ["answer", "grade", "score", "relevance"];
/// So much of what follows the grade tells its token from the same digit elsewhere.
const FOLLOWING_CHARS: usize = 20;
/// With less probability than this on digits, the listed tokens say too little about the grade.
const LEAST_PROBABILITY: f32 = 0.5;

/// Only the first word is the answer, so a digit or a "no" inside a quoted passage counts for nothing.
pub(super) fn read_answer(content: &str, tokens: &[Token]) -> Vote {
    let first = words(content)
        .find(|word| !LABELS.contains(&word.to_lowercase().as_str()))
        .unwrap_or_default();
    let rest = content.split_once(first).map_or("", |(_, rest)| rest);
    let after_scale = rest.strip_prefix("/9").unwrap_or(rest);
    if let Some(written) = digit(first)
        && ends_a_grade(after_scale)
    {
        let grade = expected_grade(tokens, written, rest).unwrap_or(written.into());
        return Vote::graded(grade, quote_in(after_scale));
    }
    match yes_or_no(first, rest) {
        Some(answer) => Vote::ungraded(answer, quote_in(rest)),
        None => Vote::ungraded(Answer::Unclear, quote_in(content)),
    }
}

fn digit(text: &str) -> Option<u8> {
    match text.trim().as_bytes() {
        [digit @ b'0'..=b'9'] => Some(digit - b'0'),
        _ => None,
    }
}

/// "3 patients died", "0-9" and "7.5" begin with a digit that is no grade.
fn ends_a_grade(rest: &str) -> bool {
    let is_sentence = rest
        .trim_start_matches([' ', '-'])
        .starts_with(char::is_lowercase);
    let is_number = rest
        .trim_start_matches([' ', '.', ',', '-', '–', '/'])
        .starts_with(|next: char| next.is_ascii_digit() || next == '%');
    !is_sentence && !is_number
}

/// The mean of the digits that the model might have written, weighted by their probabilities.
fn expected_grade(tokens: &[Token], written: u8, rest: &str) -> Option<f32> {
    // Other characters may be split between tokens.
    let following: String = rest
        .chars()
        .take(FOLLOWING_CHARS)
        .take_while(char::is_ascii)
        .collect();
    let is_the_grade = |&at: &usize| {
        if digit(&tokens[at].text) != Some(written) {
            return false;
        }
        let from_here = tokens[at..].iter().take(FOLLOWING_CHARS + 1);
        let text: String = from_here.map(|token| token.text.as_str()).collect();
        text.trim_start()[1..].starts_with(&following)
    };
    // From the end, since the thinking may hold a draft of the answer.
    let at = (0..tokens.len()).rev().find(is_the_grade)?;
    let mut total = 0.0;
    let mut weighted = 0.0;
    for token in &tokens[at].likeliest {
        if let (Some(grade), Some(logprob)) = (digit(&token.text), token.logprob) {
            let probability = logprob.min(0.0).exp();
            total += probability;
            weighted += probability * f32::from(grade);
        }
    }
    if total < LEAST_PROBABILITY {
        return None;
    }
    Some(weighted / total)
}

/// Some models answer so whatever they are asked.
fn yes_or_no(first: &str, rest: &str) -> Option<Answer> {
    // "No trial is described" begins with the word, but as part of a sentence.
    let stands_alone = first.chars().all(char::is_uppercase)
        || !rest
            .trim_start_matches(' ')
            .starts_with(char::is_alphanumeric);
    // "YES/NO" and "YES or NO" take no side.
    let hedges = rest
        .trim_start_matches([' ', '/'])
        .trim_start_matches("or ")
        .starts_with("NO")
        && !rest.starts_with('\n');
    if !stands_alone || hedges {
        return None;
    }
    first.to_lowercase().parse().ok()
}

/// The passage, without the label and the punctuation that a model puts around it.
fn quote_in(text: &str) -> String {
    let line = clean_line(text);
    let passage = line.trim_start_matches(['.', ',', ':', '-', '*', ' ', '>']);
    let passage = passage
        .strip_prefix("Passage:")
        .or(passage.strip_prefix("Quote:"))
        .unwrap_or(passage);
    first_chars(passage.trim_matches([' ', '"', '“', '”']), MAX_QUOTE_CHARS).to_owned()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_leading_digit_that_stands_alone_is_a_grade() {
        for reply in ["7\n3 died", "**7**\n3 died", "Grade: 7/9\n\"3 died\""] {
            assert_eq!(read_answer(reply, &[]), Vote::graded(7.0, "3 died".into()));
        }
        for reply in ["3 died", "0-9", "7.5", "10", "8/10", "5% fell", "Phase 3"] {
            assert_eq!(read_answer(reply, &[]).answer, Answer::Unclear, "{reply}");
        }
    }

    #[test]
    fn only_a_leading_yes_or_no_is_an_answer() {
        let replies = [
            "YES\n\"no harm\"",
            "**No**. x",
            "Answer: yes",
            "No trial is described",
            "YES/NO",
            "Not sure",
            "",
        ];
        let unclear = Answer::Unclear;
        assert_eq!(
            replies.map(|reply| read_answer(reply, &[]).answer),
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
        assert_eq!(read_answer(replies[0], &[]).quote, "no harm");
    }
}
