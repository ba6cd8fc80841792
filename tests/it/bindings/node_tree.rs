//! Trees of nodes from C++ and Lua.

use super::luajit;
use crate::support::native::{Linkage, NativeProgram, run};

/// The sword's X, whether it is seen, its inherited flags and the number of changes, after each step.
const SHOWN: &str = "11 1 255 0\n21 1 255 2\n21 0 3 2\n1 1 255 1\n21 0 3 0\n";

#[test]
fn cpp_edits_a_node_tree() {
    assert_eq!(run(&mut NativeProgram::build("tests/native/node_tree.cpp", Linkage::Shared, &[]).command()), SHOWN);
}

#[test]
fn lua_edits_a_node_tree() {
    assert_eq!(run(&mut luajit(None, "tests/native/node_tree.lua")), SHOWN);
}
