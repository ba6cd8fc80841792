//! The files and modules that a script names, found without running it.

use std::path::Path;

use anyhow::{Result, anyhow};
use mlua::Lua;
use mlua::chunk::ChunkMode;

use super::files::{Files, shown};

/// Their strings are for people.
const SPEAKERS: [&str; 7] = ["print", "error", "print_status", "draw_text", "measure_text", "button", "set_hud_data"];

pub struct Literal {
    pub text: String,
    pub line: usize,
    pub is_module: bool,
}

/// The length of what `[[`, `[=[` and so on begin, and that of one of its brackets.
fn long_bracket(code: &str) -> Option<(usize, usize)> {
    let level = code.strip_prefix('[')?.bytes().take_while(|byte| *byte == b'=').count();
    let end = code[level + 1..].strip_prefix('[').and(code.find(&format!("]{}]", "=".repeat(level))))?;
    Some((end + level + 2, level + 2))
}

/// The whole strings of a script that compiles. Those that are joined to others, or are patterns, name nothing yet.
pub fn literals(path: &Path) -> Result<Vec<Literal>> {
    let code = Files::default().read(path)?;
    let lua = Lua::new();
    let chunk = lua.load(&code).set_name(format!("@{}", shown(path))).set_mode(ChunkMode::Text);
    chunk.into_function().map_err(|error| anyhow!("{error}"))?;
    let code = String::from_utf8_lossy(&code);
    let (mut found, mut at, mut line) = (Vec::new(), 0, 1);
    while let Some(first) = code[at..].chars().next() {
        let (before, rest) = (code[..at].trim_end(), &code[at..]);
        let (length, bracket) = match first {
            '-' if rest.starts_with("--") => {
                (long_bracket(&rest[2..]).map_or(rest.find('\n').unwrap_or(rest.len()), |it| it.0 + 2), 0)
            }
            '"' | '\'' => {
                let mut is_escaped = false;
                let is_end = |letter: char| {
                    let was_escaped = is_escaped;
                    is_escaped = !was_escaped && letter == '\\';
                    !was_escaped && letter == first
                };
                (rest[1..].find(is_end).map_or(rest.len(), |end| end + 2), 1)
            }
            '[' => long_bracket(rest).unwrap_or((1, 0)),
            _ if first.is_whitespace() => (rest.len() - rest.trim_start().len(), 0),
            _ => (first.len_utf8(), 0),
        };
        if let Some(text) = rest.get(bracket..length - bracket).filter(|_| bracket > 0) {
            let caller = before
                .trim_end_matches(['(', ' '])
                .rsplit(|it: char| !it.is_alphanumeric() && it != '_')
                .next()
                .unwrap_or_default();
            let is_part = before.ends_with("..") || rest[length..].trim_start().starts_with("..") || text.contains('%');
            let literal = Literal { text: text.replace("\\\\", "/"), line, is_module: caller == "require" };
            found.extend((!is_part && !SPEAKERS.contains(&caller)).then_some(literal));
        }
        line += rest[..length].matches('\n').count();
        at += length;
    }
    Ok(found)
}

/// The file of a module that a script in `folder` asks for.
pub fn module(folder: &Path, name: &str) -> Result<std::path::PathBuf> {
    Files::default().module(folder, name)
}
