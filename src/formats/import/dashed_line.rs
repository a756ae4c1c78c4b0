//! One line of RIS or MEDLINE, such as `TI  - value`.

use super::cursor::{BYTE_ORDER_MARK, Cursor};

/// Word processors and mail programs put in their own spaces and dashes.
pub(super) const SPACES: [char; 3] = [' ', '\t', '\u{a0}'];
const DASHES: [char; 3] = ['-', '–', '—'];
/// These are tags however they are spaced. Any other, with one space, may be prose ("US - based").
const COMMON_TAGS: [&str; 22] = [
    "TI", "T1", "T2", "AU", "A1", "AB", "N1", "N2", "PY", "Y1", "DA", "DO", "KW", "JO", "JF", "UR",
    "VL", "IS", "SP", "EP", "SN", "PB",
];
const LONGEST_TYPE: usize = 30;

/// A line that may be a tag and its value.
pub(super) struct TagLine<'a> {
    pub tag: &'a str,
    pub value: &'a str,
    pub indent: usize,
    /// It has the two spaces before the dash that RIS prescribes.
    pub is_strict: bool,
}

impl<'a> TagLine<'a> {
    pub fn parse(line: &'a str) -> Option<Self> {
        let text = line.trim_start_matches(SPACES);
        let length = text.bytes().take_while(u8::is_ascii_alphanumeric).count();
        let (tag, rest) = text.split_at(length);
        let dash = rest.trim_start_matches(SPACES);
        let value = dash.strip_prefix(DASHES)?;
        let gap = &rest[..rest.len() - dash.len()];
        let is_word = gap.is_empty()
            && value.starts_with(|character: char| !character.is_whitespace())
            && tag != "PMID";
        if is_word
            || !(2..=4).contains(&length)
            || !tag.starts_with(|character: char| character.is_ascii_alphabetic())
        {
            return None;
        }
        let is_strict = length == 2 && gap.chars().count() > 1;
        Some(Self {
            tag,
            value,
            indent: line.len() - text.len(),
            is_strict,
        })
    }

    pub fn is(&self, tag: &str) -> bool {
        self.tag.eq_ignore_ascii_case(tag)
    }

    pub fn is_common(&self) -> bool {
        COMMON_TAGS.contains(&self.tag)
    }

    pub fn is_first_tag(&self) -> bool {
        let value = self.value.trim();
        let is_code = value.len() <= LONGEST_TYPE
            && value
                .chars()
                .all(|character| character.is_alphabetic() || character == ' ');
        match self.tag {
            "PMID" => value.bytes().all(|byte| byte.is_ascii_digit()),
            "OWN" => is_code,
            _ => self.is("TY") && (self.is_strict || is_code),
        }
    }

    pub fn ends_record(&self) -> bool {
        let rest = self.value.trim().trim_start_matches(BYTE_ORDER_MARK);
        let is_alone = rest.is_empty() || Self::parse(rest).is_some_and(|next| next.is_first_tag());
        self.is("ER") && (self.is_strict || is_alone)
    }
}

/// Whether a record begins on this line, even one that lacks its first tag.
pub(super) fn opens(cursor: Cursor<'_>) -> bool {
    let Some(line) = TagLine::parse(cursor.line()) else {
        return false;
    };
    let tag_follows = || {
        TagLine::parse(cursor.following_line())
            .is_some_and(|next| next.is_strict || next.is_common() || next.ends_record())
    };
    line.is_first_tag()
        || (line.is_strict && line.is_common())
        || ((line.is_strict || line.is_common()) && !line.is("ER") && tag_follows())
}
