//! The culler in C.
