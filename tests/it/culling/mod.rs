//! The CPU culler. None of this needs a GPU.

mod native;
mod oracle;
mod properties;
mod protocol;
mod scenes;
