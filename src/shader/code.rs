//! A module's words, as instructions.

use spirv::{MAGIC_NUMBER, Op};

use crate::error::{Result, ensure};

const HEADER_WORDS: usize = 5;
pub(super) const BOUND_WORD: usize = 3;
/// Drivers allocate for every id up to a module's bound.
const MAX_BOUND: u32 = 1 << 20;

/// With the words after its first. An unknown one counts as `Nop`, and is left to the validator.
pub(super) type Instruction<'a> = (Op, &'a [u32]);

pub(super) fn split(words: &[u32]) -> Result<Vec<Instruction<'_>>> {
    ensure!(words.first() == Some(&MAGIC_NUMBER), InvalidData, "it is not SPIR-V: the magic number is missing");
    ensure!(words.len() > HEADER_WORDS, InvalidData, "it is cut short");
    let (version, bound) = (words[1], words[BOUND_WORD]);
    let is_known = (0x1_0000..=0x1_0600).contains(&version) && version.is_multiple_of(0x100);
    ensure!(is_known, Unsupported, "its version is {version:#x}, and must be from SPIR-V 1.0 to 1.6");
    ensure!(bound <= MAX_BOUND && words[4] == 0, InvalidData, "its header is damaged");

    let (mut code, mut rest) = (Vec::new(), &words[HEADER_WORDS..]);
    while let Some(first) = rest.first() {
        let (length, at) = ((first >> 16) as usize, words.len() - rest.len());
        ensure!((1..=rest.len()).contains(&length), InvalidData, "it is damaged or cut short at word {at}");
        code.push((Op::from_u32(first & 0xffff).unwrap_or(Op::Nop), &rest[1..length]));
        rest = &rest[length..];
    }
    Ok(code)
}

/// The string that these words start with.
pub(super) fn text(words: &[u32]) -> String {
    let bytes: Vec<_> = words.iter().flat_map(|word| word.to_le_bytes()).take_while(|byte| *byte != 0).collect();
    String::from_utf8_lossy(&bytes).into_owned()
}
