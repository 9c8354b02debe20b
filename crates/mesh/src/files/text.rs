//! What the text formats share: lines however they end, and numbers that are named when wrong.

use std::borrow::Cow;

use super::error::{Result, malformed};

/// The text, in the encoding that its byte-order mark names or else in UTF-8.
pub(super) fn decode(bytes: &[u8]) -> Cow<'_, str> {
    encoding_rs::UTF_8.decode(bytes).0
}

/// Each line that is not blank, trimmed, with its number. Lines end in LF, CRLF or CR.
#[derive(Clone)]
pub(super) struct Lines<'a> {
    rest: &'a str,
    number: usize,
}

impl<'a> Lines<'a> {
    pub(super) fn new(text: &'a str) -> Self {
        Self { rest: text, number: 0 }
    }
}

impl<'a> Iterator for Lines<'a> {
    type Item = (usize, &'a str);

    fn next(&mut self) -> Option<Self::Item> {
        // Joined files have byte-order marks inside, and old tools pad with NUL or Ctrl-Z.
        let is_padding = |c: char| c.is_whitespace() || matches!(c, '\u{feff}' | '\0' | '\x1a');
        while !self.rest.is_empty() {
            let end = memchr::memchr2(b'\n', b'\r', self.rest.as_bytes());
            let (line, rest) = self.rest.split_at(end.unwrap_or(self.rest.len()));
            self.rest = rest.strip_prefix("\r\n").or(rest.get(1..)).unwrap_or_default();
            self.number += 1;
            let line = line.trim_matches(is_padding);
            if !line.is_empty() {
                return Some((self.number, line));
            }
        }
        None
    }
}

/// The first word of a trimmed line, and the rest.
pub(super) fn first_word(line: &str) -> (&str, &str) {
    let (word, rest) = line.split_once(char::is_whitespace).unwrap_or((line, ""));
    (word, rest.trim_start())
}

/// Whether `word` is how Microsoft's C library prints NaN or infinity: `-nan(ind)`, `1.#QNAN0`.
pub(super) fn is_windows_nan(word: &str) -> bool {
    let word = word.trim_start_matches('-');
    word.starts_with("1.#") || word.starts_with("nan(")
}

#[inline]
pub(super) fn number(word: &str) -> Result<f64> {
    word.parse().or_else(|_| match word {
        _ if is_windows_nan(word) => Ok(f64::NAN),
        _ if word.replacen(',', ".", 1).parse::<f64>().is_ok() => {
            Err(malformed(format!("{} is not a number: decimals take a point", quoted(word))))
        }
        _ => Err(malformed(format!("{} is not a number", quoted(word)))),
    })
}

/// A file's own text for a message: short, and without control characters.
pub(super) fn quoted(text: &str) -> String {
    match text.char_indices().nth(60) {
        Some((end, _)) => format!("{:?}...", &text[..end]),
        None => format!("{text:?}"),
    }
}
