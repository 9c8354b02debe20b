//! OBJ and MTL share a syntax: a keyword and its arguments, on a line that a backslash continues.

use std::borrow::Cow;
use std::iter::Peekable;

use crate::files::text::{Lines, first_word};

#[derive(Default)]
pub(super) struct Statement<'a> {
    pub line: usize,
    pub text: Cow<'a, str>,
}

impl Statement<'_> {
    /// The keyword in lower case, and everything after it.
    pub(super) fn split(&self) -> (Cow<'_, str>, &str) {
        let (keyword, rest) = first_word(&self.text);
        let has_capitals = keyword.bytes().any(|byte| byte.is_ascii_uppercase());
        (if has_capitals { keyword.to_ascii_lowercase().into() } else { keyword.into() }, rest)
    }
}

pub(super) struct Statements<'a>(Peekable<Lines<'a>>);

impl<'a> Statements<'a> {
    pub(super) fn new(text: &'a str) -> Self {
        Self(Lines::new(text).peekable())
    }
}

impl<'a> Iterator for Statements<'a> {
    type Item = Statement<'a>;

    fn next(&mut self) -> Option<Self::Item> {
        // A comment is never continued, for it may well end in a Windows folder.
        let (line, mut last_part) = self.0.find(|(_, text)| !text.starts_with('#'))?;
        let mut text = Cow::Borrowed(last_part);
        while last_part.ends_with('\\') && without_comment(last_part).ends_with('\\') {
            let joined = text.to_mut();
            joined.pop();
            joined.truncate(joined.trim_end().len());
            let Some((_, next)) = self.0.next_if(|(_, next)| !begins_statement(next)) else {
                break;
            };
            joined.extend([" ", next]);
            last_part = next;
        }
        Some(Statement { line, text })
    }
}

/// A name may end in a backslash too, and must not swallow a statement that matters.
fn begins_statement(line: &str) -> bool {
    const KEYWORDS: [&str; 14] = [
        "v", "vt", "vn", "f", "s", "g", "o", "usemtl", "mtllib", "newmtl", "kd", "d", "map_kd",
        "map_d",
    ];
    let (word, _) = first_word(line);
    KEYWORDS.iter().any(|keyword| word.eq_ignore_ascii_case(keyword))
}

/// `text` up to the first word that begins with `#`. Names are not passed through this unless
/// they are unknown, since 3ds Max calls its materials `Material #25`.
pub(super) fn without_comment(text: &str) -> &str {
    let starts_word = |&at: &usize| at == 0 || text[..at].ends_with(char::is_whitespace);
    let comment = text.match_indices('#').map(|(at, _)| at).find(starts_word);
    comment.map_or(text, |at| text[..at].trim_end())
}
