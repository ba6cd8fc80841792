//! Traced light from C++ and from Lua.

use super::luajit;
use crate::support::native::{Linkage, NativeProgram, run};

const SHOWN: &str = "dark\ndim\n0.03\n";

#[test]
fn cpp_softens_a_shadow_and_turns_traced_light_off() {
    assert_eq!(run(&mut NativeProgram::build("tests/native/lighting.cpp", Linkage::Shared, &[]).command()), SHOWN);
}

#[test]
fn lua_softens_a_shadow_and_turns_traced_light_off() {
    assert_eq!(run(&mut luajit(None, "tests/native/lighting.lua")), SHOWN);
}
