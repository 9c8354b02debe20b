//! OBJ and MTL share a syntax: a keyword and its arguments, on a line that a backslash continues.

use std::borrow::Cow;

use crate::files::text::{Lines, first_word};

#[derive(Default)]
pub(super) struct Statement<'a> {
    pub line: usize,
    pub text: Cow<'a, str>,
}

impl Statement<'_> {
    /// The keyword and everything after it.
    pub(super) fn split(&self) -> (&str, &str) {
        first_word(&self.text)
    }
}

pub(super) struct Statements<'a>(Lines<'a>);

impl<'a> Statements<'a> {
    pub(super) fn new(text: &'a str) -> Self {
        Self(Lines::new(text))
    }
}

impl<'a> Iterator for Statements<'a> {
    type Item = Statement<'a>;

    fn next(&mut self) -> Option<Self::Item> {
        // A comment is never continued, for it may well end in a Windows folder.
        let (line, text) = self.0.find(|(_, text)| !text.starts_with('#'))?;
        let (mut text, mut last_line) = (Cow::Borrowed(text), line);
        let mut last_part = text.clone();
        while last_part.ends_with('\\') && without_comment(&last_part).ends_with('\\') {
            let joined = text.to_mut();
            joined.pop();
            joined.truncate(joined.trim_end().len());
            last_line += 1;
            let Some((_, next)) = self.0.clone().next().filter(|next| next.0 == last_line) else {
                break;
            };
            self.0.next();
            joined.extend([" ", next]);
            last_part = next.into();
        }
        Some(Statement { line, text })
    }
}

/// `text` up to the first word that begins with `#`. Names are not passed through this unless
/// they are unknown, since 3ds Max calls its materials `Material #25`.
pub(super) fn without_comment(text: &str) -> &str {
    let starts_word = |&at: &usize| at == 0 || text[..at].ends_with(char::is_whitespace);
    let comment = text.match_indices('#').map(|(at, _)| at).find(starts_word);
    comment.map_or(text, |at| text[..at].trim_end())
}
