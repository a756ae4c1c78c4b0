//! Reading a vote from what the model wrote.

use crate::domain::text::{clean_line, first_chars, words};
use crate::domain::vote::{Answer, Vote};

const MAX_QUOTE_CHARS: usize = 1_000;

/// Only the first word is the answer, so a "no" inside a quoted passage counts for nothing.
pub(super) fn read_answer(content: &str) -> Vote {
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
    // "YES/NO" and "YES or NO" only repeat the question.
    let hedges = rest
        .trim_start_matches([' ', '/'])
        .trim_start_matches("or ")
        .starts_with("NO")
        && !rest.starts_with('\n');
    if stands_alone
        && !hedges
        && let Ok(answer) = first.to_lowercase().parse()
    {
        return Vote {
            answer,
            quote: quote_in(rest),
        };
    }
    Vote {
        answer: Answer::Unclear,
        quote: quote_in(content),
    }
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
