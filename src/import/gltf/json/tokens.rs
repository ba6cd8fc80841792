//! Cuts JSON into tokens, whether it is valid or not.

use std::borrow::Cow;
use std::ops::Range;

/// A string with its quotes, a punctuation mark, or a bare word such as a number.
#[derive(Clone, Copy, Default)]
pub(super) struct Token<'a> {
    pub text: &'a str,
    pub start: usize,
    /// A closed string without escapes or control characters, or a word of only digits, `-` and `.`.
    pub is_plain: bool,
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
    #[inline]
    pub(super) fn unquoted(self) -> Cow<'a, str> {
        match (self.mark(), self.is_plain) {
            (b'"', true) => self.text[1..self.text.len() - 1].into(),
            (b'"', false) => serde_json::from_str(self.text).map_or(self.text.into(), Cow::Owned),
            _ => self.text.into(),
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

    /// Always inlined, since a token that goes through memory doubles the time of a large file.
    #[inline(always)]
    pub(super) fn take(&mut self) -> Token<'a> {
        let start = self.next_start();
        let rest = &self.json.as_bytes()[start..];
        let (len, is_plain) = match rest.first() {
            Some(b'"') => measure_string(rest),
            Some(mark) if ENDS_WORD[usize::from(*mark)] => (1, true),
            _ => measure_word(rest),
        };
        self.end = start + len;
        Token { text: &self.json[start..self.end], start, is_plain }
    }

    /// Passes over the next token if it is this punctuation mark.
    #[inline]
    pub(super) fn skip(&mut self, mark: u8) -> bool {
        let start = self.next_start();
        let is_there = self.json.as_bytes().get(start) == Some(&mark);
        if is_there {
            self.end = start + 1;
        }
        is_there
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

    #[inline]
    fn next_start(&self) -> usize {
        let mut start = self.end;
        while self.json.as_bytes().get(start).is_some_and(|byte| *byte <= b' ') {
            start += 1;
        }
        start
    }
}

/// Punctuation, white space and control characters.
static ENDS_WORD: [bool; 256] = {
    let (mut table, mut byte) = ([false; 256], 0);
    while byte < 256 {
        table[byte] = matches!(byte as u8, 0..=b' ' | b',' | b':' | b'[' | b']' | b'{' | b'}' | b'"');
        byte += 1;
    }
    table
};

/// Its length, and whether it is plain.
#[inline]
fn measure_word(bytes: &[u8]) -> (usize, bool) {
    let plain = bytes.iter().take_while(|byte| matches!(byte, b'0'..=b'9' | b'-' | b'.')).count();
    let others = bytes[plain..].iter().take_while(|byte| !ENDS_WORD[usize::from(**byte)]).count();
    (plain + others, others == 0)
}

/// The same for a string with both its quotes. One that is never closed reaches to the end.
#[inline]
fn measure_string(bytes: &[u8]) -> (usize, bool) {
    let is_special = |byte: &u8| *byte == b'"' || *byte == b'\\' || *byte < b' ';
    // Most are short keys. The rest can be data URIs, which are worth the start of SIMD.
    if let Some(len) = bytes[1..].iter().take(32).position(is_special)
        && bytes[1 + len] == b'"'
    {
        return (len + 2, true);
    }
    let mut len = 1;
    while let Some(offset) = bytes.get(len..).and_then(|rest| memchr::memchr2(b'"', b'\\', rest)) {
        if bytes[len + offset] == b'"' {
            return (
                len + offset + 1,
                len == 1 && bytes[..=offset].iter().fold(true, |all, byte| all & (*byte >= b' ')),
            );
        }
        len += offset + 2;
    }
    (bytes.len(), false)
}
