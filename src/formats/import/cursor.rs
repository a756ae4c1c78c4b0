//! A place in a text, which each reader moves on and leaves for the next.

pub(super) const BYTE_ORDER_MARK: char = '\u{feff}';

#[derive(Clone, Copy, Debug)]
pub(super) struct Cursor<'a> {
    text: &'a str,
    offset: usize,
    line: &'a str,
    /// The number of the line, from 1.
    pub number: usize,
}

impl<'a> Cursor<'a> {
    pub fn new(text: &'a str) -> Self {
        let mut cursor = Self {
            text,
            offset: 0,
            line: "",
            number: 1,
        };
        cursor.advance(0);
        cursor
    }

    pub fn offset(self) -> usize {
        self.offset
    }

    pub fn rest(self) -> &'a str {
        &self.text[self.offset..]
    }

    pub fn is_at_end(self) -> bool {
        self.rest().is_empty()
    }

    /// What is left of this line, whichever of LF, CRLF and CR ends it.
    pub fn line(self) -> &'a str {
        self.line
    }

    /// Moves on by `bytes`, and past the byte order mark that opens each of several joined files.
    pub fn advance(&mut self, bytes: usize) {
        self.number += line_breaks(&self.rest()[..bytes]);
        self.offset += bytes;
        let rest = self.rest().trim_start_matches(BYTE_ORDER_MARK);
        self.offset = self.text.len() - rest.len();
        let end = memchr::memchr2(b'\r', b'\n', rest.as_bytes());
        self.line = &rest[..end.unwrap_or(rest.len())];
    }

    pub fn next_line(&mut self) {
        self.offset += self.line().len();
        let ending = LINE_ENDINGS
            .iter()
            .find(|ending| self.rest().starts_with(**ending));
        if let Some(ending) = ending {
            self.offset += ending.len();
            self.number += 1;
        }
        self.advance(0);
    }

    /// Says whether there were any.
    pub fn skip_blank_lines(&mut self) -> bool {
        let before = self.offset;
        while !self.is_at_end() && self.line().trim().is_empty() {
            self.next_line();
        }
        self.offset > before
    }

    /// The next line with something on it; empty at the end.
    pub fn following_line(mut self) -> &'a str {
        self.next_line();
        self.skip_blank_lines();
        self.line()
    }
}

/// Longest first. A Windows file that was converted to Windows again has two CRs.
const LINE_ENDINGS: [&str; 4] = ["\r\r\n", "\r\n", "\n", "\r"];

fn line_breaks(text: &str) -> usize {
    let mut count = 0;
    for at in memchr::memchr2_iter(b'\r', b'\n', text.as_bytes()) {
        // An ending of several bytes is counted at its last.
        let goes_on = text[at..].starts_with("\r\n") || text[at..].starts_with("\r\r\n");
        if !goes_on {
            count += 1;
        }
    }
    count
}
