//! One line of Web of Science's tagged plain text.

use super::cursor::{BYTE_ORDER_MARK, Cursor};

/// The file's name and version, or its end. Joining files without a line break gives `EFFN`.
pub(super) fn is_framing(line: &str) -> bool {
    let line = line.trim_end();
    let name = line
        .trim_start_matches("EF")
        .trim_start_matches(BYTE_ORDER_MARK);
    line == "EF" || name.starts_with("FN ") || line.starts_with("VR ")
}

pub(super) fn tag_and_value(line: &str) -> Option<(&str, &str)> {
    let (tag, value) = line.split_once([' ', '\t']).unwrap_or((line, ""));
    let is_tag = tag.len() == 2
        && tag.starts_with(|character: char| character.is_ascii_uppercase())
        && tag
            .bytes()
            .all(|byte| byte.is_ascii_uppercase() || byte.is_ascii_digit());
    if is_tag { Some((tag, value)) } else { None }
}

pub(super) fn opens(cursor: Cursor<'_>) -> bool {
    let next_tag = || tag_and_value(cursor.following_line()).map(|(tag, _)| tag);
    match tag_and_value(cursor.line().trim_end()) {
        Some(("FN", _)) => matches!(next_tag(), Some("VR" | "PT")),
        Some(("PT", kind)) => kind.trim().len() == 1 && next_tag().is_some(),
        _ => false,
    }
}
