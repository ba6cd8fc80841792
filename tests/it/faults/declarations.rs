//! Reads what `fra.h` declares.

use std::collections::BTreeMap;

/// A parameter or a field.
#[derive(Clone)]
pub struct Variable {
    pub name: String,
    /// Without `const`, `struct` and stars.
    pub base: String,
    pub stars: usize,
    pub is_const: bool,
    /// Of a field that is an array.
    pub length: Option<usize>,
}

pub struct Function {
    pub name: String,
    pub result: String,
    pub parameters: Vec<Variable>,
    pub comment: String,
}

pub enum Type {
    Object,
    Id,
    Enum,
    Callback,
    Struct(Vec<Variable>),
}

#[derive(Default)]
pub struct Header {
    pub types: BTreeMap<String, Type>,
    pub functions: Vec<Function>,
}

impl Variable {
    fn parse(text: &str) -> Self {
        let (text, length) = text.split_once('[').map_or((text, None), |(text, rest)| (text, Some(rest)));
        let words: Vec<_> =
            text.split([' ', '*']).filter(|word| !["", "const", "struct", "enum"].contains(word)).collect();
        let [base, name] = words[..] else { panic!("cannot read the declaration {text:?}") };
        Self {
            name: name.to_owned(),
            base: base.to_owned(),
            stars: text.matches('*').count(),
            is_const: text.trim().starts_with("const"),
            length: length.map(|rest| rest.trim_end_matches(']').parse().unwrap()),
        }
    }
}

impl Header {
    pub fn parse(source: &str) -> Self {
        let (mut header, mut comment, mut statement) = (Self::default(), String::new(), String::new());
        let after_preamble = source.split_once("#define FRA_H").unwrap().1;
        for line in after_preamble.lines().map(str::trim) {
            if let Some(text) = line.strip_prefix("//") {
                comment += text;
            } else if !line.starts_with(['#', '*']) && !line.starts_with("/*") && !line.contains("extern \"C\"") {
                statement = format!("{statement} {line}");
                if line.ends_with(';') && statement.matches('{').count() == statement.matches('}').count() {
                    header
                        .add(std::mem::take(&mut statement).trim().trim_end_matches(';'), std::mem::take(&mut comment));
                }
            }
        }
        header
    }

    fn add(&mut self, statement: &str, comment: String) {
        let last_word = statement.rsplit(' ').next().unwrap();
        let (name, kind) = match statement.strip_prefix("typedef ") {
            Some(rest) if rest.contains("(*") => (rest.split(['*', ')']).nth(1).unwrap(), Type::Callback),
            Some(rest) if rest.starts_with("struct") => match rest.split(['{', '}']).nth(1) {
                Some(body) => {
                    (last_word, Type::Struct(body.trim().split_terminator(';').map(Variable::parse).collect()))
                }
                None => (last_word, Type::Object),
            },
            Some(rest) if rest.starts_with("uint64_t") => (last_word, Type::Id),
            Some(_) => (last_word, Type::Enum),
            None if statement.starts_with("enum") => return,
            None => {
                let (start, list) = statement.trim_end_matches(')').split_once('(').expect(statement);
                let Variable { name, base: result, .. } = Variable::parse(start);
                let parameters = list.split(',').filter(|text| *text != "void").map(Variable::parse).collect();
                return self.functions.push(Function { name, result, parameters, comment });
            }
        };
        self.types.insert(name.to_owned(), kind);
    }

    /// The function that ends in `suffix` and takes this type first.
    pub fn companion(&self, base: &str, suffix: &str) -> Option<&str> {
        let takes = |it: &Function| it.parameters.first().is_some_and(|first| first.base == base);
        self.functions.iter().find(|it| it.name.ends_with(suffix) && takes(it)).map(|it| it.name.as_str())
    }

    pub fn is_object(&self, variable: &Variable) -> bool {
        variable.stars == 1 && matches!(self.types.get(&variable.base), Some(Type::Object))
    }
}

impl Function {
    /// Whether a sentence of its comment speaks of the parameter and of null.
    pub fn allows_null(&self, parameter: &str) -> bool {
        self.comment.split(". ").any(|it| it.contains(&format!("`{parameter}`")) && it.contains("null"))
    }

    pub fn takes(&self, wanted: impl Fn(&Variable) -> bool) -> bool {
        self.parameters.iter().any(wanted)
    }
}
