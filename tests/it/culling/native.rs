//! The culler from C and C++, with no Vulkan driver to be found.

use crate::support::native::{Linkage, NativeProgram, run};

#[test]
fn the_c_example_writes_the_depth_buffer() {
    let program = NativeProgram::build("examples/c/occlusion.c", Linkage::Shared, &[]);
    let report = run(program.command().env("VK_DRIVER_FILES", "none"));
    let hidden: u32 = report.split(", ").nth(1).and_then(|part| part.split(' ').next()).unwrap().parse().unwrap();
    assert!((3000..4500).contains(&hidden), "{report}");

    let file = std::fs::read(program.folder().join("occlusion.pgm")).unwrap();
    let pixels = file.strip_prefix(b"P5\n256 144\n255\n").unwrap();
    let (sky, ground) = (pixels[128], pixels[143 * 256 + 128]);
    assert!(pixels.len() == 256 * 144 && sky == 0 && ground > 200, "sky {sky}, ground {ground}");
}

#[test]
fn the_cpp_classes_work() {
    let program = NativeProgram::build("tests/native/culling.cpp", Linkage::Shared, &["-pthread"]);
    assert_eq!(run(program.command().env("VK_DRIVER_FILES", "none")), "done\n");
}
