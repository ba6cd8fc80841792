//! Cuts JSON into tokens, whether it is valid or not.

use std::borrow::Cow;
use std::ops::Range;

/// A string with its quotes, a punctuation mark, or a bare word such as a number.
#[derive(Clone, Copy, Default)]
pub(super) struct Token<'a> {
    pub text: &'a str,
    pub start: usize,
}

impl<'a> Token<'a> {
    /// Its first byte, or 0 past the end of the JSON.
    pub(super) fn mark(self) -> u8 {
        self.text.bytes().next().unwrap_or(0)
    }

    pub(super) fn span(self) -> Range<usize> {
        self.start..self.start + self.text.len()
    }

    /// What a string says.
    pub(super) fn unquoted(self) -> Cow<'a, str> {
        match self.text.contains('\\') {
            true => serde_json::from_str(self.text).map_or(self.text.into(), Cow::Owned),
            false => self.text.trim_matches('"').into(),
        }
    }
}

pub(super) struct Tokens<'a> {
    json: &'a str,
    /// Where the last token ended.
    pub end: usize,
}

impl<'a> Tokens<'a> {
    pub(super) fn new(json: &'a str) -> Self {
        Self { json, end: 0 }
    }

    /// The first byte of the next token, or 0 past the end.
    pub(super) fn peek(&self) -> u8 {
        self.json.as_bytes().get(self.next_start()).copied().unwrap_or(0)
    }

    /// Where the last token ended, or the comma after it.
    pub(super) fn end_with_comma(&self) -> usize {
        if self.peek() == b',' { self.next_start() + 1 } else { self.end }
    }

    #[inline]
    pub(super) fn take(&mut self) -> Token<'a> {
        let start = self.next_start();
        let rest = &self.json.as_bytes()[start..];
        let len = match rest.first() {
            Some(b'"') => string_len(rest),
            Some(mark) if is_punctuation(*mark) => 1,
            _ => rest.iter().take_while(|byte| !is_punctuation(**byte) && !byte.is_ascii_whitespace()).count(),
        };
        self.end = start + len;
        Token { text: &self.json[start..self.end], start }
    }

    /// Takes the rest of the value that `first` starts.
    pub(super) fn skip_value(&mut self, first: Token) {
        let mut depth = usize::from(matches!(first.mark(), b'[' | b'{'));
        while depth > 0 {
            match self.take().mark() {
                b'[' | b'{' => depth += 1,
                b']' | b'}' | 0 => depth -= 1,
                _ => {}
            }
        }
    }

    fn next_start(&self) -> usize {
        self.end + self.json.as_bytes()[self.end..].iter().take_while(|byte| byte.is_ascii_whitespace()).count()
    }
}

fn is_punctuation(byte: u8) -> bool {
    matches!(byte, b',' | b':' | b'[' | b']' | b'{' | b'}' | b'"')
}

/// With both quotes. One that is never closed reaches to the end.
fn string_len(bytes: &[u8]) -> usize {
    let mut len = 1;
    while let Some(offset) = bytes.get(len..).and_then(|rest| memchr::memchr2(b'"', b'\\', rest)) {
        if bytes[len + offset] == b'"' {
            return len + offset + 1;
        }
        len += offset + 2;
    }
    bytes.len()
}
