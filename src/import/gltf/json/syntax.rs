//! Turns what exporters and people write for JSON into JSON. It knows nothing of glTF, and leaves what it
//! cannot mend for the parser to refuse.

use std::borrow::Cow;
use std::fmt::Write;

use super::repairs::{Fault, Place, Repairs, Step};
use super::tokens::{Token, Tokens};

/// No field of glTF lies deeper. Beyond it, keys are not tracked, so nesting costs no memory.
const DEEPEST: usize = 128;

struct Mender<'a, 'r> {
    repairs: &'r mut Repairs,
    path: Vec<Step<'a>>,
    /// The keys of the open objects, unquoted and as they are written.
    keys: Vec<(Cow<'a, str>, Token<'a>)>,
    /// For each step of `path`, the length of `keys` when it was taken.
    first_keys: Vec<usize>,
}

/// `was_lossy` says that U+FFFD stands for bytes that could not be decoded.
pub(super) fn mend(json: &str, was_lossy: bool, repairs: &mut Repairs) {
    let mut mender = Mender { repairs, path: Vec::new(), keys: Vec::new(), first_keys: Vec::new() };
    let (mut tokens, mut untracked) = (Tokens::new(json), 0_usize);
    loop {
        let token = tokens.take();
        match token.mark() {
            0 => return,
            b'[' | b'{' if mender.path.len() == DEEPEST => untracked += 1,
            b']' | b'}' if untracked > 0 => untracked -= 1,
            b'[' => mender.open(Step::Item(0)),
            b'{' => mender.open(Step::Key(Token::default())),
            b']' | b'}' => mender.close(),
            b',' if matches!(tokens.peek(), b']' | b'}') => mender.repairs.replace(token.span(), ""),
            b',' => {
                if let (0, Some(Step::Item(index))) = (untracked, mender.path.last_mut()) {
                    *index += 1;
                }
            }
            b':' => {}
            b'"' => {
                if let (0, true, Some(Step::Key(key))) = (untracked, tokens.skip(b':'), mender.path.last_mut()) {
                    *key = token;
                    mender.keys.push((token.unquoted(), token));
                }
                mender.string(token, was_lossy);
            }
            _ => mender.word(token),
        }
    }
}

impl<'a> Mender<'a, '_> {
    fn report(&mut self, what: impl FnOnce() -> String) {
        self.repairs.report(|| Fault { place: Place::new(&self.path), what: what() });
    }

    fn open(&mut self, step: Step<'a>) {
        self.path.push(step);
        self.first_keys.push(self.keys.len());
    }

    /// Of the members that share a key, keeps the last.
    fn close(&mut self) {
        let (Some(first), Some(_)) = (self.first_keys.pop(), self.path.pop()) else { return };
        let keys = &self.keys[first..];
        // Most objects are small, and have none.
        let may_repeat = keys.len() > 16 || (1..keys.len()).any(|at| keys[..at].iter().any(|key| key.0 == keys[at].0));
        if may_repeat {
            let mut order: Vec<_> = (0..keys.len()).collect();
            order.sort_by_key(|at| &keys[*at].0);
            for earlier in order.windows(2).filter(|pair| keys[pair[0]].0 == keys[pair[1]].0).map(|pair| pair[0]) {
                let (key, next) = (keys[earlier].1, keys[earlier + 1].1);
                self.repairs.replace(key.start..next.start, "");
                self.repairs.report(|| Fault {
                    place: Place::new(&[&self.path[..], &[Step::Key(key)]].concat()),
                    what: "is given more than once; the last counts".to_owned(),
                });
            }
        }
        self.keys.truncate(first);
    }

    fn string(&mut self, token: Token, was_lossy: bool) {
        if was_lossy && token.text.contains(char::REPLACEMENT_CHARACTER) {
            self.report(|| "is not UTF-8; \u{fffd} stands for what cannot be read".to_owned());
        }
        if !token.is_plain
            && let Some(mended) = with_valid_escapes(token.text)
        {
            self.repairs.replace(token.span(), mended);
            self.report(|| "has a character that is not escaped as JSON asks".to_owned());
        }
    }

    fn word(&mut self, token: Token) {
        if (!token.is_plain || token.text.len() > 300) && is_non_finite(token.text) {
            self.repairs.replace(token.span(), "null");
            self.report(|| format!("is {:.40}, and must be finite; it is ignored", token.text));
        }
    }
}

/// As C libraries, Python and JavaScript print them: `-inf`, `NaN`, `Infinity`, `-nan(ind)`, `1.#INF`. Or `1e999`.
fn is_non_finite(word: &str) -> bool {
    let number = word.split('(').next().and_then(|number| number.parse::<f64>().ok());
    number.is_some_and(|number| !number.is_finite()) || word.trim_start_matches('-').starts_with("1.#")
}

/// A string with its control characters and stray backslashes escaped, and U+FFFD for half a surrogate pair.
/// None if it has no such thing.
fn with_valid_escapes(string: &str) -> Option<String> {
    let unit = |text: &str| {
        let digits = text.strip_prefix("\\u")?.get(..4).filter(|digits| !digits.starts_with('+'))?;
        u16::from_str_radix(digits, 16).ok()
    };
    let (mut mended, mut rest) = (String::new(), string);
    while let Some(at) = rest.bytes().position(|byte| byte < b' ' || byte == b'\\') {
        mended.push_str(&rest[..at]);
        rest = &rest[at..];
        let (len, replacement) = match (rest.as_bytes(), unit(rest)) {
            (_, Some(0xd800..=0xdbff)) if matches!(unit(&rest[6..]), Some(0xdc00..=0xdfff)) => (12, &rest[..12]),
            (_, Some(0xd800..=0xdfff)) => (6, "\u{fffd}"),
            (_, Some(_)) => (6, &rest[..6]),
            ([b'\\', b'"' | b'\\' | b'/' | b'b' | b'f' | b'n' | b'r' | b't', ..], _) => (2, &rest[..2]),
            ([b'\\', ..], _) => (1, "\\\\"),
            (control, _) => {
                _ = write!(mended, "\\u{:04x}", control[0]);
                (1, "")
            }
        };
        mended.push_str(replacement);
        rest = &rest[len..];
    }
    mended.push_str(rest);
    (mended != string).then_some(mended)
}
