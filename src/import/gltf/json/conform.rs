//! Makes valid JSON keep to the [rules](super::rules), by respelling what is clear and removing what is not.

use std::fmt::Display;
use std::ops::Range;

use super::outline::Lengths;
use super::repairs::{Fault, Place, Repairs, Step};
use super::rules::{COMMON, Field, Kind, LISTS, List, Need, ROOT, in_material};
use super::tokens::{Token, Tokens};
use crate::error::{Result, ensure};

enum Verdict {
    Sound,
    /// It is how some writers say that there is no value: null, or an index of -1.
    Absent(Option<Box<Fault>>),
    Faulty(Box<Fault>),
}

struct Checker<'a, 'r> {
    tokens: Tokens<'a>,
    path: Vec<Step<'a>>,
    lengths: Lengths,
    has_parent: Vec<bool>,
    repairs: &'r mut Repairs,
}

/// The only error is a list over its limit.
pub(super) fn conform(json: &str, lengths: Lengths, repairs: &mut Repairs) -> Result<()> {
    let has_parent = vec![false; lengths[List::Nodes as usize]];
    let mut checker = Checker { tokens: Tokens::new(json), path: Vec::new(), lengths, has_parent, repairs };
    let first = checker.tokens.take();
    checker.value(first, ROOT).map(drop)
}

impl<'a> Checker<'a, '_> {
    /// Takes the value that `first` starts.
    #[inline]
    fn value(&mut self, first: Token<'a>, kind: Kind) -> Result<Verdict> {
        // Most values are such numbers. Only an exponent or very many digits can overflow.
        match (first.mark(), kind) {
            (b'-' | b'0'..=b'9', Kind::Number) if first.is_plain && first.text.len() < 38 => Ok(Verdict::Sound),
            _ => self.any_value(first, kind),
        }
    }

    fn any_value(&mut self, first: Token<'a>, kind: Kind) -> Result<Verdict> {
        Ok(match (first.mark(), kind) {
            (b'{', Kind::Object(fields)) => self.object(fields)?,
            (b'{', Kind::Map(kind)) => self.members(|_| Some((Need::Optional, *kind)))?,
            (b'{', Kind::InMaterial(start)) => self.members(|key| Some((Need::Optional, in_material(start, key)?)))?,
            (b'[', Kind::Object(_) | Kind::InMaterial(_) | Kind::Map(_)) if self.tokens.peek() == b']' => {
                // Languages with one type for both write an empty object so.
                self.repairs.replace(first.start..self.tokens.take().span().end, "{}");
                if let Kind::Object(fields) = kind { self.lacking(fields, 0) } else { Verdict::Sound }
            }
            (b'[', Kind::Numbers(defaults)) => self.numbers(first, defaults, false)?,
            (b'[', Kind::Color(defaults)) => self.numbers(first, defaults, true)?,
            (b'[', Kind::Entries(most, item) | Kind::Set(most, item) | Kind::Whole(most, item)) => {
                self.items(kind, most, *item)?
            }
            (b'n', Kind::Number | Kind::Double | Kind::Count | Kind::Code(_) | Kind::Index(_) | Kind::Child) => {
                Verdict::Absent(Some(self.fault("is null, and must be a number")))
            }
            (b'n', _) => Verdict::Absent(None),
            (b'-', Kind::Index(_)) if first.text == "-1" => Verdict::Absent(Some(self.fault("is -1"))),
            _ => {
                self.tokens.skip_value(first);
                self.scalar(first, kind).map_or_else(
                    |cause| {
                        let shown = match first.mark() {
                            b'[' => "an array",
                            b'{' => "an object",
                            _ => first.text,
                        };
                        Verdict::Faulty(self.fault(format_args!("is {shown:.40}, {cause}")))
                    },
                    |()| Verdict::Sound,
                )
            }
        })
    }

    /// A number in quotes, a name that is a number, and 0 or 1 for a flag are clear enough.
    fn scalar(&mut self, token: Token, kind: Kind) -> Result<(), String> {
        let is_number = matches!(token.mark(), b'-' | b'0'..=b'9');
        let must_be = |what: &str| Err(format!("and must be {what}"));
        match kind {
            Kind::Text if token.mark() == b'"' => {}
            Kind::Text if is_number => self.repairs.replace(token.span(), format!("\"{}\"", token.text)),
            Kind::Text => return must_be("a string"),
            Kind::Flag => match token.text {
                "true" | "false" => {}
                "1" | "\"true\"" => self.repairs.replace(token.span(), "true"),
                "0" | "\"false\"" => self.repairs.replace(token.span(), "false"),
                _ => return must_be("true or false"),
            },
            Kind::Word(words) if words.contains(&&*token.unquoted()) => {}
            Kind::Word(words) => match words.iter().find(|word| word.eq_ignore_ascii_case(&token.unquoted())) {
                Some(word) => self.repairs.replace(token.span(), format!("\"{word}\"")),
                None => return must_be(&format!("one of {}", words.join(", "))),
            },
            Kind::Double if is_number => {}
            Kind::Number | Kind::Double => match token.unquoted().parse::<f32>() {
                Ok(number) if !number.is_finite() => return must_be("finite in 32 bits"),
                Ok(_) if is_number => {}
                Ok(number) => self.repairs.replace(token.span(), number.to_string()),
                Err(_) => return must_be("a number"),
            },
            Kind::Count => _ = self.whole(token)?,
            Kind::Code(codes) if codes.contains(&self.whole(token)?) => {}
            Kind::Code(codes) => return must_be(&format!("one of {codes:?}")),
            Kind::Index(list) => _ = self.index(token, list)?,
            Kind::Child => {
                let child = self.index(token, List::Nodes)?;
                if std::mem::replace(&mut self.has_parent[child], true) {
                    return Err("which has a parent already".to_owned());
                }
            }
            Kind::Object(_) | Kind::InMaterial(_) | Kind::Map(_) => return must_be("an object"),
            Kind::Numbers(_) | Kind::Color(_) | Kind::Entries(..) | Kind::Set(..) | Kind::Whole(..) => {
                return must_be("an array");
            }
        }
        Ok(())
    }

    /// JSON may spell one as `2.0` or `2e3`.
    fn whole(&mut self, token: Token) -> Result<u64, String> {
        if let Ok(whole @ ..=0x7fff_ffff_ffff_ffff) = token.text.parse::<u64>() {
            return Ok(whole);
        }
        let is_whole = |number: &f64| (0.0..i64::MAX as f64).contains(number) && number.fract() == 0.0;
        let number = token.unquoted().parse().ok().filter(is_whole);
        let whole = number.ok_or("and must be a whole number from 0 to 2^63")? as u64;
        self.repairs.replace(token.span(), whole.to_string());
        Ok(whole)
    }

    fn index(&mut self, token: Token, list: List) -> Result<usize, String> {
        let (index, len) = (self.whole(token)?, self.lengths[list as usize]);
        let name = LISTS[list as usize].last().unwrap_or(&"");
        if index < len as u64 {
            Ok(index as usize)
        } else {
            Err(format!("and out of range: the file has {len} {name}"))
        }
    }

    fn object(&mut self, fields: &[Field]) -> Result<Verdict> {
        let mut seen = 0_u32;
        let verdict = self.members(|key| {
            let (at, (_, need, kind)) = fields.iter().chain(&COMMON).enumerate().find(|(_, field)| field.0 == key)?;
            seen |= 1 << at;
            Some((*need, *kind))
        })?;
        Ok(if let Verdict::Sound = verdict { self.lacking(fields, seen) } else { verdict })
    }

    /// `seen` has a bit for each field that the object has.
    fn lacking(&self, fields: &[Field], seen: u32) -> Verdict {
        let missing = fields.iter().enumerate().find(|(at, field)| field.1 == Need::Required && seen & 1 << at == 0);
        missing.map_or(Verdict::Sound, |(_, (key, ..))| Verdict::Faulty(self.fault(format_args!("lacks {key}"))))
    }

    /// `rule` says what the member with a key must be, if Fra reads it.
    fn members(&mut self, mut rule: impl FnMut(&str) -> Option<(Need, Kind)>) -> Result<Verdict> {
        let (mut verdict, mut commas) = (Verdict::Sound, Commas::default());
        while let Some(key) = self.next_within() {
            self.tokens.skip(b':');
            let first = self.tokens.take();
            self.path.push(Step::Key(key));
            let mut stays = true;
            match rule(&key.unquoted()) {
                None => self.tokens.skip_value(first),
                Some((need, kind)) => match (self.value(first, kind)?, need) {
                    (Verdict::Sound, _) => {}
                    (Verdict::Absent(None), Need::Required) => verdict = Verdict::Faulty(self.fault("is null")),
                    (Verdict::Absent(Some(fault)), Need::Required)
                    | (Verdict::Faulty(fault), Need::Required | Need::Decisive) => verdict = Verdict::Faulty(fault),
                    (lost, _) => {
                        self.give_up(lost);
                        stays = false;
                    }
                },
            }
            self.path.pop();
            commas.pass(self, key.start, stays);
        }
        Ok(verdict)
    }

    fn items(&mut self, array: Kind, most: usize, item: Kind) -> Result<Verdict> {
        let (mut verdict, mut commas, mut len) = (Verdict::Sound, Commas::default(), 0);
        while let Some(first) = self.next_within() {
            ensure!(
                len < most,
                Limit,
                "the list {} is over the limit of {most} entries",
                Place::new(&self.path).field()
            );
            self.path.push(Step::Item(len));
            let mut stays = true;
            match (self.value(first, item)?, array) {
                (Verdict::Sound, _) => {}
                (Verdict::Absent(Some(fault)) | Verdict::Faulty(fault), Kind::Whole(..)) => {
                    verdict = Verdict::Faulty(fault);
                }
                (lost, Kind::Entries(..)) => {
                    self.give_up(lost);
                    self.repairs.replace(self.since(first), if let Kind::Number = item { "0" } else { "{}" });
                }
                (lost, _) => {
                    self.give_up(lost);
                    stays = false;
                }
            }
            self.path.pop();
            commas.pass(self, first.start, stays);
            len += 1;
        }
        Ok(verdict)
    }

    fn numbers(&mut self, open: Token, defaults: &[f32], is_color: bool) -> Result<Verdict> {
        let (mut len, mut ends) = (0, [open.start; 4]);
        while let Some(first) = self.next_within() {
            self.path.push(Step::Item(len));
            let verdict = self.value(first, Kind::Number)?;
            if !matches!(verdict, Verdict::Sound) {
                self.give_up(verdict);
                self.repairs.replace(self.since(first), defaults.get(len).unwrap_or(&0.0).to_string());
            }
            self.path.pop();
            ends[len.min(3)] = self.tokens.end;
            len += 1;
        }
        match (len, defaults.len()) {
            (len, wanted) if len == wanted => {}
            (3, 4) if is_color => self.repairs.replace(ends[2]..self.tokens.end, ",1]"),
            (4, 3) if is_color => self.repairs.replace(ends[2]..self.tokens.end, "]"),
            (len, wanted) => {
                return Ok(Verdict::Faulty(self.fault(format_args!("has {len} numbers, and needs {wanted}"))));
            }
        }
        Ok(Verdict::Sound)
    }

    /// The next key or item of the open object or array, or none once it is closed.
    #[inline(always)]
    fn next_within(&mut self) -> Option<Token<'a>> {
        self.tokens.skip(b',');
        Some(self.tokens.take()).filter(|token| !matches!(token.mark(), b']' | b'}' | 0))
    }

    fn since(&self, first: Token) -> Range<usize> {
        first.start..self.tokens.end
    }

    fn fault(&self, what: impl Display) -> Box<Fault> {
        Box::new(Fault { place: Place::new(&self.path), what: what.to_string() })
    }

    /// Reports that the value at the path is lost, for its own fault or one within it.
    fn give_up(&mut self, verdict: Verdict) {
        if let Verdict::Absent(Some(fault)) | Verdict::Faulty(fault) = verdict {
            self.repairs.report(|| {
                let (lost, Fault { place, what }) = (Place::new(&self.path), *fault);
                let subject = if lost == place { "it" } else { lost.field() };
                Fault { what: format!("{what}; {subject} is ignored"), place }
            });
        }
    }
}

/// Removes members of an object or items of an array, each with one comma.
#[derive(Default)]
struct Commas {
    any_stays: bool,
    last_end: usize,
}

impl Commas {
    /// For the member or item from `start`, which the checker has just taken.
    fn pass(&mut self, checker: &mut Checker, start: usize, stays: bool) {
        let end = checker.tokens.end;
        match (stays, self.any_stays) {
            (true, _) => self.any_stays = true,
            (false, true) => checker.repairs.replace(self.last_end..end, ""),
            (false, false) => checker.repairs.replace(start..checker.tokens.end_with_comma(), ""),
        }
        self.last_end = end;
    }
}
