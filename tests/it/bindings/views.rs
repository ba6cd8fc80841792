//! Views and layers from C++ and Lua.

use super::luajit;
use crate::support::native::{Linkage, NativeProgram, run};

/// The radiance of the left and the right half, after each step of the two programs.
const SHOWN: &str = "\
1.0 0.0 0.0, 0.0 1.0 0.0
1.0 0.0 0.0, 0.0 0.0 1.0
0.0 0.0 1.0, 0.0 0.0 0.0
0.0 0.0 0.0, 0.0 0.0 0.0
1.0 1.0 1.0, 0.0 0.0 0.0
";

#[test]
fn cpp_draws_through_views() {
    assert_eq!(run(&mut NativeProgram::build("tests/native/views.cpp", Linkage::Shared, &[]).command()), SHOWN);
}

#[test]
fn lua_draws_through_views() {
    assert_eq!(run(&mut luajit(None, "tests/native/views.lua")), SHOWN);
}
