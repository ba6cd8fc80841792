//! The model in C.
