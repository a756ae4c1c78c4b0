//! Bytes into text.

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::Encoding;
use std::borrow::Cow;

/// Decodes a file or a page. `declared` is the charset that a server or the page itself names.
pub fn decode<'a>(bytes: &'a [u8], declared: Option<&str>) -> Cow<'a, str> {
    // Valid UTF-8 is what the detector would answer too, a hundred times more slowly.
    let plain = || {
        std::str::from_utf8(bytes)
            .is_ok()
            .then_some(encoding_rs::UTF_8)
    };
    let named =
        || Encoding::for_label_no_replacement(declared?.as_bytes()).map(Encoding::output_encoding);
    let guessed = || {
        let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
        detector.feed(bytes, true);
        detector.guess(None, Utf8Detection::Allow)
    };
    plain()
        .or_else(named)
        .unwrap_or_else(guessed)
        .decode(bytes)
        .0
}

/// Lines with their numbers from 1, whichever of LF, CRLF and CR ends them.
pub fn numbered_lines(text: &str) -> impl Iterator<Item = (usize, &str)> {
    (1..).zip(
        text.lines()
            .flat_map(|line| line.trim_end_matches('\r').split('\r')),
    )
}
