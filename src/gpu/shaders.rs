//! What `build.rs` makes of `shaders/`: a [`Shader`] for each entry point, named after its path, and the
//! structs and constants that GLSL marks as shared.

use super::{Address, SampledId, Shader, StorageId};

/// Gives included bytes the alignment of SPIR-V's words.
#[repr(C, align(4))]
struct Words<T: ?Sized>(T);

macro_rules! shader {
    ($name:ident, $file:literal, $has_hooks:literal) => {
        pub(crate) static $name: Shader = {
            static CODE: &Words<[u8]> =
                &Words(*include_bytes!(concat!(env!("OUT_DIR"), "/", stringify!($name), ".spv")));
            Shader::new($file, &CODE.0, $has_hooks)
        };
    };
}

include!(concat!(env!("OUT_DIR"), "/shaders.rs"));
