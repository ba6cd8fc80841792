//! The window in C.
