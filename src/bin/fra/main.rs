//! The `fra` program.

fn main() {}
