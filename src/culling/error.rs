//! Why the culler refused a call.

use super::{Aabb, MAX_BUFFER_SIZE, SimdPath};

/// Why the culler refused a call.
#[derive(Clone, Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message says what its variant means")]
pub enum Error {
    #[error("no frame has begun")]
    NoFrame,
    #[error("this frame's occluders are already finalized")]
    Finalized,
    #[error("{0} must be finite")]
    NotFinite(&'static str),
    #[error("view_projection is singular, so it is not a camera's")]
    SingularView,
    #[error("the transform's last row must be 0, 0, 0, 1")]
    NotAffine,
    #[error("box {index} runs from {:?} to {:?}, and must have min <= max and no NaN", found.min, found.max)]
    BadBox { index: usize, found: Aabb },
    #[error("vertices[{0}] must be finite")]
    BadVertex(usize),
    #[error("indices[{position}] is {index}, and there are {vertex_count} vertices")]
    BadIndex { position: usize, index: u32, vertex_count: usize },
    #[error("there are {0} indices, which is not a multiple of 3")]
    PartialTriangle(usize),
    #[error("the buffer size is {0}x{1}, and each side must be from 1 to {MAX_BUFFER_SIZE}")]
    BadBufferSize(u32, u32),
    #[error("there are {boxes} boxes and room for {results} results")]
    LengthMismatch { boxes: usize, results: usize },
    #[error("there are {count} {what}, and the limit is {limit}")]
    TooMany { what: &'static str, count: usize, limit: usize },
    #[error("this processor cannot run the {0:?} path")]
    UnsupportedSimd(SimdPath),
}

/// The result of a call that the culler can refuse.
pub type Result<T, E = Error> = std::result::Result<T, E>;

pub(super) fn check_limit(what: &'static str, count: usize, limit: usize) -> Result<()> {
    if count <= limit { Ok(()) } else { Err(Error::TooMany { what, count, limit }) }
}
